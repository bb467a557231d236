package rbac

import (
	"cmp"
	"slices"
	"strings"

	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

// Graph says who holds which rule, where, and from which line. It reads the
// objects when it is made, so make another after changing them.
type Graph struct {
	roles        map[object.ID]*object.Object
	clusterRoles []*object.Object
	// Bindings are in the order of the objects.
	Bindings []Binding
}

// Binding is a RoleBinding or a ClusterRoleBinding, and what it grants.
type Binding struct {
	*object.Object
	// Ref is the role that it names. Role is that object, or nil if it is not in the graph.
	Ref  object.ID
	Role *object.Object
	// Rules are the role's, as far as they are known, whether or not they have an effect there.
	Rules []Rule
	// Known is set if the role is in the graph, or is view, edit, admin or cluster-admin.
	Known    bool
	Subjects []Subject
}

// Subject is a ServiceAccount, a user or a group.
type Subject struct{ Kind, Namespace, Name string }

// Account returns the subject that is a ServiceAccount.
func Account(namespace, name string) Subject {
	return Subject{rbacv1.ServiceAccountKind, namespace, name}
}

func (s Subject) String() string {
	return s.Kind + " " + strings.TrimPrefix(s.Namespace+"/"+s.Name, "/")
}

// How Kubernetes' names for ServiceAccounts start: as a user, and as the group of a namespace's.
const (
	AccountUser   = "system:serviceaccount:"
	AccountsGroup = "system:serviceaccounts:"
)

// Includes reports whether the subject stands for the account.
func (s Subject) Includes(account Subject) bool {
	switch s.Kind {
	case rbacv1.GroupKind:
		groups := []string{AccountsGroup + account.Namespace, "system:serviceaccounts", "system:authenticated"}
		return slices.Contains(groups, s.Name)
	case rbacv1.UserKind:
		return s.Name == AccountUser+account.Namespace+":"+account.Name
	}
	return s == account
}

// SubjectOf reads one of a binding's subjects.
func SubjectOf(binding *object.Object, n *object.Node) Subject {
	s := Subject{Kind: object.Text(n, "kind"), Name: object.Text(n, "name")}
	if s.Kind == rbacv1.ServiceAccountKind {
		s.Namespace = cmp.Or(object.Text(n, "namespace"), binding.Namespace())
	}
	return s
}

// RefOf returns the identity of the role that a binding names.
func RefOf(binding *object.Object) object.ID {
	name := object.Text(binding.Root, "roleRef", "name")
	if object.Text(binding.Root, "roleRef", "kind") == kinds.Role.Kind {
		return object.ID{GroupKind: kinds.Role, Namespace: binding.Namespace(), Name: name}
	}
	return object.ID{GroupKind: kinds.ClusterRole, Name: name}
}

// NewGraph reads the roles and bindings among the objects. Of two roles with one identity, the first counts.
func NewGraph(objects []*object.Object) *Graph {
	g := &Graph{roles: map[object.ID]*object.Object{}}
	var bindings []*object.Object
	for _, o := range objects {
		id := o.ID()
		if kinds.IsBinding(id.GroupKind) {
			bindings = append(bindings, o)
		}
		if kinds.IsRole(id.GroupKind) && g.roles[id] == nil {
			g.roles[id] = o
		}
		if id.GroupKind == kinds.ClusterRole {
			g.clusterRoles = append(g.clusterRoles, o)
		}
	}

	rules := map[*object.Object][]Rule{}
	for _, o := range bindings {
		b := Binding{Object: o, Ref: RefOf(o)}
		b.Role = g.roles[b.Ref]
		switch {
		case b.Role != nil:
			if rules[b.Role] == nil {
				rules[b.Role] = slices.Clip(g.RulesOf(b.Role))
			}
			b.Rules, b.Known = rules[b.Role], true
		case b.Ref.GroupKind == kinds.ClusterRole:
			b.Rules, b.Known = UserFacing(b.Ref.Name)
		}
		for _, n := range object.Items(o.Root, "subjects") {
			b.Subjects = append(b.Subjects, SubjectOf(o, n))
		}
		g.Bindings = append(g.Bindings, b)
	}
	return g
}

// RoleOf returns the graph's role that a binding names, or nil.
func (g *Graph) RoleOf(binding *object.Object) *object.Object { return g.roles[RefOf(binding)] }

// IsClusterWide reports whether the binding holds in every namespace.
func (b Binding) IsClusterWide() bool { return b.Is(kinds.ClusterRoleBinding) }

// Binds reports whether one of the binding's subjects stands for the account.
func (b Binding) Binds(account Subject) bool {
	return slices.ContainsFunc(b.Subjects, func(s Subject) bool { return s.Includes(account) })
}

// BindingsOf returns the bindings that grant something to the account.
func (g *Graph) BindingsOf(account Subject) []Binding {
	var found []Binding
	for _, b := range g.Bindings {
		if b.Binds(account) {
			found = append(found, b)
		}
	}
	return found
}

// RulesOf returns a role's rules. Those of an aggregated role are what the graph's roles contribute.
func (g *Graph) RulesOf(role *object.Object) []Rule {
	var granted []Rule
	roles := []*object.Object{role}
	for i := 0; i < len(roles); i++ {
		if !Aggregates(roles[i]) {
			granted = append(granted, Of(roles[i])...)
			continue
		}
		for _, member := range g.clusterRoles {
			if Gathers(roles[i], member) && !slices.Contains(roles, member) {
				roles = append(roles, member)
			}
		}
	}
	return granted
}

// Contributes reports whether a ClusterRole's rules go into another role, of the graph or of the cluster.
func (g *Graph) Contributes(role *object.Object) bool {
	if HasAggregationLabel(role) {
		return true
	}
	return slices.ContainsFunc(g.clusterRoles, func(other *object.Object) bool { return Gathers(other, role) })
}
