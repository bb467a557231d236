package rbac

import (
	"iter"
	"slices"
)

// Singles returns the rules as single rights: each has one verb on one resource, name or URL.
func Singles(rules []Rule) []Rule { return slices.Collect(singlesOf(rules)) }

// singlesOf gives what Kubernetes' BreakdownRule gives for each rule, without its copies:
// the lists of a right are parts of its rule's.
func singlesOf(rules []Rule) iter.Seq[Rule] {
	return func(yield func(Rule) bool) {
		for _, rule := range rules {
			if !onResources(rule, yield) || !onURLs(rule, yield) {
				return
			}
		}
	}
}

func onResources(rule Rule, yield func(Rule) bool) bool {
	for group := range slices.Chunk(rule.APIGroups, 1) {
		for resource := range slices.Chunk(rule.Resources, 1) {
			for verb := range slices.Chunk(rule.Verbs, 1) {
				right := Rule{APIGroups: group, Resources: resource, Verbs: verb}
				if len(rule.ResourceNames) == 0 && !yield(right) {
					return false
				}
				for right.ResourceNames = range slices.Chunk(rule.ResourceNames, 1) {
					if !yield(right) {
						return false
					}
				}
			}
		}
	}
	return true
}

func onURLs(rule Rule, yield func(Rule) bool) bool {
	for url := range slices.Chunk(rule.NonResourceURLs, 1) {
		for verb := range slices.Chunk(rule.Verbs, 1) {
			if !yield(Rule{NonResourceURLs: url, Verbs: verb}) {
				return false
			}
		}
	}
	return true
}
