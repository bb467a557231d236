package helm

import (
	"github.com/bundle-gen/bundle-gen/generator/internal/config/offer"
	"github.com/bundle-gen/bundle-gen/generator/internal/format/helm/template"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/rbac"
	"github.com/bundle-gen/bundle-gen/generator/internal/plan"
)

func (c *chart) addRBAC() {
	var create pipeline
	for _, e := range c.entries {
		_, hasSwitch := optionSwitches[e.Option()]
		if e.Object.ID().Group != kinds.RBACGroup || hasSwitch {
			continue
		}
		if create == "" {
			create = c.declare("rbac.create", boolean, true, "Create the roles and bindings.")
		}
		c.guard(e, create)
	}
	if c.plan.Controller != nil {
		c.addExtraRules("rbac.extraRules", c.plan.Extras.Rules, "More rules for the controller, wherever it watches.")
		c.addExtraRules("rbac.extraClusterRules", c.plan.Extras.ClusterRules,
			"More rules for the controller, cluster-wide in every scope.")
	}
	if c.plan.Offers(offer.AggregatedRoles) {
		c.declare(optionSwitches[offer.AggregatedRoles], boolean, false,
			"Extend the built-in view, edit and admin roles to this service's resources.")
	}
	if c.plan.Offers(offer.InstallerRole) {
		c.declare(optionSwitches[offer.InstallerRole], boolean, false,
			"In namespace scope, add a ClusterRole with what the built-in admin role lacks to install the controller part. "+
				"Bind it to the tenant in their namespaces.")
	}
	for _, e := range c.entries {
		if e.Option() == offer.InstallerRole && c.plan.Controller != nil {
			c.extendInstaller(e)
		}
	}
}

func (c *chart) addExtraRules(name string, grant plan.Grant, description string) {
	rules := schema{Type: objects.Type, Items: &schema{Type: anyMap.Type, Required: []string{"verbs"}}}
	value := c.declare(name, rules, []any{}, description)
	c.guard(grant.Role, value)
	c.guard(grant.Binding, value)
	c.edit(grant.Role, func(d *draft) { d.Set(asYAML(c, value), "rules") })
}

// extendInstaller covers what values add to the controller part.
func (c *chart) extendInstaller(e *plan.Entry) {
	extra := c.read("rbac.extraRules")
	more := []template.Node{template.When(extra, template.Splice{Pipeline: template.Call("toYaml", extra)})}
	if monitor := c.plan.Extras.Monitor; monitor != nil && monitor.IsExtra() {
		resource := c.plan.Catalog.Resource(kinds.ServiceMonitor)
		rule := rbac.New(resource.Group, resource.Plural, "create delete get list patch update watch")
		more = append(more, template.When(c.read("metrics.serviceMonitor.enabled"), template.Data{Node: object.From(rule)}))
	}
	c.edit(e, func(d *draft) {
		rules := d.At("rules")
		if !rules.IsList() {
			rules = d.Set(template.NewList(), "rules")
		}
		rules.Append(more...)
	})
}
