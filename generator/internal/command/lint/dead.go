package lint

import (
	"reflect"
	"slices"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/install"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/rbac"
)

func deadRule(p *pass) {
	for _, o := range p.OfKind(kinds.Role) {
		for _, rule := range rbac.Of(o.Object) {
			dead := rbac.DeadIn(o.Namespace(), []rbac.Rule{rule}, p.Catalog)
			switch {
			case len(dead) == 0:
			case len(rule.NonResourceURLs) > 0:
				p.report(Error, o, o.OriginOf(dead[0]), "move the rule to a ClusterRole",
					"the API server refuses a Role with the URL %s", rule.NonResourceURLs[0])
			default:
				p.report(Warning, o, o.OriginOf(dead[0]),
					"remove that, or move it to a ClusterRole if the controller needs it",
					"%s, since no namespace holds that", doesNothing(rule, dead))
			}
		}
	}
	for _, o := range p.boundOnlyInNamespaces() {
		for _, rule := range rbac.Of(o.Object) {
			if dead := rbac.Dead([]rbac.Rule{rule}, p.Catalog); len(dead) > 0 {
				p.report(Warning, o, o.OriginOf(dead[0]),
					"remove that, or grant it by a ClusterRoleBinding if it is needed",
					"%s, since only RoleBindings grant the role", doesNothing(rule, dead))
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

func distinct(words []string) []string { return slices.Compact(slices.Sorted(slices.Values(words))) }

// boundOnlyInNamespaces returns the ClusterRoles that serve the install as Roles.
func (p *pass) boundOnlyInNamespaces() []*install.Object {
	local, wide := map[*install.Object]bool{}, map[*install.Object]bool{}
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

func unmatchedRule(p *pass) {
	for _, o := range p.OfKind(kinds.Role, kinds.ClusterRole) {
		if !p.Asked(o) {
			continue
		}
		// One finding for each line or marker.
		var places []diag.Pos
		reasons := map[diag.Pos][]string{}
		for _, flaw := range p.flawsOf(o) {
			pos := o.OriginOf(flaw.Right)
			if reasons[pos] == nil {
				places = append(places, pos)
			}
			reasons[pos] = append(reasons[pos], flaw.Reason)
		}
		for _, pos := range places {
			p.add(Finding{
				Severity: Warning,
				Pos:      pos,
				// One role is a ClusterRole in one mode, and a Role in the others.
				Object:  o.Source.ID().Kind + "/" + o.Source.Name(),
				Message: "no request can match this: " + strings.Join(distinct(reasons[pos]), "; "),
				Remedy:  "correct it or remove it; a resource that does exist can be listed under resourceScopes",
			})
		}
	}
}

// flawsOf returns the flaws that a role was written with. Dividing a sound rule
// into tiers can leave a piece that matches nothing, which is nobody's slip.
func (p *pass) flawsOf(role *install.Object) []rbac.Flaw {
	granted := rbac.Of(role.Object)
	var flaws []rbac.Flaw
	for _, rule := range granted {
		flaws = append(flaws, rbac.Unmatched(rule, granted, p.Catalog)...)
	}
	if len(flaws) == 0 || role.Source == role.Object {
		return flaws
	}
	var written []rbac.Rule
	for _, origin := range role.Source.Origins {
		written = append(written, object.As[rbac.Rule](origin.Rule))
	}
	return slices.DeleteFunc(flaws, func(flaw rbac.Flaw) bool {
		return slices.ContainsFunc(written, func(rule rbac.Rule) bool { return p.isSoundIn(rule, written, flaw) })
	})
}

// isSoundIn reports whether a rule has the right of a flaw, and not the flaw.
func (p *pass) isSoundIn(rule rbac.Rule, role []rbac.Rule, flaw rbac.Flaw) bool {
	if !rbac.Spells(rule, flaw.Right) || len(rbac.Missing([]rbac.Rule{rule}, []rbac.Rule{flaw.Right})) > 0 {
		return false
	}
	return !slices.ContainsFunc(rbac.Unmatched(rule, role, p.Catalog), func(other rbac.Flaw) bool {
		return other.Reason == flaw.Reason || reflect.DeepEqual(other.Right, flaw.Right)
	})
}
