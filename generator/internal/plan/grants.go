package plan

import (
	"slices"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/config/condition"
	"github.com/bundle-gen/bundle-gen/generator/internal/config/offer"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/rbac"
)

// Conditional is the rules of one of the config's grants.
type Conditional struct {
	Rules    []config.Rule
	defaults condition.Values
}

// Held returns the rules that hold while the values are at their defaults.
func (c *Conditional) Held(watched int) []rbac.Rule {
	var held []rbac.Rule
	for _, r := range c.Rules {
		if r.When.Holds(c.defaults, watched) {
			held = append(held, r.Plain())
		}
	}
	return held
}

func (c *Conditional) in(in offer.Install) []rbac.Rule {
	if !in.Widest {
		return c.Held(len(in.Watched))
	}
	var held []rbac.Rule
	for _, r := range c.Rules {
		if slices.ContainsFunc(r.When.Subjects(), func(s *condition.Condition) bool { return s.Value != nil }) || r.When.Holds(c.defaults, len(in.Watched)) {
			held = append(held, r.Plain())
		}
	}
	return held
}

// isIn reports whether an install has the entry, as far as conditions and options go.
func (e *Entry) isIn(in offer.Install) bool {
	switchedOn := in.Widest && e.Option == offer.ChartOnly && e.Source != nil
	return (e.Conditional == nil || len(e.Conditional.in(in)) > 0) && (e.Option == "" || switchedOn || slices.Contains(in.Options, e.Option))
}

// HasSwitches reports whether a value can give an install more than it has by default.
func (p *Plan) HasSwitches() bool {
	return slices.ContainsFunc(p.Entries, func(e *Entry) bool { return e.Conditional != nil || e.Option == offer.ChartOnly && e.Source != nil })
}

// Exists reports whether an install that watches so many namespaces has the
// entry, as far as its conditions go.
func (e *Entry) Exists(watched int) bool {
	return e.Conditional == nil || len(e.Conditional.Held(watched)) > 0
}

// addGrants gives the controller the roles whose rules have conditions. The user
// said where each holds, so they are neither split nor narrowed.
func (p *planner) addGrants() {
	for i, g := range p.Config.Grants {
		c := &Conditional{g.Rules, p.Config.DefaultAt}
		var all []rbac.Rule
		for _, r := range g.Rules {
			all = append(all, r.Plain())
		}
		switch pos, wide := p.Config.Pos(config.Item("grants", i)), rbac.Dead(all, p.Catalog); {
		case p.Controller == nil:
			p.report.Errorf(pos, "grant %s is for the controller, and the sources have none", g.Name)
		case p.isTaken(g.Name, kinds.Role, kinds.ClusterRole, kinds.RoleBinding, kinds.ClusterRoleBinding):
			p.report.Errorf(pos, "grant %s has the name of another role or binding; choose another", g.Name)
		case g.In != config.InCluster && len(wide) > 0:
			p.report.Errorf(pos, "grant %s names %s, which no namespace holds; give it `in: cluster`", g.Name, strings.Join(rbac.Names(wide), ", "))
		case len(c.Held(0)) > 0:
			p.addGrant(g, c, c.Held(0), i)
		default:
			p.addGrant(g, c, all, i)
		}
	}
}

func (p *planner) addGrant(g config.Grant, c *Conditional, base []rbac.Rule, index int) {
	kind := kinds.ClusterRole
	if g.In == config.InInstall {
		kind = kinds.Role
	}
	o := p.NewObject(kind, "", g.Name)
	object.Set(o.Root, rbac.Node(base), "rules")
	for i, r := range g.Rules {
		o.Origins = append(o.Origins, object.Origin{Rule: object.From(r.Plain()), Pos: p.Config.Pos(config.Item(config.Item("grants", index)+".rules", i))})
	}
	cases := slices.Concat([]Case{ClusterWide}, namespaceCases)
	role, binding := p.add(o, cases...), p.add(p.NewBinding(g.Name, o, p.AccountOf(p.Controller.Workload)), cases...)
	role.Conditional, binding.Conditional = c, c
	if g.In != config.InCluster && g.In != config.InInstall {
		p.convert(role, "role", conversion{})
		p.convert(binding, "role-binding", conversion{RoleKind: kinds.Role.Kind, RoleName: g.Name})
	}
}

// settleRules leaves a conditional role with the rules that hold in an install.
func (i *Instance) settleRules(in offer.Install) {
	if i.Conditional == nil || !kinds.IsRole(i.Object.ID().GroupKind) {
		return
	}
	if held := rbac.Node(i.Conditional.in(in)); !object.Equal(held, object.Get(i.Tree, rulesPath...)) {
		i.Patch, i.Tree = append(i.Patch, object.Put(i.Tree, rulesPath, held)), object.Copy(i.Tree)
		object.Set(i.Tree, held, rulesPath...)
	}
}
