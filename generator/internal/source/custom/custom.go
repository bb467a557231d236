// Package custom is the source for the user's own templates. It takes those in
// the objects/ folder of `templates:`, and gives the objects that they render.
package custom

import (
	"path"
	"slices"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/source/manifests"
	"github.com/bundle-gen/bundle-gen/generator/internal/source/markers"
)

// data is what the templates can use. docs/customising.md describes it.
type data struct {
	Name, Version string
	CRDs          []kinds.Custom
}

// Read renders the templates. They are told of the CRDs in the other sources.
func Read(cfg *config.Config, known []*object.Object, marked *markers.Result, report *diag.Report) []*object.Object {
	names, err := cfg.OwnTemplates()
	report.Add(err)
	if len(names) == 0 {
		return nil
	}
	if known = slices.Clone(known); marked != nil {
		known = append(known, marked.CRDs...)
	}
	slices.SortStableFunc(known, func(a, b *object.Object) int { return a.ID().Compare(b.ID()) })
	service := data{cfg.Name, cfg.Version, kinds.NewCatalog(known, nil).Customs}
	var objects []*object.Object
	for _, name := range names {
		if !strings.HasPrefix(name, "objects/") {
			continue
		}
		text, err := cfg.Render(name, service)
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
