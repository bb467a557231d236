---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: cloths.loom.example.com
  annotations:
    cert-manager.io/inject-ca-from: ops/loom-webhook
spec:
  conversion:
    strategy: Webhook
    webhook:
      clientConfig:
        service:
          name: loom-webhook
          namespace: ops
          path: /convert
      conversionReviewVersions:
      - v1
  group: loom.example.com
  names:
    kind: Cloth
    listKind: ClothList
    plural: cloths
    singular: cloth
  scope: Namespaced
  versions:
  - name: v1
    schema:
      openAPIV3Schema:
        description: Cloth is woven from threads.
        properties:
          apiVersion:
            description: |-
              APIVersion defines the versioned schema of this representation of an object.
              Servers should convert recognized schemas to the latest internal value, and
              may reject unrecognized values.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#resources
            type: string
          kind:
            description: |-
              Kind is a string value representing the REST resource this object represents.
              Servers may infer this from the endpoint the client submits requests to.
              Cannot be updated.
              In CamelCase.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#types-kinds
            type: string
          metadata:
            type: object
          dye:
            enum:
            - "on"
            - "off"
            - "1.10"
            type: string
          threads:
            default: 2
            format: int32
            minimum: 1
            type: integer
        type: object
    served: true
    storage: true
    subresources:
      status: {}
  - name: v2
    schema:
      openAPIV3Schema:
        description: Cloth is woven from yarns.
        properties:
          apiVersion:
            description: |-
              APIVersion defines the versioned schema of this representation of an object.
              Servers should convert recognized schemas to the latest internal value, and
              may reject unrecognized values.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#resources
            type: string
          kind:
            description: |-
              Kind is a string value representing the REST resource this object represents.
              Servers may infer this from the endpoint the client submits requests to.
              Cannot be updated.
              In CamelCase.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#types-kinds
            type: string
          metadata:
            type: object
          yarns:
            items:
              type: string
            type: array
        type: object
    served: true
    storage: false
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: patterns.loom.example.com
spec:
  group: loom.example.com
  names:
    kind: Pattern
    listKind: PatternList
    plural: patterns
    singular: pattern
  scope: Cluster
  versions:
  - name: v1
    schema:
      openAPIV3Schema:
        description: Pattern is shared by all namespaces.
        properties:
          apiVersion:
            description: |-
              APIVersion defines the versioned schema of this representation of an object.
              Servers should convert recognized schemas to the latest internal value, and
              may reject unrecognized values.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#resources
            type: string
          kind:
            description: |-
              Kind is a string value representing the REST resource this object represents.
              Servers may infer this from the endpoint the client submits requests to.
              Cannot be updated.
              In CamelCase.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#types-kinds
            type: string
          metadata:
            type: object
          density:
            type: number
        required:
        - density
        type: object
    served: true
    storage: true
    subresources:
      status: {}
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: loom
  namespace: ops
  labels:
    app.kubernetes.io/name: loom
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: loom-cluster.ops
  labels:
    app.kubernetes.io/name: loom
rules:
- apiGroups:
  - loom.example.com
  resources:
  - patterns
  verbs:
  - get
  - list
  - watch
- apiGroups:
  - loom.example.com
  resources:
  - patterns/status
  verbs:
  - update
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: loom-watched
  namespace: a
  labels:
    app.kubernetes.io/name: loom
rules:
- apiGroups:
  - loom.example.com
  resources:
  - cloths
  verbs:
  - get
  - list
  - watch
- apiGroups:
  - loom.example.com
  resources:
  - cloths/status
  verbs:
  - update
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: loom-watched
  namespace: b
  labels:
    app.kubernetes.io/name: loom
rules:
- apiGroups:
  - loom.example.com
  resources:
  - cloths
  verbs:
  - get
  - list
  - watch
- apiGroups:
  - loom.example.com
  resources:
  - cloths/status
  verbs:
  - update
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: loom.ops
  namespace: shared
  labels:
    app.kubernetes.io/name: loom
rules:
- apiGroups:
  - ""
  resources:
  - configmaps
  verbs:
  - get
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: loom-leader-election
  namespace: ops
  labels:
    app.kubernetes.io/name: loom
rules:
- apiGroups:
  - coordination.k8s.io
  resources:
  - leases
  verbs:
  - create
  - get
  - update
- apiGroups:
  - ""
  resources:
  - events
  verbs:
  - create
  - patch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: loom-cluster.ops
  labels:
    app.kubernetes.io/name: loom
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: loom-cluster.ops
subjects:
- kind: ServiceAccount
  name: loom
  namespace: ops
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: loom-watched
  namespace: a
  labels:
    app.kubernetes.io/name: loom
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: loom-watched
subjects:
- kind: ServiceAccount
  name: loom
  namespace: ops
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: loom-watched
  namespace: b
  labels:
    app.kubernetes.io/name: loom
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: loom-watched
subjects:
- kind: ServiceAccount
  name: loom
  namespace: ops
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: loom.ops
  namespace: shared
  labels:
    app.kubernetes.io/name: loom
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: loom.ops
subjects:
- kind: ServiceAccount
  name: loom
  namespace: ops
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: loom-leader-election
  namespace: ops
  labels:
    app.kubernetes.io/name: loom
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: loom-leader-election
subjects:
- kind: ServiceAccount
  name: loom
  namespace: ops
---
apiVersion: v1
kind: Service
metadata:
  name: loom-metrics
  namespace: ops
  labels:
    app.kubernetes.io/name: loom
spec:
  ports:
  - name: metrics
    port: 8080
    protocol: TCP
    targetPort: metrics
  selector:
    app.kubernetes.io/name: loom
---
apiVersion: v1
kind: Service
metadata:
  name: loom-webhook
  namespace: ops
  labels:
    app.kubernetes.io/name: loom
spec:
  ports:
  - name: https
    port: 443
    protocol: TCP
    targetPort: 9443
  selector:
    app.kubernetes.io/name: loom
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  name: loom-webhook
  namespace: ops
  labels:
    app.kubernetes.io/name: loom
spec:
  dnsNames:
  - loom-webhook.ops.svc
  - loom-webhook.ops.svc.cluster.local
  issuerRef:
    kind: Issuer
    name: loom-selfsigned
  secretName: loom-webhook-cert
---
apiVersion: cert-manager.io/v1
kind: Issuer
metadata:
  name: loom-selfsigned
  namespace: ops
  labels:
    app.kubernetes.io/name: loom
spec:
  selfSigned: {}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: loom
  namespace: ops
  labels:
    app.kubernetes.io/name: loom
spec:
  replicas: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: loom
  template:
    metadata:
      labels:
        app.kubernetes.io/name: loom
    spec:
      containers:
      - name: manager
        args:
        - --leader-elect
        - --metrics-bind-address=:8080
        - --health-probe-bind-address=:8081
        - --namespaces=a,b
        env:
        - name: POD_NAMESPACE
          valueFrom:
            fieldRef:
              fieldPath: metadata.namespace
        image: example.com/loom:1.10
        livenessProbe:
          httpGet:
            path: /healthz
            port: health
          initialDelaySeconds: 15
          periodSeconds: 20
        ports:
        - name: metrics
          containerPort: 8080
          protocol: TCP
        - name: health
          containerPort: 8081
          protocol: TCP
        readinessProbe:
          httpGet:
            path: /readyz
            port: health
          initialDelaySeconds: 5
          periodSeconds: 10
        resources:
          limits:
            memory: 256Mi
          requests:
            cpu: 10m
            memory: 64Mi
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - ALL
          readOnlyRootFilesystem: true
        volumeMounts:
        - name: webhook-serving-cert
          mountPath: /tmp/k8s-webhook-server/serving-certs
          readOnly: true
      securityContext:
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
      serviceAccountName: loom
      terminationGracePeriodSeconds: 10
      volumes:
      - name: webhook-serving-cert
        secret:
          secretName: loom-webhook-cert
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata:
  name: loom-mutating-webhook.ops
  annotations:
    bundle-gen/watches: other-namespaces
    cert-manager.io/inject-ca-from: ops/loom-webhook
  labels:
    app.kubernetes.io/name: loom
webhooks:
- name: mcloth.loom.example.com
  admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: loom-webhook
      namespace: ops
      path: /mutate
  failurePolicy: Ignore
  namespaceSelector:
    matchExpressions:
    - key: kubernetes.io/metadata.name
      operator: In
      values:
      - a
      - b
  rules:
  - apiGroups:
    - loom.example.com
    apiVersions:
    - v1
    operations:
    - CREATE
    resources:
    - cloths
    - patterns
    scope: Namespaced
  sideEffects: None
