package plan

import (
	"slices"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/rbac"
)

var (
	limitedWrites = diag.NewNote("limited-writes",
		"Namespace scope limits cluster-wide writes to the bundle's own objects.",
		"if the controller must write others, set `namespaceScope: {limitClusterWrites: false}`")
	tenantEscape = diag.NewNote("tenant-escape",
		"A tenant who controls the ServiceAccount can still reach the whole cluster.",
		"remove that permission with namespaceScope.drop, or trust the tenant as a cluster admin")
)

// split divides a role that only the bundle's accounts hold, in both scopes.
func (t tiering) split(role *object.Object, tiers rbac.Tiers, bindings []rbac.Binding) {
	e := t.entries.of(role)
	if len(rbac.Of(role)) > 0 && len(tiers.Namespaced) == 0 {
		var bound []*Entry
		for _, binding := range bindings {
			bound = append(bound, t.entries.of(binding.Object))
		}
		t.narrow(e, bound, tiers.Cluster)
		return
	}
	hasClusterTier := len(tiers.Cluster) > 0
	if hasClusterTier && t.Config.SplitRoles {
		t.addClusterTier(role, tiers.Cluster, bindings, allCases)
		e.startFrom(withRules(role, role.Name(), tiers.Namespaced))
	} else if hasClusterTier {
		t.addClusterTier(role, tiers.Cluster, bindings, namespaceCases)
	}
	if len(rbac.Missing(tiers.Namespaced, rbac.Of(e.Object))) > 0 {
		e.edit(func(ed *editor) { ed.Put(rulesPath, rbac.Node(tiers.Namespaced)) })
	}
	perNamespace := e
	if t.entries.isTaken(role.Name(), kinds.Role) {
		e.leaveOut()
		perNamespace = t.substitute(e, withRules(role, t.watchedName(role), tiers.Namespaced))
	}
	t.grantPerNamespace(perNamespace, bindings)
}

// startFrom gives an entry that no case has changed yet another object.
func (e *Entry) startFrom(o *object.Object) {
	e.Object = o
	e.Base.Tree = o.Root
	for _, v := range e.Variants {
		v.Tree = o.Root
	}
}

// derive leaves a role that others use too whole, and gives the bundle's
// accounts tiers of their own in namespace scope.
func (t tiering) derive(role *object.Object, tiers rbac.Tiers, bindings []rbac.Binding) {
	if len(tiers.Cluster) > 0 {
		t.addClusterTier(role, tiers.Cluster, bindings, namespaceCases)
	}
	if len(tiers.Namespaced) > 0 {
		watched := withRules(role, t.watchedName(role), tiers.Namespaced)
		t.grantPerNamespace(t.substitute(t.entries.of(role), watched), bindings)
		return
	}
	for _, binding := range bindings {
		t.keepOutsiders(binding)
	}
}

func (t tiering) grantPerNamespace(role *Entry, bindings []rbac.Binding) {
	t.report.Add(t.entries.placeRole(role))
	for _, binding := range bindings {
		t.bindPerNamespace(binding, kinds.Role, role.Object.Name())
	}
}

// substitute enters an object that takes another's place in namespace scope. It is
// a copy, not a renaming patch, since kustomize would go on matching references
// against the old name.
func (t tiering) substitute(original *Entry, o *object.Object) *Entry {
	e := t.entries.add(o, namespaceCases...)
	e.Purpose = original.Purpose
	return e
}

func (t tiering) watchedName(o *object.Object) string {
	if kinds.IsRole(o.ID().GroupKind) {
		return t.entries.freeName(o.Name()+"-watched", kinds.Role, kinds.ClusterRole)
	}
	return t.entries.freeName(o.Name()+"-watched", kinds.RoleBinding, kinds.ClusterRoleBinding)
}

// withRules returns a copy of a role that has just these rules, and that
// neither aggregates nor is aggregated.
func withRules(role *object.Object, name string, granted []rbac.Rule) *object.Object {
	o := role.Renamed(name)
	object.Set(o.Root, rbac.Node(granted), "rules")
	object.Delete(o.Root, "aggregationRule")
	for label := range role.Labels() {
		if rbac.IsAggregationLabel(label) {
			object.Delete(o.Root, "metadata", "labels", label)
		}
	}
	if len(o.Labels()) == 0 {
		object.Delete(o.Root, "metadata", "labels")
	}
	return o
}

// placeBeside gives the RoleBindings of a ClusterRole a Role in their own namespace.
func (t tiering) placeBeside(role *object.Object, granted []rbac.Rule, bindings []rbac.Binding) {
	names := map[string]string{}
	for _, binding := range bindings {
		namespace := binding.Namespace()
		if names[namespace] == "" {
			names[namespace] = t.entries.freeName(role.Name(), kinds.Role)
			live, _ := liveRules(t.Catalog, role, granted, t.notes)
			o := withRules(role, names[namespace], live)
			object.Set(o.Root, object.String(kinds.Role.Kind), "kind")
			if namespace != "" {
				object.Set(o.Root, object.String(namespace), namespacePath...)
			}
			t.entries.add(o, namespaceCases...)
		}
		t.rebind(binding, kinds.Role, names[namespace])
	}
}

// addClusterTier gives the rules on cluster-scoped resources a role and bindings of their own.
func (t tiering) addClusterTier(role *object.Object, granted []rbac.Rule, bindings []rbac.Binding, cases []Case) {
	name := t.entries.freeName(role.Name()+"-cluster", kinds.ClusterRole)
	tier := t.entries.add(withRules(role, name, granted), cases...)
	if t.entries.of(role).Purpose == MainRole {
		tier.Purpose = MainRoleClusterTier
	}
	var bound []*Entry
	for _, binding := range bindings {
		own, _ := splitSubjects(t.Bundle, binding)
		o := binding.Renamed(t.entries.freeName(binding.Name()+"-cluster", kinds.ClusterRoleBinding))
		object.Set(o.Root, object.String(name), "roleRef", "name")
		object.Set(o.Root, object.List(own...), "subjects")
		e := t.entries.add(o, cases...)
		if t.entries.of(binding.Object).Purpose == MainBinding {
			e.Purpose = MainBindingClusterTier
		}
		bound = append(bound, e)
	}
	t.narrow(tier, bound, granted)
}

// narrow cuts a cluster tier down for namespace scope, where a tenant controls the account that holds it.
func (t tiering) narrow(role *Entry, bindings []*Entry, granted []rbac.Rule) {
	settings, o := t.Config.NamespaceScope, role.Object
	granted = rbac.Drop(granted, settings.Drop, t.Catalog, t.dropped)
	var limited []string
	if settings.LimitClusterWrites {
		granted, limited = rbac.LimitWrites(granted, t.guarded)
	}
	if len(limited) > 0 {
		const message = "%s: namespace scope limits update and patch on %s to this bundle's own"
		resources := slices.Compact(slices.Sorted(slices.Values(limited)))
		t.notes.Note(limitedWrites.At(o.Pos, message, o.ID(), strings.Join(resources, ", ")).
			On(o.ID().Label()).
			Advise("`namespaceScope: {limitClusterWrites: false}` lifts that"))
	}
	if escapes := rbac.Escapes(granted); len(escapes) > 0 {
		const message = "%s: even in namespace scope, " +
			"whoever controls the ServiceAccount can reach the whole cluster through %s"
		t.notes.Note(tenantEscape.At(o.Pos, message, o.ID(), strings.Join(escapes, ", ")).
			On(o.ID().Label()).
			Advise("drop that with namespaceScope.drop, or trust the tenant as an admin"))
	}

	switch {
	case len(granted) == 0:
		role.leaveOut()
		for _, binding := range bindings {
			binding.leaveOut()
		}
	case len(rbac.Missing(granted, rbac.Of(o))) > 0:
		role.edit(func(ed *editor) { ed.Put(rulesPath, rbac.Node(granted)) })
	}
}

// guardedNames returns, of the objects in namespace scope, those of each kind whose
// update would let a tenant reach beyond its namespaces.
func guardedNames(catalog *kinds.Catalog, objects []*object.Object) map[kinds.Resource][]string {
	names := map[kinds.Resource][]string{}
	registering := []object.GroupKind{kinds.ValidatingWebhooks, kinds.MutatingWebhooks, kinds.APIService, kinds.CRD}
	for _, kind := range registering {
		resource := catalog.Resource(kind)
		names[resource] = nil
		for _, o := range objects {
			if o.Is(kind) {
				names[resource] = append(names[resource], o.Name())
			}
		}
	}
	return names
}
