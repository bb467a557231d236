package helm

import (
	"cmp"
	"strconv"

	"github.com/bundle-gen/bundle-gen/generator/internal/format/helm/template"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

var selectorTerm = schema{
	Type:     anyMap.Type,
	Required: []string{"key", "operator"},
	Properties: map[string]*schema{
		"key":      &str,
		"operator": {Type: str.Type, Enum: []string{"In", "NotIn", "Exists", "DoesNotExist"}},
		"values":   &texts,
	},
	AdditionalProperties: closedMap,
}

var labelSelector = schema{
	Type: anyMap.Type,
	Properties: map[string]*schema{
		"matchLabels":      &textMap,
		"matchExpressions": {Type: objects.Type, Items: &selectorTerm},
	},
	AdditionalProperties: closedMap,
}

// addWebhookSelectors lets an install narrow what the admission webhooks see.
// It comes late, to apply on top of whatever else sets a selector.
func (c *chart) addWebhookSelectors() {
	c.addWebhookSelector("namespaceSelector",
		"A label selector for the namespaces that the webhooks see. "+
			"A namespace must also match each webhook's own, and in namespace scope be a watched one.")
	c.addWebhookSelector("objectSelector",
		"A label selector for the objects that the webhooks see. An object must also match each webhook's own.")
}

func (c *chart) addWebhookSelector(key, description string) {
	configurations := c.plan.OfKind(kinds.ValidatingWebhooks, kinds.MutatingWebhooks)
	if len(configurations) == 0 || !c.isFree(object.Path{"webhooks", key}) {
		return
	}
	value := c.declare("webhooks."+key, labelSelector, struct{}{}, description)
	c.hasSelectors = true
	// Every webhook has the limit there. With a named template in cluster scope too, one line serves both.
	hasLimit := key == "namespaceSelector" && c.plan.OffersNamespaceScope()
	for _, o := range configurations {
		c.edit(c.plan.EntryOf(o), func(d *draft) {
			for i, hook := range d.At("webhooks").Items() {
				own := template.Quote("")
				if selector := hook.At(key); selector != nil || hasLimit {
					name := cmp.Or(hook.At("name").Text(), strconv.Itoa(i))
					own = c.defineSelector(d, name, key, selector)
				}
				merged := c.apply("mergeSelectors", template.List(own, value))
				hook.Set(template.With{Pipeline: merged, Body: template.Block{Pipeline: template.Dot}}, key)
			}
		})
	}
}

// defineSelector moves a webhook's own selector, which may be nil, into a named template.
func (c *chart) defineSelector(d *draft, hook, key string, selector *template.Slot) pipeline {
	holder := template.NewSlot(template.NewMap())
	if selector != nil {
		holder.Set(selector.Value, key)
	}
	return c.defineIn(d, key+"."+c.objects[d.entry].stem+"."+hook, holder.Value,
		"The webhook's own selector, which the values can only narrow.")
}
