image:
  repository: example.com/lamp-controller
  # Defaults to the chart's appVersion.
  tag: ""

replicas: 1
resources: {}

installCRDs: true

rbac:
  # Grant rights only in the watched namespaces.
  namespaced: false

# With rbac.namespaced, the namespaces to watch. Defaults to the release's.
watchNamespaces: []
