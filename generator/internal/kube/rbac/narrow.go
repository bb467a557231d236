package rbac

import (
	"slices"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
)

// Drop removes the resources and URLs that the entries name, as Names spells
// them. It marks the entries that it used in matched.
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
				namesIn := func(group string) bool { return names(entry, group, resource, catalog) }
				if catalog.Scope(resourceOf(group, resource)) == kinds.Unknown { // a pair that does not exist
					return slices.ContainsFunc(rule.APIGroups, namesIn)
				}
				return namesIn(group)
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
	for _, rule := range rules {
		verbs := rule.Verbs
		if slices.Contains(verbs, all) {
			verbs = slices.Sorted(strings.FieldsSeq(requestVerbs))
		}
		writes := filter(verbs, isChange)
		others := filter(verbs, func(verb string) bool { return !isChange(verb) })

		guarded, rest := partition(rule, func(group, resource string) bool {
			names, isGuarded := own[resourceOf(group, resource)]
			return isGuarded && len(writes) > 0 && !keepsTo(rule, names)
		})
		limited = append(limited, rest...)
		narrowed = append(narrowed, Names(guarded)...)
		for _, part := range guarded {
			if len(others) > 0 {
				part.Verbs = others
				limited = append(limited, part)
			}
			part.Verbs = writes
			limited = append(limited, byName(part, own)...)
		}
	}
	return limited, narrowed
}

func isChange(verb string) bool { return verb == "update" || verb == "patch" }

// keepsTo reports whether a rule is limited to some of the names.
func keepsTo(rule Rule, names []string) bool {
	isOther := func(name string) bool { return !slices.Contains(names, name) }
	return len(rule.ResourceNames) > 0 && !slices.ContainsFunc(rule.ResourceNames, isOther)
}

// byName returns what a rule allows on the objects in own, one resource a rule.
func byName(rule Rule, own map[kinds.Resource][]string) []Rule {
	isAllowed := func(name string) bool {
		return len(rule.ResourceNames) == 0 || slices.Contains(rule.ResourceNames, name)
	}
	var named []Rule
	for _, group := range rule.APIGroups {
		for _, resource := range rule.Resources {
			one := appliedTo(rule, group, []string{resource})
			one.ResourceNames = filter(own[resourceOf(group, resource)], isAllowed)
			if len(one.ResourceNames) > 0 {
				named = append(named, one)
			}
		}
	}
	return named
}
