package bundle

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/rbac"
	"github.com/bundle-gen/bundle-gen/generator/internal/source/markers"
)

// mergeCRDs lets the markers describe a CRD's API. A manifest of the same CRD
// keeps the rest, such as its conversion webhook.
func (b *builder) mergeCRDs() {
	if b.marked != nil {
		inManifests := b.OfKind(kinds.CRD)
		for _, crd := range b.marked.CRDs {
			b.checkCRD(crd)
			same := slices.DeleteFunc(slices.Clone(inManifests), func(o *object.Object) bool { return o.Name() != crd.Name() })
			if len(same) == 0 {
				b.Objects = append(b.Objects, crd)
			}
			for _, manifest := range same {
				for _, path := range []object.Path{{"spec"}, {"metadata", "labels"}, {"metadata", "annotations"}} {
					for key, value := range object.Fields(crd.Root, path...) {
						object.Set(manifest.Root, value, path.At(key)...)
					}
				}
			}
		}
	}
	b.sort()
	b.Catalog = kinds.NewCatalog(b.Objects, b.Config.ResourceScopes)
}

// mergeRoles puts the markers' rules into the manifests' roles, or into new
// ones that the controller is bound to.
func (b *builder) mergeRoles() {
	if b.marked == nil {
		return
	}
	mainName := cmp.Or(b.Config.Markers.RoleName, b.Config.Name)
	filled := map[*object.Object]bool{}
	for _, marked := range b.marked.Roles { // ClusterRoles come first
		id, unnamed := marked.ID(), marked.Name() == markers.UnnamedRole
		if b.Follows(id.Namespace) || id.Namespace == placeholderNamespace || id.Namespace == b.Offer.Namespace {
			id.Namespace = ""
		}
		if unnamed {
			id.Name = mainName
		}
		role := b.sameRole(id, unnamed && b.Config.Markers.RoleName == "", rbac.Of(marked))
		created := role == nil
		if created {
			role = b.add(b.NewObject(id.GroupKind, id.Namespace, b.nameForRole(id)))
		}
		granted := rbac.Of(marked)
		origins := marked.Origins
		if filled[role] { // two spellings of the install namespace
			granted, origins = append(rbac.Of(role), granted...), slices.Concat(role.Origins, origins)
		}
		filled[role], role.Origins = true, origins
		object.Set(role.Root, rbac.Node(granted), "rules")
		if created || unnamed {
			b.bindToController(role)
		}
		if unnamed && role.Is(kinds.ClusterRole) {
			mainName = role.Name()
		}
	}
}

// nameForRole keeps Roles in different namespaces apart by name too, since a
// user's kustomize overlay first gathers them all in one namespace.
func (b *builder) nameForRole(id object.ID) string {
	if id.Namespace != "" && slices.ContainsFunc(b.OfKind(kinds.Role), func(o *object.Object) bool { return o.Name() == id.Name }) {
		id.Name += "-" + id.Namespace
	}
	return b.freeName(id)
}

// sameRole finds the manifests' role that controller-gen wrote from the same
// markers. Its name came from controller-gen's command line, and kustomize may
// have put a prefix on it and moved it.
func (b *builder) sameRole(id object.ID, anyName bool, granted []rbac.Rule) *object.Object {
	if role := b.byID[id]; role != nil {
		return role
	}
	var held, dangling []*object.Object
	for _, binding := range b.BindingsOf(b.AccountOf(b.Controller.Workload)) {
		role, name := b.RoleOf(binding), object.Text(binding.Root, "roleRef", "name")
		_, builtin := rbac.UserFacing(name)
		switch {
		case object.Text(binding.Root, "roleRef", "kind") != id.Kind:
		case role != nil:
			held = append(held, role)
		case !builtin && !strings.HasPrefix(name, "system:") && binding.Namespace() == id.Namespace:
			dangling = append(dangling, b.NewObject(id.GroupKind, id.Namespace, name))
		}
	}
	named := func(role *object.Object) bool {
		name := role.Name()
		return name == id.Name || strings.HasSuffix(name, "-"+id.Name) && !anyName ||
			anyName && (strings.HasSuffix(name, "manager-role") || name == b.Config.Name+"-role")
	}
	for _, role := range slices.Concat(held, b.OfKind(id.GroupKind)) {
		moved := role.Namespace() == "" && role.Pos != b.Config.Pos("")
		if named(role) && (role.Namespace() == id.Namespace || moved) {
			return role
		}
	}
	if anyName && id.GroupKind == kinds.ClusterRole {
		if role := mostAlike(held, granted); role != nil {
			return role
		}
		dangling = Narrow(dangling, named)
	} else {
		dangling = slices.DeleteFunc(dangling, func(role *object.Object) bool { return !named(role) })
	}
	if len(dangling) == 1 && (named(dangling[0]) || strings.HasPrefix(dangling[0].Name(), b.Config.Name)) {
		return b.add(dangling[0]) // the manifests bind the role and leave it to the markers
	}
	if anyName && len(held) > 0 && id.GroupKind == kinds.ClusterRole {
		b.report.Notef(b.Config.Pos("sources.go"), "no ClusterRole in the manifests looks like the RBAC markers' own, so their rules go into a new one; if they belong in %s, add `markers: {roleName: %s}`", held[0].ID(), held[0].Name())
	}
	return nil
}

// mostAlike returns the role that shares most rights with the rules, if that is
// more than half of either's.
func mostAlike(roles []*object.Object, granted []rbac.Rule) *object.Object {
	var best *object.Object
	most := 0
	for _, role := range roles {
		own := rbac.Of(role)
		shared := rbac.Shared(own, granted)
		if shared > most && 2*shared > min(len(rbac.Missing(nil, own)), len(rbac.Missing(nil, granted))) {
			best, most = role, shared
		}
	}
	return best
}
