aws:
  allow_unsafe_aws_endpoint_urls: false
  credentials: {profile: default, secretKey: credentials, secretName: ""}
  endpoint_url: ""
  endpoint_use_path_style: false
  identity_endpoint_url: ""
  region: ""
deletionPolicy: delete
deployment:
  affinity: {}
  containerPort: 8080
  dnsPolicy: ClusterFirst
  hostNetwork: false
  nodeSelector: {kubernetes.io/os: linux}
  replicas: 1
enableCARM: true
enableCrossNamespace: true
featureGates: {IAMRoleSelector: false, ReadOnlyResources: true, ResourceAdoption: true, ServiceLevelCARM: false, TeamLevelCARM: false}
image: {pullPolicy: IfNotPresent, repository: public.ecr.aws/aws-controllers-k8s/s3-controller, tag: 0.7.0}
installScope: cluster
leaderElection: {enabled: false, namespace: ""}
log: {level: info}
metrics: {service: {create: false, type: ClusterIP}}
nameOverride: ""
reconcile: {defaultMaxConcurrentSyncs: 1, defaultResyncPeriod: 36000, resources: [Bucket]}
resources: {limits: {cpu: 100m, memory: 128Mi}, requests: {cpu: 50m, memory: 64Mi}}
resourceTags:
- services.k8s.aws/controller-version=%CONTROLLER_SERVICE%-%CONTROLLER_VERSION%
- services.k8s.aws/namespace=%K8S_NAMESPACE%
- app.kubernetes.io/managed-by=%MANAGED_BY%
- kro.run/kro-version=%KRO_VERSION%
role: {labels: {}}
serviceAccount: {create: true, name: ack-s3-controller}
watchNamespace: ""
watchSelectors: ""
