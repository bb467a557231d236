package kyma

import (
	"regexp"
	"slices"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/bundle"
	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/image"
	"github.com/bundle-gen/bundle-gen/generator/internal/object"
)

var moduleVersion = regexp.MustCompile(`^\d+\.\d+\.\d+(-[a-zA-Z-][0-9a-zA-Z-]*)?$`)

func (m *module) checkVersion() {
	if !moduleVersion.MatchString(m.Version) || len(m.Version) > 32 {
		m.report.Errorf(m.plan.Config.Pos("version"), "Kyma refuses the version %s: it takes at most 32 characters, no build metadata, and a prerelease that starts with a letter and has no dots, such as 1.2.3-rc1", m.Version)
	}
}

func (m *module) setManager(o *object.Object) {
	m.Manager = &manager{config.Type{Group: o.ID().Group, Version: "v1", Kind: o.ID().Kind}, o.Name(), o.Namespace()}
	if slices.ContainsFunc(bundle.Containers(o), func(c bundle.Container) bool {
		ref := image.Split(c.Image())
		return ref.Tag == m.Version && ref.Digest == "" && slices.Contains(c.Path, "containers")
	}) {
		return
	}
	advice := "set `version:`, and `image:` without a tag or a digest"
	if image.Split(m.plan.Controller.Image()).Tag == "v"+m.Version {
		advice = "drop the v from the version, or set `bareVersion: true`"
	}
	m.report.Errorf(m.plan.Config.Pos("image"), "Kyma needs the tag of the controller's image to be the module's version, %s, and the image is %s; %s", m.Version, m.plan.Controller.Image(), advice)
}

// checkImages looks at what modulectl takes for an image.
func (m *module) checkImages(o *object.Object) {
	floats := func(ref string) bool { return slices.Contains([]string{"latest", "main"}, image.Split(ref).Tag) }
	for _, c := range bundle.Containers(o) {
		if floats(c.Image()) || image.Split(c.Image()).Repository == c.Image() {
			m.report.Errorf(o.Pos, "Kyma refuses the image %s of %s; give it a tag that does not move", c.Image(), o.ID())
		}
		for _, env := range object.Items(c.Node(), "env") {
			switch value, name := object.Text(env, "value"), object.Text(env, "name"); {
			case !strings.ContainsAny(value, ":@") || strings.ContainsAny(value, " \t\r\n") || len(value) > 256:
			case image.Check(value) != nil:
				m.report.Notef(o.Pos, "modulectl takes %q in %s of %s for an image, and may fail on it; if it does, pass the value as an argument or from a ConfigMap", value, name, o.ID())
			case floats(value):
				m.report.Errorf(o.Pos, "Kyma refuses the image %s in %s of %s; give it a tag that does not move", value, name, o.ID())
			}
		}
	}
}
