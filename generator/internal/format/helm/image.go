package helm

import (
	"strconv"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/bundle"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/image"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/plan"
)

// imagePart is a value under `image`.
type imagePart struct {
	name, description string
	schema            schema
	// own is the source's setting.
	own string
	// changes is set for what a release changes. Such a setting stays out of
	// values.yaml, from where --reuse-values would carry it into the next release.
	changes bool
}

func imageParts(ref image.Ref) []imagePart {
	return []imagePart{
		{
			name:        "registry",
			description: "Replaces the registry in the repository, or goes in front where that has none.",
			schema:      str,
		},
		{
			name:        "repository",
			description: "The image, with its registry and without a tag.",
			schema:      schema{Type: str.Type, Pattern: `^([^/@\s]+/)*[^/:@\s]*$`},
			own:         ref.Repository,
		},
		{
			name:        "tag",
			description: "The image's tag. Quote one that looks like a number.",
			schema:      schema{Type: text.Type, Pattern: `^(\w[\w.-]*(@[a-z0-9]+:[0-9a-f]+)?)?$`},
			own:         ref.Tag,
			changes:     true,
		},
		{
			name:        "digest",
			description: "The image's digest, such as sha256:0123.... The default one is dropped when the tag changes.",
			schema:      schema{Type: str.Type, Pattern: `^([a-z0-9]+:[0-9a-f]+)?$`},
			own:         ref.Digest,
			changes:     true,
		},
	}
}

// addImage declares a container's image. The controller's is the helper "image",
// which every field that names it includes.
func (c *chart) addImage(prefix object.Path, container bundle.Container) {
	p, ref := c.placeOf(container), image.Split(container.Image())
	isController := len(prefix) == 0
	if isController {
		c.declare("global.imageRegistry", str, "", "The registry of every image, before image.registry.")
		c.declareGlobalPullSecrets()
	}

	var parts []string
	for _, part := range imageParts(ref) {
		path := prefix.At("image", part.name)
		if !isController && container.Image() == c.plan.Controller.Image() {
			parts = append(parts, c.declareInherited(path, part))
		} else {
			parts = append(parts, c.declareImagePart(path, part, p.entry))
		}
	}
	name := strings.Join(append([]string{"image"}, prefix...), ".")
	c.define(name, c.include("imageRef", append(parts, strconv.Quote(ref.Tag), strconv.Quote(ref.Digest))...))

	c.claim(p, object.Path{"image"}, prefix.At("image"))
	c.editAt(p, object.Path{"image"}, func(tree *object.Node, path object.Path) {
		written := quoted(c.include(name))
		planned := object.Get(tree, path...)
		if object.IsString(planned) && planned.Value != container.Image() { // one scope's patch
			changed := call("ne", c.include(name), c.mirrored(strconv.Quote(container.Image())))
			written = either(when(changed, written), otherwise("", quoted(c.mirrored(strconv.Quote(planned.Value)))))
		}
		object.Set(tree, written, path...)
	})
	c.tie(prefix.At("image", "pullPolicy"), p, object.Path{"imagePullPolicy"},
		oneOf("Always", "IfNotPresent", "Never"), "When the image is pulled.")
}

// declareInherited declares a part for a container that runs the controller's image.
func (c *chart) declareInherited(path object.Path, part imagePart) string {
	value := c.declareAt(path, part.schema, object.String(""), "Empty means the controller's image."+part.name+".")
	return c.asText(value) + " | " + call("default", c.readImagePart(c.read("image."+part.name), part))
}

func (c *chart) declareImagePart(path object.Path, part imagePart, workload *plan.Entry) string {
	initial, description := object.String(part.own), part.description
	// A chart with a config of its own imitates another, whose values.yaml tools may read.
	if part.changes && !c.plan.Config.Service.ForChart {
		initial = object.From(nil)
		if part.own != "" {
			description += " null means this chart's own: " + part.own
		}
	}
	value := c.declareAt(path, part.schema, initial, description)
	if part.own != "" {
		c.keepOwnImage(c.values[len(c.values)-1], part, workload)
	}
	return c.readImagePart(value, part)
}

func (c *chart) readImagePart(value string, part imagePart) string {
	if !part.changes {
		return c.asText(value)
	}
	return call("include "+c.helper("images.orOwn"), call("list", value, strconv.Quote(part.own)))
}

// keepOwnImage keeps --reuse-values from carrying an earlier chart's image into this one.
func (c *chart) keepOwnImage(v value, part imagePart, workload *plan.Entry) {
	group, key := groupOf(v.path)
	setting := []string{strconv.Quote(dotted(v.path)), group, strconv.Quote(key), strconv.Quote(part.own)}
	if object.IsString(v.initial) {
		c.imageDefaults = append(c.imageDefaults, dotted(v.path)+"="+v.initial.Value)
		c.record.OwnImages = append(c.record.OwnImages, c.include("values.ownImage", append(setting, "$earlier")...))
	}
	if !part.changes {
		return
	}
	c.record.OwnImages = append(c.record.OwnImages,
		"if "+allOf("not $earlier", c.read(partSwitches[workload.Base.Part])),
		c.include("values.ownRunningImage", append(setting, c.identityOf(workload)...)...),
		"end")
	c.edit(workload, func(tree *object.Node) {
		object.Set(tree, with(c.include("values.carried"), quoted(".")), annotationsPath.At("bundle-gen/carried-over")...)
	})
}

// identityOf returns the pipelines for an entry's APIVERSION/KIND, namespace and name.
func (c *chart) identityOf(e *plan.Entry) []string {
	kind := object.Text(e.Object.Root, "apiVersion") + "/" + e.Object.ID().Kind
	return []string{strconv.Quote(kind), c.namespaceOf(e), c.nameOf(e)}
}
