package bundle

import (
	"cmp"
	"slices"

	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/rbac"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/workload"
)

// Access is the RBAC graph of a Set, whose bindings name its accounts as the sources do.
type Access struct {
	*rbac.Graph
	set *Set
}

// access reads the roles and bindings as they are now.
func (s *Set) access() Access { return Access{rbac.NewGraph(s.Objects), s} }

// Account returns the ServiceAccount that a subject means, or nil for any other subject.
func (s *Set) Account(subject rbac.Subject) *object.Object {
	if subject.Kind != rbacv1.ServiceAccountKind {
		return nil
	}
	return s.Resolve(kinds.ServiceAccount, subject.Namespace, subject.Name)
}

// IsOwnGroup reports whether a subject is all accounts of the install namespace.
func (s *Set) IsOwnGroup(subject rbac.Subject) bool {
	return subject.Kind == rbacv1.GroupKind && subject.Name == rbac.AccountsGroup+s.SourceNamespace
}

// Names reports whether a binding is made out to an account, or to the accounts
// of its namespace. One for every user is not the install's own.
func (s *Set) Names(binding rbac.Binding, account *object.Object) bool {
	return account != nil && slices.ContainsFunc(binding.Subjects, func(subject rbac.Subject) bool {
		return s.Account(subject) == account || s.IsOwnGroup(subject) && account.Namespace() == ""
	})
}

// Of returns the bindings that are made out to an account.
func (a Access) Of(account *object.Object) []rbac.Binding {
	return slices.DeleteFunc(slices.Clone(a.Bindings), func(b rbac.Binding) bool { return !a.set.Names(b, account) })
}

// OfWorkload returns those of the account that a workload runs as.
func (a Access) OfWorkload(w workload.Workload) []rbac.Binding { return a.Of(a.set.AccountOf(w)) }

// MayWrite reports whether a role of the bundle lets anyone write the kind cluster-wide.
func (a Access) MayWrite(kind object.GroupKind) bool {
	write := a.right(kind, "create patch update")
	return slices.ContainsFunc(a.Bindings, func(b rbac.Binding) bool {
		return b.IsClusterWide() && b.Role != nil && len(rbac.Within(b.Rules, write)) > 0
	})
}

// rulesToUpdate returns the bound rules that allow changing an object.
func (a Access) rulesToUpdate(id object.ID) []rbac.Rule {
	update := a.right(id.GroupKind, "patch update")
	var found []rbac.Rule
	for _, b := range a.Bindings {
		isBeside := !a.set.Catalog.ClusterScoped(id.GroupKind) && b.Namespace() == id.Namespace
		if !b.IsClusterWide() && !isBeside {
			continue
		}
		for _, rule := range b.Rules {
			named := len(rule.ResourceNames) == 0 || slices.Contains(rule.ResourceNames, id.Name)
			if named && len(rbac.Within([]rbac.Rule{rule}, update)) > 0 {
				found = append(found, rule)
			}
		}
	}
	return found
}

func (a Access) right(kind object.GroupKind, verbs string) rbac.Rule {
	resource := a.set.Catalog.Resource(kind)
	return rbac.New(resource.Group, resource.Plural, verbs)
}

// NewBinding returns a binding of the role, beside it, for the accounts.
func (s *Set) NewBinding(name string, role *object.Object, accounts ...*object.Object) *object.Object {
	kind := kinds.RoleBinding
	if role.Is(kinds.ClusterRole) {
		kind = kinds.ClusterRoleBinding
	}
	binding := s.NewObject(kind, role.Namespace(), name)
	ref := rbacv1.RoleRef{APIGroup: kinds.RBACGroup, Kind: role.ID().Kind, Name: role.Name()}
	object.Set(binding.Root, object.From(ref), "roleRef")
	for _, account := range accounts {
		object.Append(binding.Root, object.Path{"subjects"}, s.subjectFor(account))
	}
	return binding
}

func (s *Set) subjectFor(account *object.Object) *object.Node {
	return object.From(rbacv1.Subject{
		Kind:      rbacv1.ServiceAccountKind,
		Name:      account.Name(),
		Namespace: cmp.Or(account.Namespace(), s.SourceNamespace),
	})
}

// bind grants a role to an account, unless that holds it already.
func (s *Set) bind(role, account *object.Object) {
	if slices.ContainsFunc(s.access().Of(account), func(b rbac.Binding) bool { return b.Role == role }) {
		return
	}
	binding := s.NewBinding(role.Name(), role, account)
	s.add(binding.Renamed(s.freeName(binding.ID())))
}
