package partials

import (
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/format"
	"github.com/bundle-gen/bundle-gen/generator/internal/format/helm/cases"
	"github.com/bundle-gen/bundle-gen/generator/internal/format/helm/template"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/webhook"
	"github.com/bundle-gen/bundle-gen/generator/internal/plan"
)

const resourcePolicy = "helm.sh/resource-policy"

func (p *partial) writeCRDs() {
	cfg := p.plan.Config
	if folder := cfg.KeptChart.CRDs; folder != "" { // each release would store them twice
		p.fail("is empty, since keptChart.crds writes the CRDs into " + folder + "; remove this include, or that key")
		return
	}
	if cfg.KeptChart.LeavesCRDs {
		p.fail("is empty, since keptChart.crds is false; remove this include, or that key")
		return
	}
	// It goes among the given annotations, so that one of those can still overrule it.
	keep := in.Read("keep").Then("default", template.Quote(strconv.FormatBool(cfg.CRDs.Keep)))
	isOverruled := template.Call("hasKey", in.Read("annotations"), template.Quote(resourcePolicy))
	p.under(template.All(template.Call("eq", keep, template.Quote("true")), template.Not(isOverruled)), func() {
		p.body.Action("$_ :=",
			template.Call("set", in.Read("annotations"), template.Quote(resourcePolicy), template.Quote("keep")))
	})
	for _, e := range p.plan.Entries {
		if e.Object.Is(kinds.CRD) {
			having := p.casesWith(e, func(*example) bool { return true })
			p.writeObject(e, having, cases.Of(p.plan.Cases...), p.callGivenService)
		}
	}
}

// WhyNoPlainFiles says why keptChart.crds cannot write the plan's CRDs into a folder, or returns "".
func WhyNoPlainFiles(p *plan.Plan) string {
	for _, e := range shippedCRDs(p) {
		if cause := needsTemplate(p, e); cause != "" {
			return cause
		}
	}
	return ""
}

func shippedCRDs(p *plan.Plan) []*plan.Entry {
	return slices.DeleteFunc(slices.Clone(p.Entries), func(e *plan.Entry) bool {
		return !e.Object.Is(kinds.CRD) || !e.IsOnByDefault(p.Config.DefaultAt)
	})
}

// needsTemplate says why no plain file can hold a CRD, or returns "".
func needsTemplate(p *plan.Plan, e *plan.Entry) string {
	differs := func(each plan.Case) bool { return e.Variants[each] == nil || e.Variants[each].IsChanged() }
	switch {
	case webhook.Converts(e.Object):
		return e.Object.ID().String() +
			" has a conversion webhook, whose Service's name and namespace cannot be templated in a plain file"
	case slices.ContainsFunc(p.Cases, differs):
		return "a patch makes " + e.Object.ID().String() + " differ by scope, which a plain file cannot"
	}
	return ""
}

// addCRDFiles names each file as controller-gen does, since that is what most charts have copied.
func addCRDFiles(out *format.Output, p *plan.Plan, report *diag.Report) {
	folder := path.Clean(filepath.ToSlash(p.Config.KeptChart.CRDs))
	areTemplates := strings.HasPrefix(folder+"/", "templates/")
	for _, e := range shippedCRDs(p) {
		if cause := needsTemplate(p, e); cause != "" {
			report.Errorf(p.Config.Pos("keptChart.crds"), "%s; set keptChart.crds to false "+
				"to keep the chart's own CRDs, or remove the key and include the partial gen.crds", cause)
		}

		tree := p.BaseTree(e)
		if areTemplates && p.Config.CRDs.Keep {
			tree = object.Copy(tree)
			object.Set(tree, object.String("keep"), "metadata", "annotations", resourcePolicy)
		}
		text, err := object.Stream([]*object.Node{tree})
		if areTemplates {
			text = []byte(template.Escape(string(text)))
		}
		custom := kinds.CustomOf(e.Object)
		file := path.Join(folder, custom.Group+"_"+custom.Plural+".yaml")
		out.Add(file, append([]byte("# "+format.KeptNotice+"\n"), text...), err)
	}
}
