package bundle

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/rbac"
)

// Grants returns the rules behind a binding, as far as we know them, and whether
// its role is the bundle's or one of the built-in roles for users.
func (b *Bundle) Grants(binding *object.Object) ([]rbac.Rule, bool) {
	if role := b.RoleOf(binding); role != nil {
		return b.RulesOf(role), true
	}
	if object.Text(binding.Root, "roleRef", "kind") != kinds.ClusterRole.Kind {
		return nil, false
	}
	return rbac.UserFacing(object.Text(binding.Root, "roleRef", "name"))
}

// MayWrite reports whether a role of the bundle lets anyone write the kind cluster-wide.
func (b *Bundle) MayWrite(kind object.GroupKind) bool {
	resource := b.Catalog.Resource(kind)
	return slices.ContainsFunc(b.OfKind(kinds.ClusterRoleBinding), func(binding *object.Object) bool {
		role := b.RoleOf(binding)
		return role != nil && len(rbac.Within(b.RulesOf(role), rbac.New(resource.Group, resource.Plural, "create patch update"))) > 0
	})
}

// RulesOf returns a role's rules. Those of an aggregated role are what the
// bundle's own roles contribute.
func (b *Bundle) RulesOf(role *object.Object) []rbac.Rule {
	var granted []rbac.Rule
	roles := []*object.Object{role}
	for i := 0; i < len(roles); i++ {
		if !Aggregates(roles[i]) {
			granted = append(granted, rbac.Of(roles[i])...)
			continue
		}
		for _, member := range b.OfKind(kinds.ClusterRole) {
			if Gathers(roles[i], member) && !slices.Contains(roles, member) {
				roles = append(roles, member)
			}
		}
	}
	return granted
}

// Aggregates reports whether Kubernetes fills in the role's rules from others.
func Aggregates(role *object.Object) bool {
	return !object.IsNull(object.Get(role.Root, "aggregationRule"))
}

// Gathers reports whether the member's rules go into the aggregated role.
func Gathers(role, member *object.Object) bool {
	set := object.As[labels.Set](member.Root, "metadata", "labels")
	selectors := object.As[[]metav1.LabelSelector](role.Root, "aggregationRule", "clusterRoleSelectors")
	return role != member && slices.ContainsFunc(selectors, func(s metav1.LabelSelector) bool {
		selector, err := metav1.LabelSelectorAsSelector(&s)
		return err == nil && selector.Matches(set)
	})
}

// OriginsOf returns a role's rules, each with its line.
func OriginsOf(role *object.Object) []object.Origin {
	var origins []object.Origin
	for i, rule := range object.Items(role.Root, "rules") {
		origins = append(origins, object.Origin{Rule: rule, Pos: role.PosOf(object.Path{"rules"}.Index(i)...)})
	}
	return origins
}
