# A member of a fleet that replaces a chart, with twins and a chart for its CRDs.
apiVersion: bundle-gen/v1
name: kettle
version: v1.4.0
bareVersion: true
extends: fleet.yaml
sources: {manifests: [install.yaml, crds.yaml]}
installModes: [AllNamespaces, OwnNamespace, SingleNamespace, MultiNamespace]
crds: {placement: chart, keep: true, stripDescriptions: true}
twins: [{of: Store, kind: Shop, references: [{kind: Order, field: spec.store}]}]
fileNames: {Deployment/kettle: manager}
values:
- {path: log.level, default: debug, description: How much it logs.}
- {path: nodeAware, default: false}
grants:
- name: kettle-volumes
  in: cluster
  rules:
  - {when: values.nodeAware && watched != 1, apiGroups: [""], resources: [persistentvolumes], verbs: [list]}
chart:
  names: release
  ignoreWatchInCluster: true
  notes: [{text: It reads volumes., when: values.nodeAware}]
  patches:
  - target: Deployment/kettle
    patch: {metadata: {annotations: {example.com/level: "{{ .Values.log.level }}"}}}
chartOnly:
  values:
  - {path: deployment.replicas, renames: replicaCount, default: 2}
files:
- {path: deploy/helm/README.md, managementPolicies: [Observe, Create, Update]}
lint:
  ignore: [{rule: cluster-secrets, reason: It reads every team's.}]
