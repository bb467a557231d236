# Markers alone: two versions with conversion, a cluster-scoped kind, a Role in a
# fixed namespace, and a webhook. The tests give the folder its go.mod.
apiVersion: bundle-gen/v1
name: loom
image: example.com/loom:1.10
sources:
  go: [./...]
watch:
  flag: --namespaces
