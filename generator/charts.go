package generator

import (
	"cmp"
	"context"
	"io"
	"slices"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/format"
	"github.com/bundle-gen/bundle-gen/generator/internal/install"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/workload"
	"github.com/bundle-gen/bundle-gen/generator/internal/source/chart"
)

// usedChart is a chart, and the release as which a command looks at it.
type usedChart struct {
	*chart.Chart
	release chart.Release
	// isKept is set if it is the service's keptChart.
	isKept bool
	// scopes and setting are what a service knows of its resources, and of how its controller is told what to watch.
	scopes  map[string]kinds.Scope
	setting workload.Watch
}

// readValues reads the files of --values.
func readValues(files []string, stdin io.Reader, report *diag.Report) []config.Values {
	var all []config.Values
	for _, file := range files {
		name, text, err := readInput(file, stdin)
		if err != nil {
			report.Errorf(diag.Pos{}, "--values: %w; name a file with the chart's values", err)
			continue
		}
		layers, err := config.ParseValues(name, text)
		report.Add(err)
		all = append(all, layers...)
	}
	return all
}

// openChart opens a chart that the command line names. b is the service, or nil.
// It returns nil if it reported an error.
func openChart(path string, b *bundles, report *diag.Report) *usedChart {
	c, err := chart.Open(path)
	if err != nil {
		report.Add(err)
		return nil
	}
	if b == nil {
		name := chart.ReleaseName(c.Name)
		return &usedChart{Chart: c, release: chart.Release{Name: name, Namespace: config.NamespaceFor(name)}}
	}
	if cfg := b.whole.Config; cfg.KeptChart.Path != "" && cfg.Abs(cfg.KeptChart.Path) == config.RealPath(c.Path) {
		return b.keptChart(report)
	}
	return b.use(c)
}

// use returns a chart as a release of the service.
func (b *bundles) use(c *chart.Chart) *usedChart {
	p := b.whole
	return &usedChart{
		Chart:   c,
		release: chart.Release{Name: chart.ReleaseName(p.Config.Name), Namespace: p.Offer.Namespace},
		scopes:  scopesOf(p),
		setting: p.Config.Watch.Setting(),
	}
}

// keptChart returns that of the config, with what `generate` would write into it now.
func (b *bundles) keptChart(report *diag.Report) *usedChart {
	cfg := b.whole.Config
	c, err := chart.OpenAt(&cfg.Head, config.KeptChartKey, cfg.KeptChart.Path)
	if err != nil {
		report.Add(err)
		return nil
	}
	if cfg.KeptChart.IsFed() {
		c = c.With(b.fed, format.IsFed)
	}
	used := b.use(c)
	used.isKept = true
	used.release.ValuesHint = "under keptChart.values"
	used.release.Values, err = cfg.KeptValues()
	if report.Add(err); err != nil {
		return nil
	}
	return used
}

// chartForValues returns the service's chart that --values is for: the kept one, or else
// the generated one, or else the one that it is read from.
func (b *bundles) chartForValues(report *diag.Report) *usedChart {
	cfg := b.whole.Config
	switch folder := string(cfg.FolderOf(config.HelmOutput)); {
	case cfg.KeptChart.Path != "":
		return b.keptChart(report)
	case folder != "":
		c, err := chart.FromFiles(cfg.Path(folder), b.afterGenerate(config.HelmOutput, report)[folder])
		if report.Add(err); err != nil {
			return nil
		}
		return b.use(c)
	case cfg.Sources.Chart.Path != "":
		used := openChart(cfg.Path(cfg.Sources.Chart.Path), b, report)
		values, err := cfg.SourceValues()
		if report.Add(err); report.Failed() {
			return nil
		}
		used.release.Values = values
		return used
	}
	report.Errorf(cfg.Pos("output"), "--values is for a chart, and the service has none; leave it out")
	return nil
}

// given returns the chart with more values, which win, and in the namespace, unless that is "".
func (u usedChart) given(values []config.Values, namespace string) *usedChart {
	u.release.Values = slices.Concat(u.release.Values, values)
	u.release.Namespace = cmp.Or(namespace, u.release.Namespace)
	return &u
}

// install renders the release. Its Mode is empty.
func (u *usedChart) install(ctx context.Context) (*install.Install, error) {
	objects, err := u.Render(ctx, u.release)
	if err != nil {
		return nil, err
	}
	r := install.FromObjects(objects, u.release.Namespace, u.scopes)
	r.IsChart = true
	// A chart may tell the binary by another of its settings than the config's.
	r.Setting = u.setting
	isTold := func(o *install.Object) bool { _, told := r.Watches(o); return told }
	if !slices.ContainsFunc(r.Workloads(), isTold) {
		r.Setting = workload.Watch{}
	}
	return r, nil
}

// watchListOf returns the namespaces that a chart's install tells its controller to watch. There are none for all.
func watchListOf(r *install.Install, controller *install.Object) []string {
	if controller == nil {
		return nil
	}
	list, _ := r.Watches(controller)
	return strings.FieldsFunc(list.Value, func(r rune) bool { return r == ',' || r == ' ' })
}
