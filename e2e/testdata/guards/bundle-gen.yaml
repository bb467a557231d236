apiVersion: bundle-gen/v1
name: market
sources: {manifests: [crds.yaml]}
twins:
- of: Store
  kind: Shop
  protect: true
  namespaces: [ops, a, b]
  references:
  - {kind: Order, field: spec.store}
  - {kind: Order, field: "spec.routes[].stops[].name", fallbackNamespaces: [a, b]}
  - {kind: Store, field: spec.parent-store, namespaceField: spec.in}
inUse:
- kind: Secret
  references:
  - {kind: Order, field: spec.keyRef.name}
  - {kind: Order, field: "spec.keys[]"}
