package helm

import (
	"strconv"

	"github.com/bundle-gen/bundle-gen/generator/internal/config/offer"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/rbac"
	"github.com/bundle-gen/bundle-gen/generator/internal/plan"
)

// addAccount declares a workload's ServiceAccount, unless an earlier one shares it.
func (c *chart) addAccount(prefix object.Path, workload *object.Object) {
	e := c.plan.EntryOf(c.plan.AccountOf(workload))
	if e == nil || c.accounts[e] != "" {
		return
	}
	prefix = prefix.At("serviceAccount")
	c.guard(e, c.declareAt(prefix.At("create"), boolean, object.Bool(true), "Create the ServiceAccount. If not, it must exist."))
	if e.Fixed {
		c.accounts[e] = strconv.Quote(e.Object.Name())
	} else {
		name := c.declareAt(prefix.At("name"), text, object.String(""), "The ServiceAccount's name, which every binding follows. Empty means "+e.Object.Name()+", under fullnameOverride.")
		helper := "account." + e.Object.Name()
		unnamed := c.include(nameHelper(e), strconv.Quote(e.Object.Name()))
		if c.redefinition(prefix.At("name")).Default != nil { // the usual name is no longer what empty is for
			unnamed = `"default"`
		}
		c.define(helper, c.asText(name)+" | "+call("default", unnamed))
		c.accounts[e] = c.include(helper)
		c.accountNames = append(c.accountNames, c.values[len(c.values)-1].path)
	}
	c.more[e] = moreMetadata{annotations: c.declareAt(prefix.At("annotations"), textMap, object.Map(), "More annotations on the ServiceAccount.")}
}

func (c *chart) addRBAC() {
	create := ""
	for _, e := range c.entries {
		if e.Object.ID().Group != kinds.RBACGroup || e.Option == offer.AggregatedRoles || e.Option == offer.InstallerRole {
			continue
		}
		if create == "" {
			create = c.declare("rbac.create", boolean, true, "Create the roles and bindings.")
		}
		c.guard(e, create)
	}
	if extras := c.plan.Extras; extras.Rules != nil {
		c.addExtraRules("rbac.extraRules", extras.Rules, "More rules for the controller, wherever it watches.")
		c.addExtraRules("rbac.extraClusterRules", extras.ClusterRules, "More rules for the controller, cluster-wide in every scope.")
	}
	switches := map[offer.Option]string{}
	if c.plan.Offers(offer.AggregatedRoles) {
		switches[offer.AggregatedRoles] = c.declare("rbac.aggregatedRoles", boolean, false,
			"Extend the built-in view, edit and admin roles to this service's resources.")
	}
	if c.plan.Offers(offer.InstallerRole) {
		switches[offer.InstallerRole] = c.declare("rbac.installerRole", boolean, false,
			"In namespace scope, add a ClusterRole with what the built-in admin role lacks to install the controller part. Bind it to the tenant in their namespaces.")
	}
	for _, e := range c.entries {
		if on := switches[e.Option]; on != "" {
			c.guard(e, on)
		}
		if e.Option == offer.InstallerRole && c.plan.Controller != nil {
			c.extendInstaller(e)
		}
	}
}

func (c *chart) addExtraRules(name string, roleAndBinding []*plan.Entry, description string) {
	value := c.declare(name, schema{Type: objects.Type, Items: &schema{Type: anyMap.Type, Required: []string{"verbs"}}}, []any{}, description)
	for _, e := range roleAndBinding {
		c.guard(e, value)
	}
	c.edit(roleAndBinding[0], func(tree *object.Node) { object.Set(tree, block(call("toYaml", value)), "rules") })
}

// extendInstaller covers what values add to the controller part.
func (c *chart) extendInstaller(e *plan.Entry) {
	extra := c.read("rbac.extraRules")
	more := []*object.Node{when(extra, splice(call("toYaml", extra)))}
	if monitor := c.plan.Extras.Monitor; monitor != nil && monitor.IsExtra() {
		resource := c.plan.Catalog.Resource(kinds.ServiceMonitor)
		rule := rbac.New(resource.Group, resource.Plural, "create delete get list patch update watch")
		more = append(more, when(c.read("metrics.serviceMonitor.enabled"), object.From(rule)))
	}
	c.edit(e, func(tree *object.Node) {
		object.Append(tree, object.Path{"rules"}, more...)
	})
}
