patches:
- target: CustomResourceDefinition/widgets.widgets.example.com
  patch:
  - op: add
    path: /spec/versions/-
    value:
      name: v2
      served: true
      storage: false
      schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
  - op: add
    path: /spec/conversion
    value:
      strategy: Webhook
      webhook:
        conversionReviewVersions: [v1]
        clientConfig: {service: {name: widget-controller-webhook, namespace: widget-system, path: /convert}}
- target: CustomResourceDefinition/widgets.widgets.example.com
  patch: {metadata: {annotations: {cert-manager.io/inject-ca-from: widget-system/widget-controller-webhook}}}
