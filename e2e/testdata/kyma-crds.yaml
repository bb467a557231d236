# Stand-ins for two CRDs of Kyma's lifecycle-manager, for when BUNDLE_GEN_KYMA_CRDS is not set.
# They have its fields and limits, less the deprecated ones, so the API server refuses any other.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: moduletemplates.operator.kyma-project.io}
spec:
  group: operator.kyma-project.io
  scope: Namespaced
  names: {kind: ModuleTemplate, plural: moduletemplates}
  versions:
  - name: v1beta2
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        required: [spec]
        properties:
          spec:
            type: object
            required: [descriptor]
            properties:
              moduleName: {type: string, maxLength: 64, pattern: '^([a-z]{3,}(-[a-z]{3,})*)?$'}
              version: {type: string, maxLength: 32, pattern: '^\d+\.\d+\.\d+(-[a-zA-Z-][0-9a-zA-Z-]*)?$'}
              descriptor: {type: object, x-kubernetes-preserve-unknown-fields: true}
              data: {type: object, x-kubernetes-embedded-resource: true, x-kubernetes-preserve-unknown-fields: true}
              mandatory: {type: boolean}
              requiresDowntime: {type: boolean}
              manager:
                type: object
                required: [group, version, kind, name]
                properties: {group: &text {type: string}, version: *text, kind: *text, name: *text, namespace: *text}
              associatedResources:
                type: array
                items: {type: object, required: [group, version, kind], properties: {group: *text, version: *text, kind: *text}}
              resources: &links
                type: array
                items: {type: object, required: [name, link], properties: {name: *text, link: *text}}
              info:
                type: object
                required: [repository, documentation]
                properties: {repository: *text, documentation: *text, icons: *links}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: modulereleasemetas.operator.kyma-project.io}
spec:
  group: operator.kyma-project.io
  scope: Namespaced
  names: {kind: ModuleReleaseMeta, plural: modulereleasemetas}
  versions:
  - name: v1beta2
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        required: [spec]
        properties:
          spec:
            type: object
            required: [moduleName, ocmComponentName]
            oneOf: [{required: [channels]}, {required: [mandatory]}]
            properties:
              moduleName: {type: string, maxLength: 64, pattern: '^([a-z]{3,}(-[a-z]{3,})*)?$'}
              ocmComponentName: {type: string, maxLength: 255}
              mandatory:
                type: object
                required: [version]
                properties:
                  version: &version {type: string, maxLength: 32, pattern: '^\d+\.\d+\.\d+(-[a-zA-Z-][0-9a-zA-Z-]*)?$'}
              channels:
                type: array
                items:
                  type: object
                  required: [channel, version]
                  properties: {channel: {type: string, pattern: '^[a-z]{3,32}$'}, version: *version}
