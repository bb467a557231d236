// Package cases tells a plan's cases apart in a Helm template. It takes sets of
// cases, and gives the conditions under which they hold.
package cases

import (
	"github.com/bundle-gen/bundle-gen/generator/internal/format/helm/template"
	"github.com/bundle-gen/bundle-gen/generator/internal/plan"
)

// Variables that a template defines if it uses them.
const (
	Namespaced    template.Pipeline = "$namespaced"
	WatchesOwn    template.Pipeline = "$watchesOwn"
	ThisNamespace template.Pipeline = "$namespace"
)

// Of returns the cases as a set.
func Of(cases ...plan.Case) template.Cases {
	var set template.Cases
	for _, in := range cases {
		set |= 1 << in
	}
	return set
}

// conditions are in the order of their length.
var conditions = []struct {
	holdsIn   template.Cases
	condition template.Pipeline
}{
	{Of(plan.WatchingOwn, plan.WatchingOthers), Namespaced},
	{Of(plan.WatchingOwn), WatchesOwn},
	{Of(plan.ClusterWide), template.Not(Namespaced)},
	{Of(plan.ClusterWide, plan.WatchingOthers), template.Not(WatchesOwn)},
	{Of(plan.WatchingOthers), template.All(Namespaced, template.Not(WatchesOwn))},
	{Of(plan.ClusterWide, plan.WatchingOwn), template.Any(template.Not(Namespaced), WatchesOwn)},
}

// Tell returns the shortest condition that tells some cases from the other possible ones.
var Tell template.Telling = func(some, possible template.Cases) template.Pipeline {
	for _, c := range conditions {
		if c.holdsIn&possible == some {
			return c.condition
		}
	}
	return template.True // the table has every set but that of all three cases
}
