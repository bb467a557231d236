package helm

import (
	"slices"

	"github.com/bundle-gen/bundle-gen/generator/internal/bundle"
	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/format"
	"github.com/bundle-gen/bundle-gen/generator/internal/format/helm/template"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/plan"
)

// pipeline is short for the type that most lines here deal in.
type pipeline = template.Pipeline

// chart is what the features have said of a chart so far.
type chart struct {
	format.Output
	plan   *plan.Plan
	report *diag.Report
	name   string
	// forCRDs is set in the chart that holds only the CRDs.
	forCRDs bool
	older   olderChart
	// profiles are the choices of that value. There are none if the chart lacks it.
	profiles []config.Profile

	entries []*plan.Entry
	objects map[*plan.Entry]*chartObject

	values []value
	// renames are the config's values that move a standard one.
	renames []*bundle.OwnValue
	// reads and includes are the values and helpers that the config names.
	reads    []read
	includes []inclusion
	// accounts are the values of the workloads' ServiceAccounts.
	accounts []accountValues
	serving  serving
	// webhookServices are those whose workloads need not serve while webhooks.enabled is off.
	webhookServices []*object.Object
	// webhookPort is nil if the chart lacks that value.
	webhookPort *webhookPort
	// hasSelectors and hasClusterDomain are set if it has those.
	hasSelectors, hasClusterDomain bool
	// globalPullSecrets reads that value, if the chart has it.
	globalPullSecrets pipeline

	// preparations are the actions that change the values before they are read.
	preparations []pipeline
	// record describes the values to later charts. imageDefaults go into it, each as PATH=DEFAULT.
	record        record
	imageDefaults []string
	// ownDefaults are by the pipeline that reads the value.
	ownDefaults map[pipeline]*ownDefault
	notes       []note
	scope       scopeData
	// helpers go into _helpers.tpl. templates are the files made from templates/chart.
	helpers   []namedHelper
	templates []string
}

// chartObject is what they have said of one object.
type chartObject struct {
	// stem names its file.
	stem string
	// edits put actions into each version of its tree.
	edits []func(*draft)
	// guards are conditions on it, beyond its part and its cases.
	guards []pipeline
	// copiesFor gives the namespaces for each of which there is a copy, if a value lists them.
	copiesFor pipeline
	// substitute takes its place under a condition, if it is set.
	substitute *substitute
	// labels and annotations give more of those, if they are set.
	labels, annotations pipeline
	// name is the pipeline that names it, if a value can.
	name pipeline
	// automount reads the value that says whether a ServiceAccount's token is mounted, if there is one.
	automount pipeline
	// claims are the fields that values set.
	claims pathIndex[claim]
	// base is the object as the default install has it.
	base *object.Node
}

// substitute is an action, and the condition under which it runs.
type substitute struct{ condition, action pipeline }

type namedHelper struct{ Name, Pipeline pipeline }

func newChart(p *plan.Plan, report *diag.Report, name string, isWanted func(*plan.Entry) bool) *chart {
	c := &chart{
		plan:    p,
		report:  report,
		name:    name,
		older:   olderChartOf(p),
		objects: map[*plan.Entry]*chartObject{},
		templates: []string{
			"templates/_helpers.tpl", "templates/_gen-merge.tpl", "templates/_gen-values.tpl", "templates/_gen-data.tpl",
		},
	}
	for _, v := range p.Values.All {
		if v.Renames != "" {
			c.renames = append(c.renames, v)
		}
	}
	stems := format.StemsOf(p, report)
	for _, e := range p.Entries {
		c.objects[e] = &chartObject{stem: stems[e]}
		if isWanted(e) && slices.ContainsFunc(p.Cases, func(in plan.Case) bool { return e.Variants[in] != nil }) {
			c.entries = append(c.entries, e)
		}
	}
	return c
}

// edit has a change made to each version of an entry's tree, after those that came before.
func (c *chart) edit(e *plan.Entry, change func(*draft)) {
	c.objects[e].edits = append(c.objects[e].edits, change)
}

// guard has an entry exist only while a condition holds.
func (c *chart) guard(e *plan.Entry, condition pipeline) {
	c.objects[e].guards = append(c.objects[e].guards, condition)
}

// base returns an entry's object as the default install has it.
func (c *chart) base(e *plan.Entry) *object.Node {
	o := c.objects[e]
	if o.base == nil {
		o.base = c.plan.BaseTree(e)
	}
	return o.base
}

// helper returns a helper's name. Such names are global across subcharts, so ours start with the chart's.
func (c *chart) helper(name string) pipeline { return template.Quote(c.name + "." + name) }

// define adds a helper that is one pipeline.
func (c *chart) define(name string, body pipeline) {
	c.helpers = append(c.helpers, namedHelper{c.helper(name), body})
}

// defineCondition gives a condition that is true or false a name, and returns the pipeline that asks for it.
func (c *chart) defineCondition(name string, condition pipeline) pipeline {
	c.define(name, template.Call("ternary", template.Quote("true"), template.Quote(""), condition))
	return c.include(name)
}

// include calls a helper with the root context, and with the arguments if any.
func (c *chart) include(helper string, args ...pipeline) pipeline {
	if len(args) == 0 {
		return c.apply(helper, template.Root)
	}
	return c.apply(helper, template.List(append([]pipeline{template.Root}, args...)...))
}

// apply calls a helper with one argument.
func (c *chart) apply(helper string, arg pipeline) pipeline {
	return template.Call("include", c.helper(helper), arg)
}
