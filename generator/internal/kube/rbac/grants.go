package rbac

import (
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

// Grant is what one binding gives one subject.
type Grant struct {
	Subject Subject
	Binding *object.Object
	// Ref is the role that the binding names. Role is that object, or nil if it is not in the graph.
	Ref  object.ID
	Role *object.Object
	// Rules are those that have an effect. Unless Complete is set, the cluster may add more.
	Rules    []Rule
	Complete bool
	// RefPos is the line at which the binding names the role.
	RefPos diag.Pos

	writtenRole *object.Object
}

// Namespace returns where the grant holds, or "" for everywhere.
func (g Grant) Namespace() string { return g.Binding.Namespace() }

// OriginOf returns the marker or the line from which the grant has a right.
func (g Grant) OriginOf(right Rule) diag.Pos {
	if g.Role == nil {
		return g.RefPos
	}
	return OriginOf(g.writtenRole, right)
}

// Grants are in the order of their bindings, and of each binding's subjects.
type Grants []Grant

// Grants returns who holds which rule, where, and from which line. The lines are
// those of what written returns for a role or a binding: the object that it was made from.
func (g *Graph) Grants(catalog *kinds.Catalog, written func(*object.Object) *object.Object) Grants {
	var grants Grants
	for _, b := range g.Bindings {
		grant := Grant{Binding: b.Object, Ref: b.Ref, Role: b.Role, RefPos: written(b.Object).PosOf("roleRef")}
		if b.Role != nil {
			grant.writtenRole = written(b.Role)
		}
		grant.Rules, grant.Complete = b.knownRules()
		if grant.Namespace() != "" {
			grant.Rules = LiveIn(grant.Namespace(), grant.Rules, catalog)
		}
		for _, subject := range b.Subjects {
			grant.Subject = subject
			grants = append(grants, grant)
		}
	}
	return grants
}

// knownRules returns the role's rules, and whether they are the same in every cluster.
func (b Binding) knownRules() (rules []Rule, complete bool) {
	if b.Role != nil {
		return b.Rules, !Aggregates(b.Role)
	}
	if exact, isExact := Exactly(b.Ref.Name); isExact && b.Ref.GroupKind == kinds.ClusterRole {
		return exact, true
	}
	return b.Rules, false
}

// To returns the grants that reach an account.
func (grants Grants) To(account Subject) Grants {
	var reaching Grants
	for _, g := range grants {
		if g.Subject.Includes(account) {
			reaching = append(reaching, g)
		}
	}
	return reaching
}

// Rights returns what an account may do in a namespace, or everywhere if that is "".
func (grants Grants) Rights(account Subject, namespace string) []Rule {
	var held []Rule
	for _, g := range grants.To(account) {
		if g.Namespace() == "" || g.Namespace() == namespace {
			held = append(held, g.Rules...)
		}
	}
	return held
}
