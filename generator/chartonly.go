package generator

import (
	"context"
	"sync"

	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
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
	chartConfig, err := s.config.ForChart()
	if err != nil {
		report.Add(err)
		return nil, nil
	}
	if chartConfig == s.config || s.config.FolderOf(config.HelmOutput) == "" {
		whole = s.plan(report)
		return whole, whole
	}

	forChart := s.copyFor(chartConfig)
	var ofChart diag.Report
	var planning sync.WaitGroup
	planning.Go(func() { chart = forChart.plan(&ofChart) })
	whole = s.plan(report)
	planning.Wait()
	report.Merge(&ofChart)
	return whole, chart
}
