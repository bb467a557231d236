package install

import (
	"cmp"
	"slices"
	"strings"

	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/bundle-gen/bundle-gen/generator/internal/bundle"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/rbac"
)

// Holder is a ServiceAccount, a user or a group.
type Holder struct{ Kind, Namespace, Name string }

func (h Holder) String() string {
	return h.Kind + " " + strings.TrimPrefix(h.Namespace+"/"+h.Name, "/")
}

// AccountOf returns the account that a workload runs as.
func AccountOf(workload *Object) Holder {
	return Holder{rbacv1.ServiceAccountKind, workload.Namespace(), bundle.AccountName(workload.Object)}
}

// HolderOf reads a binding's subject.
func HolderOf(binding *Object, subject *object.Node) Holder {
	h := Holder{Kind: object.Text(subject, "kind"), Name: object.Text(subject, "name")}
	if h.Kind == rbacv1.ServiceAccountKind {
		h.Namespace = cmp.Or(object.Text(subject, "namespace"), binding.Namespace())
	}
	return h
}

// includes reports whether a subject stands for the account.
func (h Holder) includes(account Holder) bool {
	switch h.Kind {
	case rbacv1.GroupKind:
		return h.Name == bundle.AccountsGroup+account.Namespace || h.Name+":" == bundle.AccountsGroup || h.Name == "system:authenticated"
	case rbacv1.UserKind:
		return h.Name == "system:serviceaccount:"+account.Namespace+":"+account.Name
	}
	return h == account
}

// Grant is what one binding gives one subject.
type Grant struct {
	Holder  Holder
	Binding *Object
	// Role is nil if it lies outside the install. RoleRef is its Kind/name.
	Role    *Object
	RoleRef string
	// Rules are those that have an effect. Unless Complete is set, the cluster may add more.
	Rules    []rbac.Rule
	Complete bool
}

// Namespace returns where the grant holds, or "" for everywhere.
func (g Grant) Namespace() string { return g.Binding.Namespace() }

// RoleOf returns the install's role that a binding grants, or nil.
func (r *Install) RoleOf(binding *Object) *Object {
	name := object.Text(binding.Root, "roleRef", "name")
	if object.Text(binding.Root, "roleRef", "kind") == kinds.Role.Kind {
		return r.Find(kinds.Role, binding.Namespace(), name)
	}
	return r.Find(kinds.ClusterRole, "", name)
}

func (r *Install) findGrants() {
	var roles bundle.Bundle
	for _, o := range r.OfKind(kinds.ClusterRole) {
		roles.Objects = append(roles.Objects, o.Object)
	}
	for _, binding := range r.OfKind(kinds.ClusterRoleBinding, kinds.RoleBinding) {
		kind, name := object.Text(binding.Root, "roleRef", "kind"), object.Text(binding.Root, "roleRef", "name")
		g := Grant{Binding: binding, Role: r.RoleOf(binding), RoleRef: kind + "/" + name}
		if g.Role != nil {
			g.Rules, g.Complete = roles.RulesOf(g.Role.Object), !bundle.Aggregates(g.Role.Object)
		} else if kind == kinds.ClusterRole.Kind {
			if g.Rules, g.Complete = rbac.Exactly(name); !g.Complete {
				g.Rules, _ = rbac.UserFacing(name)
			}
		}
		if g.Namespace() != "" {
			g.Rules = rbac.LiveIn(g.Namespace(), g.Rules, r.Catalog)
		}
		for _, subject := range object.Items(binding.Root, "subjects") {
			g.Holder = HolderOf(binding, subject)
			r.grants = append(r.grants, g)
		}
	}
}

// Grants returns what each binding gives each of its subjects.
func (r *Install) Grants() []Grant { return r.grants }

// GrantsTo returns those that reach an account.
func (r *Install) GrantsTo(account Holder) []Grant {
	var grants []Grant
	for _, g := range r.grants {
		if g.Holder.includes(account) {
			grants = append(grants, g)
		}
	}
	return grants
}

// Rights returns what an account may do in a namespace, or everywhere if that is "".
func (r *Install) Rights(account Holder, namespace string) []rbac.Rule {
	var held []rbac.Rule
	for _, g := range r.GrantsTo(account) {
		if g.Namespace() == "" || g.Namespace() == namespace {
			held = append(held, g.Rules...)
		}
	}
	return held
}

// OriginOf returns the marker or the line from which a grant has a right.
func (g Grant) OriginOf(right rbac.Rule) diag.Pos {
	if g.Role == nil {
		return g.Binding.Source.PosOf("roleRef")
	}
	return g.Role.OriginOf(right)
}

// OriginOf returns the marker or the line from which a role has a right.
func (o *Object) OriginOf(right rbac.Rule) diag.Pos {
	pos, found := o.Pos, false
	for _, origin := range slices.Concat(o.Source.Origins, bundle.OriginsOf(o.Source)) {
		written := object.As[rbac.Rule](origin.Rule)
		written.ResourceNames = nil // an install may rename these, or add some
		switch {
		case len(rbac.Missing([]rbac.Rule{written}, []rbac.Rule{right})) > 0:
		case rbac.Spells(written, right):
			return origin.Pos
		case !found:
			pos, found = origin.Pos, true
		}
	}
	return pos
}
