package helm

import (
	"slices"

	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

var (
	labelsPath      = object.Path{"metadata", "labels"}
	annotationsPath = object.Path{"metadata", "annotations"}
)

// moreMetadata names the values, if any, that add to one object's metadata.
type moreMetadata struct{ labels, annotations string }

// addMetadata marks each object as the release's, and adds the user's labels and
// annotations. Pods get no chart version, so that a new one alone does not
// restart them.
func (c *chart) addMetadata() {
	labels := c.declare("commonLabels", textMap, struct{}{}, "More labels on every object and pod. An object's own labels win, and selectors never change.")
	annotations := c.declare("commonAnnotations", textMap, struct{}{}, "More annotations on every object. An object's own win.")
	for _, e := range c.entries {
		c.edit(e, func(tree *object.Node) {
			object.Delete(tree, labelsPath.At("helm.sh/chart")...)
			object.Delete(tree, labelsPath.At("app.kubernetes.io/managed-by")...)
			more := c.more[e]
			given := func(pipelines ...string) []string {
				return slices.DeleteFunc(pipelines, func(s string) bool { return s == "" })
			}
			c.extendMap(tree, labelsPath, given(c.include("labels")+" | fromYaml", more.labels, labels)...)
			c.extendMap(tree, annotationsPath, given(more.annotations, annotations)...)
		})
	}
}
