[[- /* The controller. The preset's values fill in the variables that have no
       value here, and add the chart's other flags; this file sets their order. */ -]]
apiVersion: apps/v1
kind: Deployment
metadata:
  name: ack-[[ .Name ]]-controller
  namespace: ack-system
  [[- if not .ForChart ]]
  labels: {app.kubernetes.io/name: ack-[[ .Name ]]-controller, app.kubernetes.io/part-of: ack-system}
  [[- end ]]
spec:
  replicas: 1
  selector:
    matchLabels: &pods {app.kubernetes.io/name: ack-[[ .Name ]]-controller}
  template:
    metadata: {labels: *pods}
    spec:
      serviceAccountName: ack-[[ .Name ]]-controller
      securityContext: {seccompProfile: {type: RuntimeDefault}}
      terminationGracePeriodSeconds: 10
      hostIPC: false
      hostNetwork: false
      hostPID: false
      dnsPolicy: ClusterFirst
      [[- if .ForChart ]]
      nodeSelector: {kubernetes.io/os: linux}
      [[- end ]]
      containers:
      - name: controller
        image: controller
        command: [./bin/controller]
        ports: [{name: http, containerPort: 8080}]
        livenessProbe: {httpGet: {path: /healthz, port: 8081}, initialDelaySeconds: 15, periodSeconds: 20}
        readinessProbe: {httpGet: {path: /readyz, port: 8081}, initialDelaySeconds: 5, periodSeconds: 10}
        securityContext:
          runAsNonRoot: true
          privileged: false
          allowPrivilegeEscalation: false
          capabilities: {drop: [ALL]}
[[- if .ForChart ]]
          readOnlyRootFilesystem: true
        imagePullPolicy: IfNotPresent
        resources: {requests: {cpu: 50m, memory: 64Mi}, limits: {cpu: 100m, memory: 128Mi}}
        args: [--aws-region, $(AWS_REGION), --watch-namespace, $(ACK_WATCH_NAMESPACE), --watch-selectors, $(ACK_WATCH_SELECTORS)]
        env:
        - {name: ACK_SYSTEM_NAMESPACE, valueFrom: {fieldRef: {fieldPath: metadata.namespace}}}
        - {name: AWS_REGION}
        - {name: AWS_ENDPOINT_URL}
        - {name: AWS_IDENTITY_ENDPOINT_URL}
        - {name: ACK_WATCH_NAMESPACE, value: ""}
        - {name: ACK_WATCH_SELECTORS}
        - {name: RECONCILE_RESOURCES}
        - {name: DELETION_POLICY}
        - {name: LEADER_ELECTION_NAMESPACE}
        - {name: ACK_LOG_LEVEL}
        - {name: ACK_RESOURCE_TAGS}
[[- else ]]
        resources: {requests: {cpu: 100m, memory: 200Mi}, limits: {cpu: 100m, memory: 300Mi}}
        args: [
          --aws-region, $(AWS_REGION),
          --aws-endpoint-url, $(AWS_ENDPOINT_URL),
          --enable-development-logging=$(ACK_ENABLE_DEVELOPMENT_LOGGING),
          --log-level, $(ACK_LOG_LEVEL),
          --resource-tags, $(ACK_RESOURCE_TAGS),
          --watch-namespace, $(ACK_WATCH_NAMESPACE),
          --enable-leader-election=$(ENABLE_LEADER_ELECTION),
          --leader-election-namespace, $(LEADER_ELECTION_NAMESPACE),
          --reconcile-default-max-concurrent-syncs, $(RECONCILE_DEFAULT_MAX_CONCURRENT_SYNCS),
          --feature-gates, $(FEATURE_GATES),
          --enable-carm=$(ENABLE_CARM)]
        env:
        - {name: ACK_SYSTEM_NAMESPACE, valueFrom: {fieldRef: {fieldPath: metadata.namespace}}}
        - {name: AWS_REGION}
        - {name: AWS_ENDPOINT_URL}
        - {name: ACK_WATCH_NAMESPACE, value: ""}
        - {name: ACK_ENABLE_DEVELOPMENT_LOGGING}
        - {name: ACK_LOG_LEVEL}
        - {name: ACK_RESOURCE_TAGS}
        - {name: ENABLE_LEADER_ELECTION}
        - {name: LEADER_ELECTION_NAMESPACE, value: ack-system}
[[- end ]]
---
apiVersion: v1
kind: Service
metadata: {name: ack-[[ .Name ]]-metrics-service}
spec:
  type: ClusterIP
  selector: {app.kubernetes.io/name: ack-[[ .Name ]]-controller}
  ports: [{name: metricsport, port: 8080, targetPort: http, protocol: TCP}]
