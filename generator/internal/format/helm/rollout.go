package helm

import (
	"cmp"

	"github.com/bundle-gen/bundle-gen/generator/internal/format/helm/template"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/plan"
)

// strategyKeys are the fields in which workloads say how their pods are replaced.
var strategyKeys = map[object.GroupKind]string{
	kinds.Deployment:  "strategy",
	kinds.StatefulSet: "updateStrategy",
	kinds.DaemonSet:   "updateStrategy",
}

// addRollout declares how many pods a workload has, and how they are replaced.
func (c *chart) addRollout(prefix object.Path, e *plan.Entry) {
	spec, kind := placeAt(e, "spec"), e.Object.ID().GroupKind
	if kind == kinds.Deployment || kind == kinds.StatefulSet {
		c.addReplicas(prefix, spec)
	}
	key, hasStrategy := strategyKeys[kind]
	if !hasStrategy {
		return
	}
	strategy := mapShape
	strategy.write = func(c *chart, value pipeline) template.Node {
		return template.Block{Pipeline: c.apply("strategy", value)}
	}
	c.tie(prefix, spec,
		fieldValue{"strategy", key, strategy, "How pods are replaced."},
		fieldValue{"revisionHistoryLimit", "revisionHistoryLimit", countShape, "How many old revisions are kept."})

	// A DaemonSet may keep its rollingUpdate under any type.
	if kind == kinds.DaemonSet {
		return
	}
	if c.differsByScope(spec, key) {
		c.ownScopedStrategy(spec, key)
		return
	}
	group, name := groupOf(c.pathOf(prefix.At("strategy")))
	args := append([]pipeline{template.Root, group, template.Quote(name), template.Quote(key)}, c.identityOf(e)...)
	c.prepareIf(c.read(partSwitches[e.Base.Part]), "values.ownStrategy", args...)
}

// ownScopedStrategy does for the finished field what values.ownStrategy does for
// the value, since under a scope's patch the value alone does not tell the type.
func (c *chart) ownScopedStrategy(spec place, key string) {
	c.useComposeHelpers()
	c.editAt(spec, func(d *draft, holder *template.Slot) {
		group := template.NewSlot(template.NewMap())
		group.Set(cmp.Or(holder.At(key).Node(), template.Node(template.NewMap())), "strategy")
		finished := c.defineIn(d, "strategy."+c.objects[d.entry].stem, group.Value, "")
		args := append([]pipeline{finished, template.Quote(key)}, c.identityOf(d.entry)...)
		owned := c.include("compose.strategy", args...)
		holder.Set(template.With{Pipeline: owned, Body: template.Block{Pipeline: template.Dot}}, key)
	})
}

func (c *chart) addReplicas(prefix object.Path, spec place) {
	replicas := fieldValue{"replicaCount", "replicas", countShape, "The number of pods. 0 stops them."}
	if c.source(spec, "replicas") == nil {
		// 1 is what Kubernetes makes of no number, which an autoscaler may rely on.
		replicas.shape.zero = 1
		replicas.shape.isSet = func(value pipeline) pipeline {
			return template.All(notNull(value), template.Call("ne", template.Call("int", value), template.Number(1)))
		}
	}
	if len(spec.entry.Autoscalers) > 0 {
		replicas.description += " Beside an autoscaler, it is written only when changed."
	}
	c.tie(prefix, spec, replicas)
}
