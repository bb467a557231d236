package plan

import (
	"maps"
	"slices"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/bundle"
	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/rbac"
)

var (
	deadRules = diag.NewNote("dead-rules-dropped",
		"Namespace scope leaves out rules that have no effect in a namespace, "+
			"such as those for cluster-scoped resources.",
		"move those rules to a ClusterRole with a ClusterRoleBinding if the controller needs them")
	unusedTier = diag.NewNote("unused-tier",
		"An entry of `tiers` names no ClusterRole that is bound cluster-wide to one of the bundle's ServiceAccounts.",
		"correct the entry, or remove it")
	unusedDrop = diag.NewNote("unused-drop", "An entry of namespaceScope.drop names nothing that is granted.",
		"correct the resource's name and group, or remove the entry")
	aggregatedRole = diag.NewNote("aggregated-role",
		"Namespace scope copies an aggregated role's rules, so other bundles no longer add to them.",
		"add the rules that the controller needs to one of this bundle's roles")
	clusterTierKept = diag.NewNote("cluster-tier-kept",
		"`tiers` keeps permissions on namespaced resources cluster-wide.",
		"set the role's tier to `split` to limit them to the watched namespaces")
	unknownScope = diag.NewNote("unknown-scope", "It is not known whether a resource in a rule is namespaced.",
		"give the resource's scope under `resourceScopes`")
	wildcardTier = diag.NewNote("wildcard-tier",
		"In namespace scope, a wildcard rule covers no cluster-scoped resources but the bundle's own.",
		"name the cluster-scoped resources that the controller needs")
)

var rulesPath = object.Path{"rules"}

// tiering is the work of dividing the bundle's roles between the cluster and the watched namespaces.
type tiering struct {
	*bundle.Bundle
	entries       *table
	notes, report *diag.Report
	// guarded are the bundle's own objects, to which writes that could reach beyond a tenant are limited.
	guarded map[kinds.Resource][]string
	// dropped are the entries of namespaceScope.drop that have matched.
	dropped map[string]bool
}

// scopeRBAC keeps the accounts' rights on namespaced resources to the watched namespaces.
// It comes after scopeAdmission, which decides which webhooks a tenant has.
func scopeRBAC(b *bundle.Bundle, entries *table, notes, report *diag.Report) {
	for _, role := range b.OfKind(kinds.Role) {
		if _, isWhole := rbac.Live(rbac.Of(role), b.Catalog); !isWhole {
			entries.of(role).edit(func(ed *editor) { ed.confineRole(b.Catalog, role, notes) })
		}
	}
	isLeftOut := func(o *object.Object) bool { return entries.of(o).namespaced() == nil }
	t := tiering{
		Bundle:  b,
		entries: entries,
		notes:   notes,
		report:  report,
		guarded: guardedNames(b.Catalog, slices.DeleteFunc(slices.Clone(b.Objects), isLeftOut)),
		dropped: map[string]bool{},
	}
	uses := usesOf(b)
	for _, role := range b.OfKind(kinds.ClusterRole) {
		if u := uses[role]; u != nil {
			t.scopeClusterRole(role, u)
		}
	}
	t.noteUnusedSettings(uses)
	t.scopeBuiltinBindings()
	t.keepLeaderElection()
}

// confineRole takes the rules that cannot apply out of a Role.
func (ed *editor) confineRole(catalog *kinds.Catalog, role *object.Object, notes *diag.Report) {
	if live, isWhole := liveRules(catalog, role, rbac.Of(&object.Object{Root: ed.Tree}), notes); !isWhole {
		ed.Put(rulesPath, rbac.Node(live))
	}
}

// liveRules is rbac.Live, with a note on what that leaves out.
func liveRules(
	catalog *kinds.Catalog, role *object.Object, granted []rbac.Rule, notes *diag.Report,
) ([]rbac.Rule, bool) {
	if dead := rbac.Dead(granted, catalog); len(dead) > 0 {
		const message = "%s is granted inside a namespace, where its rules for %s do nothing; namespace scope leaves them out"
		notes.Note(deadRules.At(role.Pos, message, role.ID(), strings.Join(rbac.Names(dead), ", ")).On(role.ID().Label()))
	}
	return rbac.Live(granted, catalog)
}

// use is who holds a ClusterRole.
type use struct {
	rules []rbac.Rule
	// own are the ClusterRoleBindings with a ServiceAccount of the bundle.
	own []rbac.Binding
	// local are the RoleBindings.
	local []rbac.Binding
	// outside is set if something beyond the install needs the role as it is.
	outside bool
}

// usesOf returns who holds each role that is bound.
func usesOf(b *bundle.Bundle) map[*object.Object]*use {
	uses := map[*object.Object]*use{}
	for _, binding := range b.Access.Bindings {
		if binding.Role == nil || !binding.Role.Is(kinds.ClusterRole) {
			continue
		}
		if uses[binding.Role] == nil {
			uses[binding.Role] = &use{rules: binding.Rules, outside: b.Access.Contributes(binding.Role)}
		}
		u := uses[binding.Role]
		if !binding.IsClusterWide() {
			u.local = append(u.local, binding)
			continue
		}
		own, others := splitSubjects(b, binding)
		if len(own) > 0 {
			u.own = append(u.own, binding)
		}
		if len(others) > 0 || len(own) == 0 {
			u.outside = true
		}
	}
	return uses
}

func (t tiering) noteUnusedSettings(uses map[*object.Object]*use) {
	cfg := t.Config
	for _, name := range slices.Sorted(maps.Keys(cfg.Tiers)) {
		if u := uses[t.Find(kinds.ClusterRole, "", name)]; u == nil || len(u.own) == 0 {
			const message = "tiers: no ServiceAccount of the bundle is bound cluster-wide to the ClusterRole %s"
			t.notes.Note(unusedTier.At(cfg.Pos("tiers."+name), message, name).Advise("check its spelling, or remove it"))
		}
	}
	for i, entry := range cfg.NamespaceScope.Drop {
		if !t.dropped[entry] {
			const message = "namespaceScope.drop: the controller has no cluster-wide access to %s"
			t.notes.Note(unusedDrop.At(cfg.Pos(config.Item("namespaceScope.drop", i)), message, entry).
				Advise("check its spelling and group, or remove it"))
		}
	}
}

func (t tiering) scopeClusterRole(role *object.Object, u *use) {
	if rbac.Aggregates(role) && len(u.rules) == 0 {
		// Only the cluster knows its rules, so it is bound as it is.
		for _, binding := range u.own {
			t.bindPerNamespace(binding, kinds.ClusterRole, role.Name())
		}
		for _, binding := range u.local {
			t.rebind(binding, kinds.ClusterRole, role.Name())
		}
		return
	}
	if rbac.Aggregates(role) {
		const message = "%s is aggregated; " +
			"namespace scope grants what this bundle's roles contribute to it, and nothing from other roles"
		t.notes.Note(aggregatedRole.At(role.Pos, message, role.ID()).On(role.ID().Label()))
	}
	t.placeBeside(role, u.rules, u.local)
	isShared := u.outside || len(u.local) > 0 || rbac.Aggregates(role)
	if len(u.own) > 0 {
		tiers := t.tiersOf(role, u.rules)
		t.keepConstraintUse(role, tiers.Namespaced, u.own)
		if isShared {
			t.derive(role, tiers, u.own)
		} else {
			t.split(role, tiers, u.own)
		}
	}
	if isShared && !u.outside {
		t.entries.of(role).leaveOut()
	}
}

// tiersOf divides a role's rules as the config's `tiers` say, or else by the scope of their resources.
func (t tiering) tiersOf(role *object.Object, granted []rbac.Rule) rbac.Tiers {
	note := func(f diag.Finding) { t.notes.Note(f.On(role.ID().Label())) }
	tiers := rbac.Split(granted, t.Catalog)
	switch t.Config.Tiers[role.Name()] {
	case config.ClusterTier:
		isNotForTwins := func(r rbac.Rule) bool { return !t.Twins.Cover(r) }
		if slices.ContainsFunc(tiers.Namespaced, isNotForTwins) {
			const message = "%s stays cluster-wide in namespace scope, with its permissions on namespaced resources"
			note(clusterTierKept.At(role.Pos, message, role.ID()).
				Advise("`tiers: {%s: split}` limits those to the watched namespaces", role.Name()))
		}
		return rbac.Tiers{
			Cluster:    slices.DeleteFunc(slices.Clone(granted), t.Twins.Cover),
			Namespaced: slices.DeleteFunc(slices.Clone(granted), isNotForTwins),
		}
	case config.NamespacedTier:
		live, _ := liveRules(t.Catalog, role, granted, t.notes)
		return rbac.Tiers{Namespaced: live}
	case config.NoTier:
		return rbac.Tiers{}
	}
	if len(tiers.Unknown) > 0 {
		const message = "%s: the scope of %s is unknown, so it counts as namespaced"
		note(unknownScope.At(role.Pos, message, role.ID(), strings.Join(tiers.Unknown, ", ")).
			Advise("under `resourceScopes`, give each the scope that its CRD has (Namespaced or Cluster)"))
	}
	if len(tiers.Wildcards) > 0 {
		const message = "%s: the wildcard %s stays in the namespaced tier; in namespace scope it reaches " +
			"no cluster-scoped resource but this bundle's own"
		note(wildcardTier.At(role.Pos, message, role.ID(), strings.Join(tiers.Wildcards, ", ")).
			Advise("name any other that the controller needs"))
	}
	return tiers.Droppable(t.Config.NamespaceScope.Drop, t.Catalog)
}

// VerbsInRole returns, for each cluster-scoped resource that is known, the verbs that hold in a Role all the same.
func (p *Plan) VerbsInRole() map[string][]string {
	resources := append(kinds.BuiltinResources(),
		kinds.Resource{Plural: "namespaces/status"}, kinds.Resource{Plural: "namespaces/finalize"})
	for _, custom := range p.Catalog.Customs {
		resources = append(resources, custom.Resource)
	}
	for name := range p.Config.ResourceScopes {
		resources = append(resources, kinds.ParseResource(name))
	}
	verbs := map[string][]string{}
	for _, r := range resources {
		plural, _, _ := strings.Cut(r.Plural, "/")
		if p.Catalog.Scope(kinds.Resource{Group: r.Group, Plural: plural}) != kinds.Cluster {
			continue
		}
		verbs[r.String()] = nil
		live, _ := rbac.Live([]rbac.Rule{rbac.New(r.Group, r.Plural, "*")}, p.Catalog)
		for _, rule := range live {
			verbs[r.String()] = append(verbs[r.String()], rule.Verbs...)
		}
	}
	return verbs
}
