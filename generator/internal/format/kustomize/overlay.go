package kustomize

import (
	"cmp"
	"path"
	"regexp"
	"slices"

	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/resid"

	"github.com/bundle-gen/bundle-gen/generator/internal/config/offer"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/plan"
)

// Strategic merge patches that apply to whatever their target selects.
const (
	deletePatch = "{$patch: delete, apiVersion: v1, kind: Any, metadata: {name: any}}"
	hidePatch   = `{apiVersion: v1, kind: Any, metadata: {name: any, annotations: {config.kubernetes.io/local-config: "true"}}}`
)

// overlay is the folder of one install. It sets no `namespace:`, which would
// also move what belongs in watched namespaces and in kube-system.
type overlay struct {
	*writer
	folder string
	k      types.Kustomization
}

func (w *writer) writeOverlay(name, header string, of written) {
	o := overlay{writer: w, folder: path.Join("overlays", name)}
	o.k.Resources = w.withBase(o.folder, "../..", of.Install, of.CreateNamespace)
	present := map[*plan.Entry]bool{}
	for _, instance := range of.instances {
		present[instance.Entry] = true
	}
	for _, e := range w.plan.Entries {
		if inBase(e) && !present[e] {
			o.k.Patches = append(o.k.Patches, inline(deletePatch, object.IDOf(w.plan.BaseTree(e))))
		}
	}
	for i, instance := range of.instances {
		if i > 0 && of.instances[i-1].Entry == instance.Entry {
			// A patch cannot multiply an object, so further copies are written out.
			o.addResource(instance.File+"."+object.IDOf(instance.Tree).Namespace, instance.Tree)
			continue
		}
		base := w.plan.BaseTree(instance.Entry)
		if !inBase(instance.Entry) {
			o.addResource(instance.File, base)
		}
		if len(instance.Patch) > 0 {
			file := o.freeFile(cmp.Or(instance.PatchFile, instance.File), ".json")
			text, err := object.IndentedJSON(o.sparingTexts(instance).Node())
			w.Add(path.Join(o.folder, file), text, err)
			o.k.Patches = append(o.k.Patches, types.Patch{Path: file, Target: target(object.IDOf(base))})
		}
	}
	o.k.Patches = append(o.k.Patches, keepParts(of.instances, of.Parts...)...)
	w.writeKustomization(o.folder, w.header(header, of.Install), o.k)
}

func (o *overlay) addResource(stem string, tree *object.Node) {
	file := o.freeFile(stem, ".yaml")
	o.AddYAML(path.Join(o.folder, file), "", tree)
	o.k.Resources = append(o.k.Resources, file)
}

func (o *overlay) freeFile(stem, extension string) string {
	return kinds.Free(stem, func(name string) bool { return o.Files[path.Join(o.folder, name+extension)] != nil }) + extension
}

// writePart writes an overlay that holds one part of overlays/namespaced.
func (w *writer) writePart(name string, part offer.Part, of written) {
	k := types.Kustomization{Resources: []string{"../namespaced"}, Patches: keepParts(of.instances, part)}
	if !kinds.IsSystemNamespace(of.Namespace) {
		k.Patches = append(k.Patches, inline(deletePatch, object.IDOf(w.plan.NamespaceTree(of.Install))))
	}
	w.writeKustomization(path.Join("overlays", name), w.header(name, of.Install), k)
}

// keepParts returns the patches that take the other parts out. Objects that
// others refer to are only hidden: references to a deleted one would not follow
// a user's namePrefix.
func keepParts(instances []plan.Instance, parts ...offer.Part) []types.Patch {
	var patches []types.Patch
	if !slices.Contains(parts, offer.CRDs) {
		patches = append(patches, inline(deletePatch, object.ID{GroupKind: kinds.CRD}))
	}
	for _, instance := range instances {
		if part := instance.Variant.Part; part != offer.CRDs && !slices.Contains(parts, part) {
			patches = append(patches, inline(hidePatch, object.IDOf(instance.Tree)))
		}
	}
	return patches
}

func inline(patch string, id object.ID) types.Patch {
	return types.Patch{Patch: patch, Target: target(id)}
}

// target selects an object for a patch, which takes its name as a pattern.
func target(id object.ID) *types.Selector {
	id.Name = regexp.QuoteMeta(id.Name)
	return &types.Selector{ResId: resID(id)}
}

func resID(id object.ID) resid.ResId {
	return resid.ResId{Gvk: resid.Gvk{Group: id.Group, Kind: id.Kind}, Name: id.Name, Namespace: id.Namespace}
}
