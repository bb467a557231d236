package bundle

import (
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/crd"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/vet"
)

// settleRepeats comes after the patches, which may mend a repeat, and count items as the sources have them.
func (b *builder) settleRepeats() {
	for _, o := range b.Objects {
		vet.Report(o, vet.Settle(o.Root), b.report)
	}
	if b.Controller != nil { // the copy of a container may have stood before it
		b.Controller = b.mainContainer(b.Controller.Workload)
	}
}

// vetResult checks what shows only once the CRDs are complete, and the values are set.
func (b *builder) vetResult() {
	own := vet.Own{}
	for _, definition := range b.OfKind(kinds.CRD) {
		own[kinds.CustomOf(definition).GroupKind()] = crd.Served(definition)
	}
	for _, o := range b.Objects {
		vet.Report(o, vet.Version(o.Root), b.report)
		vet.Report(o, vet.Repeats(o.Root), b.report)
		if o != b.DefaultConfig { // checkDefaultConfig holds it against its CRD
			vet.Report(o, own.Kind(o.Root), b.report)
		}
	}
}
