---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: maps.atlas.example.com
spec:
  group: atlas.example.com
  names:
    kind: Map
    plural: maps
  scope: Cluster
  versions:
  - name: v1
    schema:
      openAPIV3Schema:
        type: object
    served: true
    storage: true
