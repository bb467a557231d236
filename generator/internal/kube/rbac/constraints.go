package rbac

import (
	"slices"

	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
)

var useOfConstraints = New(kinds.SecurityConstraints.Group, kinds.SecurityConstraints.Plural, "use")

// ConstraintUse returns the rules' `use` of security context constraints. A
// wildcard for all groups and resources is not meant for them, and does not count.
func ConstraintUse(rules []Rule) []Rule {
	meant := slices.DeleteFunc(slices.Clone(rules), func(rule Rule) bool {
		return !slices.Contains(rule.APIGroups, kinds.SecurityConstraints.Group) &&
			!slices.Contains(rule.Resources, kinds.SecurityConstraints.Plural)
	})
	return Within(meant, useOfConstraints)
}

// takeConstraintUse takes `use` of security context constraints out of the rules
// that spell it. It is only ever asked for in a pod's namespace.
func takeConstraintUse(rules []Rule) (uses, rest []Rule) {
	for _, rule := range rules {
		if !Spells(rule, useOfConstraints) {
			rest = append(rest, rule)
			continue
		}
		constraints, others := partition(rule, func(group, resource string) bool {
			return kinds.Resource{Group: group, Plural: resource} == kinds.SecurityConstraints
		})
		uses = append(uses, Within(constraints, useOfConstraints)...)
		rest = append(rest, others...)
		remainder := constraints[0]
		remainder.Verbs = filter(remainder.Verbs, func(verb string) bool { return verb != "use" })
		if len(remainder.Verbs) > 0 {
			rest = append(rest, remainder)
		}
	}
	return uses, rest
}

// Droppable returns tiers from which Drop takes all that its entries name: it
// sees the cluster tier only, so the use of constraints goes there if it is named.
func (t Tiers) Droppable(entries []string, catalog *kinds.Catalog) Tiers {
	isKept := len(Drop([]Rule{useOfConstraints}, entries, catalog, map[string]bool{})) > 0
	if isKept || catalog.Scope(kinds.SecurityConstraints) != kinds.Cluster {
		return t
	}
	uses, rest := takeConstraintUse(t.Namespaced)
	t.Namespaced = rest
	t.Cluster = slices.Concat(t.Cluster, uses)
	return t
}
