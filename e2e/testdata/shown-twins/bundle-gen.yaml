apiVersion: bundle-gen/v1
name: small
sources: {manifests: kinds.yaml}
