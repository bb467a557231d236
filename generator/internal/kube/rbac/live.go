package rbac

import (
	"slices"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
)

// ownNamespace are the rights on a Namespace that hold in a Role there: a
// request for one counts as a request inside it. OpenShift's projects are the same.
var ownNamespace = []Rule{
	New("", "namespaces", "get update patch delete"),
	New("", "namespaces/status", "get update patch"),
	New("", "namespaces/finalize", "update"),
	New("project.openshift.io", "projects", "get update patch delete"),
}

// askedInNamespace are the rights on other cluster-scoped resources that are
// checked in the namespace of a binding, a pod or a request.
var askedInNamespace = []Rule{
	New(kinds.RBACGroup, "clusterroles", "bind"),
	useOfConstraints,
	New("policy", "podsecuritypolicies", "use"),
	New("policy.cert-manager.io", "certificaterequestpolicies", "use"),
}

// Live returns the rules that have an effect when a RoleBinding grants them,
// and whether that is all of them.
func Live(rules []Rule, catalog *kinds.Catalog) (live []Rule, whole bool) {
	whole = true
	for _, rule := range rules {
		if len(rule.NonResourceURLs) > 0 {
			whole = false
			continue
		}
		clusterScoped, rest := partition(rule, func(group, resource string) bool {
			return new(Tiers).scopeOf(rule, resourceOf(group, resource), catalog) == kinds.Cluster
		})
		held := heldInNamespace(clusterScoped)
		whole = whole && len(Missing(held, clusterScoped)) == 0
		live = append(live, rest...)
		live = append(live, held...)
	}
	return live, whole
}

// heldInNamespace returns what a RoleBinding grants of rules on cluster-scoped resources.
func heldInNamespace(rules []Rule) []Rule {
	if len(rules) == 0 {
		return nil
	}
	var held []Rule
	for _, right := range slices.Concat(ownNamespace, askedInNamespace) {
		held = append(held, Within(rules, right)...)
	}
	// Whoever made a verb up also chose where to ask for it.
	madeUp := slices.DeleteFunc(Missing(held, rules), func(right Rule) bool {
		verb, group := right.Verbs[0], right.APIGroups[0]
		return verb == all || isRequestVerb(verb) || isBuiltinGroup(group) && isKubernetesVerb(verb)
	})
	return append(held, Compact(madeUp)...)
}

// LiveIn is Live for a RoleBinding in a known namespace, which gives no right on
// another Namespace.
func LiveIn(namespace string, rules []Rule, catalog *kinds.Catalog) []Rule {
	live, _ := Live(rules, catalog)
	var here []Rule
	for _, rule := range live {
		if len(rule.ResourceNames) > 0 && Allows(ownNamespace, rule) {
			if !slices.Contains(rule.ResourceNames, namespace) {
				continue
			}
			rule.ResourceNames = []string{namespace}
		}
		here = append(here, rule)
	}
	return here
}

// Dead returns the single rights that do nothing when a RoleBinding grants them.
func Dead(rules []Rule, catalog *kinds.Catalog) []Rule {
	live, _ := Live(rules, catalog)
	return lost(rules, live, catalog)
}

// DeadIn is Dead for a RoleBinding in a known namespace.
func DeadIn(namespace string, rules []Rule, catalog *kinds.Catalog) []Rule {
	return lost(rules, LiveIn(namespace, rules, catalog), catalog)
}

func lost(rules, live []Rule, catalog *kinds.Catalog) []Rule {
	return slices.DeleteFunc(Missing(live, rules), func(right Rule) bool {
		if len(right.NonResourceURLs) > 0 {
			return false
		}
		// A rule with several groups names pairs that do not exist, and lost nothing with them.
		if catalog.Scope(resourceOf(right.APIGroups[0], right.Resources[0])) == kinds.Unknown {
			return true
		}
		// A wildcard stands for the verbs that apply.
		return right.Verbs[0] == all && slices.ContainsFunc(live, func(rule Rule) bool {
			rule.Verbs = right.Verbs
			return covers([]Rule{rule}, right)
		})
	})
}

func isBuiltinGroup(group string) bool { return slices.Contains(kinds.BuiltinGroups(), group) }

func isOneOf(word, list string) bool { return slices.Contains(strings.Fields(list), word) }
