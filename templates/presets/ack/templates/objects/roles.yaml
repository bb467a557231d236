[[- /* Leader election, and unbound roles for the service's users. */ -]]
[[- $stem := print "ack-" .Name ]]
[[- $election := print .Name "-leader-election-role" ]]
[[- $binding := print $election "binding" ]]
[[- if .ForChart ]]
[[- $stem = print $stem "-controller" ]]
[[- $election = print $stem "-leaderelection" ]]
[[- $binding = $election ]]
[[- end ]]
[[- $groups := list ]]
[[- $plurals := list ]]
[[- range .CRDs ]]
[[- if and (ne .Group "services.k8s.aws") (eq (toString .Scope) "Namespaced") ]]
[[- $groups = append $groups .Group | uniq ]]
[[- $plurals = append $plurals .Plural ]]
[[- end ]]
[[- end ]]
[[- if not $plurals ]][[ fail "apis/ has no namespaced API type; generate the controller's types first" ]][[ end ]]
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: [[ $election ]]}
rules:
- {apiGroups: [coordination.k8s.io], resources: [leases], verbs: [get, list, watch, create, update, patch, delete]}
- {apiGroups: [""], resources: [events], verbs: [create, patch]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: [[ $binding ]]}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: [[ $election ]]}
subjects:
- {kind: ServiceAccount, name: ack-[[ .Name ]]-controller, namespace: ack-system}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: [[ $stem ]]-reader}
rules:
- {apiGroups: [[ toJson $groups ]], resources: [[ toJson $plurals ]], verbs: [get, list, watch]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: [[ $stem ]]-writer}
rules:
- {apiGroups: [[ toJson $groups ]], resources: [[ toJson $plurals ]], verbs: [create, delete, get, list, patch, update, watch]}
# This adds no right, and keeps the Role equal to the one that is installed.
- {apiGroups: [[ toJson $groups ]], resources: [[ toJson $plurals ]], verbs: [get, patch, update]}
