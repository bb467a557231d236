// Package generator does what the bundle-gen commands do. Each function takes
// the folder of a service, which holds its bundle-gen.yaml.
//
// An error holds one problem a line, each with its file and line where there is
// one. Notes are returned with an error too.
package generator

import (
	"context"
	"slices"
	"sync"

	"github.com/bundle-gen/bundle-gen/generator/internal/bundle"
	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/plan"
	"github.com/bundle-gen/bundle-gen/generator/internal/source/manifests"
	"github.com/bundle-gen/bundle-gen/generator/internal/source/markers"
	"github.com/bundle-gen/bundle-gen/generator/internal/source/olm"
	"github.com/bundle-gen/bundle-gen/generator/internal/source/templates"
)

// sources is a service's config, and the objects that it names.
type sources struct {
	// chart is nil unless chartOnly gives the chart a config of its own.
	whole, chart *config.Config
	objects      []*object.Object
	marked       *markers.Result
}

// read runs the stages up to the sources. It returns nil if it reported an error.
func read(ctx context.Context, dir string, overrides config.Overrides, report *diag.Report) *sources {
	cfg, err := config.Load(dir, overrides)
	if report.Add(err); err != nil {
		return nil
	}
	s := new(sources)
	var ofGo diag.Report
	var reading sync.WaitGroup
	reading.Go(func() { s.marked = markers.Read(ctx, cfg, &ofGo) })
	bundled, given := olm.Read(cfg, report)
	plain, files := manifests.Read(cfg, report)
	s.objects = slices.Concat(bundled, plain)
	reading.Wait()
	if report.Merge(&ofGo); report.Failed() {
		return nil
	}
	known := slices.Clone(s.objects)
	if s.marked != nil {
		known = slices.Concat(s.marked.CRDs, known)
	}
	slices.SortStableFunc(known, func(a, b *object.Object) int { return a.ID().Compare(b.ID()) })
	s.whole, s.chart, err = cfg.Complete(kinds.NewCatalog(known, nil).Customs, object.From(given))
	if report.Add(err); err != nil {
		return nil
	}
	s.whole.Inputs = files
	report.Ignore(s.whole.Ignores()...)
	return s
}

// copy returns sources that a second Bundle can take over.
func (s *sources) copy() *sources {
	c := *s
	c.objects = object.CopyAll(s.objects)
	if m := s.marked; m != nil {
		c.marked = &markers.Result{CRDs: object.CopyAll(m.CRDs), Roles: object.CopyAll(m.Roles), Webhooks: object.CopyAll(m.Webhooks), Hubs: m.Hubs, APIs: m.APIs}
	}
	return &c
}

// plan uses the sources up. It returns nil if it reported an error.
func (s *sources) plan(cfg *config.Config, report *diag.Report) *plan.Plan {
	objects := slices.Concat(s.objects, templates.Read(cfg, report))
	if report.Failed() {
		return nil
	}
	b := bundle.Build(cfg, objects, s.marked, report)
	if b == nil {
		return nil
	}
	return plan.New(b, report)
}

// load runs the stages up to the plan. It returns nil if it reported an error.
func load(ctx context.Context, dir string, overrides config.Overrides, report *diag.Report) *plan.Plan {
	if s := read(ctx, dir, overrides, report); s != nil {
		return s.plan(s.whole, report)
	}
	return nil
}

// loadBoth is load with the chart's plan, which is the same one unless the config
// has chartOnly.
func loadBoth(ctx context.Context, dir string, overrides config.Overrides, report *diag.Report) (whole, chart *plan.Plan) {
	s := read(ctx, dir, overrides, report)
	if s == nil {
		return nil, nil
	}
	if s.chart == nil || s.whole.Output.Helm == "" {
		whole = s.plan(s.whole, report)
		return whole, whole
	}
	var ofChart diag.Report
	var planning sync.WaitGroup
	other := s.copy()
	planning.Go(func() { chart = other.plan(s.chart, &ofChart) })
	whole = s.plan(s.whole, report)
	planning.Wait()
	report.Merge(&ofChart)
	return whole, chart
}
