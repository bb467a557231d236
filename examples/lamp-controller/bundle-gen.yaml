apiVersion: bundle-gen/v1
name: lamp
version: 0.3.0
image: example.com/lamp-controller

sources:
  go: [./...]
certificates: cert-manager

watch:
  flag: --namespaces

# The chart is written by hand. Its roles, CRD and webhook come from the markers.
keptChart:
  path: charts/lamp
  partials: true
  namespaceValues:
    rbac: {namespaced: true}
    watchNamespaces: "[[ .Watched ]]"

verify:
  main: .

output:
  kustomize: false
