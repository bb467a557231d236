package helm

import (
	"slices"
	"strconv"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/config/offer"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/plan"
)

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
		apiVersion := strconv.Quote(object.Text(e.Object.Root, "apiVersion"))
		identity := []string{apiVersion, strconv.Quote(e.Object.ID().Kind), c.namespaceOf(e), c.nameOf(e)}

		c.substitutes[e] = substitute{c.include("data.live", identity...), c.include("data.letGo", identity...)}
		c.more[e] = moreMetadata{annotations: c.include("data.createdOnce") + " | fromYaml"}
		c.protect(e, always)
		c.edit(e, quoteFinalNewlines)
	}
}

// quoteFinalNewlines guards against Helm, which trims the end of a hook's text.
func quoteFinalNewlines(tree *object.Node) {
	object.Walk(tree, func(_ object.Path, n *object.Node) bool {
		if text := object.Text(n); text != "" && text[len(text)-1] == '\n' {
			n.Style = yaml.DoubleQuotedStyle
		}
		return true
	})
}

// nameOf is the pipeline that gives an entry's name.
func (c *chart) nameOf(e *plan.Entry) string {
	if e.Fixed {
		return strconv.Quote(e.Object.Name())
	}
	return c.renamedAs(e, e.Object.Name())
}

// namespaceOf is the pipeline that gives an entry's namespace.
func (c *chart) namespaceOf(e *plan.Entry) string {
	if e.Base.Part == offer.Controller {
		return c.include("namespace")
	}
	return strconv.Quote(e.Object.Namespace())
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
	c.tie(object.Path{"defaultConfig", "spec"}, place{entry: e}, object.Path{"spec"}, mapShape,
		"Its spec, when it is created. Later, edit the resource itself.")
}

// slowToServe is the size of CRDs that a busy API server may still be taking in
// when Helm, which waits for none in templates/, runs the first hook.
const slowToServe = 256 << 10

func (c *chart) warnOfEarlyHooks(report *diag.Report) {
	first := slices.IndexFunc(c.entries, c.isCustomResource)
	if first < 0 || c.plan.Config.CRDs.Placement != config.InTemplates {
		return
	}
	size := 0
	for _, crd := range c.plan.OfKind(kinds.CRD) {
		size += len(object.JSON(crd.Root))
	}
	if o := c.entries[first].Object; size > slowToServe {
		report.Notef(o.Pos, "the chart's CRDs take %d KiB, so a first `helm install` needs --wait, "+
			"or it may create %s before its kind is served; `crds: {placement: folder}` needs no wait", size>>10, o.ID())
	}
}
