# Plain manifests, one ClusterRole for everything, and no ServiceAccount.
apiVersion: bundle-gen/v1
name: kettle
version: v1.4.0
image: example.com/kettle/kettle
sources:
  manifests: [install.yaml]
watch:
  env: WATCH_NAMESPACE
