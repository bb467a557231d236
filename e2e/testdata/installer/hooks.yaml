# Each hook is of a kind of its own, so that none lives on another's rights.
apiVersion: v1
kind: ConfigMap
metadata:
  name: loom-seed
  annotations: {helm.sh/hook: "pre-install,pre-upgrade,pre-rollback"}
---
apiVersion: v1
kind: Secret
metadata:
  name: loom-farewell
  annotations: {helm.sh/hook: "pre-delete,post-delete", helm.sh/hook-delete-policy: hook-succeeded}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: loom-migrate
  annotations:
    helm.sh/hook: post-upgrade
    helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded,hook-failed
    helm.sh/hook-output-log-policy: hook-succeeded
spec:
  template:
    spec:
      restartPolicy: Never
      containers: [{name: migrate, image: example.com/migrate:1.0.0}]
---
# It runs before the role that it binds exists.
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: loom-early
  annotations: {helm.sh/hook: pre-install, helm.sh/hook-delete-policy: hook-succeeded}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: loom-late}
subjects: [{kind: ServiceAccount, name: loom, namespace: default}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: loom-late}
rules: [{apiGroups: [""], resources: [events], verbs: [create]}]
