package install

import (
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/rbac"
)

// Grants returns what each binding gives each of its subjects.
func (r *Install) Grants() rbac.Grants { return r.grants }

// GrantsTo returns those that reach an account.
func (r *Install) GrantsTo(account rbac.Subject) rbac.Grants { return r.grants.To(account) }

// Rights returns what an account may do in a namespace, or everywhere if that is "".
func (r *Install) Rights(account rbac.Subject, namespace string) []rbac.Rule {
	return r.grants.Rights(account, namespace)
}

// RoleOf returns the install's role that a binding grants, or nil.
func (r *Install) RoleOf(binding *Object) *Object { return r.Of(r.Graph.RoleOf(binding.Object)) }

// UnknownScopes lists the resources in Roles that may be cluster-scoped, for all we know.
func (r *Install) UnknownScopes() []string {
	var granted []rbac.Rule
	for _, role := range r.OfKind(kinds.Role) {
		granted = append(granted, rbac.Of(role.Object)...)
	}
	return rbac.Split(granted, r.Catalog).Unknown
}
