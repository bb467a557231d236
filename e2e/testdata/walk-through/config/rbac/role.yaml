apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: manager-role}
rules:
- {apiGroups: [lamps.example.com], resources: [lamps], verbs: [get, list, watch]}
- {apiGroups: [lamps.example.com], resources: [lamps/status], verbs: [update]}
