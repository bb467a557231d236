package rbac

import (
	"slices"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
)

// Tiers are a role's rules by scope. Together they allow what the role does.
type Tiers struct {
	Namespaced, Cluster []Rule
	// Unknown and Wildcards list what counts as namespaced without proof.
	Unknown, Wildcards []string
}

// Split divides rules into tiers.
func Split(rules []Rule, catalog *kinds.Catalog) Tiers {
	var t Tiers
	for _, rule := range rules {
		if len(rule.NonResourceURLs) > 0 {
			t.Cluster = append(t.Cluster, rule)
			continue
		}
		cluster, namespaced := partition(rule, func(group, resource string) bool {
			return t.scopeOf(rule, resourceOf(group, resource), catalog) == kinds.Cluster
		})
		uses, cluster := takeConstraintUse(cluster)
		t.Namespaced = append(t.Namespaced, namespaced...)
		t.Namespaced = append(t.Namespaced, uses...)
		t.Cluster = append(t.Cluster, cluster...)
		t.Cluster = append(t.Cluster, namedOut(rule, catalog)...)
	}
	t.Unknown = slices.Compact(slices.Sorted(slices.Values(t.Unknown)))
	t.Wildcards = slices.Compact(slices.Sorted(slices.Values(t.Wildcards)))
	return t
}

func (t *Tiers) scopeOf(rule Rule, r kinds.Resource, catalog *kinds.Catalog) kinds.Scope {
	if r.Group == all || r.Plural == all {
		t.Wildcards = append(t.Wildcards, strings.Replace(r.String(), "*.*", all, 1))
		return kinds.Namespaced
	}
	if scope := catalog.Scope(r); scope != kinds.Unknown {
		return scope
	}
	// A rule with several groups and resources also names pairs that do not
	// exist, such as nodes.apps. They go where the real one goes.
	for _, group := range rule.APIGroups {
		scope := catalog.Scope(kinds.Resource{Group: group, Plural: r.Plural})
		if scope != kinds.Unknown && catalog.Complete(r.Group) {
			return scope
		}
	}
	t.Unknown = append(t.Unknown, r.String())
	return kinds.Namespaced
}

// namedOut returns rules that name those of the bundle's cluster-scoped types
// that the rule reaches only through a wildcard.
func namedOut(rule Rule, catalog *kinds.Catalog) []Rule {
	var named []Rule
	for _, custom := range catalog.Customs {
		if catalog.Scope(custom.Resource) != kinds.Cluster || !has(rule.APIGroups, custom.Group) {
			continue
		}
		var resources []string
		for _, resource := range rule.Resources {
			plural, sub, _ := strings.Cut(resource, "/")
			switch {
			case resource == all:
				resources = append(resources, resourcesOf(custom)...)
			case plural == all && slices.Contains(resourcesOf(custom), custom.Plural+"/"+sub):
				resources = append(resources, custom.Plural+"/"+sub)
			case plural == custom.Plural && !slices.Contains(rule.APIGroups, custom.Group):
				resources = append(resources, resource)
			}
		}
		if len(resources) > 0 {
			slices.Sort(resources)
			named = append(named, appliedTo(rule, custom.Group, slices.Compact(resources)))
		}
	}
	return named
}

// resourcesOf lists all that a wildcard stands for in one of the bundle's types.
func resourcesOf(custom kinds.Custom) []string {
	resources := []string{custom.Plural, custom.Plural + "/finalizers"}
	for _, sub := range custom.Subresources {
		resources = append(resources, custom.Plural+"/"+sub)
	}
	return resources
}

// SurelyNamespaced returns the single rights that reach a resource which is known
// to lie in namespaces. Unlike Split, it gives an unknown resource the benefit of the doubt.
func SurelyNamespaced(rights []Rule, catalog *kinds.Catalog) []Rule {
	known := knownResources(catalog)
	return slices.DeleteFunc(slices.Clone(rights), func(right Rule) bool {
		if len(right.Resources) == 0 {
			return true
		}
		named := resourceOf(right.APIGroups[0], right.Resources[0])
		isReached := func(r kinds.Resource) bool {
			matches := (named.Group == all || named.Group == r.Group) &&
				(named.Plural == all || named.Plural == r.Plural)
			return matches && catalog.Scope(r) == kinds.Namespaced
		}
		return !isReached(named) && !slices.ContainsFunc(known, isReached)
	})
}
