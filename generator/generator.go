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
	"github.com/bundle-gen/bundle-gen/generator/internal/format"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/plan"
	"github.com/bundle-gen/bundle-gen/generator/internal/source/chart"
	"github.com/bundle-gen/bundle-gen/generator/internal/source/manifests"
	"github.com/bundle-gen/bundle-gen/generator/internal/source/markers"
	"github.com/bundle-gen/bundle-gen/generator/internal/source/olm"
	"github.com/bundle-gen/bundle-gen/generator/internal/source/templates"
)

// sources is a service's config, and the objects that it names.
type sources struct {
	config  *config.Config
	objects []*object.Object
	marked  *markers.Result
	// fed are the files for the kept chart, if they were made before a chart was read.
	fed format.Files
}

// load runs the stages up to the plan. It returns nil if it reported an error.
func load(ctx context.Context, dir string, overrides config.Overrides, report *diag.Report) *plan.Plan {
	s := read(ctx, dir, overrides, report)
	if s == nil {
		return nil
	}
	return s.plan(report)
}

// read runs the stages up to the sources, after which nothing reads the disk.
// It returns nil if it reported an error.
func read(ctx context.Context, dir string, overrides config.Overrides, report *diag.Report) *sources {
	head, err := config.Load(dir, overrides)
	if err != nil {
		report.Add(err)
		return nil
	}

	var ofGo, ofFiles diag.Report
	var marked *markers.Result
	var reading sync.WaitGroup
	reading.Go(func() { marked = markers.Read(ctx, head, &ofGo) })
	bundled, given := olm.Read(head, &ofFiles)
	plain, inputs := manifests.Read(head, &ofFiles)
	reading.Wait()
	ofFiles.Merge(&ofGo)
	s := &sources{objects: slices.Concat(bundled, plain), marked: marked}
	keys := object.From(given)
	if head.Sources.Chart.Path != "" && !ofFiles.Failed() {
		s.addChart(ctx, head, keys, &ofFiles)
	}
	if ofFiles.Failed() {
		if err := head.Check(); err != nil { // a mistake in the config may be the cause
			report.Add(err)
		} else {
			report.Merge(&ofFiles)
		}
		return nil
	}

	s.config, err = head.Complete(config.Found{CRDs: s.customKinds(), Keys: keys})
	if err != nil {
		report.Add(err)
		return nil
	}
	report.Merge(&ofFiles)
	report.Ignore(s.config.Ignores()...)
	s.config.Inputs = inputs
	if s.config.OLM != nil {
		s.config.OLM.SampleObjects = manifests.ReadSamples(s.config)
	}
	return s
}

// customKinds returns the kinds that the sources' CRDs define.
func (s *sources) customKinds() []kinds.Custom {
	var objects []*object.Object
	if s.marked != nil {
		objects = append(objects, s.marked.CRDs...)
	}
	objects = append(objects, s.objects...)
	slices.SortStableFunc(objects, func(a, b *object.Object) int { return a.ID().Compare(b.ID()) })
	return kinds.NewCatalog(objects, nil).Customs
}

// plan uses the sources up. It returns nil if it reported an error.
func (s *sources) plan(report *diag.Report) *plan.Plan {
	objects := slices.Concat(s.objects, templates.Read(s.config, report))
	if report.Failed() {
		return nil
	}
	b := bundle.Build(s.config, objects, s.marked, report)
	if b == nil {
		return nil
	}
	p := plan.New(b, report)
	if p != nil && s.config.Sources.Chart.Path != "" {
		if chart.CheckSteady(p.Shipped(), report); report.Failed() {
			return nil
		}
	}
	return p
}

// copyFor returns sources that can be planned under another config, since planning uses them up.
func (s *sources) copyFor(cfg *config.Config) *sources {
	return &sources{config: cfg, objects: object.CopyAll(s.objects), marked: s.marked.Copy()}
}
