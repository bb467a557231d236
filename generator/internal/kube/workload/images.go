package workload

import (
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/kube/image"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

// RelatedImagePrefix starts the variables by which OLM's operators are handed images.
const RelatedImagePrefix = "RELATED_IMAGE_"

// ImagePaths returns where the workload runs the image, or hands its name to a
// container: some operators start pods of their own image.
func (w Workload) ImagePaths(ref string) []object.Path {
	var paths []object.Path
	for _, c := range w.Containers() {
		if ref != "" && c.Image() == ref {
			paths = append(paths, c.Path.At("image"))
		}
		for _, v := range c.Variables() {
			if v.Value == ref && isQualified(ref) {
				paths = append(paths, v.Path.At("value"))
			}
		}
	}
	return paths
}

// isQualified reports whether an image's name could not be just any word.
func isQualified(ref string) bool { return strings.ContainsAny(ref, "/:") }

// NamedImage is an image that a workload runs, or hands to its containers.
type NamedImage struct{ Name, Image string }

// Images returns those of the containers, and of their RELATED_IMAGE_ variables.
func (w Workload) Images() []NamedImage {
	var images []NamedImage
	for _, c := range w.Containers() {
		images = append(images, NamedImage{c.Name(), c.Image()})
		for _, v := range c.Variables() {
			name, isRelated := strings.CutPrefix(v.Name, RelatedImagePrefix)
			if isRelated && isQualified(v.Value) && image.Check(v.Value) == nil {
				images = append(images, NamedImage{strings.ToLower(strings.ReplaceAll(name, "_", "-")), v.Value})
			}
		}
	}
	return images
}
