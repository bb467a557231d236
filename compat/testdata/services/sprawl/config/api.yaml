apiVersion: v1
kind: Namespace
metadata: {name: mill, labels: {team: mill}}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: stones.mill.example.com
  annotations: {cert-manager.io/inject-ca-from: mill/serving}
spec:
  group: mill.example.com
  scope: Namespaced
  names: {kind: Stone, plural: stones}
  conversion:
    strategy: Webhook
    webhook:
      conversionReviewVersions: [v1]
      clientConfig: {service: {name: mill-webhook, namespace: mill, path: /convert}}
  versions:
  - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: rivers.mill.example.com}
spec:
  group: mill.example.com
  scope: Cluster
  names: {kind: River, plural: rivers}
  versions:
  - {name: v1, served: true, storage: true, subresources: {status: {}}, schema: {openAPIV3Schema: {type: object}}}
---
apiVersion: mill.example.com/v1
kind: Stone
metadata: {name: first, namespace: mill}
spec:
  inscription: |
    ground in mill
    by {{ .Miller }}
---
apiVersion: other.example.com/v1
kind: Brake
metadata: {name: mill-brake}
spec: {targetRef: {kind: Deployment, name: mill-operator, namespace: mill}}
---
apiVersion: other.example.com/v1
kind: Sail
metadata: {name: mill-sail, namespace: mill}
spec: {secretName: mill-token}
