package helm

import (
	"slices"

	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/format/helm/template"
	"github.com/bundle-gen/bundle-gen/generator/internal/plan"
)

// namespaceList is a list, or a text with commas.
var namespaceList = schema{Type: slices.Concat(text.Type, types{"array"}), Items: &text}

func (c *chart) addScope() {
	// The scope's choices are checked in validate.yaml, with render's words.
	c.declare("installScope", str, c.plan.Offer.DefaultScope(),
		`"cluster" watches every namespace. "namespace" watches those in watchNamespace, with rights in them only. `+
			"Together the two make an install mode, of which this service offers: "+c.plan.Offer.ModeList()+".")
	c.declare("watchNamespace", namespaceList, "",
		"In namespace scope, the namespaces to watch, as a list or separated by commas. "+
			"They must exist. Empty means the install namespace.")
	crds := "Install and upgrade the CRDs."
	switch c.plan.Config.CRDs.Placement {
	case config.InFolder:
		crds = "Only changes the release's notes: Helm installs the crds/ folder unless it is given --skip-crds."
	case config.InOwnChart:
		crds = "Only changes the release's notes: the CRDs are in a chart of their own."
	}
	c.declare("crds.enabled", boolean, true, crds)
	c.declare("clusterResources.enabled", boolean, true,
		"Install the other cluster-scoped objects, and those that belong in a namespace such as kube-system.")
	c.declare("controller.enabled", boolean, true,
		"Install the controller and its objects in the install and watched namespaces.")
}

// scopeData is what validate-scope.yaml and _gen-scope.tpl can use. The checks read the
// objects as they are rendered, so that no value, patch or template of the user's gets past them.
type scopeData struct {
	Watchers []watcherCheck
	// Limited are the files with webhooks or admission policy bindings.
	Limited []string
	Clashes []clashCheck
	// VerbsInRole has, for each cluster-scoped resource, the verbs that still hold in a Role.
	// It is nil if the chart has no rbac.extraRules.
	VerbsInRole map[string][]string
}

// watcherCheck is a container that must be told the watched namespaces, and no others.
type watcherCheck struct {
	File, Kind, Container string
	// Pod is the path from the object to its pod's metadata and spec.
	Pod []string
	// Variables and Flags must be there. OtherFlags need not, but must agree if they are.
	Variables, Flags, OtherFlags []string
	Annotation                   string
}

// clashCheck is a condition under which two objects would be one, and the words for that.
type clashCheck struct {
	When   pipeline
	Reason string
}

// addScopeChecks gives scope the last word over what a chart's user sets.
func (c *chart) addScopeChecks() {
	for _, clash := range c.plan.Clashes {
		c.addClashCheck(clash)
	}
	if c.plan.OffersNamespaceScope() {
		for _, e := range c.entries {
			c.addChecksOf(e)
		}
		c.keepExtraRulesLive()
	}
	if len(c.scope.Watchers)+len(c.scope.Limited)+len(c.scope.Clashes) > 0 {
		c.templates = append(c.templates, "templates/validate-scope.yaml")
	}
	if len(c.scope.Watchers)+len(c.scope.Limited)+len(c.scope.VerbsInRole) > 0 {
		c.templates = append(c.templates, "templates/_gen-scope.tpl")
	}
}

func (c *chart) addClashCheck(clash plan.Clash) {
	var modes []pipeline
	for _, mode := range c.plan.Offer.Modes {
		if plan.CaseOf(mode) == clash.Case {
			modes = append(modes, template.Quote(string(mode)))
		}
	}
	isThere := template.Call("eq", c.include("namespace"), template.Quote(clash.ID.Namespace))
	if clash.Watched {
		isThere = template.Call("has", template.Quote(clash.ID.Namespace), c.watched())
	}
	inCase := template.Call("has", c.include("mode"), template.List(modes...))
	c.scope.Clashes = append(c.scope.Clashes, clashCheck{template.All(inCase, isThere), clash.Reason()})
}

func (c *chart) addChecksOf(e *plan.Entry) {
	v := e.Variants[plan.WatchingOthers]
	if v == nil {
		return
	}
	if plan.IsAdmission(v.ID().GroupKind) {
		c.scope.Limited = append(c.scope.Limited, c.fileOf(e))
	}
	for _, w := range v.Watchers {
		check := watcherCheck{
			File:       c.fileOf(e),
			Kind:       v.ID().Kind,
			Container:  w.Name(),
			Pod:        w.Workload.PodPath().Parent(),
			Variables:  w.Variables,
			Flags:      w.Flags,
			Annotation: w.Annotation,
		}
		if flag := c.plan.Config.Watch.Flag; flag != "" && !slices.Contains(w.Flags, flag) {
			check.OtherFlags = []string{flag}
		}
		c.scope.Watchers = append(c.scope.Watchers, check)
	}
}

// keepExtraRulesLive has namespace scope leave out of rbac.extraRules what a Role cannot grant.
func (c *chart) keepExtraRulesLive() {
	if c.plan.Extras.Rules.Role == nil {
		return
	}
	c.scope.VerbsInRole = c.plan.VerbsInRole()
	group, key := groupOf(c.key("rbac.extraRules"))
	c.prepareIf(c.isNamespaced(), "scope.keepLiveRules", template.Root, group, template.Quote(key))
}
