package bundle

import (
	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/rbac"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/vet"
	"github.com/bundle-gen/bundle-gen/generator/internal/source/manifests"
)

// FromTemplate returns the objects of one of our templates, or of the user's that replaces it.
func FromTemplate(cfg *config.Config, name string, data any, report *diag.Report) []*object.Object {
	text, err := cfg.Render(name, data)
	report.Add(err)
	var parsing diag.Report
	objects := manifests.Parse(name, text, &parsing)
	for _, o := range objects {
		o.Pos = cfg.Pos("")
		viaTemplate := diag.Pos{File: o.Pos.File, Via: "template " + name}
		o.Origins = rbac.OriginsOf(&object.Object{Root: o.Root, Pos: viaTemplate})
		vet.Changed(&object.Object{Root: o.Root, Pos: diag.Pos{File: name}}, &parsing)
	}
	if parsing.Failed() {
		const noObjects = "template %s must render Kubernetes objects; in its output: %w"
		report.Errorf(cfg.Pos("templates"), noObjects, name, parsing.Err())
		return nil
	}
	return objects
}

// addFromTemplate adds a template's objects, but for those that the sources have.
func addFromTemplate(cfg *config.Config, set *Set, name string, data any, report *diag.Report) {
	for _, o := range FromTemplate(cfg, name, data, report) {
		if set.byID[o.ID()] == nil {
			set.add(o)
		}
	}
}

// supply is addFromTemplate for a template that must give one object. It returns that, or nil.
func supply(cfg *config.Config, set *Set, name string, data any, needed object.ID, report *diag.Report) *object.Object {
	addFromTemplate(cfg, set, name, data, report)
	if set.byID[needed] == nil {
		report.Errorf(cfg.Pos("templates"), "template %s must render %s, without a namespace", name, needed)
	}
	return set.byID[needed]
}
