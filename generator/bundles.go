package generator

import (
	"context"
	"path"
	"path/filepath"
	"sync"

	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/format"
	"github.com/bundle-gen/bundle-gen/generator/internal/format/helm/partials"
	"github.com/bundle-gen/bundle-gen/generator/internal/plan"
)

// bundles are a service's formats, in memory.
type bundles struct {
	whole, chart *plan.Plan
	folders      map[config.Folder]format.Files
	// fed are the files that go into the kept chart, beside its own.
	fed format.Files
}

// build runs the stages up to the formats. It returns nil if report has an error.
func build(ctx context.Context, dir string, overrides config.Overrides, report *diag.Report) *bundles {
	s := read(ctx, dir, overrides, report)
	if s == nil {
		return nil
	}
	b := &bundles{folders: map[config.Folder]format.Files{}, fed: s.fed}
	b.whole, b.chart = s.planBoth(report)
	if report.Failed() {
		return nil
	}
	files, reports := make([]format.Files, len(formats)), make([]diag.Report, len(formats))
	var running sync.WaitGroup
	for i, f := range formats {
		from := b.whole
		if f.isChart {
			from = b.chart
		}
		if b.whole.Config.FolderOf(f.output) != "" {
			running.Go(func() { files[i] = f.write(from, &reports[i]) })
		}
	}
	if b.fed == nil {
		b.fed = partials.Format(b.whole, report)
	}
	noteUnguardedChart(b.whole, report)
	running.Wait()
	for i, f := range formats {
		report.Merge(&reports[i])
		b.folders[b.whole.Config.FolderOf(f.output)] = files[i]
	}
	if report.Failed() {
		return nil
	}
	return b
}

// buildQuietly is build without its notes, which are generate's to give.
func buildQuietly(ctx context.Context, dir string, overrides config.Overrides, report *diag.Report) *bundles {
	var building diag.Report
	defer report.MergeQuietly(&building)
	return build(ctx, dir, overrides, &building)
}

// files returns those of all formats, relative to the service's folder.
func (b *bundles) files() format.Files {
	all := format.Files{}
	add := func(folder string, files format.Files) {
		for name, data := range files {
			all[path.Join(filepath.ToSlash(folder), name)] = data
		}
	}
	for folder, files := range b.folders {
		add(string(folder), files)
	}
	add(b.whole.Config.KeptChart.Path, b.fed)
	return all
}
