[[- /* The controller of a service whose sources have markers and no workload.
       Its flags and ports are those of a kubebuilder project's main.go. */ -]]
apiVersion: apps/v1
kind: Deployment
metadata:
  name: [[ toJson .Name ]]
  labels:
    app.kubernetes.io/name: [[ toJson .Name ]]
spec:
  replicas: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: [[ toJson .Name ]]
  template:
    metadata:
      labels:
        app.kubernetes.io/name: [[ toJson .Name ]]
    spec:
      serviceAccountName: [[ toJson .ServiceAccount ]]
      terminationGracePeriodSeconds: 10
      securityContext:
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
      containers:
      - name: manager
        image: [[ toJson .Image ]]
        args:
        - --leader-elect
        - --metrics-bind-address=:8080
        - --health-probe-bind-address=:8081
        env:
        - name: POD_NAMESPACE
          valueFrom:
            fieldRef:
              fieldPath: metadata.namespace
        ports:
        - name: metrics
          containerPort: 8080
          protocol: TCP
        - name: health
          containerPort: 8081
          protocol: TCP
        livenessProbe:
          httpGet:
            path: /healthz
            port: health
          initialDelaySeconds: 15
          periodSeconds: 20
        readinessProbe:
          httpGet:
            path: /readyz
            port: health
          initialDelaySeconds: 5
          periodSeconds: 10
        resources:
          requests:
            cpu: 10m
            memory: 64Mi
          limits:
            memory: 256Mi
        securityContext:
          allowPrivilegeEscalation: false
          readOnlyRootFilesystem: true
          capabilities:
            drop: [ALL]
---
apiVersion: v1
kind: Service
metadata:
  name: [[ toJson .MetricsService ]]
  labels:
    app.kubernetes.io/name: [[ toJson .Name ]]
spec:
  selector:
    app.kubernetes.io/name: [[ toJson .Name ]]
  ports:
  - name: metrics
    port: 8080
    protocol: TCP
    targetPort: metrics
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: [[ toJson .ElectionRole ]]
  labels:
    app.kubernetes.io/name: [[ toJson .Name ]]
rules:
- apiGroups: [coordination.k8s.io]
  resources: [leases]
  verbs: [create, get, update]
- apiGroups: [""]
  resources: [events]
  verbs: [create, patch]
