# Values of its own, patches, templates and chart metadata.
apiVersion: bundle-gen/v1
name: oven
version: 1.0.0
sources:
  manifests: [install.yaml]
watch:
  env: WATCH_NAMESPACE
chart:
  description: "Bakes: {{ anything }}"
  home: https://example.com/oven
  icon: https://example.com/oven.svg
  kubeVersion: ">=1.30.0-0"
  maintainers: [{name: The oven team, url: "https://example.com/team"}]
  annotations: {example.com/stars: 5}
values:
- {path: log.level, default: info, enum: [debug, info], flag: --log-level, description: How much the controller logs.}
- {path: log.json, default: false, flag: --log-json}
- {path: preheat, default: true, flag: --preheat, explicit: true}
- {path: motto, default: "", env: MOTTO, flag: --motto}
- {path: limit, default: 20240101, env: LIMIT}
- {path: trays, default: [top, 2], flag: --tray}
- {path: gates, default: {Steam: true, Grill: false}, flag: --gates, join: ","}
- {path: settings.heat-level, default: 0.5, field: {object: ConfigMap/oven, path: /data/heat}}
- {path: grace, default: 30, field: {object: Deployment/oven, path: /spec/template/spec/terminationGracePeriodSeconds}}
- {path: recipes.enabled, default: false, enables: ConfigMap/oven-recipes}
- {path: deployment.replicas, renames: replicaCount}
patches:
- patch:
    kind: Deployment
    metadata: {name: oven}
    spec: {template: {spec: {containers: [{name: manager, resources: {limits: {memory: 1Gi}}}]}}}
- target: Deployment/oven
  scope: namespace
  patch: [{op: replace, path: /spec/template/spec/containers/0/resources/limits/memory, value: 128Mi}]
- target: ConfigMap/oven
  scope: cluster
  patch: {data: {reach: everywhere}}
templates: own
