package helm

import (
	"slices"

	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/format/helm/template"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/plan"
)

// olderChart is all that a chart does only to take the place of one that its users
// already have. Its zero value changes nothing. docs/fleets.md describes it.
type olderChart struct {
	// namesByRelease is set if the chart names things as `helm create` does.
	namesByRelease bool
	// prefixes are what the release's name replaces, beside the service's name.
	prefixes []string
	// ignoresWatch has cluster scope pass over watchNamespace, and not refuse it.
	ignoresWatch bool
	// openSchema lets through the values that the older chart had and this one lacks.
	openSchema bool
	// spellsOutImage keeps the image's tag in values.yaml, where tools may read it.
	spellsOutImage bool
}

func olderChartOf(p *plan.Plan) olderChart {
	cfg := p.Config
	older := olderChart{
		namesByRelease: cfg.Chart.Names == config.ReleaseNames,
		ignoresWatch:   cfg.Chart.IgnoreWatchInCluster,
		openSchema:     cfg.Chart.OpenSchema,
		spellsOutImage: cfg.Service.ForChart,
	}
	if older.namesByRelease && p.Controller != nil {
		older.prefixes = []string{p.Controller.Workload.Name()}
	}
	return older
}

// fullnameDescription describes fullnameOverride, if that means something else than usual.
func (o olderChart) fullnameDescription() string {
	if !o.namesByRelease {
		return ""
	}
	return "What the objects' names start with. " +
		"Empty means the release's name, with the chart's after it unless it holds that already."
}

// selectorHelper is the helper that gives a selector's label value.
func (o olderChart) selectorHelper() string {
	if o.namesByRelease {
		return "selectorValue"
	}
	return "name"
}

// Helm's usual labels.
const (
	nameLabel     = "app.kubernetes.io/name"
	instanceLabel = "app.kubernetes.io/instance"
	versionLabel  = "app.kubernetes.io/version"
)

// addOlderLabels tells releases apart by the instance label, and names the application on every object.
func (c *chart) addOlderLabels() {
	if !c.older.namesByRelease {
		return
	}
	c.templates = append(c.templates, "templates/_gen-names.tpl")
	c.declare("nameOverride", text, "", "Replaces the chart's name in the objects' names and labels.")
	version := template.Root.Read("Chart", "AppVersion").Then("replace", template.QuoteAll("+", "_")...)
	for _, e := range c.entries {
		c.edit(e, func(d *draft) {
			for _, link := range d.variant.Links {
				if labels := d.At(link.Path.Parent()...); link.Text[0].Kind == plan.SelectorValue && labels.IsMap() {
					labels.Set(template.Text{Pipeline: template.Root.Read("Release", "Name")}, instanceLabel)
				}
			}
			if name := d.At(labelsPath.At(nameLabel)...); name == nil || name.Data() != nil {
				d.Set(template.Text{Pipeline: c.include("appName")}, labelsPath.At(nameLabel)...)
			}
			d.Set(template.Text{Pipeline: version}, labelsPath.At(versionLabel)...)
		})
	}
}

// fitOlderName fits a name to its kind where it starts with the release's, which
// can hold dots, or pass 63 characters.
func (c *chart) fitOlderName(e *plan.Entry, name string, renamed pipeline) pipeline {
	if !c.older.namesByRelease || e == nil || e.Suffixed {
		return renamed
	}
	withoutDots := func(limit int) pipeline {
		return c.apply("names.label", template.List(renamed, template.Number(limit)))
	}
	isIndexedJob := e.Object.Is(job) && object.Text(e.Object.Root, "spec", "completionMode") == "Indexed"
	switch {
	case e.Object.Is(kinds.Service):
		return withoutDots(kinds.NameLimit)
	case e.Object.Is(kinds.StatefulSet) || isIndexedJob: // its pods' host names start with it
		return withoutDots(kinds.ShortNameLimit)
	case e.Object.Is(job): // it is the value of a label on the pods
		return c.labelValue(name)
	}
	return renamed
}

// refuseOlderNames is for the CRDs' own chart, where those have a conversion webhook.
func (c *chart) refuseOlderNames() {
	if c.older.namesByRelease {
		const lost = "with `chart.names: release`, the CRDs' own chart cannot find their conversion webhook's " +
			"Service; use the placement templates"
		c.report.Errorf(c.plan.Config.Pos("chart.names"), lost)
	}
}

// open lets a schema take keys that it does not know, and any text.
func (s *schema) open() {
	s.AdditionalProperties = nil
	if slices.Contains(s.Type, "string") && !slices.Contains(s.Type, "number") && s.Pattern != amount.Pattern {
		s.Pattern = ""
	}
	for _, property := range s.Properties {
		property.open()
	}
}
