package plan

import (
	"slices"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/rbac"
)

func (p *planner) addClusterTier(role *object.Object, granted []rbac.Rule, bindings []*object.Object, cases ...Case) {
	name := p.freeName(role.Name()+"-cluster", kinds.ClusterRole)
	tier := []*Entry{p.add(withRules(role, name, granted), cases...)}
	for _, binding := range bindings {
		own, _ := p.subjects(binding)
		o := binding.Renamed(p.freeName(binding.Name()+"-cluster", kinds.ClusterRoleBinding))
		object.Set(o.Root, object.String(name), "roleRef", "name")
		object.Set(o.Root, object.List(own...), "subjects")
		tier = append(tier, p.add(o, cases...))
	}
	for i, o := range append([]*object.Object{role}, bindings...) {
		if file := p.entries[o].File; file != "" {
			tier[i].File = file + "-cluster"
		}
	}
	p.narrow(tier, granted)
}

// narrow cuts a cluster tier (its role, then its bindings) down for namespace
// scope, where a tenant controls the account that holds it.
func (p *planner) narrow(tier []*Entry, granted []rbac.Rule) {
	role, settings := tier[0], p.Config.NamespaceScope
	granted = rbac.Drop(granted, settings.Drop, p.Catalog, p.dropped)
	if settings.LimitClusterWrites {
		var narrowed []string
		if granted, narrowed = rbac.LimitWrites(granted, p.guarded); len(narrowed) > 0 {
			p.scope.Notef(role.Object.Pos, "%s: namespace scope limits update and patch on %s to this bundle's own; `namespaceScope: {limitClusterWrites: false}` lifts that",
				role.Object.ID(), strings.Join(slices.Compact(slices.Sorted(slices.Values(narrowed))), ", "))
		}
	}
	if escapes := rbac.Escapes(granted); len(escapes) > 0 {
		p.scope.Notef(role.Object.Pos, "%s: even in namespace scope, whoever controls the ServiceAccount can reach the whole cluster through %s; drop that with namespaceScope.drop, or trust the tenant as an admin",
			role.Object.ID(), strings.Join(escapes, ", "))
	}
	if len(granted) == 0 {
		for _, e := range tier {
			e.leaveOut()
		}
		return
	}
	if len(rbac.Missing(granted, rbac.Of(role.Object))) > 0 {
		role.edit(func(ed editor) { ed.put(rulesPath, rbac.Node(granted)) })
	}
}

// guardedNames returns the bundle's own objects of each kind whose update would
// let a tenant reach beyond its namespaces.
func (p *planner) guardedNames() map[kinds.Resource][]string {
	names := map[kinds.Resource][]string{}
	for _, kind := range []object.GroupKind{kinds.ValidatingWebhooks, kinds.MutatingWebhooks, kinds.APIService, kinds.CRD} {
		resource := p.Catalog.Resource(kind)
		names[resource] = nil
		for _, o := range p.OfKind(kind) {
			if p.entries[o].namespaced() != nil {
				names[resource] = append(names[resource], o.Name())
			}
		}
	}
	return names
}
