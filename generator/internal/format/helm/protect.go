package helm

import (
	"strconv"

	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/plan"
)

const (
	resourcePolicy = "helm.sh/resource-policy"
	syncOptions    = "argocd.argoproj.io/sync-options"
	// always is the condition that holds in every install.
	always = "true"
)

// hookAnnotations make Helm or Argo CD delete an object and create it anew.
var hookAnnotations = []string{
	"helm.sh/hook",
	"helm.sh/hook-delete-policy",
	"argocd.argoproj.io/hook",
	"argocd.argoproj.io/hook-delete-policy",
}

// protect keeps Helm and Argo CD from deleting an object that holds users' data,
// while the condition holds.
func (c *chart) protect(e *plan.Entry, condition string) {
	c.edit(e, func(tree *object.Node) {
		for _, key := range hookAnnotations {
			object.Delete(tree, annotationsPath.At(key)...)
		}

		keep := object.String("keep")
		if condition != always {
			keep = when(condition, keep)
		}
		object.Set(tree, keep, annotationsPath.At(resourcePolicy)...)

		own := strconv.Quote(object.Text(tree, annotationsPath.At(syncOptions)...))
		options := c.include("data.syncOptions", own, condition)
		object.Set(tree, with(options, quoted(".")), annotationsPath.At(syncOptions)...)
	})
}

// addNamespaces lets the sources' further Namespaces outlive the release, with
// all that they hold.
func (c *chart) addNamespaces() {
	for _, e := range c.entries {
		if e.Object.Is(kinds.Namespace) {
			c.guard(e, call("not", c.include("data.leftBehind", c.nameOf(e))))
			c.protect(e, always)
		}
	}
}
