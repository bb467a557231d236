package rbac

import (
	"reflect"
	"slices"

	"k8s.io/component-helpers/auth/rbac/validation"

	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
)

// Missing returns what wanted allows and held does not, one right a rule.
func Missing(held, wanted []Rule) []Rule {
	index := indexOf(held)
	var missing []Rule
	for right := range singlesOf(wanted) {
		if !index.allows(right) {
			missing = append(missing, right)
		}
	}
	return missing
}

// Allows reports whether held allows all that a rule does.
func Allows(held []Rule, rule Rule) bool { return len(Missing(held, []Rule{rule})) == 0 }

// Extend appends those of more that allow something new.
func Extend(held, more []Rule) []Rule {
	for _, rule := range more {
		if !Allows(held, rule) {
			held = append(held, rule)
		}
	}
	return held
}

// Shared counts the single rights of wanted that held allows.
func Shared(held, wanted []Rule) int { return len(Singles(wanted)) - len(Missing(held, wanted)) }

// Spells reports whether a rule names a single right in its own words, and not
// only through a wildcard.
func Spells(rule, right Rule) bool {
	among := func(list, items []string) bool { return len(items) == 0 || slices.Contains(list, items[0]) }
	return among(rule.APIGroups, right.APIGroups) &&
		among(rule.Resources, right.Resources) &&
		among(rule.Verbs, right.Verbs)
}

// Within returns as much of the rule want, which has one group and one
// resource, as the rules allow. It keeps their resourceNames.
func Within(rules []Rule, want Rule) []Rule {
	var within []Rule
	for _, rule := range rules {
		if !has(rule.APIGroups, want.APIGroups[0]) || !has(rule.Resources, want.Resources[0]) {
			continue
		}
		part := want
		part.ResourceNames = rule.ResourceNames
		part.Verbs = filter(want.Verbs, func(verb string) bool { return has(rule.Verbs, verb) })
		if !Allows(within, part) {
			within = append(within, part)
		}
	}
	return within
}

// ruleIndex holds each right against the few rules that can give it, and not against all.
type ruleIndex struct {
	byTarget map[ruleTarget][]Rule
	urls     []Rule
}

// ruleTarget is what a rule is about. The name is empty for a rule without resourceNames.
type ruleTarget struct {
	kinds.Resource
	name string
}

func indexOf(rules []Rule) ruleIndex {
	index := ruleIndex{byTarget: map[ruleTarget][]Rule{}}
	for _, rule := range rules {
		if len(rule.NonResourceURLs) > 0 {
			index.urls = append(index.urls, rule)
		}
		for _, group := range rule.APIGroups {
			for _, resource := range rule.Resources {
				one := Rule{APIGroups: []string{group}, Resources: []string{resource}, Verbs: rule.Verbs}
				if len(rule.ResourceNames) == 0 {
					index.add(ruleTarget{Resource: resourceOf(group, resource)}, one)
				}
				for _, name := range rule.ResourceNames {
					one.ResourceNames = []string{name}
					index.add(ruleTarget{Resource: resourceOf(group, resource), name: name}, one)
				}
			}
		}
	}
	return index
}

func (x ruleIndex) add(target ruleTarget, rule Rule) {
	if known := x.byTarget[target]; len(known) == 0 || !reflect.DeepEqual(known[len(known)-1], rule) {
		x.byTarget[target] = append(known, rule)
	}
}

// allows takes a single right.
func (x ruleIndex) allows(right Rule) bool {
	if len(right.Resources) == 0 {
		return covers(x.urls, right)
	}
	r := resourceOf(right.APIGroups[0], right.Resources[0])
	for _, name := range append([]string{""}, right.ResourceNames...) {
		for _, group := range []string{r.Group, all} {
			for _, plural := range []string{r.Plural, all} {
				target := ruleTarget{Resource: kinds.Resource{Group: group, Plural: plural}, name: name}
				if covers(x.byTarget[target], right) {
					return true
				}
			}
		}
	}
	return false
}

func covers(held []Rule, right Rule) bool {
	if len(held) == 0 {
		return false
	}
	isPlain := func(rule Rule) bool {
		return len(rule.ResourceNames) == 0 && len(right.Resources) > 0 && Spells(rule, right)
	}
	if slices.ContainsFunc(held, isPlain) { // nearly always, and much quicker
		return true
	}
	covered, _ := validation.Covers(held, []Rule{right})
	return covered
}
