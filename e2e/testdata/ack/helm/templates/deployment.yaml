{{- $f := include "facts" . | fromYaml }}
{{- $v := .Values }}
{{- $login := $v.aws.credentials }}
{{- $gates := list }}
{{- range $gate, $on := $v.featureGates }}{{ $gates = append $gates (print $gate "=" $on) }}{{ end -}}
apiVersion: apps/v1
kind: Deployment
metadata: {name: {{ $f.full }}, namespace: {{ .Release.Namespace }}, labels: {{ toJson $f.labels }}}
spec:
  replicas: {{ $v.deployment.replicas }}
  selector: {matchLabels: {{ toJson $f.selector }}}
  template:
    metadata: {labels: {{ toJson $f.podLabels }}}
    spec:
      {{- pick $v.deployment "dnsPolicy" "hostNetwork" "nodeSelector" | toYaml | nindent 6 }}
      affinity: {{ $v.deployment.affinity | default nil | toJson }}
      serviceAccountName: {{ $f.account }}
      terminationGracePeriodSeconds: 10
      hostIPC: false
      hostPID: false
      securityContext: {seccompProfile: {type: RuntimeDefault}}
      {{- with $login.secretName }}
      volumes: [{name: {{ . }}, secret: {secretName: {{ . }}}}]
      {{- end }}
      containers:
      - name: controller
        image: {{ list $v.image.repository $v.image.tag | join ":" }}
        imagePullPolicy: {{ $v.image.pullPolicy }}
        command: [./bin/controller]
        args: [
          --aws-region, $(AWS_REGION),
          --aws-endpoint-url, $(AWS_ENDPOINT_URL),
          {{ if $v.aws.identity_endpoint_url }}--aws-identity-endpoint-url, $(AWS_IDENTITY_ENDPOINT_URL),{{ end }}
          {{ if $v.aws.allow_unsafe_aws_endpoint_urls }}--allow-unsafe-aws-endpoint-urls,{{ end }}
          {{ if $v.aws.endpoint_use_path_style }}--aws-endpoint-use-path-style,{{ end }}
          --log-level, $(ACK_LOG_LEVEL),
          --resource-tags, $(ACK_RESOURCE_TAGS),
          --watch-namespace, $(ACK_WATCH_NAMESPACE),
          --watch-selectors, $(ACK_WATCH_SELECTORS),
          --reconcile-resources, $(RECONCILE_RESOURCES),
          --deletion-policy, $(DELETION_POLICY),
          {{ if $v.leaderElection.enabled }}--enable-leader-election, --leader-election-namespace, $(LEADER_ELECTION_NAMESPACE),{{ end }}
          {{ if $v.reconcile.defaultResyncPeriod }}--reconcile-default-resync-seconds, $(RECONCILE_DEFAULT_RESYNC_SECONDS),{{ end }}
          {{ if $v.reconcile.defaultMaxConcurrentSyncs }}--reconcile-default-max-concurrent-syncs, $(RECONCILE_DEFAULT_MAX_CONCURRENT_SYNCS),{{ end }}
          {{ if $gates }}--feature-gates, $(FEATURE_GATES),{{ end }}
          --enable-carm={{ $v.enableCARM }},
          --enable-cross-namespace={{ $v.enableCrossNamespace }}]
        env: [
          {name: ACK_SYSTEM_NAMESPACE, valueFrom: {fieldRef: {fieldPath: metadata.namespace}}},
          {name: AWS_REGION, value: "{{ $v.aws.region }}"},
          {name: AWS_ENDPOINT_URL, value: "{{ $v.aws.endpoint_url }}"},
          {name: AWS_IDENTITY_ENDPOINT_URL, value: "{{ $v.aws.identity_endpoint_url }}"},
          {name: ACK_WATCH_NAMESPACE, value: "{{ $f.watch }}"},
          {name: ACK_WATCH_SELECTORS, value: "{{ $v.watchSelectors }}"},
          {name: RECONCILE_RESOURCES, value: "{{ join "," $v.reconcile.resources }}"},
          {name: DELETION_POLICY, value: "{{ $v.deletionPolicy }}"},
          {name: LEADER_ELECTION_NAMESPACE, value: "{{ $v.leaderElection.namespace }}"},
          {name: ACK_LOG_LEVEL, value: "{{ $v.log.level }}"},
          {name: ACK_RESOURCE_TAGS, value: "{{ join "," $v.resourceTags }}"},
          {{ with $v.reconcile.defaultResyncPeriod }}{name: RECONCILE_DEFAULT_RESYNC_SECONDS, value: "{{ . }}"},{{ end }}
          {{ with $v.reconcile.defaultMaxConcurrentSyncs }}{name: RECONCILE_DEFAULT_MAX_CONCURRENT_SYNCS, value: "{{ . }}"},{{ end }}
          {{ with $gates }}{name: FEATURE_GATES, value: "{{ join "," . }}"},{{ end }}
          {{- if $login.secretName }}
          {name: AWS_SHARED_CREDENTIALS_FILE, value: /var/run/secrets/aws/{{ $login.secretKey }}},
          {name: AWS_PROFILE, value: {{ $login.profile }}},
          {{- end }}
          ]
        {{- with $login.secretName }}
        volumeMounts: [{name: {{ . }}, mountPath: /var/run/secrets/aws, readOnly: true}]
        {{- end }}
        ports: [{name: http, containerPort: {{ $v.deployment.containerPort }}}]
        resources: {{ toJson $v.resources }}
        livenessProbe: {httpGet: {path: /healthz, port: 8081}, initialDelaySeconds: 15, periodSeconds: 20}
        readinessProbe: {httpGet: {path: /readyz, port: 8081}, initialDelaySeconds: 5, periodSeconds: 10}
        securityContext: {runAsNonRoot: true, readOnlyRootFilesystem: true, privileged: false, allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
{{- if $v.metrics.service.create }}
---
apiVersion: v1
kind: Service
metadata: {name: s3-controller-metrics, namespace: {{ .Release.Namespace }}, labels: {{ toJson $f.labels }}}
spec:
  type: {{ $v.metrics.service.type }}
  selector: {{ toJson $f.podLabels }}
  ports: [{name: metricsport, port: 8080, targetPort: http, protocol: TCP}]
{{- end }}
