package bundle

import (
	"cmp"
	"slices"

	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

// relocate decides which objects follow the install namespace, takes their
// namespace away, and indexes the objects.
func (b *builder) relocate() {
	found := b.namespaceInSources()
	b.Offer.Namespace = cmp.Or(b.Config.Namespace, found, kinds.Fit(b.Config.Name+"-system", kinds.NameLimit))
	b.SourceNamespace = cmp.Or(found, b.Offer.Namespace)
	b.Namespace = b.NewObject(kinds.Namespace, "", b.SourceNamespace)
	object.Delete(b.Namespace.Root, "metadata", "labels")

	objects, pinned := b.Objects, b.pinnedBindings()
	b.Objects, b.byID = nil, map[object.ID]*object.Object{}
	for _, o := range objects {
		kind := o.ID().GroupKind
		resource := b.Catalog.Resource(kind)
		if b.Catalog.Scope(resource) == kinds.Unknown && !slices.ContainsFunc(b.Config.Twins, func(t config.Twin) bool { return t.Kind == kind.Kind }) {
			b.report.Notef(o.Pos, "the scope of %s is unknown, so it counts as namespaced; under `resourceScopes`, give %s the scope that its CRD has (Namespaced or Cluster)", kind.Kind, resource)
		}
		if b.Catalog.ClusterScoped(kind) || b.Follows(o.Namespace()) && !pinned[o] {
			object.Delete(o.Root, "metadata", "namespace")
		}
		switch other := b.byID[o.ID()]; {
		case kind == kinds.Namespace && o.Name() == b.SourceNamespace:
			b.Namespace, b.byID[o.ID()] = o, o
			b.checkDuplicate(o, other)
		case other == nil:
			b.add(o)
		default:
			b.checkDuplicate(o, other)
		}
	}
	b.sort()
}

func (b *builder) checkDuplicate(o, other *object.Object) {
	if other != nil && !object.Equal(other.Root, o.Root) {
		b.report.Errorf(o.Pos, "%s differs from the one at %s, and an install can hold only one; remove or rename one of them", o.ID(), other.Pos)
	}
}

// namespaceInSources returns the controller's namespace, or "" if the sources
// do not give one.
func (b *builder) namespaceInSources() string {
	if b.Controller != nil && b.Controller.Workload.Namespace() != "" {
		return b.Controller.Workload.Namespace()
	}
	var declared, accounts, subjects []string
	unplaced := map[string]bool{}
	if b.Controller != nil {
		unplaced[AccountName(b.Controller.Workload)] = true
	}
	for _, o := range b.OfKind(kinds.Namespace) {
		declared = append(declared, o.Name())
	}
	for _, o := range b.OfKind(kinds.ServiceAccount) {
		if b.Controller == nil || unplaced[o.Name()] {
			unplaced[o.Name()] = true
			accounts = append(accounts, o.Namespace())
		}
	}
	for _, o := range b.OfKind(kinds.RoleBinding, kinds.ClusterRoleBinding) {
		for _, subject := range object.Items(o.Root, "subjects") {
			if object.Text(subject, "kind") == kinds.ServiceAccount.Kind && unplaced[object.Text(subject, "name")] {
				subjects = append(subjects, object.Text(subject, "namespace"))
			}
		}
	}
	for _, names := range [][]string{accounts, subjects, declared} {
		slices.Sort(names)
		if names = slices.DeleteFunc(slices.Compact(names), func(n string) bool { return n == "" }); len(names) == 1 {
			return names[0]
		}
	}
	return ""
}

// pinnedBindings finds the bindings to kube-system's own Roles. They stay there
// even when the source's controller runs there too.
func (b *builder) pinnedBindings() map[*object.Object]bool {
	pinned := map[*object.Object]bool{}
	roles := b.OfKind(kinds.Role)
	for _, o := range b.OfKind(kinds.RoleBinding) {
		name := object.Text(o.Root, "roleRef", "name")
		pinned[o] = o.Namespace() == "kube-system" && object.Text(o.Root, "roleRef", "kind") == kinds.Role.Kind &&
			!slices.ContainsFunc(roles, func(role *object.Object) bool { return role.Name() == name })
	}
	return pinned
}
