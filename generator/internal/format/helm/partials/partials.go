// Package partials feeds a chart that is kept by hand. It takes a plan, and gives named
// templates for its roles, CRDs, webhooks and watch setting, or plain CRD files.
//
// A partial is a function of the dict that it is given, and reads no value of the chart.
package partials

import (
	"path"
	"slices"

	"github.com/bundle-gen/bundle-gen/generator/internal/config/offer"
	"github.com/bundle-gen/bundle-gen/generator/internal/config/tmpl"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/format"
	"github.com/bundle-gen/bundle-gen/generator/internal/format/helm/cases"
	"github.com/bundle-gen/bundle-gen/generator/internal/format/helm/template"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/webhook"
	"github.com/bundle-gen/bundle-gen/generator/internal/plan"
	"github.com/bundle-gen/bundle-gen/templates"
)

type pipeline = template.Pipeline

// CRDFile is the file of the chart that defines gen.crds.
const CRDFile = "templates/_bundle-gen-crds.tpl"

// data is what templates/partials can use.
type data struct {
	Notice, Name, Service string
	// The bodies of the partials.
	RBAC, Rules, Webhooks, Watch, CRDs string
	// WatchList is the container's list that gen.watch is for.
	WatchList            string
	Converts, WatchesOwn bool

	DefaultScope     offer.Scope
	Modes            string
	AnyNamespaceMode offer.Mode
	InjectCA         string

	BadScope, BadNamespace, BadWatched, ModeNotOffered string
}

// Format returns the files that go into the kept chart.
func Format(p *plan.Plan, report *diag.Report) format.Files {
	var out format.Output
	kept := p.Config.KeptChart
	if kept.CRDs != "" {
		addCRDFiles(&out, p, report)
	}
	if kept.Partials {
		addPartials(&out, p)
	}
	report.Add(out.Err)
	return out.Files
}

func addPartials(out *format.Output, p *plan.Plan) {
	examples, err := examplesOf(p)
	if out.Fail(err); err != nil {
		return
	}
	body := func(name string, write func(*partial), needs ...string) string {
		each := &partial{plan: p, examples: examples, name: name, needs: needs}
		write(each)
		text, err := each.text()
		out.Fail(err)
		return text
	}
	converts := slices.ContainsFunc(p.Objects, webhook.Converts)
	var forConversion []string
	if converts {
		forConversion = []string{namespaceKey, serviceKey}
	}

	d := data{
		Notice:           format.KeptNotice,
		Name:             p.Config.KeptChart.Name,
		Service:          p.Config.Name,
		RBAC:             body("rbac", (*partial).writeRBAC, nameKey, namespaceKey, accountKey),
		Rules:            body("rules", (*partial).writeRules, tierKey),
		Webhooks:         body("webhooks", (*partial).writeWebhooks, nameKey, namespaceKey, serviceKey),
		Watch:            body("watch", (*partial).writeWatch, namespaceKey),
		CRDs:             body("crds", (*partial).writeCRDs, forConversion...),
		WatchList:        usualList(p.Config),
		Converts:         converts,
		WatchesOwn:       p.Offer.WatchesOwn,
		DefaultScope:     p.Offer.DefaultScope(),
		Modes:            p.Offer.ModeList(),
		AnyNamespaceMode: offer.OwnNamespace,
		InjectCA:         webhook.InjectCA,
		BadScope:         offer.BadScope,
		BadNamespace:     offer.BadNamespace,
		BadWatched:       offer.BadWatched,
		ModeNotOffered:   offer.ModeNotOffered,
	}
	if i := slices.IndexFunc(p.Offer.Modes, func(m offer.Mode) bool { return m != offer.AllNamespaces }); i >= 0 {
		d.AnyNamespaceMode = p.Offer.Modes[i]
	}
	// The CRDs have a file of their own, so that the other stays short enough to review.
	for _, file := range []string{"templates/_bundle-gen.tpl", CRDFile} {
		text, err := tmpl.Render(templates.Files, "partials/"+path.Base(file), d)
		out.Add(file, text, err)
	}
}

// The keys of a partial's dict that more than one file reads.
const (
	nameKey      = "name"
	namespaceKey = "namespace"
	accountKey   = "serviceAccount"
	serviceKey   = "service"
	tierKey      = "tier"
)

// in is the install that the dict asks for, as gen.install gives it.
const in pipeline = "$in"

// partial is one named template in the making.
type partial struct {
	plan     *plan.Plan
	examples []*example
	name     string
	// needs are the keys that its dict must have.
	needs []string
	body  template.Writer
}

func (p *partial) helper(name string) string { return p.plan.Config.KeptChart.Name + ".gen." + name }

func (p *partial) include(helper string, args ...pipeline) pipeline {
	return template.Call("include", template.Quote(p.helper(helper)), template.List(args...))
}

// fail has every call of the partial end with a message.
func (p *partial) fail(message string) {
	p.body.Action("", template.Call("fail", template.Quote(p.helper(p.name)+" "+message)))
}

// text returns the partial's lines, after the check of its dict and the variables that they use.
func (p *partial) text() (string, error) {
	var head template.Writer
	args := append([]pipeline{template.Quote(p.name), template.Dot}, template.QuoteAll(p.needs...)...)
	head.Action(string(in)+" :=", p.include("install", args...).Then("fromJson"))
	if p.body.Uses(cases.Namespaced) {
		head.Action(string(cases.Namespaced)+" :=", modeIs("ne", offer.AllNamespaces))
	}
	if p.body.Uses(cases.WatchesOwn) {
		head.Action(string(cases.WatchesOwn)+" :=", modeIs("eq", offer.OwnNamespace))
	}
	variables, _ := head.Text() // only data can fail to be written
	lines, err := p.body.Text()
	return variables + lines, err
}

func modeIs(comparison string, mode offer.Mode) pipeline {
	return template.Call(comparison, in.Read("mode"), template.Quote(string(mode)))
}

// under writes lines that count only while a condition holds.
func (p *partial) under(condition pipeline, write func()) {
	if condition == template.True {
		write()
		return
	}
	p.body.Action("if", condition)
	write()
	p.body.Action("end", "")
}
