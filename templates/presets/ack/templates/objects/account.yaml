[[- /* The controller's account and role. The RBAC markers fill in the rules. */ -]]
apiVersion: v1
kind: ServiceAccount
metadata: {name: ack-[[ .Name ]]-controller}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: ack-[[ .Name ]]-controller}
rules: []
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: ack-[[ .Name ]]-controller-rolebinding}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: ack-[[ .Name ]]-controller}
subjects:
- {kind: ServiceAccount, name: ack-[[ .Name ]]-controller, namespace: ack-system}
