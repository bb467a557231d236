package kustomize

import (
	"slices"

	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/kio/filters"

	"github.com/bundle-gen/bundle-gen/generator/internal/config/offer"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/plan"
)

// This file lets a parent kustomization list the overlays of many tenants.
//
// kustomize follows references once, at the end of the outermost build. It looks for the objects that
// had the name before, which is one for each tenant, and takes those with the referrer's name prefixes:
// see selectReferral in sigs.k8s.io/kustomize/api/filters/nameref.

// prefixesAnnotation lists an object's name prefixes during a build. kustomize removes it at the end.
const prefixesAnnotation = "internal.config.kubernetes.io/prefixes"

// claim returns a replacement that notes the install's namespace as a prefix of each
// object, and renames none. A reference then stays within its tenant.
func claim(namespace source) types.Replacement {
	return types.Replacement{
		Source: namespace.selector(),
		Targets: []*types.TargetSelector{{
			Select:     &types.Selector{},
			FieldPaths: []string{"metadata.annotations.[" + prefixesAnnotation + "]"},
			Options:    &types.FieldOptions{Create: true, Delimiter: ",", Index: atEnd},
		}},
	}
}

// standApart keeps the references of an overlay that is listed as it is within that overlay.
func (o *overlay) standApart(of written) {
	if of.Namespace == o.plan.BaseInstall().Namespace {
		// Here objects have the names that other tenants' had before. A patch gives them that
		// past too; without it, a reference to one would go to another tenant's.
		unchanged := `[{"op":"copy","from":"/kind","path":"/kind"}]`
		referred := &types.Selector{}
		referred.Kind = "ServiceAccount|Service|Role|ClusterRole|PriorityClass"
		o.k.Patches = append(o.k.Patches, types.Patch{Patch: unchanged, Target: referred})
		return
	}
	for _, instance := range of.instances {
		if id := object.IDOf(instance.Tree); id.Namespace == of.Namespace && !isDropped(instance, of.Parts) {
			namespace := source{of: id, field: "metadata.namespace"}
			o.k.Replacements = append(o.k.Replacements, types.ReplacementField{Replacement: claim(namespace)})
			return
		}
	}
}

// hiddenIn stands between the kind of a hidden object and the name of the overlay that hides it.
const hiddenIn = "-hidden-in-"

// keepParts returns the patches that take the other parts out of an overlay.
func keepParts(overlay string, of written, parts ...offer.Part) []types.Patch {
	var patches []types.Patch
	if !slices.Contains(parts, offer.CRDs) {
		patches = append(patches, inline(deletePatch, object.ID{GroupKind: kinds.CRD}))
	}
	for _, instance := range of.instances {
		switch part := instance.Variant.Part; {
		case part == offer.CRDs || slices.Contains(parts, part):
		case isDropped(instance, parts):
			patches = append(patches, inline(deletePatch, object.IDOf(instance.Tree)))
		default:
			patches = append(patches, hide(instance.Tree, overlay, of.Namespace))
		}
	}
	return patches
}

// isDropped reports whether an object is of another part, and is the same for every tenant.
// No reference to it has anything to follow.
func isDropped(instance plan.Instance, parts []offer.Part) bool {
	hasFixedPlace := instance.Object.ID().Namespace != "" || object.IDOf(instance.Tree).Namespace == ""
	return instance.Fixed && hasFixedPlace && !slices.Contains(parts, instance.Variant.Part)
}

// hide returns a patch that leaves an object out of the output, yet lets references to it follow a
// user's `namespace:` and `namePrefix:`. It gets a kind of its own, so that it does not clash with
// the real one in the tenant's other overlay; kustomize finds it by the kind that it had.
func hide(tree *object.Node, overlay, namespace string) types.Patch {
	id := object.IDOf(tree)
	set := func(value string, path ...string) object.Op {
		return object.Op{Op: "add", Path: path, Value: object.String(value)}
	}
	patch := object.Patch{
		set(id.Kind+hiddenIn+overlay, "kind"),
		set("true", "metadata", "annotations", filters.LocalConfigAnnotation),
	}
	if id.Namespace == "" {
		// kustomize takes the new kind for a namespaced one, and looks for it beside the referrer.
		patch = append(patch, set(namespace, "metadata", "namespace"))
	}
	for _, path := range tabbedTexts(tree) {
		patch = append(patch, object.Put(tree, path, object.String("")))
	}
	return inline(string(object.JSON(patch.Node())), id)
}
