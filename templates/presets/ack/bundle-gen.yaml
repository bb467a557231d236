# The install of an AWS Controllers for Kubernetes (ACK) service controller.
# ACK's chart and kustomize files differ, and each must upgrade in place. So the
# top of this file describes the kustomize bundle, and chartOnly the chart.
apiVersion: bundle-gen/v1
bareVersion: true
namespace: ack-system
image: public.ecr.aws/aws-controllers-k8s/[[ .Name ]]-controller
data: {metadata: metadata.yaml}
sources:
  go: [./apis/..., ./pkg/resource/...]
  manifests: [config/crd/common/bases]
markers: {roleName: "ack-[[ .Name ]]-controller"}
templates: templates
output: {kustomize: config, helm: helm, holds: [config/crd/common]}
fileNames:
  CustomResourceDefinition/*.*.services.k8s.aws: bases/
  Deployment/ack-[[ .Name ]]-controller: deployment
  ServiceAccount/ack-[[ .Name ]]-controller: service-account
  Service/ack-[[ .Name ]]-metrics-service: service
  Role/ack-[[ .Name ]]-*reader: role-reader
  Role/ack-[[ .Name ]]-*writer: role-writer
  Role/*-leader*election*: leader-election-role
  RoleBinding/*-leader*election*: leader-election-role-binding

watch: {env: ACK_WATCH_NAMESPACE}
references: {confirm: [LEADER_ELECTION_NAMESPACE]}
# Resources refer to those of other ACK controllers.
resourceScopes: {"*.services.k8s.aws": Namespaced}
splitRoles: false
# The runtime needs these only for its caches, which `grants` covers.
namespaceScope: {drop: [namespaces, iamroleselectors.services.k8s.aws]}
grants:
# In cluster scope, where watched is 0, the controller's own role has these.
- name: ack-[[ .Name ]]-controller-namespaces-cache
  in: cluster
  rules:
  - when: watched > 1 && values.enableCARM || watched > 0 && values.featureGates.IAMRoleSelector
    apiGroups: [""]
    resources: [namespaces]
    verbs: [get, list, watch]
  - &selectors
    when: watched > 0 && values.featureGates.IAMRoleSelector
    apiGroups: [services.k8s.aws]
    resources: [iamroleselectors]
    verbs: [list, watch]
- name: ack-[[ .Name ]]-controller-configmaps-cache
  in: install
  rules:
  - {when: watched > 1 && values.enableCARM, apiGroups: [""], resources: [configmaps], verbs: [get, list, watch]}

values:
- {path: aws.region, default: "", env: AWS_REGION, description: The AWS region. The controller exits without one.}
- {path: aws.endpoint_url, default: "", env: AWS_ENDPOINT_URL, description: Another address for the service's API.}
- {path: log.enable_development_logging, default: false, env: ACK_ENABLE_DEVELOPMENT_LOGGING, description: "Log for people to read, not for machines."}
- {path: log.level, default: info, env: ACK_LOG_LEVEL, description: How much the controller logs.}
- path: resourceTags
  default:
  - services.k8s.aws/controller-version=%CONTROLLER_SERVICE%-%CONTROLLER_VERSION%
  - services.k8s.aws/namespace=%K8S_NAMESPACE%
  env: ACK_RESOURCE_TAGS
  description: Tags for every AWS resource, each as key=value.
- {path: leaderElection.enabled, default: false, env: ENABLE_LEADER_ELECTION, description: Elect a leader. More than one replica needs this.}
- {path: reconcile.defaultMaxConcurrentSyncs, default: 1, type: number, env: RECONCILE_DEFAULT_MAX_CONCURRENT_SYNCS, description: How many resources of a kind are reconciled at once.}
- {path: featureGates, default: {}, env: FEATURE_GATES, description: The runtime's optional features. IAMRoleSelector needs enableCARM to be false.}
- {path: enableCARM, default: true, env: ENABLE_CARM, description: "Manage resources in other AWS accounts, by namespace. Unless one namespace is watched, it needs to list the cluster's namespaces."}

chart:
  name: "[[ .Name ]]-chart"
  description: Installs the ACK controller for [[ .Data.metadata.service.full_name ]] ([[ .Data.metadata.service.short_name ]]).
  home: https://github.com/aws-controllers-k8s/[[ .Name ]]-controller
  icon: https://raw.githubusercontent.com/aws/eks-charts/master/docs/logo/aws.png
  sources: ["https://github.com/aws-controllers-k8s/[[ .Name ]]-controller"]
  keywords: [aws, kubernetes, "[[ .Name ]]"]
  maintainers:
  - {name: ACK Admins, url: "https://github.com/orgs/aws-controllers-k8s/teams/ack-admin"}
  - name: "[[ .Data.metadata.service.short_name ]] Admins"
    url: https://github.com/orgs/aws-controllers-k8s/teams/[[ .Name ]]-maintainer
  names: release
  openSchema: true
  ignoreWatchInCluster: true
  notes:
  - when: "!values.aws.region"
    text: "Warning: aws.region is empty, and the controller exits without a region."
  - when: values.enableCARM && values.featureGates.IAMRoleSelector
    text: "Warning: the controller does not start with both enableCARM and the IAMRoleSelector gate on. Set enableCARM to false."
  - text: The resources of [[ .Data.metadata.service.full_name ]] are described at https://aws-controllers-k8s.github.io/community/reference/.

chartOnly:
  namespaceScope: {suffix: false}
  fileNames:
    CustomResourceDefinition/*.*.services.k8s.aws: null
    Service/ack-[[ .Name ]]-metrics-service: metrics-service
    "*Role/*-cache": caches-role
    "*RoleBinding/*-cache": caches-role-binding
  grants:
  - name: ack-[[ .Name ]]-controller-namespaces-cache
    rules:
    - when: watched != 1 && values.enableCARM || values.featureGates.IAMRoleSelector
      apiGroups: [""]
      resources: [namespaces]
      verbs: [get, list, watch]
    - *selectors
  - name: ack-[[ .Name ]]-controller-configmaps-cache
    rules:
    - {apiGroups: [""], resources: [configmaps], verbs: [get, list, watch]}

  # Their order is that of the controller's flags.
  values:
  - {path: aws.region, flag: --aws-region, viaEnv: true}
  - {path: aws.endpoint_url, flag: --aws-endpoint-url, viaEnv: true}
  - path: aws.identity_endpoint_url
    default: ""
    flag: --aws-identity-endpoint-url
    env: AWS_IDENTITY_ENDPOINT_URL
    viaEnv: true
    when: values.aws.identity_endpoint_url
    description: Another address for STS.
  - {path: aws.allow_unsafe_aws_endpoint_urls, default: false, flag: --allow-unsafe-aws-endpoint-urls, description: Accept endpoints without TLS.}
  - {path: aws.credentials.secretName, default: "", description: A Secret with an AWS shared credentials file.}
  - {path: aws.credentials.secretKey, default: credentials, description: That file's key in the Secret.}
  - {path: aws.credentials.profile, default: default, description: The profile to use in that file.}
  - {path: log.enable_development_logging, env: null, flag: --enable-development-logging}
  - {path: log.level, flag: --log-level, viaEnv: true}
  - path: resourceTags
    default:
    - services.k8s.aws/controller-version=%CONTROLLER_SERVICE%-%CONTROLLER_VERSION%
    - services.k8s.aws/namespace=%K8S_NAMESPACE%
    - app.kubernetes.io/managed-by=%MANAGED_BY%
    - kro.run/kro-version=%KRO_VERSION%
    flag: --resource-tags
    viaEnv: true
  - {path: watchSelectors, default: "", flag: --watch-selectors, env: ACK_WATCH_SELECTORS, viaEnv: true, description: "Reconcile only the resources with these labels, such as a=b,c=d."}
  - path: reconcile.resources
    default: '[[ $kinds := list ]][[ range .CRDs ]][[ if ne .Group "services.k8s.aws" ]][[ $kinds = append $kinds .Kind ]][[ end ]][[ end ]][[ toJson $kinds ]]'
    flag: --reconcile-resources
    env: RECONCILE_RESOURCES
    viaEnv: true
    description: The kinds to reconcile. Empty means all. The controller's rights stay the same.
  - {path: deletionPolicy, default: delete, enum: [delete, retain], flag: --deletion-policy, env: DELETION_POLICY, viaEnv: true, description: What happens in AWS when a resource is deleted.}
  - path: leaderElection.enabled
    env: null
    flag: --enable-leader-election
    enables: ["Role/ack-[[ .Name ]]-controller-leaderelection", "RoleBinding/ack-[[ .Name ]]-controller-leaderelection"]
  - path: leaderElection.namespace
    default: ""
    flag: --leader-election-namespace
    env: LEADER_ELECTION_NAMESPACE
    viaEnv: true
    when: values.leaderElection.enabled
    description: Where the lease and its Role are. It must exist. Empty means the install namespace.
  - path: reconcile.defaultResyncPeriod
    default: 36000
    type: number
    flag: --reconcile-default-resync-seconds
    env: RECONCILE_DEFAULT_RESYNC_SECONDS
    viaEnv: true
    when: values.reconcile.defaultResyncPeriod >= 1
    description: Seconds after which an unchanged resource is reconciled again. 0 leaves that to the controller.
  - {path: reconcile.resourceResyncPeriods, default: {}, flag: --reconcile-resource-resync-seconds, env: RECONCILE_RESOURCE_RESYNC_SECONDS, viaEnv: true, description: "The same, by kind."}
  - {path: reconcile.defaultMaxConcurrentSyncs, flag: --reconcile-default-max-concurrent-syncs, viaEnv: true, when: values.reconcile.defaultMaxConcurrentSyncs >= 1}
  - {path: reconcile.resourceMaxConcurrentSyncs, default: {}, flag: --reconcile-resource-max-concurrent-syncs, env: RECONCILE_RESOURCE_MAX_CONCURRENT_SYNCS, viaEnv: true, description: "The same, by kind."}
  - path: featureGates
    default: {IAMRoleSelector: false, ReadOnlyResources: true, ResourceAdoption: true, ServiceLevelCARM: false, TeamLevelCARM: false}
    flag: --feature-gates
    join: ","
    viaEnv: true
    when: values.featureGates
  - {path: enableCARM, env: null, flag: --enable-carm, explicit: true}
  - {path: enableCrossNamespace, default: true, flag: --enable-cross-namespace, explicit: true, description: "Allow references, Secrets and field exports across namespaces."}
  - {path: role.labels, default: {}, description: More labels on the controller's ClusterRole or Roles.}
  - path: deployment.containerPort
    default: 8080
    field: {object: "Deployment/ack-[[ .Name ]]-controller", path: /spec/template/spec/containers/0/ports/0/containerPort}
    description: The port that the container declares as http. The controller listens on 8080 whatever this says.
  - {path: deployment.annotations, renames: podAnnotations}
  - {path: deployment.labels, renames: podLabels, description: "More labels on the Deployment and its pods, and in the metrics Service's selector."}
  - {path: deployment.replicas, renames: replicaCount}
  - {path: deployment.nodeSelector, renames: nodeSelector}
  - {path: deployment.tolerations, renames: tolerations}
  - {path: deployment.affinity, renames: affinity}
  - {path: deployment.priorityClassName, renames: priorityClassName}
  - {path: deployment.hostNetwork, renames: hostNetwork}
  - {path: deployment.dnsPolicy, renames: dnsPolicy}
  - {path: deployment.strategy, renames: strategy}
  - {path: deployment.extraVolumes, renames: extraVolumes}
  - {path: deployment.extraVolumeMounts, renames: extraVolumeMounts}
  - {path: deployment.extraEnvVars, renames: extraEnv}
  # A parent chart's global.imageRegistry never reached this chart, and must not start to.
  - {path: global.ackImageRegistry, renames: global.imageRegistry}
  - {path: image.pullSecrets, renames: imagePullSecrets}
  - {path: metrics.service.create, renames: metrics.service.enabled, default: false}
  - {path: metrics.service.type, renames: metrics.service.type, enum: [ClusterIP, NodePort, LoadBalancer, ExternalName]}
  - path: serviceAccount.name
    renames: serviceAccount.name
    default: ack-[[ .Name ]]-controller
    description: The ServiceAccount's name, which every binding follows. Empty means default.

  chart:
    patches:
    - target: "*/*"
      patch:
        metadata: {labels: &app {k8s-app: '{{ include "[[ .Name ]]-chart.appName" . }}'}}
    - target: "*Role/ack-[[ .Name ]]-controller"
      patch:
        metadata: {labels: {$extend: "{{ .Values.role.labels }}"}}
    - target: Role/ack-[[ .Name ]]-controller
      patch:
        metadata: &watched
          name: '{{ include "[[ .Name ]]-chart.fullname" . }}-{{ $namespace }}'
          labels:
            app.kubernetes.io/name: '{{ include "[[ .Name ]]-chart.fullname" . }}'
            k8s-app: '{{ include "[[ .Name ]]-chart.fullname" . }}'
    - target: RoleBinding/ack-[[ .Name ]]-controller-rolebinding
      patch:
        metadata: *watched
        roleRef: {name: '{{ include "[[ .Name ]]-chart.fullname" . }}-{{ $namespace }}'}
    - target: Role*/ack-[[ .Name ]]-controller-leaderelection
      when: values.leaderElection.namespace
      patch:
        metadata: {namespace: "{{ .Values.leaderElection.namespace }}"}
    - target: Service/ack-[[ .Name ]]-metrics-service
      patch:
        metadata: {name: '{{ .Chart.Name | trimSuffix "-chart" | trunc 44 }}-controller-metrics'}
        spec:
          selector: {<<: *app, app.kubernetes.io/managed-by: Helm, $extend: "{{ .Values.deployment.labels }}"}
    - target: Deployment/ack-[[ .Name ]]-controller
      patch:
        metadata: {labels: {$extend: "{{ .Values.deployment.labels }}"}}
        spec:
          template:
            metadata: {labels: {<<: *app, app.kubernetes.io/managed-by: Helm}}
            spec:
              containers:
              - name: controller
                env:
                - {name: ACK_WATCH_NAMESPACE, value: '{{ include "[[ .Name ]]-chart.watchList" . }}', valueFrom: null}
    - target: Deployment/ack-[[ .Name ]]-controller
      when: values.aws.credentials.secretName
      patch:
        spec:
          template:
            spec:
              volumes:
              - name: "{{ .Values.aws.credentials.secretName }}"
                secret: {secretName: "{{ .Values.aws.credentials.secretName }}"}
              containers:
              - name: controller
                env:
                - {name: AWS_SHARED_CREDENTIALS_FILE, value: "/var/run/secrets/aws/{{ .Values.aws.credentials.secretKey }}"}
                - {name: AWS_PROFILE, value: "{{ .Values.aws.credentials.profile }}"}
                volumeMounts:
                - {name: "{{ .Values.aws.credentials.secretName }}", mountPath: /var/run/secrets/aws, readOnly: true}
