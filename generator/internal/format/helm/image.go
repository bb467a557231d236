package helm

import (
	"strconv"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/bundle"
	"github.com/bundle-gen/bundle-gen/generator/internal/image"
	"github.com/bundle-gen/bundle-gen/generator/internal/object"
)

// addImage declares a container's image. The controller's is the helper "image",
// which every field that names it includes.
func (c *chart) addImage(prefix object.Path, container bundle.Container) {
	controller, p := c.plan.Controller, c.placeOf(container)
	ref, isController := image.Split(container.Image()), len(prefix) == 0
	inherits := !isController && container.Image() == controller.Image()
	if isController {
		c.declare("global.imageRegistry", str, "", "The registry of every image, before image.registry.")
	}
	var parts []string
	for _, part := range []struct {
		name, initial, description string
		schema                     schema
	}{
		{"registry", "", "Replaces the registry in the repository, or goes in front where that has none.", str},
		{"repository", ref.Repository, "The image, with its registry and without a tag.", schema{Type: str.Type, Pattern: `^([^/@\s]+/)*[^/:@\s]*$`}},
		{"tag", ref.Tag, "The image's tag. Quote one that looks like a number.", schema{Type: text.Type, Pattern: `^(\w[\w.-]*(@[a-z0-9]+:[0-9a-f]+)?)?$`}},
		{"digest", ref.Digest, "The image's digest, such as sha256:0123.... The default one is dropped when the tag changes.", schema{Type: str.Type, Pattern: `^([a-z0-9]+:[0-9a-f]+)?$`}},
	} {
		if inherits {
			part.initial, part.description = "", "Empty means the controller's image."+part.name+"."
		}
		value := c.asText(c.declareAt(prefix.At("image", part.name), part.schema, object.String(part.initial), part.description))
		if inherits {
			value += " | " + call("default", c.asText(c.read("image."+part.name)))
		}
		parts = append(parts, value)
	}
	name := strings.Join(append([]string{"image"}, prefix...), ".")
	c.define(name, c.include("imageRef", append(parts, strconv.Quote(ref.Tag), strconv.Quote(ref.Digest))...))
	c.claim(p, object.Path{"image"}, prefix.At("image"))
	c.editAt(p, object.Path{"image"}, func(tree *object.Node, path object.Path) {
		written := quoted(c.include(name))
		if planned := object.Get(tree, path...); object.IsString(planned) && planned.Value != container.Image() { // one scope's patch
			written = either(when(call("ne", c.include(name), strconv.Quote(container.Image())), written), otherwise("", planned))
		}
		object.Set(tree, written, path...)
	})
	c.tie(prefix.At("image", "pullPolicy"), p, object.Path{"imagePullPolicy"}, oneOf("Always", "IfNotPresent", "Never"), "When the image is pulled.")
}
