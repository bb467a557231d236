package bundle

import (
	"slices"

	"github.com/bundle-gen/bundle-gen/generator/internal/kube/crd"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

// applyLimit is that of the annotation in which client-side apply keeps a copy.
const applyLimit = 256 << 10

func (b *builder) warnOfLargeCRDs() {
	for _, definition := range b.OfKind(kinds.CRD) {
		if size := len(object.JSON(definition.Root)); size > applyLimit {
			advice := ", or try `crds: {stripDescriptions: true}`"
			if b.Config.CRDs.StripDescriptions {
				advice = ""
			}
			b.report.Notef(definition.Pos, "%s takes %d KiB, and client-side apply refuses one over 256; use kubectl apply --server-side (in Argo CD, ServerSideApply=true)%s", definition.ID(), size>>10, advice)
		}
	}
}

// stripDescriptions takes the descriptions out of the CRDs' schemas.
func (b *builder) stripDescriptions() {
	if !b.Config.CRDs.StripDescriptions {
		return
	}
	for _, definition := range b.OfKind(kinds.CRD) {
		for _, version := range object.Items(definition.Root, "spec", "versions") {
			stripSchema(crd.Schema(version))
		}
	}
}

func stripSchema(schema *object.Node) {
	object.Delete(schema, "description")
	// Only these hold schemas: a default, or a property, may be named description too.
	for _, key := range []string{"items", "additionalProperties", "not"} {
		if child := object.Get(schema, key); child != nil {
			stripSchema(child)
		}
	}
	for _, child := range object.Fields(schema, "properties") {
		stripSchema(child)
	}
	for _, child := range slices.Concat(object.Items(schema, "allOf"), object.Items(schema, "anyOf"), object.Items(schema, "oneOf")) {
		stripSchema(child)
	}
}
