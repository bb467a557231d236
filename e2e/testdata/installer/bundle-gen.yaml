apiVersion: bundle-gen/v1
name: loom
version: 1.0.0
sources: {manifests: [install.yaml, hooks.yaml]}
watch: {env: WATCH_NAMESPACE}
defaultConfig: {kind: Pattern, spec: {size: 1}}
values:
- {path: drain, default: false}
grants:
- name: loom-drain
  rules:
  - {apiGroups: [""], resources: [pods/eviction], verbs: [create], when: values.drain}
