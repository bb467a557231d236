package generator

import (
	"context"
	"path"
	"path/filepath"
	"slices"
	"sync"

	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/format"
	"github.com/bundle-gen/bundle-gen/generator/internal/format/helm"
	"github.com/bundle-gen/bundle-gen/generator/internal/format/kustomize"
	"github.com/bundle-gen/bundle-gen/generator/internal/format/kyma"
	"github.com/bundle-gen/bundle-gen/generator/internal/format/registry"
	"github.com/bundle-gen/bundle-gen/generator/internal/plan"
	"github.com/bundle-gen/bundle-gen/generator/internal/writer"
)

// GenerateOptions are the flags of `bundle-gen generate`.
type GenerateOptions struct {
	// Version and Image replace the config's.
	Version, Image string
	// Check writes nothing, and fills in the result's Diff.
	Check bool
	// Force overwrites files that bundle-gen did not write.
	Force bool
}

// GenerateResult says what Generate did, or under Check would do.
type GenerateResult struct {
	// Written and Removed are paths relative to the service's folder.
	Written, Removed []string
	// Diff is a unified diff from the disk to the bundles. It is empty if they agree.
	Diff  string
	Notes []string
}

// Generate writes every bundle of the service in dir. It writes nothing unless
// every format succeeded.
func Generate(ctx context.Context, dir string, options GenerateOptions) (GenerateResult, error) {
	var report diag.Report
	p, chart := loadBoth(ctx, dir, config.Overrides{Version: options.Version, Image: options.Image}, &report)
	if report.Failed() {
		return GenerateResult{Notes: report.Notes()}, report.Err()
	}
	files := formatAll(p, chart, &report)
	if report.Failed() {
		return GenerateResult{Notes: report.Notes()}, report.Err()
	}
	defer writer.Lock(ctx, dir)()
	changes := writer.Compare(p.Config, files, &report)
	changes.WarnOfLostValues(&report)
	changes.WarnOfTwins(p.IDs(), chart.IDs(), options.Force, &report)
	for _, note := range slices.Concat(p.ScopeNotes, chart.ScopeNotes) {
		report.Notef(diag.Pos{}, "%s", note)
	}
	result := GenerateResult{Notes: report.Notes()}
	if !report.Failed() && !options.Check {
		report.Add(changes.Apply(ctx, options.Force))
	}
	if report.Failed() {
		return result, report.Err()
	}
	result.Written, result.Removed = changes.Paths()
	if options.Check {
		result.Diff = changes.Diff()
	}
	return result, nil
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
	return s.copy().plan(s.whole, report), s.plan(s.chart, report)
}

// formatAll returns the files of all formats, relative to the service's folder.
func formatAll(p, chart *plan.Plan, report *diag.Report) format.Files {
	formats := []struct {
		folder config.Folder
		format format.Format
		plan   *plan.Plan
		files  format.Files
		report diag.Report
	}{
		{folder: p.Config.Output.Kustomize, format: kustomize.Format, plan: p},
		{folder: p.Config.Output.Helm, format: helm.Format, plan: chart},
		{folder: p.Config.CRDChart(), format: helm.CRDFormat, plan: chart},
		{folder: p.Config.Output.OLM, format: registry.Format, plan: p},
		{folder: p.Config.Output.Kyma, format: kyma.Format, plan: p},
	}
	var running sync.WaitGroup
	for i := range formats {
		if f := &formats[i]; f.folder != "" {
			running.Go(func() { f.files = f.format(f.plan, &f.report) })
		}
	}
	running.Wait()
	all := format.Files{}
	for _, f := range formats {
		report.Merge(&f.report)
		for name, data := range f.files {
			all[path.Join(filepath.ToSlash(string(f.folder)), name)] = data
		}
	}
	return all
}
