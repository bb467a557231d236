package rbac

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// Compact returns the same rights as few rules, in a fixed order.
func Compact(granted []Rule) []Rule {
	verbs := map[about][]string{}
	for right := range singlesOf(granted) {
		key := aboutOf(right)
		verbs[key] = append(verbs[key], right.Verbs...)
	}
	var rules []Rule
	// A rule has one group, so only those from the start of the latest group on can take more.
	groupStart := 0
	for _, key := range slices.SortedFunc(maps.Keys(verbs), about.compare) {
		rule := key.rule(slices.Compact(slices.Sorted(slices.Values(verbs[key]))))
		if groupStart < len(rules) && !slices.Equal(rules[groupStart].APIGroups, rule.APIGroups) {
			groupStart = len(rules)
		}
		if key.url != "" || !join(rules[groupStart:], rule) {
			rules = append(rules, rule)
		}
	}
	return rules
}

// about is what a single right is about: all of it but the verb.
type about struct{ url, group, resource, name string }

func aboutOf(right Rule) about {
	return about{
		url:      strings.Join(right.NonResourceURLs, ""),
		group:    strings.Join(right.APIGroups, ""),
		resource: strings.Join(right.Resources, ""),
		name:     strings.Join(right.ResourceNames, ""),
	}
}

func (a about) compare(b about) int {
	return cmp.Or(
		cmp.Compare(a.url, b.url),
		cmp.Compare(a.group, b.group),
		cmp.Compare(a.resource, b.resource),
		cmp.Compare(a.name, b.name))
}

func (a about) rule(verbs []string) Rule {
	if a.url != "" {
		return Rule{NonResourceURLs: []string{a.url}, Verbs: verbs}
	}
	rule := Rule{APIGroups: []string{a.group}, Resources: []string{a.resource}, Verbs: verbs}
	if a.name != "" {
		rule.ResourceNames = []string{a.name}
	}
	return rule
}

// join puts a rule's resource or its name into the first of its group's rules
// that differs in nothing else. It reports whether there is one.
func join(rules []Rule, rule Rule) bool {
	for i := range rules {
		other := &rules[i]
		bothNamed := len(other.ResourceNames) > 0 && len(rule.ResourceNames) > 0
		switch {
		case !slices.Equal(other.Verbs, rule.Verbs):
		case slices.Equal(other.ResourceNames, rule.ResourceNames):
			other.Resources = append(other.Resources, rule.Resources...)
			return true
		case bothNamed && slices.Equal(other.Resources, rule.Resources):
			other.ResourceNames = append(other.ResourceNames, rule.ResourceNames...)
			return true
		}
	}
	return false
}

// Least drops the single rights that a wider one among them allows.
func Least(rights []Rule) []Rule {
	var unnamed, wild []Rule
	for _, right := range rights {
		if len(right.ResourceNames) > 0 {
			continue
		}
		unnamed = append(unnamed, right)
		if hasWildcard(right) {
			wild = append(wild, right)
		}
	}
	unnamedIndex := indexOf(unnamed)
	wildIndex := indexOf(wild)
	return slices.DeleteFunc(slices.Clone(rights), func(right Rule) bool {
		if len(right.ResourceNames) > 0 {
			return unnamedIndex.allows(right)
		}
		return !hasWildcard(right) && wildIndex.allows(right)
	})
}

func hasWildcard(rule Rule) bool {
	return slices.Contains(slices.Concat(rule.APIGroups, rule.Resources, rule.Verbs), all)
}
