package helm

import (
	"slices"
	"strconv"

	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/plan"
)

// Helm's usual labels.
const (
	nameLabel     = "app.kubernetes.io/name"
	instanceLabel = "app.kubernetes.io/instance"
	versionLabel  = "app.kubernetes.io/version"
)

// followsRelease reports whether the chart names things as `helm create` does.
func (c *chart) followsRelease() bool { return c.plan.Config.Chart.Names == config.ReleaseNames }

// addReleaseLabels tells releases apart by the instance label, and names the
// application on every object.
func (c *chart) addReleaseLabels() {
	if !c.followsRelease() {
		return
	}
	c.templates = append(c.templates, "templates/_gen-names.tpl")
	c.declare("nameOverride", text, "", "Replaces the chart's name in the objects' names and labels.")
	for _, e := range c.entries {
		c.edit(e, func(tree *object.Node) {
			for _, link := range e.Variants[c.editing].Links {
				parent := object.Get(tree, link.Path[:len(link.Path)-1]...)
				if link.Text[0].Kind == plan.SelectorValue && object.IsMap(parent) {
					object.Set(parent, quoted("$.Release.Name"), instanceLabel)
				}
			}
			if name := object.Get(tree, labelsPath.At(nameLabel)...); name == nil || !isPlaceholder(name) {
				object.Set(tree, quoted(c.include("appName")), labelsPath.At(nameLabel)...)
			}
			object.Set(tree, quoted(`$.Chart.AppVersion | replace "+" "_"`), labelsPath.At(versionLabel)...)
		})
	}
}

func (c *chart) selectorValue(source string) string {
	if c.followsRelease() {
		return c.include("selectorValue", strconv.Quote(source))
	}
	return c.include("name", strconv.Quote(source))
}

// prefixes are what fullnameOverride replaces at the start of a name, longest first.
func (c *chart) prefixes() []string {
	prefixes := []string{c.plan.Config.Name}
	if c.followsRelease() && c.plan.Controller != nil && c.plan.Controller.Workload.Name() != prefixes[0] {
		prefixes = append(prefixes, c.plan.Controller.Workload.Name())
	}
	slices.SortStableFunc(prefixes, func(a, b string) int { return len(b) - len(a) })
	return prefixes
}
