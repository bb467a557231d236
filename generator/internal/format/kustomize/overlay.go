package kustomize

import (
	"cmp"
	"path"
	"regexp"

	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/resid"

	"github.com/bundle-gen/bundle-gen/generator/internal/config/offer"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/plan"
)

// deletePatch is a strategic merge patch that applies to whatever its target selects.
const deletePatch = "{$patch: delete, apiVersion: v1, kind: Any, metadata: {name: any}}"

// overlay is the folder of one install. It sets no `namespace:`, which would
// also move what belongs in watched namespaces and in kube-system.
type overlay struct {
	*writer
	folder string
	k      types.Kustomization
}

func (w *writer) writeOverlay(name, header string, of written) {
	o := overlay{writer: w, folder: path.Join("overlays", name)}
	o.k.Resources = w.withBase(o.folder, "../..", of.Install)
	for _, e := range w.plan.Entries {
		if w.inBase(e) && !w.plan.Holds(of.Install, e) {
			o.k.Patches = append(o.k.Patches, inline(deletePatch, w.baseID(e)))
		}
	}
	for i, instance := range of.instances {
		stem := w.stems[instance.Entry]
		if of.isFurtherCopy(i) {
			// A patch cannot multiply an object, so further copies are written out.
			o.addResource(stem+"."+instance.This, instance.Tree)
			continue
		}
		if !w.inBase(instance.Entry) {
			o.addResource(stem, w.plan.BaseTree(instance.Entry))
		}
		if len(instance.Patch) > 0 {
			o.addPatch(cmp.Or(placingPatch(instance.Entry), stem), instance)
		}
	}
	o.standApart(of)
	o.k.Patches = append(o.k.Patches, keepParts(name, of, of.Parts...)...)
	w.writeKustomization(o.folder, w.header(header, of.Install), o.k)
}

// placingPatch names the patch that puts the controller's role, or its binding,
// into the watched namespaces. It is "" for any other entry.
func placingPatch(e *plan.Entry) string {
	switch v := e.Variants[plan.WatchingOwn]; {
	case v == nil || !v.PerNamespace:
	case e.Purpose == plan.MainRole:
		return "role"
	case e.Purpose == plan.MainBinding:
		return "role-binding"
	}
	return ""
}

func (o *overlay) addPatch(stem string, instance plan.Instance) {
	file := o.freeFile(stem, ".json")
	text, err := object.IndentedJSON(o.sparingTexts(instance).Node())
	o.Add(path.Join(o.folder, file), text, err)
	o.k.Patches = append(o.k.Patches, types.Patch{Path: file, Target: target(o.baseID(instance.Entry))})
}

func (o *overlay) addResource(stem string, tree *object.Node) {
	file := o.freeFile(stem, ".yaml")
	o.AddYAML(path.Join(o.folder, file), "", tree)
	o.k.Resources = append(o.k.Resources, file)
}

func (o *overlay) freeFile(stem, extension string) string {
	isTaken := func(name string) bool { return o.Files[path.Join(o.folder, name+extension)] != nil }
	return kinds.Free(stem, isTaken) + extension
}

// writePart writes an overlay that holds one part of overlays/namespaced.
func (w *writer) writePart(name string, part offer.Part, of written) {
	k := types.Kustomization{Resources: []string{"../namespaced"}, Patches: keepParts(name, of, part)}
	if !kinds.IsSystemNamespace(of.Namespace) {
		k.Patches = append(k.Patches, inline(deletePatch, object.IDOf(w.plan.NamespaceTree(of.Install))))
	}
	w.writeKustomization(path.Join("overlays", name), w.header(name, of.Install), k)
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
