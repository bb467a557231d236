# Stand-ins for the kinds of testdata/sprawl that no bundle defines. They accept anything.
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: sails.other.example.com}
spec:
  group: other.example.com
  scope: Namespaced
  names: {kind: Sail, plural: sails}
  versions:
  - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: brakes.other.example.com}
spec:
  group: other.example.com
  scope: Cluster
  names: {kind: Brake, plural: brakes}
  versions:
  - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}
