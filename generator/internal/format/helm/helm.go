// Package helm is the Helm format. It takes a plan and gives a chart: placement
// becomes a range, cases become conditions, and holes become actions.
package helm

import (
	"strconv"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/format"
	"github.com/bundle-gen/bundle-gen/generator/internal/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/plan"
	"github.com/bundle-gen/bundle-gen/generator/internal/tmpl"
	"github.com/bundle-gen/bundle-gen/templates"
)

// features each declare some values, and say what those do to the objects.
var features = []func(*chart){
	(*chart).addScope,
	(*chart).addNames,
	(*chart).addCRDs,
	(*chart).addCustomResources,
	(*chart).addImage,
	(*chart).addOptionalRoles,
	(*chart).addCertificate,
	(*chart).addLabels,
}

type chart struct {
	format.Output
	plan   *plan.Plan
	values []value
	// edits put placeholders into each version of an entry's tree.
	edits map[*plan.Entry][]func(tree *object.Node)
	// guards are conditions on an entry, beyond its part and its cases.
	guards map[*plan.Entry][]string
}

// Format returns the files of the chart.
func Format(p *plan.Plan) (format.Files, error) {
	c := &chart{plan: p, edits: map[*plan.Entry][]func(*object.Node){}, guards: map[*plan.Entry][]string{}}
	for _, feature := range features {
		feature(c)
	}
	c.writeMetadata()
	c.writeValues()
	c.writeObjects()
	data := c.templateData()
	for _, file := range []string{"templates/_helpers.tpl", "templates/validate.yaml", "templates/NOTES.txt", "README.md"} {
		text, err := tmpl.Render(templates.Files, "chart/"+strings.TrimPrefix(file, "templates/"), data)
		c.Add(file, text, err)
	}
	return c.Files, c.Err
}

func (c *chart) edit(e *plan.Entry, change func(tree *object.Node)) {
	c.edits[e] = append(c.edits[e], change)
}

// entryOf returns the entry of one of the Bundle's objects.
func (c *chart) entryOf(o *object.Object) *plan.Entry {
	for _, e := range c.plan.Entries {
		if e.Source == o {
			return e
		}
	}
	return nil
}

// include calls a helper with the root context, and with the arguments if any.
// Helper names are global across subcharts, so ours start with the chart's.
func (c *chart) include(helper string, args ...string) string {
	context := "$"
	if len(args) > 0 {
		context = call("list $", args...)
	}
	return call("include "+strconv.Quote(c.plan.Config.Name+"."+helper), context)
}

// metadata is Chart.yaml.
type metadata struct {
	APIVersion  string `json:"apiVersion"`
	Name        string `json:"name"`
	Description string `json:"description"`
	Type        string `json:"type"`
	Version     string `json:"version"`
	AppVersion  string `json:"appVersion"`
}

func (c *chart) writeMetadata() {
	cfg := c.plan.Config
	c.AddYAML("Chart.yaml", "", object.From(metadata{
		APIVersion: "v2", Name: cfg.Name, Description: "Installs " + cfg.Name + ".", Type: "application",
		Version: strings.TrimPrefix(cfg.Version, "v"), AppVersion: cfg.Version,
	}))
}
