apiVersion: v1
kind: ServiceAccount
metadata: {name: mill-operator, namespace: mill}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: mill-agent, namespace: mill}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: mill-operator}
rules:
- {apiGroups: [mill.example.com], resources: ["*"], verbs: [get, list, watch, update]}
- {apiGroups: [""], resources: [pods, nodes, nodes/status], verbs: [get, list]}
- {apiGroups: [admissionregistration.k8s.io], resources: [validatingwebhookconfigurations], verbs: [get, patch]}
- {nonResourceURLs: [/metrics], verbs: [get]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: mill-operator}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: mill-operator}
subjects: [{kind: ServiceAccount, name: mill-operator, namespace: mill}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: mill-operator, namespace: mill}
rules:
- {apiGroups: [coordination.k8s.io], resources: [leases], verbs: [get, create, update]}
- {apiGroups: [""], resources: [configmaps], resourceNames: [mill-settings], verbs: [get]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: mill-operator, namespace: mill}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: mill-operator}
subjects: [{kind: ServiceAccount, name: mill-operator, namespace: mill}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: mill-auth-reader, namespace: kube-system}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: extension-apiserver-authentication-reader}
subjects: [{kind: ServiceAccount, name: mill-operator, namespace: mill}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: mill-agent-view}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: view}
subjects:
- {kind: ServiceAccount, name: mill-agent, namespace: mill}
- {apiGroup: rbac.authorization.k8s.io, kind: Group, name: auditors}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: mill-events}
rules: [{apiGroups: [""], resources: [events], verbs: [create]}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: mill-events, namespace: default}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: mill-events}
subjects: [{kind: ServiceAccount, name: mill-agent, namespace: mill}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: mill-plugins}
aggregationRule:
  clusterRoleSelectors: [{matchLabels: {mill.example.com/plugin: "true"}}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: "mill:plugin-jobs", labels: {mill.example.com/plugin: "true"}}
rules: [{apiGroups: [batch], resources: [jobs], verbs: [create]}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: mill-plugins}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: mill-plugins}
subjects: [{kind: ServiceAccount, name: mill-operator, namespace: mill}]
