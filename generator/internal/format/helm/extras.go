package helm

import (
	"slices"

	"github.com/bundle-gen/bundle-gen/generator/internal/format/helm/template"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/plan"
)

// declareSwitch declares the value that switches an object, which is on if the sources have it.
func (c *chart) declareSwitch(prefix object.Path, e *plan.Entry, description string) pipeline {
	return c.declareAt(prefix.At("enabled"), boolean, object.Bool(!e.IsExtra()), description).read()
}

func (c *chart) addBudget() {
	e := c.plan.Extras.Budget
	if e == nil {
		return
	}
	prefix, spec := object.Path{"podDisruptionBudget"}, placeAt(e, "spec")
	c.guard(e, c.declareSwitch(prefix, e, "Limit how many of the controller's pods an eviction may take."))

	// Only one of the two may be set, so the one without a default wins.
	usual, other := "maxUnavailable", "minAvailable"
	if c.source(spec, other) != nil {
		usual, other = other, usual
	}
	chosen := c.tie(prefix, spec,
		fieldValue{other, other, amountShape, "A number or a percentage. If set, it replaces " + usual + "."})
	yielding := amountShape
	yielding.isSet = func(value pipeline) pipeline { return template.All(notNull(value), template.IsNull(chosen)) }
	c.tie(prefix, spec, fieldValue{usual, usual, yielding, "A number or a percentage."})
}

func (c *chart) addNetworkPolicy() {
	e := c.plan.Extras.Policy
	if e == nil {
		return
	}
	prefix, spec := object.Path{"networkPolicy"}, placeAt(e, "spec")
	c.guard(e, c.declareSwitch(prefix, e, "Limit the traffic of the controller's pods."))
	c.tie(prefix, spec, fieldValue{"ingress", "ingress", objectsShape, "The traffic that may come in."})
	egress := c.tie(prefix, spec, fieldValue{"egress", "egress", objectsShape,
		"The traffic that may go out. If it is set, it must allow the API server."})
	c.editAt(spec, func(_ *draft, spec *template.Slot) {
		if listed := spec.At("policyTypes"); slices.Equal(object.Texts(listed.Data()), []string{"Ingress"}) {
			listed.Append(template.When(egress, template.String("Egress")))
		}
	})
}

func (c *chart) addExtraObjects() {
	anObject := schema{Type: anyMap.Type, Required: []string{"apiVersion", "kind", "metadata"}}
	c.declare("extraObjects", schema{Type: objects.Type, Items: &anObject}, []any{},
		"More objects to install with the controller. They are data, not templates.")
	c.templates = append(c.templates, "templates/extra-objects.yaml")
}
