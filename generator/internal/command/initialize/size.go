package initialize

import (
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/format/helm"
)

var smallerRelease = diag.NewNote("init-large-release",
	"`init` set `crds`, since Helm could not store a release of the chart otherwise.",
	"review `crds:` in the config")

// fitRelease sees to it that a generated chart can be installed.
func (a *adoption) fitRelease() {
	if a.planned == nil || a.cfg.HasOwnChart() {
		return
	}
	a.say("measuring the chart")
	files := helm.Format(a.planned, new(diag.Report)) // what is wrong with it is for generate to say
	size := helm.ReleaseSize(files)
	if size <= helm.SafeSize {
		return
	}
	const tooLarge = "a release of the chart would take about %d KiB, and Helm cannot store one over 1024"
	a.saving = helm.SmallerRelease(a.planned, files)
	if a.saving.Placement == "" {
		a.report.Note(smallerRelease.At(nowhere, tooLarge, size>>10).Advise("%s", a.saving.Advice()))
		return
	}
	a.cfg.CRDs.Placement, a.cfg.CRDs.StripDescriptions = a.saving.Placement, a.saving.StripDescriptions
	a.report.Note(smallerRelease.At(nowhere, tooLarge+", so `crds` is %s, which %s",
		size>>10, a.saving.Setting(), a.saving.Loss))
}
