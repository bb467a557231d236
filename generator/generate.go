package generator

import (
	"context"
	"path"
	"path/filepath"
	"sync"

	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/format"
	"github.com/bundle-gen/bundle-gen/generator/internal/format/helm"
	"github.com/bundle-gen/bundle-gen/generator/internal/format/kustomize"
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
	p := load(ctx, dir, config.Overrides{Version: options.Version, Image: options.Image}, &report)
	if p == nil {
		return GenerateResult{Notes: report.Notes()}, report.Err()
	}
	files := formatAll(p, &report)
	if report.Failed() {
		return GenerateResult{Notes: report.Notes()}, report.Err()
	}
	defer writer.Lock(ctx, dir)()
	changes := writer.Compare(p.Config, files, &report)
	result := GenerateResult{Notes: append(report.Notes(), p.ScopeNotes...)}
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

// formatAll returns the files of all formats, relative to the service's folder.
func formatAll(p *plan.Plan, report *diag.Report) format.Files {
	formats := []struct {
		folder config.Folder
		format format.Format
		files  format.Files
		report diag.Report
	}{
		{folder: p.Config.Output.Kustomize, format: kustomize.Format},
		{folder: p.Config.Output.Helm, format: helm.Format},
		{folder: p.Config.CRDChart(), format: helm.CRDFormat},
	}
	var running sync.WaitGroup
	for i := range formats {
		if f := &formats[i]; f.folder != "" {
			running.Go(func() { f.files = f.format(p, &f.report) })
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
