---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: stoves.stove.example.com
spec:
  group: stove.example.com
  names:
    kind: Stove
    plural: stoves
  scope: Namespaced
  versions:
  - name: v1
    schema:
      openAPIV3Schema:
        properties:
          spec:
            properties:
              heat:
                maximum: 9
                type: integer
            type: object
        type: object
        x-kubernetes-validations:
        - message: a Stove must be named default
          optionalOldSelf: true
          rule: oldSelf.hasValue() || self.metadata.name == "default"
    served: true
    storage: true
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: stove
  namespace: ops
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: stove
  namespace: ops
rules:
- apiGroups:
  - stove.example.com
  resources:
  - stoves
  verbs:
  - get
  - list
  - watch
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
kind: Role
metadata:
  name: stove
  namespace: a
rules:
- apiGroups:
  - stove.example.com
  resources:
  - stoves
  verbs:
  - get
  - list
  - watch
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
kind: Role
metadata:
  name: stove
  namespace: b
rules:
- apiGroups:
  - stove.example.com
  resources:
  - stoves
  verbs:
  - get
  - list
  - watch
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
kind: Role
metadata:
  name: stove-leader-election
  namespace: ops
  labels:
    app.kubernetes.io/name: stove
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
  name: stove
  namespace: ops
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: stove
subjects:
- kind: ServiceAccount
  name: stove
  namespace: ops
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: stove
  namespace: a
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: stove
subjects:
- kind: ServiceAccount
  name: stove
  namespace: ops
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: stove
  namespace: b
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: stove
subjects:
- kind: ServiceAccount
  name: stove
  namespace: ops
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: stove-leader-election
  namespace: ops
  labels:
    app.kubernetes.io/name: stove
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: stove-leader-election
subjects:
- kind: ServiceAccount
  name: stove
  namespace: ops
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: stove
  namespace: ops
spec:
  selector:
    matchLabels:
      app: stove
  template:
    metadata:
      labels:
        app: stove
    spec:
      containers:
      - name: manager
        env:
        - name: WATCH_NAMESPACE
          value: a,b
        image: example.com/stove:2.1.0
      serviceAccountName: stove
---
apiVersion: stove.example.com/v1
kind: Stove
metadata:
  name: default
  namespace: ops
spec:
  heat: 3
