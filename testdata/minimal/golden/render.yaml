---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: pots.kettle.example.com
spec:
  group: kettle.example.com
  names:
    kind: Pot
    plural: pots
  scope: Namespaced
  versions:
  - name: v1
    schema:
      openAPIV3Schema:
        description: A Pot is labelled with {{ .Name }}.
        type: object
        x-kubernetes-preserve-unknown-fields: true
    served: true
    storage: true
    subresources:
      status: {}
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: kettle
  namespace: ops
  labels:
    app.kubernetes.io/name: kettle
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: kettle
  namespace: a
rules:
- apiGroups:
  - kettle.example.com
  resources:
  - pots
  - pots/status
  verbs:
  - get
  - list
  - watch
  - update
- apiGroups:
  - ""
  resources:
  - secrets
  verbs:
  - get
  - list
- apiGroups:
  - coordination.k8s.io
  resources:
  - leases
  verbs:
  - get
  - list
  - create
  - update
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: kettle
  namespace: b
rules:
- apiGroups:
  - kettle.example.com
  resources:
  - pots
  - pots/status
  verbs:
  - get
  - list
  - watch
  - update
- apiGroups:
  - ""
  resources:
  - secrets
  verbs:
  - get
  - list
- apiGroups:
  - coordination.k8s.io
  resources:
  - leases
  verbs:
  - get
  - list
  - create
  - update
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: kettle-cluster.ops
rules:
- apiGroups:
  - ""
  resources:
  - nodes
  verbs:
  - get
  - list
- nonResourceURLs:
  - /metrics
  verbs:
  - get
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: kettle-leader-election
  namespace: ops
  labels:
    app.kubernetes.io/name: kettle
rules:
- apiGroups:
  - coordination.k8s.io
  resources:
  - leases
  verbs:
  - create
  - get
  - update
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: kettle
  namespace: a
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: kettle
subjects:
- kind: ServiceAccount
  name: kettle
  namespace: ops
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: kettle
  namespace: b
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: kettle
subjects:
- kind: ServiceAccount
  name: kettle
  namespace: ops
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: kettle-cluster.ops
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: kettle-cluster.ops
subjects:
- kind: ServiceAccount
  name: kettle
  namespace: ops
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: kettle-leader-election
  namespace: ops
  labels:
    app.kubernetes.io/name: kettle
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: kettle-leader-election
subjects:
- kind: ServiceAccount
  name: kettle
  namespace: ops
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: kettle
  namespace: ops
spec:
  selector:
    matchLabels:
      app: kettle
  template:
    metadata:
      labels:
        app: kettle
    spec:
      containers:
      - name: kettle
        env:
        - name: WATCH_NAMESPACE
          value: a,b
        image: example.com/kettle/kettle:v1.4.0
      serviceAccountName: kettle
