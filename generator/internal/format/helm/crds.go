package helm

import (
	"slices"

	"github.com/bundle-gen/bundle-gen/generator/internal/format/helm/template"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/webhook"
	"github.com/bundle-gen/bundle-gen/generator/internal/plan"
)

func isCRD(e *plan.Entry) bool { return e.Object.Is(kinds.CRD) }

func (c *chart) addCRDs() {
	first := slices.IndexFunc(c.entries, isCRD)
	if first < 0 {
		return
	}
	if !c.forCRDs && c.plan.OffersNamespaceScope() {
		c.prepareIf(c.read("crds.enabled"), "data.needCRDAccess", template.Quote(c.entries[first].Object.Name()))
	}
	keep := c.declare("crds.keep", boolean, c.plan.Config.CRDs.Keep,
		"Keep the CRDs, and so their resources, when the release is uninstalled.")
	c.declare("crds.adopt", boolean, false,
		"Also install the CRDs that exist and are not this release's. It needs helm's --take-ownership.")
	for _, e := range c.entries {
		if !isCRD(e) {
			continue
		}
		name := template.Quote(e.Object.Name())
		c.guard(e, template.Not(c.include("otherOwner", name)))
		c.protect(e, keep)
		c.objects[e].annotations = c.include("data.ownership", name).Then("fromYaml")
	}
}

// writeCRDFolder writes the CRDs where Helm installs them once, as they are.
func (c *chart) writeCRDFolder() {
	pos := c.plan.Config.Pos("crds.placement")
	for _, e := range c.plan.Entries {
		if !isCRD(e) {
			continue
		}
		if webhook.Converts(e.Object) {
			const converts = "%s has a conversion webhook, whose Service's name and namespace cannot be templated in " +
				"Helm's crds/ folder; use the placement templates or chart"
			c.report.Errorf(pos, converts, e.Object.ID())
		}
		v := e.Variants[plan.WatchingOwn]
		if c.plan.OffersNamespaceScope() && (v == nil || v.IsChanged() || e.Variants[plan.ClusterWide] == nil) {
			const differs = "a patch makes %s differ by scope, which a file in Helm's crds/ folder cannot; " +
				"use the placement templates, or patch both scopes"
			c.report.Errorf(pos, differs, e.Object.ID())
		}
		c.AddYAML(c.fileOf(e), "", c.base(e))
	}
}
