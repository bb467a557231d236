package helm

import (
	"github.com/bundle-gen/bundle-gen/generator/internal/bundle"
	"github.com/bundle-gen/bundle-gen/generator/internal/format/helm/template"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/plan"
)

// keepOwnFields keeps values from bringing back the fields that the plan leaves
// out. It comes after the service's own values and patches, and before the workloads'.
func (c *chart) keepOwnFields() {
	for _, e := range c.entries {
		c.yieldToAutoscalers(e)
		if e.Object.Is(kinds.Secret) {
			c.edit(e, keepLiveKeys)
		}
	}
}

// yieldToAutoscalers keeps the source's number as the default of replicaCount.
// An install with an autoscaler gets the field only if that value is changed.
func (c *chart) yieldToAutoscalers(e *plan.Entry) {
	if len(e.Autoscalers) == 0 {
		return
	}
	replicas := object.Get(e.Source.Root, plan.ReplicasPath...)
	if number, _ := object.Int(replicas); number == 0 {
		return
	}
	if object.Get(c.base(e), plan.ReplicasPath...) == nil {
		c.objects[e].base = object.Copy(c.base(e))
		object.Set(c.base(e), replicas, plan.ReplicasPath...)
	}
	c.edit(e, func(d *draft) {
		var switches []pipeline
		for _, scaler := range e.Autoscalers {
			guards := c.objects[scaler].guards
			switch {
			case scaler.Variants[d.in] == nil:
			case len(guards) == 0:
				return
			default:
				switches = append(switches, template.All(guards...))
			}
		}
		if len(switches) > 0 {
			d.Set(template.When(template.Not(template.Any(switches...)), template.Data{Node: replicas}), plan.ReplicasPath...)
		}
	})
}

// keepLiveKeys writes what the cluster has into the empty keys that a TLS Secret
// must have. Writing the same again neither resets them nor conflicts.
func keepLiveKeys(d *draft) {
	namespace := template.TextOf(d.At("metadata", "namespace").Node())
	name := template.TextOf(d.At("metadata", "name").Node())
	secret := template.Call("lookup", template.Quote("v1"), template.Quote("Secret"), namespace, name)
	for _, path := range bundle.RequiredPlaceholders(d.variant.Tree) {
		key := d.At(path...)
		if !object.Equal(key.Data(), object.Get(d.variant.Tree, path...)) {
			continue // a value or a patch sets it
		}
		live := template.Call("dig", template.Quote("data"), template.Quote(path.Last()), template.Quote(""), secret)
		if path[0] == "stringData" {
			live = live.Then("b64dec")
		}
		key.Set(template.Text{Pipeline: live.Then("default", template.Quote(key.Text()))})
	}
}
