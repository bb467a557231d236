apiVersion: apps/v1
kind: Deployment
metadata: {name: mill-operator, namespace: mill}
spec:
  selector: {matchLabels: {app.kubernetes.io/name: mill, role: operator}}
  template:
    metadata: {labels: {app.kubernetes.io/name: mill, role: operator}}
    spec:
      serviceAccountName: mill-operator
      priorityClassName: mill-high
      initContainers: [{name: migrate, image: mill, args: [migrate]}]
      containers:
      - {name: proxy, image: "example.com/proxy:1"}
      - name: manager
        image: mill
        args: [--watch, mill, --cluster-features, --store=https://mill-store.mill.svc:7000/v1, --settings, mill-settings]
        env:
        - {name: HOME_NAMESPACE, value: mill}
        - {name: GROUP, value: mill.example.com}
        - {name: BANNER, value: the mill in mill}
        - {name: TOKEN, valueFrom: {secretKeyRef: {name: mill-token, key: token}}}
        volumeMounts: [{name: cert, mountPath: /certs}, {name: settings, mountPath: /settings}]
      volumes:
      - {name: cert, secret: {secretName: mill-cert}}
      - {name: settings, projected: {sources: [{configMap: {name: mill-settings}}, {configMap: {name: settings}}]}}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: mill-store, namespace: mill}
spec:
  serviceName: mill-store
  selector: {matchLabels: {app: store}}
  template:
    metadata: {labels: {app: store}, annotations: {}}
    spec:
      tolerations: []
      hostNetwork: false
      containers: [{name: store, image: "example.com/store:3", env: [], args: [], volumeMounts: [], resources: null, securityContext: {}}]
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: mill-agent, namespace: mill}
spec:
  selector: {matchLabels: {app: agent}}
  template:
    metadata: {labels: {app: agent}}
    spec:
      serviceAccountName: mill-agent
      containers: [{name: agent, image: mill, args: [agent, --watch=mill]}]
---
apiVersion: v1
kind: Service
metadata: {name: mill-store, namespace: mill, labels: {app: store}}
spec: {clusterIP: None, selector: {app: store}, ports: [{name: data, port: 7000}]}
---
apiVersion: v1
kind: Service
metadata: {name: mill-webhook, namespace: mill}
spec: {selector: {role: operator}, ports: [{port: 443, targetPort: 9443}]}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: mill-settings, namespace: mill}
data:
  greeting: |
    Hello {{ .Name }}, from mill.
    <no value>
  "on": "off"
---
apiVersion: v1
kind: ConfigMap
metadata: {name: settings, namespace: mill}
data: {port: "8080"}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: mill-known, namespace: mill}
---
apiVersion: v1
kind: Secret
metadata: {name: mill-token, namespace: mill}
stringData: {token: example}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: mill-store, namespace: mill}
spec: {maxUnavailable: 1, selector: {matchLabels: {app: store}}}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: mill-store, namespace: mill}
spec:
  podSelector: {matchLabels: {app: store}}
  ingress: [{from: [{namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: mill}}}]}]
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata: {name: mill-store, namespace: mill}
spec:
  selector: {matchLabels: {app: store}}
  namespaceSelector: {matchNames: [mill]}
  endpoints: [{port: data, tlsConfig: {serverName: mill-store.mill.svc}}]
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: {name: mill-high}
value: 1000
