package lint

import (
	"reflect"
	"slices"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/install"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/rbac"
)

var _ = define(unmatchedRule, diag.Kind{
	ID:       "unmatched-rule",
	Severity: diag.Warning,
	Summary:  "An RBAC rule names a resource, a verb or a URL that no request can match.",
	Details: "Examples are a resource under the wrong group, a kind in place of a plural, " +
		"and a partial wildcard.",
	Remedy: "correct it or remove it; a resource that does exist can be listed under resourceScopes",
})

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
			why := strings.Join(distinct(reasons[pos]), "; ")
			p.report(o, p.found(pos, "no request can match this: %s", why).On(asWritten(o)))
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
		written = append(written, rbac.RuleOf(origin.Rule))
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
