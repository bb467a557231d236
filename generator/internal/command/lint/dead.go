package lint

import (
	"slices"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/install"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/rbac"
)

var _ = define(deadRule, diag.Kind{
	ID:       "dead-rule",
	Severity: diag.Warning,
	Summary:  "A rule has no effect in a namespace, such as one for a cluster-scoped resource.",
	Details: "It is in a Role, or in a ClusterRole that only RoleBindings grant. " +
		"A non-resource URL in a Role is an error.",
	Remedy: "remove that, or move it to a ClusterRole if the controller needs it",
})

func deadRule(p *pass) {
	for _, o := range p.OfKind(kinds.Role) {
		for _, rule := range rbac.Of(o.Object) {
			dead := rbac.DeadIn(o.Namespace(), []rbac.Rule{rule}, p.Catalog)
			switch {
			case len(dead) == 0:
			case len(rule.NonResourceURLs) > 0:
				p.report(o, p.found(o.OriginOf(dead[0]),
					"the API server refuses a Role with the URL %s", rule.NonResourceURLs[0]).
					As(diag.Error).Advise("move the rule to a ClusterRole"))
			default:
				p.report(o, p.found(o.OriginOf(dead[0]), "%s, since that is cluster-scoped", doesNothing(rule, dead)))
			}
		}
	}
	for _, o := range p.boundOnlyInNamespaces() {
		for _, rule := range rbac.Of(o.Object) {
			if dead := rbac.Dead([]rbac.Rule{rule}, p.Catalog); len(dead) > 0 {
				p.report(o, p.found(o.OriginOf(dead[0]),
					"%s, since only RoleBindings grant the role", doesNothing(rule, dead)).
					Advise("remove that, or grant it by a ClusterRoleBinding if it is needed"))
			}
		}
	}
}

// doesNothing names a rule's dead rights, with their verbs if others of the rule hold.
func doesNothing(rule rbac.Rule, dead []rbac.Rule) string {
	var verbs, names []string
	for _, right := range dead {
		verbs = append(verbs, right.Verbs...)
		names = append(names, right.ResourceNames...)
	}
	text := "its rule for " + strings.Join(rbac.Names(dead), ", ")
	if len(names) > 0 {
		text += " named " + strings.Join(distinct(names), ", ")
	}
	text += " does nothing"
	if len(distinct(verbs)) < len(distinct(rule.Verbs)) {
		text += " for " + strings.Join(distinct(verbs), ", ")
	}
	return text
}

// boundOnlyInNamespaces returns the ClusterRoles that serve the install as Roles.
func (p *pass) boundOnlyInNamespaces() []*install.Object {
	local := map[*install.Object]bool{}
	wide := map[*install.Object]bool{}
	for _, g := range p.Grants() {
		if g.Namespace() == "" {
			wide[p.Of(g.Role)] = true
		} else {
			local[p.Of(g.Role)] = true
		}
	}
	roles := p.OfKind(kinds.ClusterRole)
	return slices.DeleteFunc(roles, func(role *install.Object) bool {
		return !local[role] || wide[role] || p.Graph.Contributes(role.Object)
	})
}
