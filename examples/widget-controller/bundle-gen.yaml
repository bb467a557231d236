apiVersion: bundle-gen/v1
name: widget-controller
version: 0.1.0
namespace: widget-system
image: example.com/widget-controller   # takes the version as its tag

# There are no manifests, so bundle-gen supplies the Deployment and its account.
sources:
  go: [./api/..., ./internal/...]
certificates: cert-manager

watch:
  env: WATCH_NAMESPACE

# Counting nodes is the controller's one cluster-scoped need. A tenant does without.
namespaceScope:
  args: [--cluster-features=false]
  drop: [nodes]

# `bundle-gen verify` runs this package in every mode, on config/samples.
verify:
  main: .

olm:
  displayName: Widget controller
  description: Greets through Widgets, and counts the cluster's nodes.
  categories: [Developer Tools]
  minKubeVersion: 1.30.0

overlays:
  team-a: {namespace: ops, watchNamespace: [a, b]}

# Told its port, the controller follows the chart's webhooks.port.
patches:
- target: Deployment/widget-controller
  patch: [{op: add, path: /spec/template/spec/containers/0/args/-, value: --webhook-port=9443}]
