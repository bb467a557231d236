// Package helm is the Helm format. It takes a plan and gives a chart: placement
// becomes a range, cases become conditions, and holes become actions.
package helm

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/bundle"
	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/format"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/plan"
)

// features each declare some values, and say what those do to the objects. Their
// order is that of the edits, and of values.yaml.
var features = []func(*chart){
	(*chart).addScope,
	(*chart).addNames,
	(*chart).addReleaseLabels,
	(*chart).addCRDs,
	(*chart).addDefaultConfig,
	(*chart).addCustomResources,
	(*chart).addNamespaces,
	(*chart).addOwnValues,
	(*chart).addGrants,
	(*chart).addPatches,
	(*chart).keepOwnFields,
	(*chart).addWebhooks,
	(*chart).addCertificate,
	(*chart).addMirror,
	(*chart).addWorkloads,
	(*chart).shareAccounts,
	(*chart).addRBAC,
	(*chart).addBudget,
	(*chart).addNetworkPolicy,
	(*chart).addMetrics,
	(*chart).addMetadata,
	(*chart).addExtensions,
	(*chart).addNotes,
	(*chart).addExtraObjects,
	(*chart).checkTexts,
	(*chart).addRecord,
}

type chart struct {
	format.Output
	plan   *plan.Plan
	report *diag.Report
	name   string
	// forCRDs is set in the chart that holds only the CRDs.
	forCRDs        bool
	entries        []*plan.Entry
	values         []value
	uses, includes []use
	notes          []note
	// edits put placeholders into each version of an entry's tree.
	edits map[*plan.Entry][]func(tree *object.Node)
	// editing is the case of the tree that the edits are run on.
	editing plan.Case
	// renames are the config's values that move a standard one.
	renames []bundle.Tie
	// claims are the fields that values set.
	claims map[*plan.Entry]*pathIndex[claim]
	// extensions are the pipelines that chart.patches add to a map of strings.
	extensions map[*object.Node][]string
	// patched has the patch behind each node that one changed.
	patched map[*object.Node]diag.Pos
	// removed has the items that chart.patches take out of lists, each with its conditions. "" is always.
	removed map[*object.Node][]string
	// created has the maps and lists that chart.patches add under a condition.
	created map[*object.Node]bool
	// guards are conditions on an entry, beyond its part and its cases.
	guards map[*plan.Entry][]string
	// more are the values with an entry's further labels and annotations.
	more map[*plan.Entry]moreMetadata
	// accounts are the pipelines that name ServiceAccounts; accountNames, their values.
	accounts     map[*plan.Entry]string
	accountNames []object.Path
	bases        map[*plan.Entry]*object.Node
	// accountValues are those of the workloads' ServiceAccounts.
	accountValues []accountValues
	// substitutes take an entry's place under a condition.
	substitutes map[*plan.Entry]substitute
	// preparations are the actions that change the values before they are read.
	preparations []string
	// globalPullSecrets reads that value, if the chart has it.
	globalPullSecrets string
	// record describes the values to later charts. imageDefaults go into it, each as PATH=DEFAULT.
	record        record
	imageDefaults []string
	// helpers go into _helpers.tpl. templates are the files made from templates/chart.
	helpers   []namedHelper
	templates []string
	// own are the user's templates for the chart.
	own []string
}

// substitute is an action, and the condition under which it runs.
type substitute struct{ condition, action string }

type namedHelper struct{ Name, Pipeline string }

func newChart(p *plan.Plan, report *diag.Report, name string, wanted func(*plan.Entry) bool) *chart {
	c := &chart{
		plan:        p,
		report:      report,
		name:        name,
		templates:   []string{"templates/_helpers.tpl", "templates/_gen-values.tpl", "templates/_gen-data.tpl"},
		edits:       map[*plan.Entry][]func(*object.Node){},
		guards:      map[*plan.Entry][]string{},
		substitutes: map[*plan.Entry]substitute{},
		more:        map[*plan.Entry]moreMetadata{},
		accounts:    map[*plan.Entry]string{},
		bases:       map[*plan.Entry]*object.Node{},
		claims:      map[*plan.Entry]*pathIndex[claim]{},
		extensions:  map[*object.Node][]string{},
		patched:     map[*object.Node]diag.Pos{},
		removed:     map[*object.Node][]string{},
		created:     map[*object.Node]bool{},
	}
	for _, t := range p.Ties {
		if t.Renames != "" {
			c.renames = append(c.renames, t)
		}
	}
	for _, e := range p.Entries {
		if wanted(e) && slices.ContainsFunc(p.Cases, func(in plan.Case) bool { return e.Variants[in] != nil }) {
			c.entries = append(c.entries, e)
		}
	}
	return c
}

// Format returns the files of the chart.
func Format(p *plan.Plan, report *diag.Report) format.Files {
	placement := p.Config.CRDs.Placement
	c := newChart(p, report, p.Config.ChartName(), func(e *plan.Entry) bool { return !isCRD(e) || placement == config.InTemplates })
	c.templates = append(c.templates, "templates/validate.yaml", "templates/NOTES.txt", "README.md")
	for _, feature := range features {
		feature(c)
	}
	c.checkUses(report)
	if c.checkValues(report); report.Failed() {
		return nil
	}
	if placement == config.InFolder {
		c.writeCRDFolder(report)
	}
	for _, name := range p.Config.OwnTemplates("chart/templates/") {
		file := strings.TrimPrefix(name, "chart/")
		if c.own = append(c.own, file); slices.Contains(c.templates, file) {
			report.Errorf(p.Config.TemplatePos(name), "template %s would take the place of ours, which the chart needs; give it another name, or replace ours on purpose as chart/%s", name, path.Base(file))
		}
	}
	return c.write(report, "Installs "+c.name+".")
}

// CRDFormat returns the files of the CRDs' own chart.
func CRDFormat(p *plan.Plan, report *diag.Report) format.Files {
	c := newChart(p, report, p.Config.ChartName()+"-crds", isCRD)
	c.forCRDs, c.templates = true, append(c.templates, "templates/NOTES.txt", "README.md")
	if slices.ContainsFunc(p.Objects, plan.Converts) { // their webhook's Service follows these
		if c.followsRelease() {
			report.Errorf(p.Config.Pos("chart.names"), "with names that follow the release, the CRDs' own chart cannot find their conversion webhook's Service; use the placement templates")
		}
		c.addNames()
		c.addCertificate()
	}
	c.addCRDs()
	c.addMetadata()
	c.addRecord()
	return c.write(report, "Installs the CRDs of "+p.Config.Name+".")
}

func (c *chart) write(report *diag.Report, description string) format.Files {
	c.writeMetadata(description)
	c.writeValues()
	c.writeSchema()
	c.writeObjects()
	data := c.templateData()
	for _, file := range c.templates {
		text, err := c.plan.Config.Render("chart/"+strings.TrimPrefix(file, "templates/"), data)
		c.Add(file, text, err)
	}
	data.strict = true
	for _, file := range c.own { // each is new, or replaces an object's
		text, err := c.plan.Config.Render("chart/"+file, data)
		c.Add(file, text, err)
	}
	c.prepareFirst()
	report.Add(c.Err)
	c.checkIncludes()
	c.warnOfSize(report)
	c.warnOfEarlyHooks(report)
	return c.Files
}

// prepareFirst has the values completed before Helm renders a template of the
// user's, which does not ask for that itself. Helm starts in the deepest folder.
func (c *chart) prepareFirst() {
	if len(c.plan.Config.OwnTemplates("chart/")) == 0 {
		return
	}
	depth := 1
	for _, file := range c.own {
		depth = max(depth, strings.Count(file, "/"))
	}
	text := templateNotice + "\n{{- " + c.include("values.prepare") + " }}\n"
	c.Add("templates/"+strings.Repeat("prepare/", depth)+"values.yaml", []byte(text), nil)
}

func (c *chart) edit(e *plan.Entry, change func(tree *object.Node)) {
	c.edits[e] = append(c.edits[e], change)
}

func (c *chart) guard(e *plan.Entry, condition string) { c.guards[e] = append(c.guards[e], condition) }

// helper returns a helper's quoted name. Such names are global across subcharts,
// so ours start with the chart's.
func (c *chart) helper(name string) string { return strconv.Quote(c.name + "." + name) }

// define adds a helper that is one pipeline.
func (c *chart) define(name, pipeline string) {
	c.helpers = append(c.helpers, namedHelper{c.helper(name), pipeline})
}

// include calls a helper with the root context, and with the arguments if any.
func (c *chart) include(helper string, args ...string) string {
	context := "$"
	if len(args) > 0 {
		context = call("list $", args...)
	}
	return call("include "+c.helper(helper), context)
}

// metadata is Chart.yaml.
type metadata struct {
	config.Chart
	APIVersion string `json:"apiVersion"`
	Name       string `json:"name"`
	Type       string `json:"type"`
	Version    string `json:"version"`
	AppVersion string `json:"appVersion"`
}

func (c *chart) writeMetadata(description string) {
	cfg := c.plan.Config
	m := metadata{cfg.Chart, "v2", c.name, "application", strings.TrimPrefix(cfg.Version, "v"), cfg.Version}
	if m.Description = cmp.Or(m.Description, description); c.forCRDs {
		m.Description = description
	}
	c.AddYAML("Chart.yaml", "", object.From(m))
}
