package initialize

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/format"
	"github.com/bundle-gen/bundle-gen/generator/internal/format/helm/partials"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/plan"
)

var (
	keptChart = diag.NewNote("init-kept-chart", "`init` found a hand-written chart, so no chart is generated.",
		"to have one generated, set `output: {helm: FOLDER}`")
	noPartials = diag.NewNote("init-no-partials",
		"`init` left `keptChart.partials` off, since the partials cannot be generated or would make the release too "+
			"large.",
		"fix what the note names, and set `keptChart.partials: true`")
)

// findKeptChart finds the chart by which the repository's users install the controller.
func (a *adoption) findKeptChart() {
	folder := ""
	if a.chart != nil {
		a.chartName = a.chart.Name
	}
	if a.chart != nil && exists(a.chart.Path, "Chart.yaml") {
		folder = a.chart.Path
	} else if a.layout != nil && a.chart == nil {
		folder = a.likeliestChart()
	}
	if folder == "" || isGenerated(path.Join(folder, "Chart.yaml")) {
		return
	}
	a.chartName = object.Text(firstDocument(path.Join(folder, "Chart.yaml")), "name")

	// generate writes into it, and a config outside the repository is for bundles of one's own.
	dir := config.RealPath(a.Dir)
	isInRepository := a.layout != nil && config.Within(config.RealPath(a.layout.root), dir)
	if isInRepository || config.Within(dir, config.RealPath(folder)) {
		a.cfg.KeptChart.Path = a.relative(folder)
		a.report.Note(keptChart.At(nowhere, "%s is hand-written, so it is checked, and no chart is generated", folder))
	}
}

// likeliestChart returns the folder of the chart that installs the controller, or "".
func (a *adoption) likeliestChart() string {
	l := a.layout
	names := a.repoNames()
	signs := groupsOf(a.code)
	if a.main != nil {
		names = append(names, withoutSuffix(a.main.Workload.Name()))
	}
	for _, o := range a.objects {
		if isCRD(o) {
			signs = append(signs, kinds.CustomOf(o).Group)
		}
	}
	nameOf := func(place string) string { return object.Text(l.chartMetadata(place), "name") }
	charts := slices.DeleteFunc(l.installCharts(), func(place string) bool {
		isRelated := shareAWord(ownWords(nameOf(place)), ownWords(strings.Join(names, " "))) ||
			l.chartMentions(place, signs...)
		return isAside(place) || !isRelated
	})
	slices.SortStableFunc(charts, func(x, y string) int { return len(x) - len(y) })
	charts = object.Narrow(charts,
		func(place string) bool { return l.chartMentions(place, kinds.RBACGroup) },
		func(place string) bool { return slices.Contains(names, nameOf(place)) },
		func(place string) bool { return doubtOfPlace(place, a.words) < doubtOfVariant },
		func(place string) bool { return controllerLike.MatchString(nameOf(place)) })
	if len(charts) == 0 {
		return ""
	}
	return l.path(charts[0])
}

// feedKeptChart turns the partials on, and says how the chart can use them.
func (a *adoption) feedKeptChart(ctx context.Context) {
	kept := &a.cfg.KeptChart
	if kept.Path == "" {
		return
	}
	var scope scopeValues
	if a.planned != nil && a.planned.OffersNamespaceScope() {
		scope = a.findScopeValues(ctx, a.probeKeptChart(ctx))
		kept.NamespaceValues = scope.namespaceValues()
	}
	if hasSources := len(a.cfg.Sources.Manifests) > 0 || a.marked != nil; !hasSources {
		return
	}
	a.say("making the partials for %s", a.cfg.Path(kept.Path))
	kept.Partials = true
	var trial diag.Report
	p, files := a.partials(nil, &trial)
	if trial.Failed() {
		kept.Partials = false
		a.report.Note(noPartials.At(nowhere, "the partials cannot be generated: %s", oneError(&trial)).
			Advise("fix that, and set `keptChart.partials: true`"))
		return
	}
	r := a.probeKeptChart(ctx)
	if a.placeCRDs(r, p, files); kept.Partials {
		a.noteIncludes(ctx, r, p, files, scope)
	}
}

// partials makes them as generate will: from the sources other than a chart. change, which may be nil, edits the config.
func (a *adoption) partials(change func(*config.Config), report *diag.Report) (*plan.Plan, format.Files) {
	cfg := a.parsedConfig(report)
	if cfg == nil {
		return nil, nil
	}
	if change != nil {
		change(cfg)
	}
	if a.chart != nil {
		cfg = cfg.ForPartials()
	}
	p := planOf(cfg, a.objects[a.ofChart:], a.marked, report)
	if p == nil {
		return nil, nil
	}
	return p, partials.Format(p, report)
}
