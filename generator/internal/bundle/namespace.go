package bundle

import (
	"cmp"
	"slices"

	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/rbac"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/workload"
)

var unknownKindScope = diag.NewNote("unknown-kind-scope",
	"It is not known whether an object's kind is namespaced.",
	"give the kind's scope under `resourceScopes`, or add its CRD to the sources")

// relocate decides which objects follow the install namespace, and takes their namespace away.
func relocate(cfg *config.Config, objects []*object.Object, controller *workload.Workload, report *diag.Report) *Set {
	found := namespaceInSources(objects, controller)
	set := &Set{
		Catalog:          kinds.NewCatalog(objects, cfg.ResourceScopes),
		defaultNamespace: cmp.Or(cfg.Namespace, found, config.NamespaceFor(cfg.Name)),
		config:           cfg,
		byID:             map[object.ID]*object.Object{},
	}
	set.SourceNamespace = cmp.Or(found, set.defaultNamespace)
	set.Namespace = &object.Object{Root: object.New(kinds.Namespace, set.SourceNamespace), Pos: cfg.Pos("")}

	pinned := pinnedBindings(objects)
	for _, o := range objects {
		kind := o.ID().GroupKind
		noteUnknownScope(cfg, set.Catalog, o, report)
		if set.Catalog.ClusterScoped(kind) || set.Follows(o.Namespace()) && !pinned[o] {
			object.Delete(o.Root, "metadata", "namespace")
		}

		other := set.byID[o.ID()]
		if other != nil && !object.Equal(other.Root, o.Root) {
			const twice = "%s differs from the one at %s, and an install can have only one; " +
				"remove or rename one of them"
			report.Errorf(o.Pos, twice, o.ID(), other.Pos)
		}
		if o.ID() == set.Namespace.ID() {
			set.Namespace = o
			set.byID[o.ID()] = o
		} else if other == nil {
			set.add(o)
		}
	}
	sortByID(set.Objects)
	return set
}

func noteUnknownScope(cfg *config.Config, catalog *kinds.Catalog, o *object.Object, report *diag.Report) {
	kind := o.ID().GroupKind
	resource := catalog.Resource(kind)
	isTwin := func(t config.Twin) bool { return t.Kind == kind.Kind }
	if catalog.Scope(resource) == kinds.Unknown && !slices.ContainsFunc(cfg.Twins, isTwin) {
		report.Note(unknownKindScope.At(o.Pos, "the scope of %s is unknown, so it counts as namespaced", kind.Kind).
			On(o.ID().Label()).
			Advise("under `resourceScopes`, give %s the scope that its CRD has (Namespaced or Cluster)", resource))
	}
}

// namespaceInSources returns the controller's namespace, or "" if the sources do not give one.
func namespaceInSources(objects []*object.Object, controller *workload.Workload) string {
	if controller != nil && controller.Namespace() != "" {
		return controller.Namespace()
	}
	// Without a controller, any account tells.
	telling := map[string]bool{}
	if controller != nil {
		telling[controller.AccountName()] = true
	}
	var ofAccounts, ofSubjects, declared []string
	for _, o := range ofKind(objects, kinds.ServiceAccount) {
		if controller == nil || telling[o.Name()] {
			telling[o.Name()] = true
			ofAccounts = append(ofAccounts, o.Namespace())
		}
	}
	for _, o := range ofKind(objects, kinds.RoleBinding, kinds.ClusterRoleBinding) {
		for _, subject := range object.Items(o.Root, "subjects") {
			if object.Text(subject, "kind") == kinds.ServiceAccount.Kind && telling[object.Text(subject, "name")] {
				ofSubjects = append(ofSubjects, object.Text(subject, "namespace"))
			}
		}
	}
	for _, o := range ofKind(objects, kinds.Namespace) {
		declared = append(declared, o.Name())
	}
	return cmp.Or(onlyOne(ofAccounts), onlyOne(ofSubjects), onlyOne(declared))
}

// onlyOne returns the name that all of the given ones are, leaving aside empty ones, or "".
func onlyOne(names []string) string {
	names = slices.DeleteFunc(names, func(name string) bool { return name == "" })
	slices.Sort(names)
	names = slices.Compact(names)
	if len(names) == 1 {
		return names[0]
	}
	return ""
}

// pinnedBindings finds the bindings to kube-system's own Roles. They stay there
// even when the source's controller runs there too.
func pinnedBindings(objects []*object.Object) map[*object.Object]bool {
	pinned := map[*object.Object]bool{}
	roles := ofKind(objects, kinds.Role)
	for _, binding := range ofKind(objects, kinds.RoleBinding) {
		ref := rbac.RefOf(binding)
		isOurs := func(role *object.Object) bool { return role.Name() == ref.Name }
		inKubeSystem := ref.GroupKind == kinds.Role && ref.Namespace == "kube-system"
		pinned[binding] = inKubeSystem && !slices.ContainsFunc(roles, isOurs)
	}
	return pinned
}
