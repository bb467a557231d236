package generator

import (
	"context"
	"path"
	"path/filepath"
	"sync"

	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/format"
	"github.com/bundle-gen/bundle-gen/generator/internal/plan"
)

// bundles are a service's formats, in memory.
type bundles struct {
	whole, chart *plan.Plan
	folders      map[config.Folder]format.Files
}

// build runs the stages up to the formats. It returns nil if report has an error.
func build(ctx context.Context, dir string, overrides config.Overrides, report *diag.Report) *bundles {
	b := &bundles{folders: map[config.Folder]format.Files{}}
	b.whole, b.chart = loadBoth(ctx, dir, overrides, report)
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

// files returns those of all formats, relative to the service's folder.
func (b *bundles) files() format.Files {
	all := format.Files{}
	for folder, files := range b.folders {
		for name, data := range files {
			all[path.Join(filepath.ToSlash(string(folder)), name)] = data
		}
	}
	return all
}
