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
	"github.com/bundle-gen/bundle-gen/generator/internal/format/kyma"
	"github.com/bundle-gen/bundle-gen/generator/internal/format/olm"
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
	cfg := b.whole.Config
	formats := []struct {
		folder config.Folder
		format format.Format
		plan   *plan.Plan
		files  format.Files
		report diag.Report
	}{
		{folder: cfg.Output.Kustomize, format: kustomize.Format, plan: b.whole},
		{folder: cfg.Output.Helm, format: helm.Format, plan: b.chart},
		{folder: cfg.CRDChart(), format: helm.CRDFormat, plan: b.chart},
		{folder: cfg.Output.OLM, format: olm.Format, plan: b.whole},
		{folder: cfg.Output.Kyma, format: kyma.Format, plan: b.whole},
	}
	var running sync.WaitGroup
	for i := range formats {
		if f := &formats[i]; f.folder != "" {
			running.Go(func() { f.files = f.format(f.plan, &f.report) })
		}
	}
	running.Wait()
	for _, f := range formats {
		report.Merge(&f.report)
		b.folders[f.folder] = f.files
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
