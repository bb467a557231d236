package helm

import (
	"slices"

	"github.com/bundle-gen/bundle-gen/generator/internal/config/offer"
	"github.com/bundle-gen/bundle-gen/generator/internal/format/helm/template"
	"github.com/bundle-gen/bundle-gen/generator/internal/plan"
)

// Variables that a template defines if it uses them.
const (
	namespaced    pipeline = "$namespaced"
	watchesOwn    pipeline = "$watchesOwn"
	thisNamespace pipeline = "$namespace"
)

func only(in plan.Case) template.Cases { return 1 << in }

var (
	inCluster = only(plan.ClusterWide)
	inOwn     = only(plan.WatchingOwn)
	inOthers  = only(plan.WatchingOthers)
)

// caseConditions are in the order of their length.
var caseConditions = []struct {
	holdsIn   template.Cases
	condition pipeline
}{
	{inOwn | inOthers, namespaced},
	{inOwn, watchesOwn},
	{inCluster, template.Not(namespaced)},
	{inCluster | inOthers, template.Not(watchesOwn)},
	{inOthers, template.All(namespaced, template.Not(watchesOwn))},
	{inCluster | inOwn, template.Any(template.Not(namespaced), watchesOwn)},
}

// tell returns the shortest condition that tells some cases from the other possible ones.
var tell template.Telling = func(some, possible template.Cases) pipeline {
	for _, c := range caseConditions {
		if c.holdsIn&possible == some {
			return c.condition
		}
	}
	return template.True // the table has every set but that of all three cases
}

// casesOf returns the offered cases that have an entry.
func (c *chart) casesOf(e *plan.Entry) []plan.Case {
	return slices.DeleteFunc(slices.Clone(c.plan.Cases), func(in plan.Case) bool { return e.Variants[in] == nil })
}

func setOf(cases []plan.Case) template.Cases {
	var set template.Cases
	for _, in := range cases {
		set |= only(in)
	}
	return set
}

// withVariables returns a template's lines, after the variables that they use.
func (c *chart) withVariables(body *template.Writer) (string, error) {
	var head template.Writer
	if body.Uses(namespaced) {
		head.Action(string(namespaced)+" :=", c.isNamespaced())
	}
	if body.Uses(watchesOwn) {
		isOwn := template.Call("eq", c.include("mode"), template.Quote(string(offer.OwnNamespace)))
		head.Action(string(watchesOwn)+" :=", isOwn)
	}
	variables, _ := head.Text() // only data can fail to be written
	text, err := body.Text()
	return variables + text, err
}

func (c *chart) isNamespaced() pipeline {
	return template.Call("eq", c.read("installScope"), template.Quote(string(offer.NamespaceScope)))
}
