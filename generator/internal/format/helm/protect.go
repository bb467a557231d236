package helm

import (
	"github.com/bundle-gen/bundle-gen/generator/internal/bundle"
	"github.com/bundle-gen/bundle-gen/generator/internal/format/helm/template"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/plan"
)

const (
	resourcePolicy = "helm.sh/resource-policy"
	syncOptions    = "argocd.argoproj.io/sync-options"
)

// protect keeps Helm and Argo CD from deleting an object that holds users' data,
// while the condition holds.
func (c *chart) protect(e *plan.Entry, condition pipeline) {
	c.edit(e, func(d *draft) {
		// The sources' hooks are gone, but a patch for one scope may have added one.
		for _, key := range bundle.HookAnnotations {
			d.Delete(annotationsPath.At(key)...)
		}

		keep := d.Set(template.String("keep"), annotationsPath.At(resourcePolicy)...)
		if condition != template.True {
			keep.Guard(condition)
		}

		own := template.Quote(d.At(annotationsPath.At(syncOptions)...).Text())
		d.Set(textIfAny(c.include("data.syncOptions", own, condition)), annotationsPath.At(syncOptions)...)
	})
}

// textIfAny is a string that exists only if the pipeline gives any text.
func textIfAny(p pipeline) template.Node {
	return template.With{Pipeline: p, Body: template.Text{Pipeline: template.Dot}}
}

// addNamespaces lets the sources' further Namespaces outlive the release, with
// all that they hold.
func (c *chart) addNamespaces() {
	for _, e := range c.entries {
		if e.Object.Is(kinds.Namespace) {
			c.guard(e, template.Not(c.include("data.leftBehind", c.nameOf(e))))
			c.protect(e, template.True)
		}
	}
}
