---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: rivers.mill.example.com
spec:
  group: mill.example.com
  names:
    kind: River
    plural: rivers
  scope: Cluster
  versions:
  - name: v1
    schema:
      openAPIV3Schema:
        type: object
    served: true
    storage: true
    subresources:
      status: {}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: stones.mill.example.com
  annotations:
    cert-manager.io/inject-ca-from: ops/serving
spec:
  conversion:
    strategy: Webhook
    webhook:
      clientConfig:
        service:
          name: mill-webhook
          namespace: ops
          path: /convert
      conversionReviewVersions:
      - v1
  group: mill.example.com
  names:
    kind: Stone
    plural: stones
  scope: Namespaced
  versions:
  - name: v1
    schema:
      openAPIV3Schema:
        type: object
        x-kubernetes-preserve-unknown-fields: true
    served: true
    storage: true
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: mill-agent
  namespace: ops
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: mill-operator
  namespace: ops
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: mill-store
  namespace: ops
  labels:
    app.kubernetes.io/name: mill
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: mill-operator-cluster.ops
rules:
- apiGroups:
  - mill.example.com
  resources:
  - rivers
  - rivers/finalizers
  - rivers/status
  verbs:
  - get
  - list
  - watch
  - update
- apiGroups:
  - admissionregistration.k8s.io
  resources:
  - validatingwebhookconfigurations
  verbs:
  - get
- apiGroups:
  - admissionregistration.k8s.io
  resourceNames:
  - mill-checks.ops
  resources:
  - validatingwebhookconfigurations
  verbs:
  - patch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: mill-operator-watched
  namespace: ops
rules:
- apiGroups:
  - mill.example.com
  resources:
  - '*'
  verbs:
  - get
  - list
  - watch
  - update
- apiGroups:
  - ""
  resources:
  - pods
  verbs:
  - get
  - list
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: mill-operator-watched
  namespace: a
rules:
- apiGroups:
  - mill.example.com
  resources:
  - '*'
  verbs:
  - get
  - list
  - watch
  - update
- apiGroups:
  - ""
  resources:
  - pods
  verbs:
  - get
  - list
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: mill-operator-watched
  namespace: b
rules:
- apiGroups:
  - mill.example.com
  resources:
  - '*'
  verbs:
  - get
  - list
  - watch
  - update
- apiGroups:
  - ""
  resources:
  - pods
  verbs:
  - get
  - list
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: mill-plugins-watched
  namespace: ops
rules:
- apiGroups:
  - batch
  resources:
  - jobs
  verbs:
  - create
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: mill-plugins-watched
  namespace: a
rules:
- apiGroups:
  - batch
  resources:
  - jobs
  verbs:
  - create
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: mill-plugins-watched
  namespace: b
rules:
- apiGroups:
  - batch
  resources:
  - jobs
  verbs:
  - create
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: mill:plugin-jobs.ops
  labels:
    mill.example.com/plugin: "true"
rules:
- apiGroups:
  - batch
  resources:
  - jobs
  verbs:
  - create
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: mill-events
  namespace: ops
rules:
- apiGroups:
  - ""
  resources:
  - events
  verbs:
  - create
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: mill-operator
  namespace: ops
rules:
- apiGroups:
  - coordination.k8s.io
  resources:
  - leases
  verbs:
  - get
  - create
  - update
- apiGroups:
  - ""
  resourceNames:
  - mill-settings
  resources:
  - configmaps
  verbs:
  - get
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: mill-agent-view.ops
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: view
subjects:
- apiGroup: rbac.authorization.k8s.io
  kind: Group
  name: auditors
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: mill-agent-view-watched
  namespace: ops
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: view
subjects:
- kind: ServiceAccount
  name: mill-agent
  namespace: ops
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: mill-agent-view-watched
  namespace: a
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: view
subjects:
- kind: ServiceAccount
  name: mill-agent
  namespace: ops
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: mill-agent-view-watched
  namespace: b
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: view
subjects:
- kind: ServiceAccount
  name: mill-agent
  namespace: ops
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: mill-operator-cluster.ops
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: mill-operator-cluster.ops
subjects:
- kind: ServiceAccount
  name: mill-operator
  namespace: ops
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: mill-operator-watched
  namespace: ops
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: mill-operator-watched
subjects:
- kind: ServiceAccount
  name: mill-operator
  namespace: ops
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: mill-operator-watched
  namespace: a
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: mill-operator-watched
subjects:
- kind: ServiceAccount
  name: mill-operator
  namespace: ops
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: mill-operator-watched
  namespace: b
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: mill-operator-watched
subjects:
- kind: ServiceAccount
  name: mill-operator
  namespace: ops
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: mill-plugins
  namespace: ops
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: mill-plugins-watched
subjects:
- kind: ServiceAccount
  name: mill-operator
  namespace: ops
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: mill-plugins
  namespace: a
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: mill-plugins-watched
subjects:
- kind: ServiceAccount
  name: mill-operator
  namespace: ops
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: mill-plugins
  namespace: b
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: mill-plugins-watched
subjects:
- kind: ServiceAccount
  name: mill-operator
  namespace: ops
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: mill-auth-reader.ops
  namespace: kube-system
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: extension-apiserver-authentication-reader
subjects:
- kind: ServiceAccount
  name: mill-operator
  namespace: ops
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: mill-events-namespaced
  namespace: ops
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: mill-events
subjects:
- kind: ServiceAccount
  name: mill-agent
  namespace: ops
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: mill-operator
  namespace: ops
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: mill-operator
subjects:
- kind: ServiceAccount
  name: mill-operator
  namespace: ops
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: mill-known
  namespace: ops
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: mill-settings
  namespace: ops
data:
  greeting: "Hello {{ .Name }}, from mill.\n<no value>\n"
  "on": "off"
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
  namespace: ops
data:
  port: "8080"
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: mill-store
  namespace: ops
spec:
  ingress:
  - from:
    - namespaceSelector:
        matchLabels:
          kubernetes.io/metadata.name: ops
  podSelector:
    matchLabels:
      app: store
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: mill-store
  namespace: ops
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      app: store
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata:
  name: mill-high.ops
value: 1000
---
apiVersion: v1
kind: Secret
metadata:
  name: mill-token
  namespace: ops
stringData:
  token: example
---
apiVersion: v1
kind: Service
metadata:
  name: mill-store
  namespace: ops
  labels:
    app: store
spec:
  clusterIP: None
  ports:
  - name: data
    port: 7000
  selector:
    app: store
---
apiVersion: v1
kind: Service
metadata:
  name: mill-webhook
  namespace: ops
spec:
  ports:
  - port: 443
    targetPort: 9443
  selector:
    role: operator
---
apiVersion: other.example.com/v1
kind: Brake
metadata:
  name: mill-brake
spec:
  targetRef:
    kind: Deployment
    name: mill-operator
    namespace: ops
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  name: serving
  namespace: ops
spec:
  dnsNames:
  - mill-webhook.ops.svc
  - mill-webhook.ops.svc.cluster.local
  issuerRef:
    name: selfsigned
  secretName: mill-cert
---
apiVersion: cert-manager.io/v1
kind: Issuer
metadata:
  name: selfsigned
  namespace: ops
spec:
  selfSigned: {}
---
apiVersion: other.example.com/v1
kind: Sail
metadata:
  name: mill-sail
  namespace: ops
spec:
  secretName: mill-token
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: mill-store
  namespace: ops
spec:
  endpoints:
  - port: data
    tlsConfig:
      serverName: mill-store.ops.svc
  namespaceSelector:
    matchNames:
    - ops
  selector:
    matchLabels:
      app: store
---
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: mill-agent
  namespace: ops
spec:
  selector:
    matchLabels:
      app: agent
  template:
    metadata:
      labels:
        app: agent
    spec:
      containers:
      - name: agent
        args:
        - agent
        - --watch=a,b
        image: example.com/mill/mill:20240101
      serviceAccountName: mill-agent
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: mill-operator
  namespace: ops
  annotations:
    bundle-gen/watches: other-namespaces
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: mill
      role: operator
  template:
    metadata:
      labels:
        app.kubernetes.io/name: mill
        role: operator
    spec:
      containers:
      - name: proxy
        image: example.com/proxy:1
      - name: manager
        args:
        - --store=https://mill-store.ops.svc:7000/v1
        - --settings
        - mill-settings
        - --cluster-features=false
        - --watch=a,b
        env:
        - name: HOME_NAMESPACE
          value: ops
        - name: GROUP
          value: mill.example.com
        - name: BANNER
          value: the mill in mill
        - name: TOKEN
          valueFrom:
            secretKeyRef:
              name: mill-token
              key: token
        - name: TENANT
          value: "true"
        image: example.com/mill/mill:20240101
        volumeMounts:
        - name: cert
          mountPath: /certs
        - name: settings
          mountPath: /settings
      initContainers:
      - name: migrate
        args:
        - migrate
        image: example.com/mill/mill:20240101
      priorityClassName: mill-high.ops
      serviceAccountName: mill-operator
      volumes:
      - name: cert
        secret:
          secretName: mill-cert
      - name: settings
        projected:
          sources:
          - configMap:
              name: mill-settings
          - configMap:
              name: settings
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: mill-store
  namespace: ops
spec:
  selector:
    matchLabels:
      app: store
  serviceName: mill-store
  template:
    metadata:
      labels:
        app: store
    spec:
      containers:
      - name: store
        image: example.com/store:3
        securityContext: {}
      hostNetwork: false
      serviceAccountName: mill-store
---
apiVersion: mill.example.com/v1
kind: Stone
metadata:
  name: first
  namespace: ops
spec:
  inscription: |
    ground in mill
    by {{ .Miller }}
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata:
  name: mill-defaults
  annotations:
    bundle-gen/watches: other-namespaces
    cert-manager.io/inject-ca-from: ops/serving
webhooks:
- name: defaults.mill.example.com
  admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: mill-webhook
      namespace: ops
      path: /defaults
  failurePolicy: Ignore
  namespaceSelector:
    matchExpressions:
    - key: kubernetes.io/metadata.name
      operator: In
      values:
      - a
      - b
      - ops
  rules:
  - apiGroups:
    - mill.example.com
    apiVersions:
    - v1
    operations:
    - CONNECT
    resources:
    - stones
    scope: Namespaced
  sideEffects: None
  timeoutSeconds: 1
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: mill-names.ops
spec:
  matchConstraints:
    resourceRules:
    - apiGroups:
      - mill.example.com
      apiVersions:
      - v1
      operations:
      - CREATE
      resources:
      - stones
      - rivers
  validations:
  - expression: object.metadata.name != 'refused'
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: mill-names.ops
  annotations:
    bundle-gen/watches: other-namespaces
spec:
  matchResources:
    namespaceSelector:
      matchExpressions:
      - key: kubernetes.io/metadata.name
        operator: In
        values:
        - a
        - b
        - ops
    resourceRules:
    - apiGroups:
      - '*'
      apiVersions:
      - '*'
      operations:
      - '*'
      resources:
      - '*/*'
      scope: Namespaced
  policyName: mill-names.ops
  validationActions:
  - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: mill-checks.ops
  annotations:
    bundle-gen/watches: other-namespaces
    cert-manager.io/inject-ca-from: ops/serving
webhooks:
- name: stones.mill.example.com
  admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: mill-webhook
      namespace: ops
      path: /stones
  failurePolicy: Ignore
  namespaceSelector:
    matchExpressions:
    - key: quiet
      operator: DoesNotExist
    - key: kubernetes.io/metadata.name
      operator: In
      values:
      - a
      - b
      - ops
  rules:
  - apiGroups:
    - mill.example.com
    apiVersions:
    - v1
    operations:
    - DELETE
    resources:
    - stones
    - rivers
    scope: Namespaced
  sideEffects: None
  timeoutSeconds: 1
