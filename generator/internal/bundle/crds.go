package bundle

import (
	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/vet"
	"github.com/bundle-gen/bundle-gen/generator/internal/parallel"
)

var largeCRD = diag.NewNote("large-crd", "A CRD is too large for client-side apply.",
	"apply it with `kubectl apply --server-side`, or set `crds: {stripDescriptions: true}`")

// mergeCRDs lets the markers describe a CRD's API. A manifest of the same CRD
// keeps the rest, such as its conversion webhook.
func mergeCRDs(objects, marked []*object.Object, report *diag.Report) []*object.Object {
	inManifests := map[string][]*object.Object{}
	for _, manifest := range ofKind(objects, kinds.CRD) {
		inManifests[manifest.Name()] = append(inManifests[manifest.Name()], manifest)
	}
	for _, definition := range marked {
		vet.CRDNames(definition, report)
		if len(inManifests[definition.Name()]) == 0 {
			objects = append(objects, definition)
		}
		for _, manifest := range inManifests[definition.Name()] {
			for _, path := range []object.Path{{"spec"}, {"metadata", "labels"}, {"metadata", "annotations"}} {
				for key, value := range object.Fields(definition.Root, path...) {
					object.Set(manifest.Root, value, path.At(key)...)
				}
			}
		}
	}
	return objects
}

// applyLimit is that of the annotation in which client-side apply keeps a copy.
const applyLimit = 256 << 10

func warnOfLargeCRDs(cfg *config.Config, definitions []*object.Object, report *diag.Report) {
	remedy := "use kubectl apply --server-side (in Argo CD, ServerSideApply=true)"
	if !cfg.CRDs.StripDescriptions {
		remedy += ", or try `crds: {stripDescriptions: true}`"
	}
	sizes := parallel.Map(definitions, func(o *object.Object) int {
		if object.MostJSON(o.Root) <= applyLimit {
			return 0
		}
		return len(object.JSON(o.Root))
	})
	for i, o := range definitions {
		if size := sizes[i]; size > applyLimit {
			const message = "%s takes %d KiB, and client-side apply refuses one over 256"
			report.Note(largeCRD.At(o.Pos, message, o.ID(), size>>10).On(o.ID().Label()).Advise("%s", remedy))
		}
	}
}
