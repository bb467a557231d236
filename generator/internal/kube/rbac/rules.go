// Package rbac is Kubernetes' RBAC. It takes roles and bindings, and gives who
// holds which rule, where, and from which line. It takes a role's rules, and gives
// them split by scope, narrowed, or compared with others.
package rbac

import (
	"slices"
	"strings"

	rbacv1 "k8s.io/api/rbac/v1"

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

// KindsIn returns the kinds of role and binding that grant rules in a namespace, or in all if that is "".
func KindsIn(namespace string) (role, binding object.GroupKind) {
	if namespace == "" {
		return kinds.ClusterRole, kinds.ClusterRoleBinding
	}
	return kinds.Role, kinds.RoleBinding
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

// Names lists what the rules name, as kubectl spells it, without subresources.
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

// appliedTo returns a rule with the verbs and names of another, for some resources of one group.
func appliedTo(rule Rule, group string, resources []string) Rule {
	return Rule{APIGroups: []string{group}, Resources: resources, ResourceNames: rule.ResourceNames, Verbs: rule.Verbs}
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
		return append(side, appliedTo(rule, group, resources))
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
		in = add(in, group, yes)
		out = add(out, group, no)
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
