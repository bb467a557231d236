package rbac

import (
	"slices"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
)

// Drop removes what the entries of namespaceScope.drop name. It marks the
// entries that it used in matched.
func Drop(rules []Rule, entries []string, catalog *kinds.Catalog, matched map[string]bool) []Rule {
	dropped := func(matches func(entry string) bool) bool {
		hits := filter(entries, matches)
		for _, entry := range hits {
			matched[entry] = true
		}
		return len(hits) > 0
	}
	var kept []Rule
	for _, rule := range rules {
		if len(rule.NonResourceURLs) > 0 {
			rule.NonResourceURLs = filter(rule.NonResourceURLs, func(url string) bool {
				return !dropped(func(entry string) bool { return entry == url })
			})
			if len(rule.NonResourceURLs) > 0 {
				kept = append(kept, rule)
			}
			continue
		}
		_, rest := partition(rule, func(group, resource string) bool {
			return dropped(func(entry string) bool {
				if catalog.Scope(resourceOf(group, resource)) == kinds.Unknown { // a pair that does not exist
					return slices.ContainsFunc(rule.APIGroups, func(g string) bool { return names(entry, g, resource, catalog) })
				}
				return names(entry, group, resource, catalog)
			})
		})
		kept = append(kept, rest...)
	}
	return kept
}

// names reports whether an entry (plural, plural.group, either with
// /subresource) names the resource. As in kubectl, a bare plural means the core
// group's if there is one.
func names(entry, group, resource string, catalog *kinds.Catalog) bool {
	entry, wantSub, _ := strings.Cut(entry, "/")
	plural, sub, _ := strings.Cut(resource, "/")
	want := kinds.ParseResource(entry)
	anyGroup := want.Group == "" && catalog.Scope(want) == kinds.Unknown
	return want.Plural == plural && (anyGroup || want.Group == group) && (wantSub == "" || wantSub == sub)
}

// LimitWrites limits update and patch on the resources in own to the names
// given there, or takes them away where there is none. It returns the resources
// that it narrowed.
func LimitWrites(rules []Rule, own map[kinds.Resource][]string) (limited []Rule, narrowed []string) {
	isWrite := func(verb string) bool { return verb == "update" || verb == "patch" }
	for _, rule := range rules {
		verbs := rule.Verbs
		if slices.Contains(verbs, all) {
			verbs = strings.Fields("create delete deletecollection get list patch update watch")
		}
		guarded, rest := partition(rule, func(group, resource string) bool {
			names, ok := own[resourceOf(group, resource)]
			within := len(rule.ResourceNames) > 0 && len(filter(rule.ResourceNames, func(n string) bool { return !slices.Contains(names, n) })) == 0
			return ok && !within && slices.ContainsFunc(verbs, isWrite)
		})
		limited = append(limited, rest...)
		narrowed = append(narrowed, Names(guarded)...)
		for _, r := range guarded {
			if r.Verbs = filter(verbs, func(verb string) bool { return !isWrite(verb) }); len(r.Verbs) > 0 {
				limited = append(limited, r)
			}
			for _, group := range r.APIGroups {
				for _, resource := range r.Resources {
					names := filter(own[resourceOf(group, resource)], func(name string) bool {
						return len(rule.ResourceNames) == 0 || slices.Contains(rule.ResourceNames, name)
					})
					if len(names) > 0 {
						limited = append(limited, Rule{APIGroups: []string{group}, Resources: []string{resource}, ResourceNames: names, Verbs: filter(verbs, isWrite)})
					}
				}
			}
		}
	}
	return limited, narrowed
}

// WaysOut returns the rights in cluster-wide rules that lead to more rights.
func WaysOut(rules []Rule) []Rule {
	const change = "create delete deletecollection patch update"
	var found []Rule
	for _, way := range []Rule{
		New(kinds.RBACGroup, "clusterroles clusterrolebindings roles rolebindings", "bind create escalate patch update"),
		New(kinds.AdmissionGroup, "mutatingwebhookconfigurations validatingwebhookconfigurations", change),
		New("apiextensions.k8s.io", "customresourcedefinitions", change),
		New("apiregistration.k8s.io", "apiservices", change),
		New("", "users groups serviceaccounts", "impersonate"),
		New("", "nodes/proxy", "create get"),
	} {
		for _, resource := range way.Resources {
			found = append(found, Within(rules, Rule{APIGroups: way.APIGroups, Resources: []string{resource}, Verbs: way.Verbs})...)
		}
	}
	return found
}

// Escapes lists the resources of WaysOut, but for those that are limited by name.
func Escapes(rules []Rule) []string {
	return Names(slices.DeleteFunc(WaysOut(rules), func(r Rule) bool { return len(r.ResourceNames) > 0 && r.APIGroups[0] != kinds.RBACGroup }))
}
