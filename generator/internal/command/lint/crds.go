package lint

import (
	"fmt"

	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/install"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/crd"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

// newCRDs returns the CRDs that the rule has not seen in an earlier install.
// They are large, and the same in every mode.
func (p *pass) newCRDs() []*install.Object {
	var unseen []*install.Object
	for _, o := range p.OfKind(kinds.CRD) {
		if p.Asked(o) && !p.crds[o.Name()] {
			p.crds[o.Name()], unseen = true, append(unseen, o)
		}
	}
	return unseen
}

func invalidCRD(p *pass) {
	for _, o := range p.newCRDs() {
		for _, problem := range crd.CheckCRD(o.Root) {
			p.everywhere(Finding{Severity: Error, Pos: o.Source.PosOf(problem.Path...), Object: o.Label(), Message: "the API server would refuse it: " + problem.Text, Remedy: "correct that field, or the marker behind it"})
		}
	}
}

func invalidSample(p *pass) {
	const remedy = "correct the resource, or its CRD"
	judges := map[*install.Object]*crd.Judge{} // compiling a CRD costs more than judging a resource
	for _, definition := range p.OfKind(kinds.CRD) {
		judges[definition] = crd.New(definition.Object)
	}
	for _, o := range p.Objects {
		if definition := p.CRDOf(o.ID().GroupKind); definition != nil {
			for _, problem := range judges[definition].Check(o.Root) {
				p.report(Error, o, o.Source.PosOf(problem.Path...), remedy, "the API server would refuse it: %s", problem.Text)
			}
		}
	}
	for _, sample := range p.Samples {
		if definition := p.CRDOf(sample.ID().GroupKind); definition != nil && p.first {
			for _, problem := range judges[definition].Check(sample.Root) {
				p.everywhere(Finding{Severity: Warning, Pos: sample.PosOf(problem.Path...), Object: sample.ID().Kind + "/" + sample.Name(), Message: "the API server would refuse this sample: " + problem.Text, Remedy: remedy})
			}
		}
	}
}

// Size is what a whole bundle takes of its limit.
type Size struct {
	What, Remedy string
	Pos          diag.Pos
	Bytes, Limit int
}

// The limits on one object.
const (
	applyLimit = 256 << 10
	dataLimit  = 1 << 20
	etcdLimit  = 1536 << 10
)

func sizeLimit(p *pass) {
	const strip = "`crds: {stripDescriptions: true}` makes a CRD smaller"
	for _, o := range append(p.newCRDs(), p.OfKind(kinds.ConfigMap, kinds.Secret)...) {
		size, data := len(object.JSON(o.Root)), 0
		for key, share := range map[string]int{"data": 4, "stringData": 4, "binaryData": 3} {
			if key == "data" && o.Is(kinds.Secret) {
				share = 3 // base64
			}
			for _, value := range object.Fields(o.Root, key) {
				data += len(value.Value) * share / 4
			}
		}
		f := Finding{Severity: Error, Pos: o.Pos, Object: o.Label(), Remedy: "split it; " + strip}
		switch {
		case data > dataLimit:
			f.Message, f.Remedy = fmt.Sprintf("it holds %d KiB, and the API server refuses more than 1024", data>>10), "split it"
		case size > etcdLimit:
			f.Message = fmt.Sprintf("it takes %d KiB, and etcd refuses more than 1536", size>>10)
		case size > applyLimit:
			f.Severity, f.Message, f.Remedy = Warning, fmt.Sprintf("it takes %d KiB, and client-side apply refuses more than 256", size>>10), "tell users to apply it with --server-side; "+strip
		default:
			continue
		}
		p.everywhere(f)
	}
	for _, s := range p.Sizes {
		f := Finding{Severity: Warning, Pos: s.Pos, Message: fmt.Sprintf("%s takes about %d KiB, and its limit is %d", s.What, s.Bytes>>10, s.Limit>>10), Remedy: s.Remedy}
		if s.Bytes > s.Limit {
			f.Severity = Error
		}
		if s.Bytes > s.Limit*8/10 {
			p.everywhere(f)
		}
	}
}
