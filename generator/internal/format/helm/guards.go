package helm

import (
	"github.com/bundle-gen/bundle-gen/generator/internal/config/offer"
	"github.com/bundle-gen/bundle-gen/generator/internal/format/helm/cases"
	"github.com/bundle-gen/bundle-gen/generator/internal/format/helm/template"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/plan"
)

// guardData is what the chart's notes say of the guard of one pair of kinds.
type guardData struct {
	Target, Referrer string
	// IsClusterWide is set if the target has no namespace, and SeesAll if the referrer has none.
	IsClusterWide, SeesAll bool
	Namespaces             []string
}

// addGuards lets an install switch off the policies that refuse to delete what is in use, and widen their sight.
func (c *chart) addGuards() {
	if len(c.plan.Guards) == 0 {
		return
	}
	c.templates = append(c.templates, "templates/_gen-in-use.tpl", "templates/validate-in-use.yaml")
	enabled := c.declare("inUse.enabled", boolean, true,
		"Refuse to delete a resource while another refers to it. It needs Kubernetes 1.30.")
	name := schema{Type: text.Type, Pattern: `^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$`}
	listed := c.declare("inUse.namespaces", schema{Type: texts.Type, Items: &name}, []any{},
		"More namespaces in which to look for referrers. "+
			"Those outside the resource's own, the watched ones and the listed ones are not seen.")

	for _, e := range c.entries {
		if e.Guard == nil {
			continue
		}
		c.guard(e, enabled)
		if e.Option() != offer.ChartOnly {
			continue
		}
		c.objects[e].copiesFor = c.items(listed).Then("uniq")
		c.edit(e, func(d *draft) {
			d.Set(template.Text{Pipeline: template.Join(c.nameOf(e), template.Quote("."), cases.ThisNamespace)},
				"metadata", "name")
			d.Set(template.Text{Pipeline: cases.ThisNamespace}, plan.ReferrersNamespace...)
		})
	}
}

func (c *chart) guardData() []guardData {
	var all []guardData
	for _, g := range c.plan.Guards {
		all = append(all, guardData{
			Target:        g.Target.Kind,
			Referrer:      g.Referrer.Kind,
			IsClusterWide: g.Target.Scope == kinds.Cluster,
			SeesAll:       !g.ReadsEachNamespace(),
			Namespaces:    g.Namespaces,
		})
	}
	return all
}
