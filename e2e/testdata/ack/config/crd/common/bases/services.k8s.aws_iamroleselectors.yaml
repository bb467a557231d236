apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: iamroleselectors.services.k8s.aws}
spec:
  group: services.k8s.aws
  scope: Cluster
  names: {kind: IAMRoleSelector, plural: iamroleselectors}
  versions:
  - {name: v1alpha1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}
