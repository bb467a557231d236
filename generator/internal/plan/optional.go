package plan

import (
	"slices"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/bundle"
	"github.com/bundle-gen/bundle-gen/generator/internal/config/offer"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/rbac"
)

// addAggregatedRoles extends the built-in view, edit and admin to the service's CRDs.
func addAggregatedRoles(b *bundle.Bundle, entries *table) {
	if len(b.Catalog.Customs) == 0 {
		return
	}
	for _, builtin := range []string{"view", "edit", "admin"} {
		var granted []rbac.Rule
		for _, custom := range b.Catalog.Customs {
			granted = append(granted, usersRights(builtin, custom)...)
		}
		role := newClusterRole(b, entries, builtin, granted)
		object.Set(role.Root, object.String("true"), "metadata", "labels", kinds.RBACGroup+"/aggregate-to-"+builtin)
		entries.addOption(offer.AggregatedRoles, role, allCases...)
	}
}

// usersRights returns what a built-in role may do to a custom resource. Only admin may write a cluster-scoped one.
func usersRights(builtin string, custom kinds.Custom) []rbac.Rule {
	granted := []rbac.Rule{rbac.New(custom.Group, custom.Plural, rbac.Read)}
	writes := builtin == "admin" || builtin == "edit" && custom.Scope == kinds.Namespaced
	if writes {
		granted = append(granted, rbac.New(custom.Group, custom.Plural, rbac.Write))
	}
	for _, sub := range custom.Subresources {
		granted = append(granted, rbac.New(custom.Group, custom.Plural+"/"+sub, "get"))
		if writes && sub == "scale" {
			granted = append(granted, rbac.New(custom.Group, custom.Plural+"/"+sub, "patch update"))
		}
	}
	return granted
}

// addInstallerRole offers what the built-in admin lacks to install the controller
// part. Nobody can create a Role, or bind one, with rights that they do not hold.
func addInstallerRole(b *bundle.Bundle, entries *table) {
	var part []*object.Object
	var needed []rbac.Rule
	for _, e := range entries.all {
		v := e.namespaced()
		if v == nil || v.Part != offer.Controller {
			continue
		}
		part = append(part, &object.Object{Root: v.Tree})
		if e.Conditional != nil && v.ID().GroupKind == kinds.Role {
			needed = append(needed, e.Conditional.All()...)
		}
	}

	// A hook may run before its role is made, or after that is deleted.
	lastingRoles := map[string]bool{}
	for _, o := range part {
		if o.Is(kinds.Role) {
			lastingRoles[o.Name()] = !isHook(o)
		}
	}
	for _, o := range part {
		resource := b.Catalog.Resource(o.ID().GroupKind)
		needed = append(needed, rbac.New(resource.Group, resource.Plural, rbac.Read+" create delete patch update"))
		switch {
		case o.Is(kinds.Role):
			needed = append(needed, rbac.Of(o)...)
		case o.Is(kinds.RoleBinding):
			needed = append(needed, rightToBind(o, lastingRoles)...)
		}
	}
	role := newClusterRole(b, entries, "installer", rbac.Missing(rbac.Admin(), needed))
	entries.addOption(offer.InstallerRole, role, namespaceCases...)
}

// rightToBind returns the right to bind a binding's role, unless the installer holds that role's rights anyway.
func rightToBind(binding *object.Object, lastingRoles map[string]bool) []rbac.Rule {
	ref := rbac.RefOf(binding)
	isHeld := lastingRoles[ref.Name] && !isHook(binding)
	if ref.GroupKind == kinds.ClusterRole {
		isHeld = slices.Contains([]string{"view", "edit", "admin"}, ref.Name)
	}
	if isHeld {
		return nil
	}
	bind := rbac.New(kinds.RBACGroup, strings.ToLower(ref.Kind)+"s", "bind")
	bind.ResourceNames = []string{ref.Name}
	return []rbac.Rule{bind}
}

func isHook(o *object.Object) bool {
	return object.Text(o.Root, "metadata", "annotations", "helm.sh/hook") != ""
}

func newClusterRole(b *bundle.Bundle, entries *table, suffix string, granted []rbac.Rule) *object.Object {
	name := entries.freeName(kinds.NameFor(kinds.ClusterRole, b.Config.Name+"-"+suffix), kinds.ClusterRole)
	role := b.NewObject(kinds.ClusterRole, "", name)
	object.Set(role.Root, rbac.Node(rbac.Compact(granted)), "rules")
	return role
}
