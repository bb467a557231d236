// Package rbac is the arithmetic of RBAC rules. It takes a role's rules and
// gives them split by scope, narrowed, or compared with others.
package rbac

import (
	"maps"
	"reflect"
	"slices"
	"strings"

	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/component-helpers/auth/rbac/validation"

	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

// Rule is one rule of a role.
type Rule = rbacv1.PolicyRule

const all = "*"

// Of returns a role's rules.
func Of(role *object.Object) []Rule {
	var rules []Rule
	for _, n := range object.Items(role.Root, "rules") {
		rules = append(rules, RuleOf(n))
	}
	return rules
}

// RuleOf returns the rule that a node holds.
func RuleOf(n *object.Node) Rule {
	return Rule{
		APIGroups:       object.Texts(n, "apiGroups"),
		Resources:       object.Texts(n, "resources"),
		ResourceNames:   object.Texts(n, "resourceNames"),
		NonResourceURLs: object.Texts(n, "nonResourceURLs"),
		Verbs:           object.Texts(n, "verbs"),
	}
}

// Node returns rules as a tree. No rules are an empty list, never null.
func Node(rules []Rule) *object.Node { return object.From(append([]Rule{}, rules...)) }

// New returns a rule for one group. Resources and verbs are separated by spaces.
func New(group, resources, verbs string) Rule {
	return Rule{APIGroups: []string{group}, Resources: strings.Fields(resources), Verbs: strings.Fields(verbs)}
}

// Missing returns what wanted allows and held does not, one right a rule.
func Missing(held, wanted []Rule) []Rule {
	index := indexOf(held)
	var missing []Rule
	for _, rule := range wanted {
		for _, right := range validation.BreakdownRule(rule) {
			if !index.allows(right) {
				missing = append(missing, right)
			}
		}
	}
	return missing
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
					index.add(ruleTarget{resourceOf(group, resource), ""}, one)
				}
				for _, name := range rule.ResourceNames {
					one.ResourceNames = []string{name}
					index.add(ruleTarget{resourceOf(group, resource), name}, one)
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
				if covers(x.byTarget[ruleTarget{kinds.Resource{Group: group, Plural: plural}, name}], right) {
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
	covered, _ := validation.Covers(held, []Rule{right})
	return covered
}

// Spells reports whether a rule names a single right in its own words, and not
// only through a wildcard.
func Spells(rule, right Rule) bool {
	among := func(list, items []string) bool { return len(items) == 0 || slices.Contains(list, items[0]) }
	return among(rule.APIGroups, right.APIGroups) && among(rule.Resources, right.Resources) && among(rule.Verbs, right.Verbs)
}

// Shared counts the single rights of wanted that held allows.
func Shared(held, wanted []Rule) int { return len(Missing(nil, wanted)) - len(Missing(held, wanted)) }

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
		if len(Missing(within, []Rule{part})) > 0 {
			within = append(within, part)
		}
	}
	return within
}

// Compact joins single rights, as Missing returns them, into few rules in a fixed order.
func Compact(rights []Rule) []Rule {
	type target struct{ url, group, resource, name string }
	verbs := map[target][]string{}
	for _, r := range rights {
		t := target{strings.Join(r.NonResourceURLs, ""), strings.Join(r.APIGroups, ""), strings.Join(r.Resources, ""), strings.Join(r.ResourceNames, "")}
		verbs[t] = append(verbs[t], r.Verbs...)
	}
	var rules []Rule
	first := map[string]int{} // of each group's rules
	for _, t := range slices.SortedFunc(maps.Keys(verbs), func(a, b target) int {
		return slices.Compare([]string{a.url, a.group, a.resource, a.name}, []string{b.url, b.group, b.resource, b.name})
	}) {
		rule := Rule{Verbs: slices.Compact(slices.Sorted(slices.Values(verbs[t])))}
		if t.url != "" {
			rule.NonResourceURLs = []string{t.url}
			rules = append(rules, rule)
			continue
		}
		rule.APIGroups, rule.Resources = []string{t.group}, []string{t.resource}
		if t.name != "" {
			rule.ResourceNames = []string{t.name}
		}
		if _, begun := first[t.group]; !begun {
			first[t.group] = len(rules)
		}
		alike := rules[first[t.group]:]
		other := slices.IndexFunc(alike, func(r Rule) bool {
			sameNames := slices.Equal(r.ResourceNames, rule.ResourceNames)
			sameResource := t.name != "" && len(r.ResourceNames) > 0 && slices.Equal(r.Resources, rule.Resources)
			return slices.Equal(r.Verbs, rule.Verbs) && (sameNames || sameResource)
		})
		switch {
		case other < 0:
			rules = append(rules, rule)
		case slices.Equal(alike[other].ResourceNames, rule.ResourceNames):
			alike[other].Resources = append(alike[other].Resources, t.resource)
		default:
			alike[other].ResourceNames = append(alike[other].ResourceNames, t.name)
		}
	}
	return rules
}

// Least drops the single rights that a wider one among them allows.
func Least(rights []Rule) []Rule {
	isWide := func(r Rule) bool { return slices.Contains(slices.Concat(r.APIGroups, r.Resources, r.Verbs), all) }
	unnamed := slices.DeleteFunc(slices.Clone(rights), func(r Rule) bool { return len(r.ResourceNames) > 0 })
	wide := slices.DeleteFunc(slices.Clone(unnamed), func(r Rule) bool { return !isWide(r) })
	return slices.DeleteFunc(slices.Clone(rights), func(r Rule) bool {
		return len(r.ResourceNames) > 0 && len(Missing(unnamed, []Rule{r})) == 0 || !isWide(r) && len(Missing(wide, []Rule{r})) == 0
	})
}

// Describe names what a rule of one group is about, as kubectl does.
func Describe(rule Rule) string {
	names := slices.Clone(rule.NonResourceURLs)
	for _, resource := range rule.Resources {
		_, sub, _ := strings.Cut(resource, "/")
		names = append(names, strings.TrimSuffix(resourceOf(rule.APIGroups[0], resource).String()+"/"+sub, "/"))
	}
	if len(rule.ResourceNames) > 0 {
		return strings.Join(names, ", ") + " named " + strings.Join(rule.ResourceNames, ", ")
	}
	return strings.Join(names, ", ")
}

// Names lists what the rules name, as namespaceScope.drop spells it.
func Names(rules []Rule) []string {
	var names []string
	for _, rule := range rules {
		names = append(names, rule.NonResourceURLs...)
		for _, group := range rule.APIGroups {
			for _, resource := range rule.Resources {
				names = append(names, resourceOf(group, resource).String())
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// resourceOf drops the subresource, which has its resource's scope.
func resourceOf(group, resource string) kinds.Resource {
	plural, _, _ := strings.Cut(resource, "/")
	return kinds.Resource{Group: group, Plural: plural}
}

// partition divides a rule by its pairs of group and resource. A rule that
// falls wholly on one side comes back as it is.
func partition(rule Rule, chosen func(group, resource string) bool) (in, out []Rule) {
	add := func(side []Rule, group string, resources []string) []Rule {
		if len(resources) == 0 {
			return side
		}
		if i := slices.IndexFunc(side, func(r Rule) bool { return slices.Equal(r.Resources, resources) }); i >= 0 {
			side[i].APIGroups = append(side[i].APIGroups, group)
			return side
		}
		return append(side, Rule{APIGroups: []string{group}, Resources: resources, ResourceNames: rule.ResourceNames, Verbs: rule.Verbs})
	}
	for _, group := range rule.APIGroups {
		var yes, no []string
		for _, resource := range rule.Resources {
			if chosen(group, resource) {
				yes = append(yes, resource)
			} else {
				no = append(no, resource)
			}
		}
		in, out = add(in, group, yes), add(out, group, no)
	}
	if len(in) == 0 {
		return nil, []Rule{rule}
	}
	return in, out
}

func has(list []string, item string) bool {
	return slices.Contains(list, item) || slices.Contains(list, all)
}

func filter(list []string, keep func(string) bool) []string {
	return slices.DeleteFunc(slices.Clone(list), func(s string) bool { return !keep(s) })
}
