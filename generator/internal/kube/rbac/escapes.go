package rbac

import (
	"slices"

	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
)

// waysOut are the rights that, held cluster-wide, lead to more rights.
var waysOut = []Rule{
	New(kinds.RBACGroup, "clusterroles clusterrolebindings roles rolebindings", "bind create escalate patch update"),
	New(kinds.AdmissionGroup, "mutatingwebhookconfigurations validatingwebhookconfigurations", Write),
	New("apiextensions.k8s.io", "customresourcedefinitions", Write),
	New("apiregistration.k8s.io", "apiservices", Write),
	New("", "users groups serviceaccounts", "impersonate"),
	New("", "nodes/proxy", "create get"),
}

// WaysOut returns the rights in cluster-wide rules that lead to more rights.
func WaysOut(rules []Rule) []Rule {
	var found []Rule
	for _, way := range waysOut {
		for _, resource := range way.Resources {
			found = append(found, Within(rules, appliedTo(way, way.APIGroups[0], []string{resource}))...)
		}
	}
	return found
}

// Escapes lists the resources of WaysOut, but for those that are limited by name.
// Roles and bindings count even then: one of them is enough to gain rights.
func Escapes(rules []Rule) []string {
	isLimited := func(way Rule) bool { return len(way.ResourceNames) > 0 && way.APIGroups[0] != kinds.RBACGroup }
	return Names(slices.DeleteFunc(WaysOut(rules), isLimited))
}
