---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: iamroleselectors.services.k8s.aws
spec:
  group: services.k8s.aws
  names:
    kind: IAMRoleSelector
    plural: iamroleselectors
  scope: Cluster
  versions:
  - name: v1alpha1
    schema:
      openAPIV3Schema:
        type: object
    served: true
    storage: true
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: jarracks.pantry.services.k8s.aws
spec:
  group: pantry.services.k8s.aws
  names:
    kind: JarRack
    listKind: JarRackList
    plural: jarracks
    singular: jarrack
  scope: Namespaced
  versions:
  - name: v1alpha1
    schema:
      openAPIV3Schema:
        description: JarRack comes after Jar by its kind, and before it by its plural.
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
        type: object
    served: true
    storage: true
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: jars.pantry.services.k8s.aws
spec:
  group: pantry.services.k8s.aws
  names:
    kind: Jar
    listKind: JarList
    plural: jars
    singular: jar
  scope: Namespaced
  versions:
  - name: v1alpha1
    schema:
      openAPIV3Schema:
        description: Jar holds something.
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
          litres:
            type: number
        type: object
    served: true
    storage: true
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: ack-pantry-controller
  namespace: ops
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: ack-pantry-controller
  namespace: a
rules:
- apiGroups:
  - ""
  resources:
  - secrets
  verbs:
  - get
  - list
  - watch
- apiGroups:
  - cellar.services.k8s.aws
  resources:
  - barrels
  verbs:
  - get
  - list
- apiGroups:
  - pantry.services.k8s.aws
  resources:
  - jarracks
  - jars
  verbs:
  - get
  - list
  - update
  - watch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: ack-pantry-controller
  namespace: b
rules:
- apiGroups:
  - ""
  resources:
  - secrets
  verbs:
  - get
  - list
  - watch
- apiGroups:
  - cellar.services.k8s.aws
  resources:
  - barrels
  verbs:
  - get
  - list
- apiGroups:
  - pantry.services.k8s.aws
  resources:
  - jarracks
  - jars
  verbs:
  - get
  - list
  - update
  - watch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: ack-pantry-controller-namespaces-cache.ops
  labels:
    app.kubernetes.io/name: pantry
rules:
- apiGroups:
  - ""
  resources:
  - namespaces
  verbs:
  - get
  - list
  - watch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: ack-pantry-controller-configmaps-cache
  namespace: ops
  labels:
    app.kubernetes.io/name: pantry
rules:
- apiGroups:
  - ""
  resources:
  - configmaps
  verbs:
  - get
  - list
  - watch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: ack-pantry-reader
  namespace: ops
rules:
- apiGroups:
  - pantry.services.k8s.aws
  resources:
  - jars
  - jarracks
  verbs:
  - get
  - list
  - watch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: ack-pantry-writer
  namespace: ops
rules:
- apiGroups:
  - pantry.services.k8s.aws
  resources:
  - jars
  - jarracks
  verbs:
  - create
  - delete
  - get
  - list
  - patch
  - update
  - watch
- apiGroups:
  - pantry.services.k8s.aws
  resources:
  - jars
  - jarracks
  verbs:
  - get
  - patch
  - update
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: pantry-leader-election-role
  namespace: ops
rules:
- apiGroups:
  - coordination.k8s.io
  resources:
  - leases
  verbs:
  - get
  - list
  - watch
  - create
  - update
  - patch
  - delete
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
  name: ack-pantry-controller-namespaces-cache.ops
  labels:
    app.kubernetes.io/name: pantry
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: ack-pantry-controller-namespaces-cache.ops
subjects:
- kind: ServiceAccount
  name: ack-pantry-controller
  namespace: ops
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: ack-pantry-controller-rolebinding
  namespace: a
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: ack-pantry-controller
subjects:
- kind: ServiceAccount
  name: ack-pantry-controller
  namespace: ops
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: ack-pantry-controller-rolebinding
  namespace: b
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: ack-pantry-controller
subjects:
- kind: ServiceAccount
  name: ack-pantry-controller
  namespace: ops
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: ack-pantry-controller-configmaps-cache
  namespace: ops
  labels:
    app.kubernetes.io/name: pantry
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: ack-pantry-controller-configmaps-cache
subjects:
- kind: ServiceAccount
  name: ack-pantry-controller
  namespace: ops
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: pantry-leader-election-rolebinding
  namespace: ops
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: pantry-leader-election-role
subjects:
- kind: ServiceAccount
  name: ack-pantry-controller
  namespace: ops
---
apiVersion: v1
kind: Service
metadata:
  name: ack-pantry-metrics-service
  namespace: ops
spec:
  ports:
  - name: metricsport
    port: 8080
    protocol: TCP
    targetPort: http
  selector:
    app.kubernetes.io/name: ack-pantry-controller
  type: ClusterIP
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: ack-pantry-controller
  namespace: ops
  labels:
    app.kubernetes.io/name: ack-pantry-controller
    app.kubernetes.io/part-of: ack-system
spec:
  replicas: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: ack-pantry-controller
  template:
    metadata:
      labels:
        app.kubernetes.io/name: ack-pantry-controller
    spec:
      containers:
      - name: controller
        args:
        - --aws-region
        - $(AWS_REGION)
        - --aws-endpoint-url
        - $(AWS_ENDPOINT_URL)
        - --enable-development-logging=$(ACK_ENABLE_DEVELOPMENT_LOGGING)
        - --log-level
        - $(ACK_LOG_LEVEL)
        - --resource-tags
        - $(ACK_RESOURCE_TAGS)
        - --watch-namespace
        - $(ACK_WATCH_NAMESPACE)
        - --enable-leader-election=$(ENABLE_LEADER_ELECTION)
        - --leader-election-namespace
        - $(LEADER_ELECTION_NAMESPACE)
        - --reconcile-default-max-concurrent-syncs
        - $(RECONCILE_DEFAULT_MAX_CONCURRENT_SYNCS)
        - --feature-gates
        - $(FEATURE_GATES)
        - --enable-carm=$(ENABLE_CARM)
        command:
        - ./bin/controller
        env:
        - name: ACK_SYSTEM_NAMESPACE
          valueFrom:
            fieldRef:
              fieldPath: metadata.namespace
        - name: AWS_REGION
          value: ""
        - name: AWS_ENDPOINT_URL
          value: ""
        - name: ACK_WATCH_NAMESPACE
          value: a,b
        - name: ACK_ENABLE_DEVELOPMENT_LOGGING
          value: "false"
        - name: ACK_LOG_LEVEL
          value: info
        - name: ACK_RESOURCE_TAGS
          value: services.k8s.aws/controller-version=%CONTROLLER_SERVICE%-%CONTROLLER_VERSION%,services.k8s.aws/namespace=%K8S_NAMESPACE%
        - name: ENABLE_LEADER_ELECTION
          value: "false"
        - name: LEADER_ELECTION_NAMESPACE
          value: ops
        - name: RECONCILE_DEFAULT_MAX_CONCURRENT_SYNCS
          value: "1"
        - name: FEATURE_GATES
          value: ""
        - name: ENABLE_CARM
          value: "true"
        image: public.ecr.aws/aws-controllers-k8s/pantry-controller:1.2.3
        livenessProbe:
          httpGet:
            path: /healthz
            port: 8081
          initialDelaySeconds: 15
          periodSeconds: 20
        ports:
        - name: http
          containerPort: 8080
        readinessProbe:
          httpGet:
            path: /readyz
            port: 8081
          initialDelaySeconds: 5
          periodSeconds: 10
        resources:
          limits:
            cpu: 100m
            memory: 300Mi
          requests:
            cpu: 100m
            memory: 200Mi
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - ALL
          privileged: false
          runAsNonRoot: true
      dnsPolicy: ClusterFirst
      hostIPC: false
      hostNetwork: false
      hostPID: false
      securityContext:
        seccompProfile:
          type: RuntimeDefault
      serviceAccountName: ack-pantry-controller
      terminationGracePeriodSeconds: 10
