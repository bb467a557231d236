package generator

import (
	"context"
	"maps"
	"slices"

	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/format"
	"github.com/bundle-gen/bundle-gen/generator/internal/format/helm/partials"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/source/chart"
)

// addChart adds the objects of sources.chart to those of the other sources. Partials come
// from those alone and the chart may need them, so they are made first, and one run is enough.
func (s *sources) addChart(ctx context.Context, head *config.Head, keys *object.Node, report *diag.Report) {
	c, err := chart.OpenAt(head, config.ChartSourceKey, head.Sources.Chart.Path)
	if err != nil {
		report.Add(err)
		return
	}
	if head.KeptChart.IsFed() {
		cfg, err := head.Complete(config.Found{CRDs: s.customKinds(), Keys: keys})
		if err != nil {
			report.Add(err)
			return
		}
		s.fed = s.feed(cfg.ForPartials(), report)
		if head.ReadsKeptChart() {
			c = c.With(s.feed(cfg.ForReading(), report), format.IsFed)
		}
	}
	if report.Failed() {
		return
	}

	rendered := chart.Read(ctx, head, c, report)
	if head.KeptChart.IsFed() && head.ReadsKeptChart() {
		// What the manifests gave the partials comes back with the chart's labels.
		s.objects = slices.DeleteFunc(s.objects, func(o *object.Object) bool {
			isSame := func(back *object.Object) bool { return back.ID().Label() == o.ID().Label() }
			return slices.ContainsFunc(rendered, isSame)
		})
	}
	s.objects = append(s.objects, rendered...)
}

// feed returns the kept chart's files. The notes are left to the plan of the whole install.
func (s *sources) feed(cfg *config.Config, report *diag.Report) format.Files {
	var own diag.Report
	defer report.MergeQuietly(&own)
	files := format.Files{}
	if p := s.copyFor(cfg).plan(&own); p != nil {
		maps.Copy(files, partials.Format(p, &own))
	}
	return files
}
