package plan

import (
	"cmp"
	"slices"

	"github.com/bundle-gen/bundle-gen/generator/internal/bundle"
	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/rbac"
)

var (
	builtinRoleConfined = diag.NewNote("builtin-role-confined",
		"Namespace scope grants a built-in role in the watched namespaces only.",
		"give the controller a ClusterRole for any cluster-scoped resource that it needs")
	sharedLease = diag.NewNote("shared-lease",
		"The controller's leader election Lease is in a namespace that tenants would share.",
		"point the controller at the install namespace with namespaceScope.args or env")
)

// splitSubjects divides a binding's subjects into the bundle's accounts and the rest.
func splitSubjects(b *bundle.Bundle, binding rbac.Binding) (own, others []*object.Node) {
	for i, written := range object.Items(binding.Root, "subjects") {
		if subject := binding.Subjects[i]; b.Account(subject) != nil || b.IsOwnGroup(subject) {
			own = append(own, written)
		} else {
			others = append(others, written)
		}
	}
	return own, others
}

// scopeBuiltinBindings moves our bindings to view, edit, admin and
// cluster-admin into the watched namespaces.
func (t tiering) scopeBuiltinBindings() {
	for _, binding := range t.Access.Bindings {
		own, _ := splitSubjects(t.Bundle, binding)
		isBuiltin := binding.Known && binding.Role == nil
		if !binding.IsClusterWide() || !isBuiltin || len(own) == 0 {
			continue
		}
		t.bindPerNamespace(binding, kinds.ClusterRole, binding.Ref.Name)
		const message = "%s: namespace scope grants %s in the watched namespaces only"
		t.notes.Note(builtinRoleConfined.At(binding.Pos, message, binding.ID(), binding.Ref.Name).
			On(binding.ID().Label()).
			Advise("give the controller a ClusterRole for any cluster-scoped resource that it needs"))
	}
}

// bindPerNamespace moves the bundle's accounts from a ClusterRoleBinding to a
// RoleBinding in each watched namespace.
func (t tiering) bindPerNamespace(binding rbac.Binding, roleKind object.GroupKind, roleName string) {
	e := t.entries.of(binding.Object)
	own, others := splitSubjects(t.Bundle, binding)
	if len(others) > 0 || t.entries.isTaken(binding.Name(), kinds.RoleBinding) {
		t.keepOutsiders(binding)
		o := binding.Renamed(t.watchedName(binding.Object))
		object.Set(o.Root, object.List(own...), "subjects")
		e = t.substitute(e, o)
	}
	t.report.Add(t.entries.placeBinding(e, roleKind, roleName))
}

// keepOutsiders leaves only outside subjects bound cluster-wide in namespace scope.
func (t tiering) keepOutsiders(binding rbac.Binding) {
	e := t.entries.of(binding.Object)
	if _, others := splitSubjects(t.Bundle, binding); len(others) > 0 {
		e.edit(func(ed *editor) { ed.Put(object.Path{"subjects"}, object.List(others...)) })
	} else {
		e.leaveOut()
	}
}

// rebind replaces a RoleBinding in namespace scope. roleRef cannot change, so
// the one that takes its place has another name.
func (t tiering) rebind(binding rbac.Binding, roleKind object.GroupKind, roleName string) {
	o := binding.Renamed(t.entries.freeName(binding.Name()+"-namespaced", kinds.RoleBinding, kinds.ClusterRoleBinding))
	object.Set(o.Root, object.String(roleKind.Kind), "roleRef", "kind")
	object.Set(o.Root, object.String(roleName), "roleRef", "name")
	t.entries.of(binding.Object).leaveOut()
	t.entries.add(o, namespaceCases...)
}

func onLeases(granted []rbac.Rule, verbs string) []rbac.Rule {
	return rbac.Within(granted, rbac.New("coordination.k8s.io", "leases", verbs))
}

func holdsLease(granted []rbac.Rule) bool { return len(onLeases(granted, "patch update")) > 0 }

// keepLeaderElection gives each account that may hold a lease somewhere the
// same right in the install namespace, which need not be a watched one.
func (t tiering) keepLeaderElection() {
	hasNoLease := func(b rbac.Binding) bool { return !holdsLease(b.Rules) }
	leasing := slices.DeleteFunc(slices.Clone(t.Access.Bindings), hasNoLease)
	for _, account := range t.OfKind(kinds.ServiceAccount) {
		isLeasing := slices.ContainsFunc(leasing, func(b rbac.Binding) bool { return t.Names(b, account) })
		if isLeasing && account.Namespace() == "" {
			t.keepLease(account)
		}
	}
}

func (t tiering) keepLease(account *object.Object) {
	var atHome, watched, elsewhere []rbac.Rule
	var origins []object.Origin
	for _, binding := range t.Access.Of(account) {
		origins = append(origins, cmp.Or(binding.Role, binding.Object).Origins...)
		switch {
		case binding.IsClusterWide() && t.Config.Tiers[binding.Ref.Name] != config.ClusterTier:
			watched = append(watched, binding.Rules...)
		case binding.Namespace() == "":
			atHome = append(atHome, binding.Rules...)
		default:
			elsewhere = append(elsewhere, binding.Rules...)
		}
	}
	if holdsLease(atHome) {
		return
	}
	source := watched
	if !holdsLease(watched) {
		source = elsewhere
		const message = "%s has its Lease in another namespace, which tenants would share; " +
			"namespace scope also grants leases in the install namespace"
		t.notes.Note(sharedLease.At(account.Pos, message, account.ID()).On(account.ID().Label()).
			Advise("point the controller there with namespaceScope.args or env"))
	}
	events := rbac.Within(watched, rbac.New("", "events", "create patch"))
	t.grantBeside(account, "-leader-election", slices.Concat(onLeases(source, "create get patch update"), events), origins)
}

// keepConstraintUse lets the install's own pods go on using the security context
// constraints of a namespaced tier. OpenShift asks in the pod's namespace, which
// need not be a watched one.
func (t tiering) keepConstraintUse(role *object.Object, tier []rbac.Rule, bindings []rbac.Binding) {
	uses := rbac.ConstraintUse(tier)
	if len(uses) == 0 {
		return
	}
	done := map[*object.Object]bool{}
	for _, w := range t.Workloads() {
		account := t.AccountOf(w)
		if !done[account] && slices.ContainsFunc(bindings, func(b rbac.Binding) bool { return t.Names(b, account) }) {
			t.grantBeside(account, "-scc", uses, role.Origins)
		}
		done[account] = true
	}
}

// grantBeside gives an account rules in its own namespace, in namespace scope.
func (t tiering) grantBeside(account *object.Object, suffix string, granted []rbac.Rule, origins []object.Origin) {
	name := t.entries.freeName(account.Name()+suffix, kinds.Role, kinds.RoleBinding)
	role := t.NewObject(kinds.Role, account.Namespace(), name)
	role.Origins = origins
	object.Set(role.Root, rbac.Node(granted), "rules")
	t.entries.add(role, namespaceCases...)
	t.entries.add(t.NewBinding(name, role, account), namespaceCases...)
}
