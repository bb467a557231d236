package rbac

import "github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"

// Verb lists for New.
const (
	Read  = "get list watch"
	Write = "create delete deletecollection patch update"
)

// Edit is what Kubernetes' built-in edit role is sure to allow. It leaves out
// what only some supported releases have. The end-to-end tests hold it against
// the API server's.
func Edit() []Rule {
	const both = Read + " " + Write
	return []Rule{
		New("", "configmaps events persistentvolumeclaims pods pods/attach pods/exec pods/portforward pods/proxy "+
			"replicationcontrollers replicationcontrollers/scale secrets serviceaccounts "+
			"services services/proxy", both),
		New("", "bindings endpoints limitranges namespaces namespaces/status persistentvolumeclaims/status "+
			"pods/log pods/status replicationcontrollers/status resourcequotas resourcequotas/status "+
			"services/status", Read),
		New("", "pods/eviction serviceaccounts/token", "create"),
		New("", "serviceaccounts", "impersonate"),
		New("apps", "daemonsets deployments deployments/scale replicasets replicasets/scale "+
			"statefulsets statefulsets/scale", both),
		New("apps", "controllerrevisions daemonsets/status deployments/status replicasets/status "+
			"statefulsets/status", Read),
		New("autoscaling", "horizontalpodautoscalers", both),
		New("autoscaling", "horizontalpodautoscalers/status", Read),
		New("batch", "cronjobs jobs", both),
		New("batch", "cronjobs/status jobs/status", Read),
		New("coordination.k8s.io", "leases", both),
		New("discovery.k8s.io", "endpointslices", Read),
		New("networking.k8s.io", "ingresses networkpolicies", both),
		New("networking.k8s.io", "ingresses/status", Read),
		New("policy", "poddisruptionbudgets", both),
		New("policy", "poddisruptionbudgets/status", Read),
	}
}

// Admin is Edit for the built-in admin role.
func Admin() []Rule {
	return append(Edit(),
		New("authorization.k8s.io", "localsubjectaccessreviews", "create"),
		New(kinds.RBACGroup, "rolebindings roles", Read+" "+Write))
}

// UserFacing returns what we know of a built-in role that is meant to be bound
// in a namespace, and whether the name is one of those.
func UserFacing(name string) ([]Rule, bool) {
	switch name {
	case "view":
		return nil, true
	case "edit":
		return Edit(), true
	case "admin":
		return Admin(), true
	case "cluster-admin":
		return []Rule{New(all, all, all)}, true
	}
	return nil, false
}

// Exactly returns the rules of a built-in ClusterRole that are the same in every
// cluster, and whether the name is such a role's.
func Exactly(name string) ([]Rule, bool) {
	switch name {
	case "cluster-admin":
		return UserFacing(name)
	case "system:auth-delegator":
		return []Rule{
			New("authentication.k8s.io", "tokenreviews", "create"),
			New("authorization.k8s.io", "subjectaccessreviews", "create"),
		}, true
	}
	return nil, false
}
