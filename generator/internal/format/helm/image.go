package helm

import (
	"cmp"

	"github.com/bundle-gen/bundle-gen/generator/internal/format/helm/template"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/image"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/workload"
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
			description: "The image's digest, such as sha256:0123.... If the chart has one, another tag drops it.",
			schema:      schema{Type: str.Type, Pattern: `^([a-z0-9]+:[0-9a-f]+)?$`},
			own:         ref.Digest,
			changes:     true,
		},
	}
}

var pullPolicyValue = fieldValue{
	"pullPolicy", "imagePullPolicy", oneOf("Always", "IfNotPresent", "Never"), "When the image is pulled. Empty leaves it to Kubernetes.",
}

// addImage declares a container's image. The controller's is the helper "image",
// which every field that names it includes.
func (c *chart) addImage(prefix object.Path, container workload.Container) {
	p, own := c.placeOf(container), container.Image()
	isController := len(prefix) == 0
	if isController {
		c.declare("global.imageRegistry", str, "", "The registry of every image. It wins over image.registry.")
		c.declareGlobalPullSecrets()
	}

	ref := image.Split(own)
	var parts []pipeline
	for _, part := range imageParts(ref) {
		path := prefix.At("image", part.name)
		if !isController && own == c.plan.Controller.Image() {
			parts = append(parts, c.declareInherited(path, part))
		} else {
			parts = append(parts, c.declareImagePart(path, part, p.entry))
		}
	}
	helper := dotted(object.Path{"image"}.At(prefix...))
	c.define(helper, c.include("imageRef", append(parts, template.QuoteAll(ref.Tag, ref.Digest)...)...))

	c.claim(p, prefix.At("image"), "image")
	c.editAt(p, func(_ *draft, container *template.Slot) {
		var written template.Node = template.Text{Pipeline: c.include(helper)}
		if planned := container.At("image").Text(); planned != "" && planned != own { // one scope's patch
			written = template.Text{Pipeline: c.imageOver(image.Split(planned), ref, parts)}
		}
		container.Set(written, "image")
	})
	c.tie(prefix.At("image"), p, pullPolicyValue)
}

// imageOver is the pipeline that gives a scope's image, with the parts that the user has changed in the chart's own.
func (c *chart) imageOver(planned, own image.Ref, parts []pipeline) pipeline {
	var args []pipeline
	for i, part := range imageParts(own) {
		isUnchanged := template.Call("eq", parts[i], template.Quote(part.own))
		args = append(args, template.Call("ternary", template.Quote(imageParts(planned)[i].own), parts[i], isUnchanged))
	}
	return c.include("imageRef", append(args, template.QuoteAll(planned.Tag, planned.Digest)...)...)
}

// declareInherited declares a part for a container that runs the controller's image.
func (c *chart) declareInherited(path object.Path, part imagePart) pipeline {
	v := c.declareAt(path, part.schema, object.String(""), "Empty means the controller's image."+part.name+".")
	return c.asText(v.read()).Then("default", c.readImagePart(c.read("image."+part.name), part))
}

func (c *chart) declareImagePart(path object.Path, part imagePart, owner *plan.Entry) pipeline {
	initial, description := object.String(part.own), part.description
	if part.changes && !c.older.spellsOutImage {
		initial = object.From(nil)
		if part.own != "" {
			description += " null means this chart's own: " + part.own
		}
	}
	v := c.declareAt(path, part.schema, initial, description)
	if part.own != "" {
		c.keepOwnImage(v, part, owner)
	}
	return c.readImagePart(v.read(), part)
}

func (c *chart) readImagePart(value pipeline, part imagePart) pipeline {
	if !part.changes {
		return c.asText(value)
	}
	return c.apply("images.orOwn", template.List(value, template.Quote(part.own)))
}

// keepOwnImage keeps --reuse-values from carrying an earlier chart's image into this one.
func (c *chart) keepOwnImage(v value, part imagePart, owner *plan.Entry) {
	const earlier pipeline = "$earlier" // the record of that chart's defaults, if it had one
	group, key := groupOf(v.path)
	setting := []pipeline{template.Quote(dotted(v.path)), group, template.Quote(key), template.Quote(part.own)}
	actions := &c.record.OwnImages
	if object.IsString(v.initial) {
		c.imageDefaults = append(c.imageDefaults, dotted(v.path)+"="+v.initial.Value)
		*actions = append(*actions, c.include("values.ownImage", append(setting, earlier)...))
	}

	*actions = append(*actions, "if "+template.All(template.Not(earlier), c.read(partSwitches[owner.Base.Part])))
	if part.changes {
		*actions = append(*actions, c.include("values.ownRunningImage", append(setting, c.identityOf(owner)...)...))
		c.edit(owner, func(d *draft) {
			d.Set(textIfAny(c.include("values.ignoredImageSettings")), annotationsPath.At("bundle-gen/carried-over")...)
		})
	}
	*actions = append(*actions, c.include("values.noteOtherImage", setting...), "end")
}

var secretNames = schema{Type: objects.Type, Items: &schema{Type: types{"object", "string"}}}

// addPullSecrets gives a pod its own pull secrets and the global ones.
func (c *chart) addPullSecrets(prefix object.Path, pod place) {
	const key = "imagePullSecrets"
	names := objectsShape
	names.schema = secretNames
	t := c.declareField(prefix, pod,
		fieldValue{key, key, names, "Secrets for pulling the images, each as NAME or {name: NAME}."})
	c.editAt(pod, func(d *draft, pod *template.Slot) {
		c.refusePatched(d, pod.At(key), t)
		lists := []pipeline{t.read}
		if planned := pod.At(key).Node(); !t.isAsExpected(planned) {
			lists[0] = c.composed(d, t, cmp.Or(planned, template.Node(template.NewList())))
		}
		if c.globalPullSecrets != "" {
			lists = append(lists, c.globalPullSecrets)
		}
		merged := c.apply("images.pullSecrets", template.List(lists...))
		pod.Set(template.With{Pipeline: merged, Body: template.Block{Pipeline: template.Dot}}, key)
	})
}

// declareGlobalPullSecrets gives way to a value of the service's own at that path.
func (c *chart) declareGlobalPullSecrets() {
	if !c.isFree(object.Path{"global", "imagePullSecrets"}) {
		return
	}
	c.globalPullSecrets = c.declare("global.imagePullSecrets", secretNames, []any{},
		"Secrets for pulling the images of every pod, beside each workload's own.")
}
