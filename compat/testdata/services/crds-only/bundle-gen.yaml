# An API without a controller, as JSON, with only a chart.
apiVersion: bundle-gen/v1
name: atlas
sources:
  manifests: [crd.json]
output: {kustomize: false, helm: chart}
