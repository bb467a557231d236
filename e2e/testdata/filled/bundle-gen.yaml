# A service whose sources hold every kind of field that is not ours to ship.
apiVersion: bundle-gen/v1
name: forge
version: 1.0.0
sources: {manifests: [install.yaml]}
controller: forge
watch: {env: WATCH_NAMESPACE}
patches:
- target: Deployment/forge
  patch: {spec: {template: {spec: {hostAliases: [], nodeName: ""}}}}
- target: Deployment/forge
  scope: namespace
  patch:
  - {op: add, path: /spec/template/spec/tolerations/-, value: {key: tenant, operator: Exists, value: ""}}
  - {op: add, path: /spec/template/spec/readinessGates, value: []}
- target: Service/forge-webhook
  scope: cluster
  patch: {spec: {externalIPs: []}}
values:
- {path: motto, default: hot, env: MOTTO}
- {path: sourceRanges, default: [], field: {object: Service/forge-webhook, path: /spec/loadBalancerSourceRanges}}
- {path: paused, default: false, field: {object: Deployment/forge, path: /spec/paused}}
- {path: pods, default: "5", field: {object: ResourceQuota/forge, path: /spec/hard/count~1jobs.batch}}
- {path: autoscaling, default: true, enables: [HorizontalPodAutoscaler/forge]}
