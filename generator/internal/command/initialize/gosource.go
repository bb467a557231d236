package initialize

import (
	"cmp"

	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/source/gocode"
)

func (a *adoption) scanGo() {
	a.code = gocode.Scan(a.repo)
	for _, err := range a.code.Unparsed {
		a.report.Note(passedOver.At(nowhere, "passed over Go that does not parse: %s", firstLine(err)))
	}
	if len(a.objects) == 0 && len(a.code.Marked) == 0 {
		a.report.Errorf(diag.Pos{File: cmp.Or(a.From, a.Dir)}, "found no workload, no CRD and no Go markers; "+
			"name the operator's kustomization or install YAML with --from")
	}
}
