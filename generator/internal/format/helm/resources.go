package helm

import (
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/format/helm/template"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/plan"
)

var earlyHook = diag.NewNote("crds-need-wait",
	"The chart's CRDs are so large that Helm may create a resource before its kind is served.",
	"install with `helm install --wait`, or set `crds: {placement: folder}`")

// isCustomResource reports whether the entry is of one of the service's own kinds.
func (c *chart) isCustomResource(e *plan.Entry) bool {
	return c.plan.Catalog.Defines(e.Object.ID().GroupKind)
}

// addCustomResources has the resources of the service's own kinds created once,
// and then left to their users. Under Helm they are hooks, which also lets them
// arrive together with their CRDs.
func (c *chart) addCustomResources() {
	for _, e := range c.entries {
		if !c.isCustomResource(e) {
			continue
		}
		identity := template.QuoteAll(object.Text(e.Object.Root, "apiVersion"), e.Object.ID().Kind)
		identity = append(identity, c.namespaceOf(e), c.nameOf(e))

		o := c.objects[e]
		o.substitute = &substitute{c.include("data.live", identity...), c.include("data.letGo", identity...)}
		o.annotations = c.include("data.createdOnce").Then("fromYaml")
		c.protect(e, template.True)
		c.edit(e, quoteFinalNewlines)
	}
}

// quoteFinalNewlines guards against Helm, which trims the end of a hook's text.
func quoteFinalNewlines(d *draft) {
	d.Walk(func(s *template.Slot) {
		if strings.HasSuffix(s.Text(), "\n") {
			quoted := template.String(s.Text())
			quoted.Style = yaml.DoubleQuotedStyle
			s.Set(quoted)
		}
	})
}

// addDefaultConfig gives the default configuration its values.
func (c *chart) addDefaultConfig() {
	e := c.plan.EntryOf(c.plan.DefaultConfig)
	if e == nil {
		return
	}
	description := "Create " + e.Object.ID().String() + ", which configures the controller, where it is absent. " +
		"Helm never changes or deletes it."
	c.guard(e, c.declare("defaultConfig.enabled", boolean, true, description))
	c.tie(object.Path{"defaultConfig"}, placeAt(e),
		fieldValue{"spec", "spec", mapShape, "Its spec, when it is created. Later, edit the resource itself."})
}

// slowToServe is the size of CRDs that a busy API server may still be taking in
// when Helm, which waits for none in templates/, runs the first hook.
const slowToServe = 256 << 10

func (c *chart) warnOfEarlyHooks() {
	first := slices.IndexFunc(c.entries, c.isCustomResource)
	if first < 0 || c.plan.Config.CRDs.Placement != config.InTemplates {
		return
	}
	size := 0
	for _, definition := range c.plan.OfKind(kinds.CRD) {
		size += len(object.JSON(definition.Root))
	}
	if o := c.entries[first].Object; size > slowToServe {
		const message = "the chart's CRDs take %d KiB, so a first `helm install` needs --wait, " +
			"or it may create %s before its kind is served"
		c.report.Note(earlyHook.At(o.Pos, message, size>>10, o.ID()).
			On(o.ID().Label()).
			Advise("`crds: {placement: folder}` needs no wait"))
	}
}
