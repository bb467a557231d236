package lint

import (
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/install"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/crd"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

var _ = define(invalidCRD, diag.Kind{
	ID:       "invalid-crd",
	Severity: diag.Error,
	Summary:  "The API server would refuse a CRD.",
	Details:  "CEL rules and their cost are checked too.",
	Remedy:   "correct that field, or the marker behind it",
})

func invalidCRD(p *pass) {
	for _, o := range p.newCRDs() {
		for _, problem := range crd.CheckCRD(o.Root) {
			pos := o.Source.PosOf(problem.Path...)
			p.everywhere(p.found(pos, "the API server would refuse it: %s", problem.Text).On(o.Label()))
		}
	}
}

// InvalidSample is found by `verify` too, where the API server is the judge.
var InvalidSample = define(invalidSample, diag.Kind{
	ID:       "invalid-sample",
	Severity: diag.Error,
	Summary:  "A sample or a custom resource is invalid under its CRD.",
	Details:  "It is a warning for a sample that is not part of the install.",
	Remedy:   "correct the resource, or its CRD",
}).kind

func invalidSample(p *pass) {
	judges := map[*install.Object]*crd.Judge{} // compiling a CRD costs more than judging a resource
	problemsOf := func(resource *object.Object) []crd.Problem {
		definition := p.CRDOf(resource.ID().GroupKind)
		if definition == nil {
			return nil
		}
		if judges[definition] == nil {
			judges[definition] = crd.New(definition.Object)
		}
		return judges[definition].Check(resource.Root)
	}

	for _, o := range p.Objects {
		for _, problem := range problemsOf(o.Object) {
			p.report(o, p.found(o.Source.PosOf(problem.Path...), "the API server would refuse it: %s", problem.Text))
		}
	}
	if !p.isFirst() {
		return
	}
	for _, sample := range p.Samples {
		for _, problem := range problemsOf(sample) {
			f := p.found(sample.PosOf(problem.Path...), "the API server would refuse this sample: %s", problem.Text)
			p.everywhere(f.On(sample.ID().Label()).As(diag.Warning))
		}
	}
}
