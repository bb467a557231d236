image:
  repository: example.com/lamp-controller
  # Defaults to the chart's appVersion.
  tag: ""

replicas: 1
resources: {}

installCRDs: true
