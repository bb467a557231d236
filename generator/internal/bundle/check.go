package bundle

import (
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/crd"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/rbac"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/vet"
	"github.com/bundle-gen/bundle-gen/generator/internal/source/manifests"
)

// checkSources refuses what the API server would, as far as the later stages rely
// on it, and records where the roles' rules were written.
func checkSources(objects []*object.Object, report *diag.Report) bool {
	if len(objects) > manifests.MaxObjects {
		const tooMany = "with this, the sources are %w of %d objects; list fewer"
		report.Errorf(objects[manifests.MaxObjects].Pos, tooMany, object.ErrLimit, manifests.MaxObjects)
		return false
	}
	for _, o := range objects {
		vet.Object(o, report)
		if kinds.IsRole(o.ID().GroupKind) {
			o.Origins = rbac.OriginsOf(o)
		}
	}
	return !report.Failed()
}

// checkResult checks what shows only once the CRDs are complete, and the patches and values have had their say.
func checkResult(set *Set, defaultConfig *object.Object, report *diag.Report) {
	own := vet.Own{}
	for _, definition := range set.OfKind(kinds.CRD) {
		own[kinds.CustomOf(definition).GroupKind()] = crd.Served(definition)
	}
	for _, o := range set.Objects {
		vet.Report(o, vet.Version(o.Root), report)
		vet.Report(o, vet.Repeats(o.Root), report)
		vet.Report(o, vet.Images(o.Root), report)
		if o != defaultConfig { // checkDefaultConfig holds it against its CRD
			vet.Report(o, own.Kind(o.Root), report)
		}
	}
}
