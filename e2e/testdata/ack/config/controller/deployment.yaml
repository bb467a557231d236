{apiVersion: v1, kind: Namespace, metadata: {name: ack-system}}
---
apiVersion: v1
kind: Service
metadata: {name: ack-s3-metrics-service, namespace: ack-system}
spec:
  type: ClusterIP
  selector: {app.kubernetes.io/name: ack-s3-controller}
  ports: [{name: metricsport, port: 8080, targetPort: http, protocol: TCP}]
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: ack-s3-controller
  namespace: ack-system
  labels: {app.kubernetes.io/name: ack-s3-controller, app.kubernetes.io/part-of: ack-system}
spec:
  replicas: 1
  selector: {matchLabels: {app.kubernetes.io/name: ack-s3-controller}}
  template:
    metadata: {labels: {app.kubernetes.io/name: ack-s3-controller}}
    spec:
      serviceAccountName: ack-s3-controller
      terminationGracePeriodSeconds: 10
      dnsPolicy: ClusterFirst
      hostIPC: false
      hostNetwork: false
      hostPID: false
      securityContext: {seccompProfile: {type: RuntimeDefault}}
      containers:
      - name: controller
        image: public.ecr.aws/aws-controllers-k8s/s3-controller:0.7.0
        command: [./bin/controller]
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
        - {name: ACK_WATCH_NAMESPACE}
        - {name: ACK_ENABLE_DEVELOPMENT_LOGGING, value: "false"}
        - {name: ACK_LOG_LEVEL, value: info}
        - {name: ACK_RESOURCE_TAGS, value: "services.k8s.aws/controller-version=%CONTROLLER_SERVICE%-%CONTROLLER_VERSION%,services.k8s.aws/namespace=%K8S_NAMESPACE%"}
        - {name: ENABLE_LEADER_ELECTION, value: "false"}
        - {name: LEADER_ELECTION_NAMESPACE, value: ack-system}
        - {name: RECONCILE_DEFAULT_MAX_CONCURRENT_SYNCS, value: "1"}
        - {name: FEATURE_GATES}
        - {name: ENABLE_CARM, value: "true"}
        ports: [{name: http, containerPort: 8080}]
        resources: {requests: {cpu: 100m, memory: 200Mi}, limits: {cpu: 100m, memory: 300Mi}}
        livenessProbe: {httpGet: {path: /healthz, port: 8081}, initialDelaySeconds: 15, periodSeconds: 20}
        readinessProbe: {httpGet: {path: /readyz, port: 8081}, initialDelaySeconds: 5, periodSeconds: 10}
        securityContext: {runAsNonRoot: true, privileged: false, allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
