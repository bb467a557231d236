// Package generator does what the bundle-gen commands do. Each function takes
// the folder of a service, which holds its bundle-gen.yaml.
//
// An error holds one problem a line, each with its file and line where there is
// one. Notes are returned with an error too.
package generator

import (
	"context"

	"github.com/bundle-gen/bundle-gen/generator/internal/bundle"
	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/image"
	"github.com/bundle-gen/bundle-gen/generator/internal/plan"
	"github.com/bundle-gen/bundle-gen/generator/internal/source/custom"
	"github.com/bundle-gen/bundle-gen/generator/internal/source/manifests"
	"github.com/bundle-gen/bundle-gen/generator/internal/source/markers"
)

// load runs the stages up to the plan. It returns nil if it reported an error.
func load(ctx context.Context, dir string, overrides config.Overrides, report *diag.Report) *plan.Plan {
	cfg, err := config.Load(dir, overrides)
	if report.Add(err); err != nil {
		return nil
	}
	objects := manifests.Read(cfg, report)
	marked := markers.Read(ctx, cfg, report)
	if report.Failed() {
		return nil
	}
	if objects = append(objects, custom.Read(cfg, objects, marked, report)...); report.Failed() {
		return nil
	}
	b := bundle.Build(cfg, objects, marked, report)
	if b == nil {
		return nil
	}
	if b.Controller != nil && overrides.Version != "" && b.Controller.Image() != image.WithVersion(image.Split(b.Controller.Image()).Repository, cfg.Version) {
		report.Notef(cfg.Pos("image"), "the image stays %s; for it to take the version, give `image:` or --image without a tag", b.Controller.Image())
	}
	return plan.New(b, report)
}
