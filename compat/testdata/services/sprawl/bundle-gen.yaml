# A kustomization with most of what real operators ship.
apiVersion: bundle-gen/v1
name: mill
version: 2.0.0-rc.1+build.5
sources:
  manifests: [config]
controller: mill-operator
watch:
  flag: --watch
  ownNamespace: true
namespaceScope:
  args: [--cluster-features=false]
  env: {TENANT: "true"}
  drop: [nodes, /metrics]
resourceScopes: {brakes.other.example.com: Cluster}
keepNames: [ConfigMap/mill-known, MutatingWebhookConfiguration/mill-defaults]
overlays:
  team-a: {namespace: ops, watchNamespace: [a, b]}
  at-home: {watchNamespace: [a], parts: [controller]}
