[[- /* What the chart can add for the controller, where the sources lack it. The
       chart's values fill in the rest of each object. */ -]]
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: [[ toJson .Name ]]
spec:
  maxUnavailable: 1
  selector:
    matchLabels: [[ toJson .Selector ]]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: [[ toJson .Name ]]
spec:
  podSelector:
    matchLabels: [[ toJson .Selector ]]
  policyTypes: [Ingress]
  [[- with .Ports ]]
  ingress:
  - ports: [[ toJson . ]]
  [[- end ]]
---
apiVersion: v1
kind: Service
metadata:
  name: [[ toJson .MetricsService ]]
spec:
  selector: [[ toJson .Selector ]]
  ports:
  - name: metrics
    port: 8080
    protocol: TCP
    targetPort: [[ toJson .MetricsTarget ]]
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: [[ toJson .Name ]]
spec:
  endpoints:
  - path: /metrics
