package diff

import (
	"cmp"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/install"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/rbac"
)

// holdings are rights by holder, then by namespace.
type holdings map[string]map[string]shares

const clusterWide = ""

// share is what one role gives one holder.
type share struct {
	rules    []rbac.Rule
	originOf func(right rbac.Rule) diag.Pos
	// outside names the roles whose rules come with it, and which only the cluster knows.
	outside []string
	// pos is where it is granted.
	pos diag.Pos
}

type shares []share

func (h holdings) add(holder, namespace string, s share) {
	if h[holder] == nil {
		h[holder] = map[string]shares{}
	}
	h[holder][namespace] = append(h[holder][namespace], s)
}

func holdingsOf(in *install.Install) holdings {
	h := holdings{}
	for _, g := range in.Grants() {
		if in.Asked(in.Of(g.Binding)) {
			s := share{rules: g.Rules, originOf: g.OriginOf, outside: outsideRoles(g), pos: g.RefPos}
			h.add(g.Subject.String(), g.Namespace(), s)
		}
	}
	for _, role := range in.OfKind(kinds.ClusterRole) {
		for label, value := range object.Fields(role.Root, "metadata", "labels") {
			name, aggregates := strings.CutPrefix(label, kinds.RBACGroup+"/aggregate-to-")
			if aggregates && value.Value == "true" && in.Asked(role) {
				s := share{rules: rbac.Of(role.Object), originOf: role.OriginOf, pos: role.Pos}
				h.add("whoever holds ClusterRole "+name, clusterWide, s)
			}
		}
	}
	return h
}

// nestedRoles are the built-in roles of which each holds the ones before it.
var nestedRoles = []string{"ClusterRole/view", "ClusterRole/edit", "ClusterRole/admin"}

func outsideRoles(g rbac.Grant) []string {
	if g.Role != nil {
		return gatheredBy(g.Role)
	}
	if g.Complete {
		return nil
	}
	if i := slices.Index(nestedRoles, g.Ref.Label()); i >= 0 {
		return nestedRoles[:i+1]
	}
	return []string{g.Ref.Label()}
}

func gatheredBy(role *object.Object) []string {
	var gathered []string
	for _, n := range object.Items(role.Root, "aggregationRule", "clusterRoleSelectors") {
		// The API server refuses a selector that is malformed, so it gathers nothing.
		var selector metav1.LabelSelector
		if err := object.Decode(n, &selector); err == nil {
			gathered = append(gathered, "each ClusterRole with "+metav1.FormatLabelSelector(&selector))
		}
	}
	return gathered
}

func (all shares) rules() []rbac.Rule {
	var rules []rbac.Rule
	for _, s := range all {
		rules = append(rules, s.rules...)
	}
	return rules
}

// excess is something that one side allows and the other does not.
type excess struct {
	what string
	pos  diag.Pos
}

// beyond returns what the shares allow and the known ones do not: rules on the
// core group, then roles of the cluster, then all other rules.
func (all shares) beyond(known shares) []excess {
	var core, others []excess
	for _, rule := range rbac.Compact(rbac.Missing(known.rules(), all.rules())) {
		e := excess{what: strings.Join(rule.Verbs, ", ") + " on " + rbac.Describe(rule), pos: all.originOf(rule)}
		if slices.Contains(rule.APIGroups, "") {
			core = append(core, e)
		} else {
			others = append(others, e)
		}
	}
	return slices.Concat(core, all.rolesBeyond(known), others)
}

// originOf returns the marker or the line that grants the first right of a rule.
func (all shares) originOf(rule rbac.Rule) diag.Pos {
	first := rbac.Singles([]rbac.Rule{rule})[:1]
	for _, s := range all {
		if len(rbac.Missing(s.rules, first)) == 0 {
			return s.originOf(first[0])
		}
	}
	return nowhere
}

func (all shares) rolesBeyond(known shares) []excess {
	everything := []rbac.Rule{rbac.New("*", "*", "*")}
	if len(rbac.Missing(known.rules(), everything)) == 0 {
		return nil
	}
	var names []string
	var pos diag.Pos
	for _, s := range all {
		for _, name := range s.outside {
			if !slices.ContainsFunc(known, func(k share) bool { return slices.Contains(k.outside, name) }) {
				names = append(names, name)
				pos = cmp.Or(pos, s.pos)
			}
		}
	}
	if len(names) == 0 {
		return nil
	}
	slices.Sort(names)
	return []excess{{what: "the rules of " + strings.Join(slices.Compact(names), ", "), pos: pos}}
}
