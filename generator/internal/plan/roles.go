package plan

import (
	"maps"
	"slices"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/bundle"
	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/rbac"
)

var rulesPath = object.Path{"rules"}

// pruneRoles takes the rules that cannot apply out of the source's own Roles.
func (p *planner) pruneRoles() {
	for _, role := range p.OfKind(kinds.Role) {
		if live, whole := p.live(role, rbac.Of(role)); !whole {
			p.entries[role].edit(func(ed editor) { ed.put(rulesPath, rbac.Node(live)) })
		}
	}
}

func (p *planner) live(role *object.Object, granted []rbac.Rule) ([]rbac.Rule, bool) {
	live, whole := rbac.Live(granted, p.Catalog)
	if dead := rbac.Dead(granted, p.Catalog); len(dead) > 0 {
		p.scope.Notef(role.Pos, "%s is granted inside a namespace, where its rules for %s do nothing; namespace scope leaves them out",
			role.ID(), strings.Join(rbac.Names(dead), ", "))
	}
	return live, whole
}

// use is who holds a ClusterRole.
type use struct {
	// own are the ClusterRoleBindings with a ServiceAccount of the bundle.
	own []*object.Object
	// local are the RoleBindings.
	local []*object.Object
	// outside is set if something beyond the install needs the role as it is.
	outside bool
}

func (p *planner) scopeClusterRoles() {
	uses := map[*object.Object]use{}
	p.guarded = p.guardedNames()
	for _, binding := range p.OfKind(kinds.ClusterRoleBinding, kinds.RoleBinding) {
		role := p.RoleOf(binding)
		u := uses[role]
		own, others := p.subjects(binding)
		if binding.Is(kinds.RoleBinding) {
			u.local = append(u.local, binding)
		} else if u.outside = u.outside || len(others) > 0 || len(own) == 0; len(own) > 0 {
			u.own = append(u.own, binding)
		}
		uses[role] = u
	}
	roles := p.OfKind(kinds.ClusterRole)
	aggregated := slices.DeleteFunc(slices.Clone(roles), func(o *object.Object) bool { return !bundle.Aggregates(o) })
	granted := map[*object.Object][]rbac.Rule{}
	for _, role := range roles {
		granted[role] = p.RulesOf(role)
	}
	for _, role := range roles {
		if u, bound := uses[role]; bound {
			u.outside = u.outside || Contributes(role, aggregated)
			p.scopeClusterRole(role, granted[role], u)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(p.Config.Tiers)) {
		if role := p.Find(kinds.ClusterRole, "", name); role == nil || len(uses[role].own) == 0 {
			p.scope.Notef(p.Config.Pos("tiers."+name), "tiers: no account of the bundle holds a ClusterRole %s cluster-wide; check its spelling, or remove it", name)
		}
	}
	for i, entry := range p.Config.NamespaceScope.Drop {
		if !p.dropped[entry] {
			p.scope.Notef(p.Config.Pos(config.Item("namespaceScope.drop", i)), "namespaceScope.drop: the controller has no cluster-wide access to %s; check its spelling and group, or remove it", entry)
		}
	}
}

// Contributes reports whether the role's rules are aggregated into another's.
func Contributes(role *object.Object, aggregated []*object.Object) bool {
	for label := range object.Fields(role.Root, "metadata", "labels") {
		if strings.Contains(label, "aggregate-to") {
			return true
		}
	}
	return slices.ContainsFunc(aggregated, func(o *object.Object) bool { return bundle.Gathers(o, role) })
}

func (p *planner) scopeClusterRole(role *object.Object, granted []rbac.Rule, u use) {
	if bundle.Aggregates(role) && len(granted) == 0 {
		// Only the cluster knows its rules, so it is bound as it is.
		for _, binding := range u.own {
			p.bindPerNamespace(binding, kinds.ClusterRole, role.Name())
		}
		for _, binding := range u.local {
			p.rebind(binding, kinds.ClusterRole, role.Name())
		}
		return
	}
	if bundle.Aggregates(role) {
		p.scope.Notef(role.Pos, "%s is aggregated; namespace scope grants what this bundle's roles contribute to it, and nothing from other roles", role.ID())
	}
	p.placeBeside(role, granted, u.local)
	shared := u.outside || len(u.local) > 0 || bundle.Aggregates(role)
	if len(u.own) > 0 {
		tiers := p.tiers(role, granted)
		p.keepConstraintUse(role, tiers.Namespaced, u.own)
		if shared {
			p.derive(role, tiers, u.own)
		} else {
			p.split(role, tiers, u.own)
		}
	}
	if shared && !u.outside {
		p.entries[role].leaveOut()
	}
}

func (p *planner) tiers(role *object.Object, granted []rbac.Rule) rbac.Tiers {
	t := rbac.Split(granted, p.Catalog)
	switch p.Config.Tiers[role.Name()] {
	case config.ClusterTier:
		if len(slices.DeleteFunc(t.Namespaced, p.OnlyTwins)) > 0 {
			p.scope.Notef(role.Pos, "%s stays cluster-wide in namespace scope, with its rights on namespaced resources; `tiers: {%s: split}` keeps those to the watched namespaces", role.ID(), role.Name())
		}
		return rbac.Tiers{
			Cluster:    slices.DeleteFunc(slices.Clone(granted), p.OnlyTwins),
			Namespaced: slices.DeleteFunc(slices.Clone(granted), func(r rbac.Rule) bool { return !p.OnlyTwins(r) }),
		}
	case config.NamespacedTier:
		live, _ := p.live(role, granted)
		return rbac.Tiers{Namespaced: live}
	case config.NoTier:
		return rbac.Tiers{}
	}
	if len(t.Unknown) > 0 {
		p.scope.Notef(role.Pos, "%s: the scope of %s is unknown, so it counts as namespaced; under `resourceScopes`, give each the scope that its CRD has (Namespaced or Cluster)",
			role.ID(), strings.Join(t.Unknown, ", "))
	}
	if len(t.Wildcards) > 0 {
		p.scope.Notef(role.Pos, "%s: the wildcard %s stays in the namespaced tier; in namespace scope it reaches no cluster-scoped resource but this bundle's own, so name any other that the controller needs",
			role.ID(), strings.Join(t.Wildcards, ", "))
	}
	return t.Droppable(p.Config.NamespaceScope.Drop, p.Catalog)
}

// split divides a role that only the bundle's accounts hold, in both scopes.
func (p *planner) split(role *object.Object, t rbac.Tiers, bindings []*object.Object) {
	e := p.entries[role]
	if len(rbac.Of(role)) > 0 && len(t.Namespaced) == 0 {
		tier := []*Entry{e}
		for _, binding := range bindings {
			tier = append(tier, p.entries[binding])
		}
		p.narrow(tier, t.Cluster)
		return
	}
	if len(t.Cluster) > 0 && !p.Config.SplitRoles {
		p.addClusterTier(role, t.Cluster, bindings, namespaceCases...)
	} else if len(t.Cluster) > 0 {
		p.addClusterTier(role, t.Cluster, bindings, ClusterWide, WatchingOwn, WatchingOthers)
		e.Object = withRules(role, role.Name(), t.Namespaced)
		e.Base.Tree = e.Object.Root
		for _, v := range e.Variants {
			v.Tree = e.Object.Root
		}
	}
	if len(rbac.Missing(t.Namespaced, rbac.Of(e.Object))) > 0 {
		e.edit(func(ed editor) { ed.put(rulesPath, rbac.Node(t.Namespaced)) })
	}
	if p.isTaken(role.Name(), kinds.Role) {
		e.leaveOut()
		e = p.standIn(e, withRules(role, p.watchedName(role), t.Namespaced))
	}
	p.grantPerNamespace(e, bindings)
}

// derive leaves a role that others use too whole, and gives the bundle's
// accounts tiers of their own in namespace scope.
func (p *planner) derive(role *object.Object, t rbac.Tiers, bindings []*object.Object) {
	if len(t.Cluster) > 0 {
		p.addClusterTier(role, t.Cluster, bindings, namespaceCases...)
	}
	if len(t.Namespaced) > 0 {
		p.grantPerNamespace(p.standIn(p.entries[role], withRules(role, p.watchedName(role), t.Namespaced)), bindings)
		return
	}
	for _, binding := range bindings {
		p.keepOutsiders(binding)
	}
}

func (p *planner) grantPerNamespace(role *Entry, bindings []*object.Object) {
	p.convert(role, "role", conversion{})
	p.taken[idOf(role.namespaced().Tree)] = true
	for _, binding := range bindings {
		p.bindPerNamespace(binding, kinds.Role, role.Object.Name())
	}
}

// standIn enters an object that takes another's place in namespace scope. It is
// a copy, not a renaming patch, since kustomize would go on matching references
// against the old name.
func (p *planner) standIn(original *Entry, o *object.Object) *Entry {
	e := p.add(o, namespaceCases...)
	e.File = original.File
	return e
}

func (p *planner) watchedName(o *object.Object) string {
	if kinds.IsRole(o.ID().GroupKind) {
		return p.freeName(o.Name()+"-watched", kinds.Role, kinds.ClusterRole)
	}
	return p.freeName(o.Name()+"-watched", kinds.RoleBinding, kinds.ClusterRoleBinding)
}

// withRules returns a copy of a role that has just these rules, and that
// neither aggregates nor is aggregated.
func withRules(role *object.Object, name string, granted []rbac.Rule) *object.Object {
	o := role.Renamed(name)
	object.Set(o.Root, rbac.Node(granted), "rules")
	object.Delete(o.Root, "aggregationRule")
	for label := range object.Fields(role.Root, "metadata", "labels") {
		if strings.Contains(label, "aggregate-to") {
			object.Delete(o.Root, "metadata", "labels", label)
		}
	}
	if labels := object.Get(o.Root, "metadata", "labels"); labels != nil && len(labels.Content) == 0 {
		object.Delete(o.Root, "metadata", "labels")
	}
	return o
}

// placeBeside gives the RoleBindings of a ClusterRole a Role in their own namespace.
func (p *planner) placeBeside(role *object.Object, granted []rbac.Rule, bindings []*object.Object) {
	names := map[string]string{}
	for _, binding := range bindings {
		namespace := binding.Namespace()
		if names[namespace] == "" {
			names[namespace] = p.freeName(role.Name(), kinds.Role)
			live, _ := p.live(role, granted)
			o := withRules(role, names[namespace], live)
			object.Set(o.Root, object.String(kinds.Role.Kind), "kind")
			if namespace != "" {
				object.Set(o.Root, object.String(namespace), "metadata", "namespace")
			}
			p.add(o, namespaceCases...)
		}
		p.rebind(binding, kinds.Role, names[namespace])
	}
}
