package plan

import (
	"errors"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/bundle"
	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/config/condition"
	"github.com/bundle-gen/bundle-gen/generator/internal/config/offer"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/rbac"
)

// Conditional is the rules of one of the config's grants.
type Conditional struct {
	Rules    []config.Rule
	defaults condition.Values
}

// Held returns the rules that hold with so many watched namespaces, while the values are at their defaults.
func (c *Conditional) Held(watched int) []rbac.Rule {
	return c.where(func(when *condition.Condition) bool { return when.Holds(c.defaults, watched) })
}

// All returns the rules, whatever their conditions.
func (c *Conditional) All() []rbac.Rule {
	return c.where(func(*condition.Condition) bool { return true })
}

func (c *Conditional) where(holds func(*condition.Condition) bool) []rbac.Rule {
	var held []rbac.Rule
	for _, r := range c.Rules {
		if holds(r.When) {
			held = append(held, r.Plain())
		}
	}
	return held
}

// AnyRule is the condition that one of the rules holds.
func (c *Conditional) AnyRule() *condition.Condition {
	var conditions []*condition.Condition
	for _, r := range c.Rules {
		conditions = append(conditions, r.When)
	}
	return condition.Any(conditions...)
}

// addGrants gives the controller the roles whose rules have conditions. The user
// said where each holds, so they are neither split nor narrowed.
func addGrants(b *bundle.Bundle, entries *table, report *diag.Report) {
	for i, g := range b.Config.Grants {
		key := config.Item("grants", i)
		dead := rbac.Dead((&Conditional{Rules: g.Rules}).All(), b.Catalog)
		switch pos := b.Config.Pos(key); {
		case b.Controller == nil:
			report.Errorf(pos, "grant %s is for the controller, and the sources have none", g.Name)
		case entries.isTaken(g.Name, rbacKinds...):
			report.Errorf(pos, "grant %s has the name of another role or binding; choose another", g.Name)
		case g.In != config.InCluster && len(dead) > 0:
			const wide = "grant %s names %s, which a Role cannot grant; give it `in: cluster`"
			report.Errorf(pos, wide, g.Name, strings.Join(rbac.Names(dead), ", "))
		default:
			report.Add(addGrant(b, entries, g, key))
		}
	}
	if b.Controller != nil {
		addMirroredGrants(b, entries, report)
	}
}

// addMirroredGrants gives the same rights on the twins, in the watched namespaces, where twins lie.
func addMirroredGrants(b *bundle.Bundle, entries *table, report *diag.Report) {
	for i, g := range b.Config.Grants {
		if rules := b.Twins.MirrorGrant(g, b.Config.Grants); len(rules) > 0 {
			name := entries.freeName(kinds.NameFor(kinds.Role, g.Name+"-twins"), rbacKinds...)
			report.Add(addGrant(b, entries, config.Grant{Name: name, Rules: rules}, config.Item("grants", i)))
		}
	}
}

func addGrant(b *bundle.Bundle, entries *table, g config.Grant, key string) error {
	c := &Conditional{Rules: g.Rules, defaults: b.Config.DefaultAt}
	kind := kinds.ClusterRole
	if g.In == config.InInstall {
		kind = kinds.Role
	}
	o := b.NewObject(kind, "", g.Name)
	base := c.Held(0)
	if len(base) == 0 {
		base = c.All()
	}
	object.Set(o.Root, rbac.Node(base), "rules")
	for i, r := range g.Rules {
		pos := b.Config.Pos(config.Item(key+".rules", i))
		o.Origins = append(o.Origins, object.Origin{Rule: object.From(r.Plain()), Pos: pos})
	}

	role := entries.add(o, allCases...)
	binding := entries.add(b.NewBinding(g.Name, o, b.AccountOf(b.Controller.Workload)), allCases...)
	for _, e := range []*Entry{role, binding} {
		e.Conditional = c
		if needed := c.AnyRule(); needed != nil {
			e.When = append(e.When, needed)
		}
	}
	if g.In == config.InCluster || g.In == config.InInstall {
		return nil
	}
	return errors.Join(entries.placeRole(role), entries.placeBinding(binding, kinds.Role, g.Name))
}

// settleRules leaves a conditional role with the rules that hold in an install.
func (i *Instance) settleRules(in offer.Install) {
	c := i.Conditional
	if c == nil || !kinds.IsRole(i.Object.ID().GroupKind) {
		return
	}
	held := rbac.Node(c.where(func(when *condition.Condition) bool { return when.HoldsIn(in, c.defaults) }))
	if !object.Equal(held, object.Get(i.Tree, rulesPath...)) {
		i.Patch = append(i.Patch, object.Put(i.Tree, rulesPath, held))
		i.Tree = object.Copy(i.Tree)
		object.Set(i.Tree, held, rulesPath...)
	}
}

// addSwitches has each object that a value enables exist only while that is true.
func addSwitches(switches []bundle.Switch, entries *table) {
	for _, s := range switches {
		e := entries.of(s.Object)
		e.When = append(e.When, condition.IsSet(s.Keys()))
	}
}
