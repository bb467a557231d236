apiVersion: v1
kind: List
items:
- {apiVersion: v1, kind: ServiceAccount, metadata: &account {name: ack-s3-controller, namespace: ack-system}}
- apiVersion: &rbac rbac.authorization.k8s.io/v1
  kind: ClusterRole
  metadata: {name: ack-s3-controller}
  rules:
  - {apiGroups: [""], resources: [namespaces], verbs: [get, list, watch]}
  - {apiGroups: [""], resources: [secrets], verbs: [get, patch]}
  - {apiGroups: [s3.services.k8s.aws], resources: [buckets], verbs: [get, list, update, watch]}
  - {apiGroups: [services.k8s.aws], resources: [iamroleselectors], verbs: [list, watch]}
- apiVersion: *rbac
  kind: ClusterRoleBinding
  metadata: {name: ack-s3-controller-rolebinding}
  roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: ack-s3-controller}
  subjects: &subjects [{<<: *account, kind: ServiceAccount}]
- apiVersion: *rbac
  kind: Role
  metadata: {name: s3-leader-election-role, namespace: ack-system}
  rules:
  - {apiGroups: [coordination.k8s.io], resources: [leases], verbs: [get, list, watch, create, update, patch, delete]}
  - {apiGroups: [""], resources: [events], verbs: [create, patch]}
- apiVersion: *rbac
  kind: RoleBinding
  metadata: {name: s3-leader-election-rolebinding, namespace: ack-system}
  roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: s3-leader-election-role}
  subjects: *subjects
- apiVersion: *rbac
  kind: Role
  metadata: {name: ack-s3-reader, namespace: default}
  rules:
  - {apiGroups: [s3.services.k8s.aws], resources: [buckets], verbs: [get, list, watch]}
- apiVersion: *rbac
  kind: Role
  metadata: {name: ack-s3-writer, namespace: default}
  rules:
  - {apiGroups: [s3.services.k8s.aws], resources: [buckets], verbs: [create, delete, get, list, patch, update, watch]}
  - {apiGroups: [s3.services.k8s.aws], resources: [buckets], verbs: [get, patch, update]}
