// Package custom is the source for the user's own templates. It takes those in
// the objects/ folder of `templates:`, and gives the objects that they render.
package custom

import (
	"path"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/source/manifests"
)

// data is what the templates can use. docs/customising.md describes it.
type data struct {
	Name, Version string
	CRDs          []kinds.Custom
}

// Read renders the templates. They are told of the CRDs among the known objects.
func Read(cfg *config.Config, known []*object.Object, report *diag.Report) []*object.Object {
	names, err := cfg.OwnTemplates()
	report.Add(err)
	var objects []*object.Object
	for _, name := range names {
		if !strings.HasPrefix(name, "objects/") {
			continue
		}
		text, err := cfg.Render(name, data{cfg.Name, cfg.Version, kinds.NewCatalog(known, nil).Customs})
		if report.Add(err); err != nil {
			continue
		}
		var parsing diag.Report
		objects = append(objects, manifests.Parse(cfg.Path(path.Join(cfg.Templates, name)), text, &parsing)...)
		if parsing.Failed() {
			report.Errorf(cfg.Pos("templates"), "template %s must render Kubernetes objects; in its output: %w", name, parsing.Err())
		}
	}
	return objects
}
