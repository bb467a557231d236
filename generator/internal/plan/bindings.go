package plan

import (
	"cmp"
	"slices"

	"github.com/bundle-gen/bundle-gen/generator/internal/bundle"
	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/rbac"
)

// subjects divides a binding's subjects into the bundle's accounts and the rest.
func (p *planner) subjects(binding *object.Object) (own, others []*object.Node) {
	for _, subject := range object.Items(binding.Root, "subjects") {
		if p.Account(binding, subject) != nil || p.IsOwnGroup(subject) {
			own = append(own, subject)
		} else {
			others = append(others, subject)
		}
	}
	return own, others
}

// scopeBuiltinBindings moves our bindings to view, edit, admin and
// cluster-admin into the watched namespaces.
func (p *planner) scopeBuiltinBindings() {
	for _, binding := range p.OfKind(kinds.ClusterRoleBinding) {
		name := object.Text(binding.Root, "roleRef", "name")
		own, _ := p.subjects(binding)
		if _, builtin := rbac.UserFacing(name); builtin && len(own) > 0 && p.RoleOf(binding) == nil {
			p.bindPerNamespace(binding, kinds.ClusterRole, name)
			p.scope.Notef(binding.Pos, "%s: namespace scope grants %s in the watched namespaces only; give the controller a ClusterRole for any cluster-scoped resource that it needs", binding.ID(), name)
		}
	}
}

// bindPerNamespace moves the bundle's accounts from a ClusterRoleBinding to a
// RoleBinding in each watched namespace.
func (p *planner) bindPerNamespace(binding *object.Object, roleKind object.GroupKind, roleName string) {
	e := p.entries[binding]
	if own, others := p.subjects(binding); len(others) > 0 || p.isTaken(binding.Name(), kinds.RoleBinding) {
		p.keepOutsiders(binding)
		o := binding.Renamed(p.watchedName(binding))
		object.Set(o.Root, object.List(own...), "subjects")
		e = p.standIn(e, o)
	}
	p.convert(e, "role-binding", conversion{RoleKind: roleKind.Kind, RoleName: roleName})
	p.taken[idOf(e.namespaced().Tree)] = true
}

// keepOutsiders leaves only outside subjects bound cluster-wide in namespace scope.
func (p *planner) keepOutsiders(binding *object.Object) {
	e := p.entries[binding]
	if _, others := p.subjects(binding); len(others) > 0 {
		e.edit(func(ed editor) { ed.put(object.Path{"subjects"}, object.List(others...)) })
	} else {
		e.leaveOut()
	}
}

// rebind replaces a RoleBinding in namespace scope. roleRef cannot change, so
// the one that takes its place has another name.
func (p *planner) rebind(binding *object.Object, roleKind object.GroupKind, roleName string) {
	o := binding.Renamed(p.freeName(binding.Name()+"-namespaced", kinds.RoleBinding, kinds.ClusterRoleBinding))
	object.Set(o.Root, object.String(roleKind.Kind), "roleRef", "kind")
	object.Set(o.Root, object.String(roleName), "roleRef", "name")
	p.entries[binding].leaveOut()
	p.add(o, namespaceCases...)
}

// keepLeaderElection gives each account that may hold a lease somewhere the
// same right in the install namespace, which need not be a watched one.
func (p *planner) keepLeaderElection() {
	leases := func(granted []rbac.Rule, verbs string) []rbac.Rule {
		return rbac.Within(granted, rbac.New("coordination.k8s.io", "leases", verbs))
	}
	leasing := slices.DeleteFunc(p.OfKind(kinds.ClusterRoleBinding, kinds.RoleBinding), func(binding *object.Object) bool {
		granted, _ := p.Grants(binding)
		return len(leases(granted, "patch update")) == 0
	})
	for _, account := range p.OfKind(kinds.ServiceAccount) {
		if !slices.ContainsFunc(leasing, func(binding *object.Object) bool { return p.Binds(binding, account) }) {
			continue
		}
		var home, wide, elsewhere []rbac.Rule
		var origins []object.Origin
		for _, binding := range p.BindingsOf(account) {
			granted, _ := p.Grants(binding)
			origins = append(origins, cmp.Or(p.RoleOf(binding), binding).Origins...)
			switch {
			case binding.Is(kinds.ClusterRoleBinding) && p.Config.Tiers[object.Text(binding.Root, "roleRef", "name")] != config.ClusterTier:
				wide = append(wide, granted...)
			case binding.Namespace() == "":
				home = append(home, granted...)
			default:
				elsewhere = append(elsewhere, granted...)
			}
		}
		source := wide
		if len(leases(source, "patch update")) == 0 {
			source = elsewhere
		}
		if account.Namespace() != "" || len(leases(home, "patch update")) > 0 || len(leases(source, "patch update")) == 0 {
			continue
		}
		if len(leases(wide, "patch update")) == 0 {
			p.scope.Notef(account.Pos, "%s holds its lease in another namespace, which tenants would share; namespace scope also grants leases in the install namespace, so point the binary there with namespaceScope.args or env", account.ID())
		}
		name := p.freeName(account.Name()+"-leader-election", kinds.Role, kinds.RoleBinding)
		role := p.NewObject(kinds.Role, "", name)
		role.Origins = origins
		events := rbac.Within(wide, rbac.New("", "events", "create patch"))
		object.Set(role.Root, rbac.Node(slices.Concat(leases(source, "create get patch update"), events)), "rules")
		p.add(role, namespaceCases...)
		p.add(p.NewBinding(name, role, account), namespaceCases...)
	}
}

// keepConstraintUse lets the install's own pods go on using the security context
// constraints of a namespaced tier. OpenShift asks in the pod's namespace, which
// need not be a watched one.
func (p *planner) keepConstraintUse(source *object.Object, tier []rbac.Rule, bindings []*object.Object) {
	uses := rbac.ConstraintUse(tier)
	if len(uses) == 0 {
		return
	}
	var done []*object.Object
	for _, workload := range bundle.Workloads(p.Objects) {
		account := p.AccountOf(workload)
		if account == nil || slices.Contains(done, account) {
			continue
		}
		done = append(done, account)
		if !slices.ContainsFunc(bindings, func(binding *object.Object) bool { return p.Binds(binding, account) }) {
			continue
		}
		name := p.freeName(account.Name()+"-scc", kinds.Role, kinds.RoleBinding)
		role := p.NewObject(kinds.Role, account.Namespace(), name)
		role.Origins = source.Origins
		object.Set(role.Root, rbac.Node(uses), "rules")
		p.add(role, namespaceCases...)
		p.add(p.NewBinding(name, role, account), namespaceCases...)
	}
}
