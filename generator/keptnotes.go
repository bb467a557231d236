package generator

import (
	"path"
	"path/filepath"
	"slices"

	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/format"
	"github.com/bundle-gen/bundle-gen/generator/internal/plan"
	"github.com/bundle-gen/bundle-gen/generator/internal/writer"
)

var (
	unusedChartVersion = diag.NewNote("unused-chart-version",
		"`chart.version` is set, and no chart is generated.",
		"remove chart.version; a chart of your own has its version in its Chart.yaml")
	crdsNotInstalled = diag.NewNote("crds-not-installed",
		"`keptChart.crds` names a folder that Helm does not install.",
		"write `crds: crds`, unless a template reads those files")
	keptChartStale = diag.NewNote("kept-chart-stale",
		"`release` found the kept chart's generated files out of date.",
		"run `bundle-gen generate` before you package the chart")
)

// noteIdleChartKeys points out the settings for a chart that do nothing by themselves.
func noteIdleChartKeys(cfg *config.Config, report *diag.Report) {
	if cfg.Chart.Version != "" && cfg.FolderOf(config.HelmOutput) == "" {
		report.Note(unusedChartVersion.At(cfg.Pos("chart.version"),
			"chart.version is for a generated chart, and there is none").
			Advise("a chart of your own has its version in its Chart.yaml"))
	}
	folder := path.Clean(filepath.ToSlash(cfg.KeptChart.CRDs))
	if cfg.KeptChart.CRDs != "" && !cfg.KeptChart.InstallsCRDFiles() {
		report.Note(crdsNotInstalled.At(cfg.Pos("keptChart.crds"), "Helm installs nothing from a chart's %s", folder).
			Advise("write `crds: crds`, unless a template reads those files"))
	}
}

// noteUnguardedChart says that no partial holds the policies which refuse to delete what is in use.
func noteUnguardedChart(p *plan.Plan, report *diag.Report) {
	if p.Config.KeptChart.Path != "" && len(p.Guards) > 0 {
		report.Note(format.Unguarded.At(p.Guards[0].Pos,
			"with the chart %s, what is in use can be deleted: its partials include no ValidatingAdmissionPolicy",
			p.Config.KeptChart.Path))
	}
}

// noteStaleKeptChart is for a release, which checks the chart with fresh partials that `helm package` would not have.
func (b *bundles) noteStaleKeptChart(changes *writer.Changes, report *diag.Report) {
	cfg := b.whole.Config
	written, _ := changes.Paths()
	for name := range b.fed {
		if slices.Contains(written, path.Join(filepath.ToSlash(cfg.KeptChart.Path), name)) {
			report.Note(keptChartStale.At(diag.Pos{File: cfg.Path(cfg.KeptChart.Path)},
				"its generated files are out of date").
				Advise("run `bundle-gen generate` before you package it"))
		}
	}
}
