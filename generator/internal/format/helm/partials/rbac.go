package partials

import (
	"slices"

	"github.com/bundle-gen/bundle-gen/generator/internal/format/helm/cases"
	"github.com/bundle-gen/bundle-gen/generator/internal/format/helm/template"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/rbac"
	"github.com/bundle-gen/bundle-gen/generator/internal/plan"
)

const noAccount = "cannot tell whose permissions to generate, " +
	"since the sources have no workload and not just one ServiceAccount; " +
	"add the controller's Deployment to sources.manifests"

// writeRBAC writes the bindings of the controller's account, and their roles. Roles for others are the chart's to keep.
func (p *partial) writeRBAC() {
	if accountOf(p.plan) == "" {
		p.fail(noAccount)
		return
	}
	for _, e := range p.plan.Entries {
		// A grant may hold only with more namespaces than an example watches.
		having := p.casesWith(e, func(x *example) bool { return x.held[e] || e.Conditional != nil })
		p.writeObject(e, having, cases.Of(p.plan.Cases...), func(draft *template.Slot, tree *object.Node) {
			p.bindGivenAccount(draft, tree)
			if e.Conditional != nil && kinds.IsRole(e.Object.ID().GroupKind) {
				draft.Set(p.conditionalRules(e.Conditional), "rules")
			}
		})
	}
}

// bindGivenAccount names the dict's account, even where that is `default` or in keepNames.
func (p *partial) bindGivenAccount(draft *template.Slot, tree *object.Node) {
	for i, subject := range object.Items(tree, "subjects") {
		isOurs := object.Text(subject, "kind") == kinds.ServiceAccount.Kind &&
			object.Text(subject, "name") == accountOf(p.plan) &&
			p.plan.Follows(object.Text(subject, "namespace"))
		if isOurs {
			slot := draft.At(object.Path{"subjects"}.Index(i)...)
			slot.Set(template.Text{Pipeline: in.Read(accountKey)}, "name")
			slot.Set(template.Text{Pipeline: in.Read(namespaceKey)}, "namespace")
		}
	}
}

func (p *partial) conditionalRules(c *plan.Conditional) template.Node {
	list := template.NewList()
	list.Guarded = true // the role exists only while one of them does
	for _, r := range c.Rules {
		var rule template.Node = template.Data{Node: object.From(r.Plain())}
		switch holds := p.holds(r.When); holds {
		case template.False:
			continue
		case template.True:
		default:
			rule = template.When(holds, rule)
		}
		list.Slots = append(list.Slots, template.NewSlot(rule))
	}
	return list
}

// writeRules writes the rules that follow the scope. Those of a Role beside the pod, such
// as leader election's, are in no tier: they would widen a role that holds elsewhere.
func (p *partial) writeRules() {
	if accountOf(p.plan) == "" {
		p.fail(noAccount)
		return
	}
	// Both cases of namespace scope have the same rules.
	examples := slices.CompactFunc(slices.Clone(p.examples), func(a, b *example) bool {
		return a.in.Scope() == b.in.Scope()
	})
	var namespaced, cluster []template.Version
	for _, x := range examples {
		set := cases.Of(plan.ClusterWide)
		if x.in != plan.ClusterWide {
			set = cases.Of(plan.WatchingOwn, plan.WatchingOthers)
		}
		tiers := p.tiersIn(x)
		namespaced = append(namespaced, template.Version{Cases: set, Node: p.rulesIn(x, tiers.Namespaced)})
		cluster = append(cluster, template.Version{Cases: set, Node: p.rulesIn(x, tiers.Cluster)})
	}
	unless := func(tier string) pipeline { return template.Call("ne", in.Read(tierKey), template.Quote(tier)) }
	p.under(unless("cluster"), func() { p.body.Members(cases.Tell.MergeMembers(namespaced)) })
	p.under(unless("namespaced"), func() { p.body.Members(cases.Tell.MergeMembers(cluster)) })
}

func (p *partial) tiersIn(x *example) rbac.Tiers {
	var tiers rbac.Tiers
	var seen []*plan.Entry
	for _, g := range x.grants {
		binding := x.entryOf[g.Binding]
		if slices.Contains(seen, binding) { // it has a copy in each watched namespace
			continue
		}
		seen = append(seen, binding)
		switch {
		case g.Namespace() == "" && x.in == plan.ClusterWide:
			split := rbac.Split(g.Rules, p.plan.Catalog)
			tiers.Namespaced = append(tiers.Namespaced, split.Namespaced...)
			tiers.Cluster = append(tiers.Cluster, split.Cluster...)
		case g.Namespace() == "":
			tiers.Cluster = append(tiers.Cluster, g.Rules...)
		case binding.Variants[x.in].PerNamespace, binding.Purpose == plan.MainBinding && x.in != plan.ClusterWide:
			tiers.Namespaced = append(tiers.Namespaced, g.Rules...)
		}
	}
	return tiers
}

// rulesIn returns rules of an example, with an action for each object's name in them.
func (p *partial) rulesIn(x *example, rules []rbac.Rule) template.Node {
	linked := map[string]plan.Text{}
	for _, e := range p.plan.Entries {
		if !x.held[e] {
			continue
		}
		for _, link := range e.Variants[x.in].Links {
			if slices.Contains(link.Path, "resourceNames") {
				linked[link.Text.Fill(x.Install, "").Value] = link.Text
			}
		}
	}
	list := template.NewSlot(template.Data{Node: rbac.Node(rules)})
	for _, rule := range list.Items() {
		for _, name := range rule.At("resourceNames").Items() {
			if text := linked[name.Text()]; text != nil {
				name.Set(p.fill(text))
			}
		}
	}
	return list.Value
}
