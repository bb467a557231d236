// Package templates is the source for the user's own templates. It takes those in
// the objects/ folder of `templates:`, and gives the objects that they render.
package templates

import (
	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/source/manifests"
)

// Read renders the templates.
func Read(cfg *config.Config, report *diag.Report) []*object.Object {
	var objects []*object.Object
	for _, name := range cfg.OwnTemplates("objects/") {
		text, err := cfg.Render(name, cfg.Service)
		if err != nil {
			report.Add(err)
			continue
		}
		var parsing diag.Report
		rendered := manifests.Parse(cfg.TemplateFile(name), text, &parsing)
		if parsing.Failed() {
			report.Errorf(cfg.TemplatePos(name),
				"template %s must render Kubernetes objects; in its output: %w", name, parsing.Err())
		}
		for _, o := range rendered {
			if pos := cfg.TemplatePos(name); pos.Via != "" { // a preset's lines mean nothing to a user
				o.Pos = pos
			}
		}
		objects = append(objects, rendered...)
	}
	return objects
}
