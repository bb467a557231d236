// Package helm is the Helm format. It takes a plan and gives a chart: placement
// becomes a range, cases become conditions, and holes become actions.
package helm

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/format"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/webhook"
	"github.com/bundle-gen/bundle-gen/generator/internal/parallel"
	"github.com/bundle-gen/bundle-gen/generator/internal/plan"
)

// features each declare some values, and say what those do to the objects. Their
// order is that of the edits.
var features = []func(*chart){
	(*chart).addProfiles,
	(*chart).addScope,
	(*chart).addNames,
	(*chart).addOlderLabels,
	(*chart).addCRDs,
	(*chart).addDefaultConfig,
	(*chart).addCustomResources,
	(*chart).addNamespaces,
	(*chart).addOwnValues,
	(*chart).addConditions,
	(*chart).addLeases,
	(*chart).addWebhookPort,
	(*chart).addPatches,
	(*chart).keepOwnFields,
	(*chart).addClusterDomain,
	(*chart).findServing,
	(*chart).addWebhookSwitch,
	(*chart).addWebhooks,
	(*chart).addIssuer,
	(*chart).addCertificate,
	(*chart).addMirror,
	(*chart).addWorkloads,
	(*chart).shareAccounts,
	(*chart).addRBAC,
	(*chart).addGuards,
	(*chart).addBudget,
	(*chart).addNetworkPolicy,
	(*chart).addMetrics,
	(*chart).addMetadata,
	(*chart).addExtensions,
	(*chart).addOwnCollections,
	(*chart).yieldRivals,
	(*chart).addWebhookSelectors,
	(*chart).addNotes,
	(*chart).addExtraObjects,
	(*chart).addScopeChecks,
	(*chart).checkTexts,
	(*chart).addRecord,
}

// Format returns the files of the chart.
func Format(p *plan.Plan, report *diag.Report) format.Files {
	placement := p.Config.CRDs.Placement
	c := newChart(p, report, p.Config.ChartName(), func(e *plan.Entry) bool {
		return !isCRD(e) || placement == config.InTemplates
	})
	c.templates = append(c.templates, "templates/validate.yaml", "templates/NOTES.txt", "README.md")
	for _, feature := range features {
		feature(c)
	}
	c.checkReads()
	c.checkValues()
	if report.Failed() {
		return nil
	}
	if placement == config.InFolder {
		c.writeCRDFolder()
	}
	return c.write(cmp.Or(p.Config.Chart.Description, "Installs "+c.name+"."), c.usersTemplates())
}

// CRDFormat returns the files of the CRDs' own chart.
func CRDFormat(p *plan.Plan, report *diag.Report) format.Files {
	c := newChart(p, report, p.Config.ChartName()+"-crds", isCRD)
	c.forCRDs = true
	c.templates = append(c.templates, "templates/NOTES.txt", "README.md")
	if slices.ContainsFunc(p.Objects, webhook.Converts) { // their webhook's Service follows these
		c.refuseOlderNames()
		c.addNames()
		c.addCertificate()
	}
	c.addCRDs()
	c.addMetadata()
	c.addRecord()
	return c.write("Installs the CRDs of "+p.Config.Name+".", nil)
}

// usersTemplates returns the files that the user's templates add to the chart, or put in the place of an object's.
func (c *chart) usersTemplates() []string {
	cfg := c.plan.Config
	var files []string
	for _, name := range cfg.OwnTemplates("chart/templates/") {
		file := strings.TrimPrefix(name, "chart/")
		files = append(files, file)
		if slices.Contains(c.templates, file) {
			const taken = "template %s would take the place of ours, which the chart needs; " +
				"give it another name, or replace ours on purpose as chart/%s"
			c.report.Errorf(cfg.TemplatePos(name), taken, name, path.Base(file))
		}
	}
	return files
}

func (c *chart) write(description string, users []string) format.Files {
	c.writeMetadata(description)
	c.writeObjects()
	c.fillRecord()
	c.writeDescribed(users)
	c.prepareFirst(users)
	c.report.Add(c.Err)
	c.checkIncludes()
	c.warnOfSize()
	c.warnOfEarlyHooks()
	return c.Files
}

// writeDescribed writes the files that only read the finished chart, side by side.
func (c *chart) writeDescribed(users []string) {
	values := parallel.Start(func() written { return writtenAs(c.valuesText()) })
	schema := parallel.Start(func() written { return writtenAs(c.schemaText()) })
	data := c.templateData()
	data.Profiles = c.profileData(users)
	for _, file := range c.templates {
		text, err := c.plan.Config.Render("chart/"+strings.TrimPrefix(file, "templates/"), data)
		c.Add(file, text, err)
	}
	data.strict = true
	for _, file := range users {
		text, err := c.plan.Config.Render("chart/"+file, data)
		c.Add(file, text, err)
	}
	c.Add("values.yaml", values().text, values().err)
	c.Add("values.schema.json", schema().text, schema().err)
}

// written is a file's text, or why there is none.
type written struct {
	text []byte
	err  error
}

func writtenAs(text []byte, err error) written { return written{text, err} }

// prepareFirst has the values completed before Helm renders a template of the
// user's, which does not ask for that itself. Helm starts in the deepest folder.
func (c *chart) prepareFirst(users []string) {
	if len(c.plan.Config.OwnTemplates("chart/")) == 0 {
		return
	}
	depth := 1
	for _, file := range users {
		depth = max(depth, strings.Count(file, "/"))
	}
	c.Add("templates/"+strings.Repeat("prepare/", depth)+"values.yaml", []byte(c.templateHead()), nil)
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
	m := metadata{
		Chart:      cfg.Chart,
		APIVersion: "v2",
		Name:       c.name,
		Type:       "application",
		Version:    cfg.ChartVersion(),
		AppVersion: cfg.Version,
	}
	m.Description = description
	c.AddYAML("Chart.yaml", "", object.From(m))
}
