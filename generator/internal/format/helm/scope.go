package helm

import (
	"slices"
	"strconv"

	"github.com/bundle-gen/bundle-gen/generator/internal/config"
)

func (c *chart) addScope() {
	// The scope's choices are checked in validate.yaml, with render's words.
	c.declare("installScope", str, c.plan.Offer.DefaultScope(),
		`"cluster" watches every namespace. "namespace" watches those in watchNamespace, with rights in them only. This service offers: `+c.plan.Offer.ModeList()+".")
	c.declare("watchNamespace", schema{Type: slices.Concat(text.Type, types{"array"}), Items: &text}, "",
		"In namespace scope, the namespaces to watch, as a list or separated by commas. They must exist. Empty means the install namespace.")
	crds := "Install and upgrade the CRDs. A tenant turns this off."
	switch c.plan.Config.CRDs.Placement {
	case config.InFolder:
		crds = "Only changes the release's notes: Helm installs the crds/ folder unless it is given --skip-crds."
	case config.InOwnChart:
		crds = "Only changes the release's notes: the CRDs are in a chart of their own."
	}
	c.declare("crds.enabled", boolean, true, crds)
	c.declare("clusterResources.enabled", boolean, true, "Install the other cluster-scoped objects, and those in fixed namespaces. A tenant turns this off.")
	c.declare("controller.enabled", boolean, true, "Install the controller and its objects in the install and watched namespaces.")
}

func (c *chart) addNames() {
	c.declare("namespaceOverride", text, "", "The install namespace, if it is not the release's.")
	description := "Replaces a leading " + strconv.Quote(c.plan.Config.Name) + " in the objects' names, or goes in front of them. Set it for a second install in one namespace."
	if c.followsRelease() {
		description = "What the objects' names start with. Empty means the release's name, with the chart's after it unless it holds that already."
	}
	c.declare("fullnameOverride", text, "", description)
}
