apiVersion: v1
kind: Service
metadata: {name: webhook, namespace: system}
spec:
  selector: {control-plane: controller-manager}
  ports: [{port: 443, targetPort: 9443}]
