[[- /* The Service of webhooks whose sources have none. */ -]]
apiVersion: v1
kind: Service
metadata:
  name: [[ toJson .Name ]]
  labels:
    app.kubernetes.io/name: [[ toJson .App ]]
spec:
  selector: [[ toJson .Selector ]]
  ports:
  - name: https
    port: [[ .Port ]]
    protocol: TCP
    targetPort: 9443
