package generator

import (
	"context"

	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/parallel"
	"github.com/bundle-gen/bundle-gen/generator/internal/plan"
)

// loadBoth is load, with the plan for the chart beside the one for all other formats.
// They are one plan, unless chartOnly gives the chart a config of its own.
func loadBoth(
	ctx context.Context, dir string, overrides config.Overrides, report *diag.Report,
) (whole, chart *plan.Plan) {
	s := read(ctx, dir, overrides, report)
	if s == nil {
		return nil, nil
	}
	return s.planBoth(report)
}

func (s *sources) planBoth(report *diag.Report) (whole, chart *plan.Plan) {
	var copied func() *sources
	if s.config.HasChartOnly() && s.config.FolderOf(config.HelmOutput) != "" {
		copied = parallel.Start(func() *sources { return s.copyFor(nil) })
	}
	chartConfig, err := s.config.ForChart()
	if err != nil {
		report.Add(err)
		return nil, nil
	}
	if copied == nil {
		whole = s.plan(report)
		return whole, whole
	}

	forChart := copied()
	forChart.config = chartConfig
	var ofChart diag.Report
	planned := parallel.Start(func() *plan.Plan { return forChart.plan(&ofChart) })
	whole = s.plan(report)
	chart = planned()
	report.Merge(&ofChart)
	return whole, chart
}
