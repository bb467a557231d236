package partials

import (
	"github.com/bundle-gen/bundle-gen/generator/internal/format/helm/cases"
	"github.com/bundle-gen/bundle-gen/generator/internal/format/helm/template"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/webhook"
	"github.com/bundle-gen/bundle-gen/generator/internal/plan"
)

// edit changes one version of an object. The tree is that of the version before any action stood in it.
type edit func(draft *template.Slot, tree *object.Node)

// writeObject writes an entry as the given cases have it, under the conditions that it has.
func (p *partial) writeObject(e *plan.Entry, having []plan.Case, possible template.Cases, change edit) {
	exists := p.holds(e.When...)
	if len(having) == 0 || exists == template.False {
		return
	}
	var versions []template.Version
	perNamespace := false
	for _, each := range having {
		v := e.Variants[each]
		perNamespace = perNamespace || v.PerNamespace
		draft := template.NewSlot(template.Data{Node: v.Tree})
		for _, link := range v.Links {
			if !link.OnlyRenamed {
				draft.Set(p.fill(link.Text), link.Path...)
			}
		}
		change(draft, v.Tree)
		p.addGiven(draft, "labels")
		p.addGiven(draft, "annotations")
		versions = append(versions, template.Version{Cases: cases.Of(each), Node: draft.Value})
	}

	inCase := template.True
	if cases.Of(having...) != possible {
		inCase = cases.Tell(cases.Of(having...), possible)
	}
	p.under(all(inCase, exists), func() {
		if perNamespace {
			p.body.Action("range "+string(cases.ThisNamespace)+" :=", in.Read("watched"))
			defer p.body.Action("end", "")
		}
		p.body.Document(cases.Tell.Merge(versions))
	})
}

// addGiven lays the dict's labels or annotations over an object's own.
func (p *partial) addGiven(draft *template.Slot, field string) {
	var own []pipeline
	for _, pair := range draft.At("metadata", field).Fields() {
		if text := template.TextOf(pair.Value); text != "" {
			own = append(own, template.Quote(pair.Key.Value), text)
		}
	}
	pairs := p.include("pairs", template.Call("dict", own...), in.Read(field))
	draft.Set(template.With{Pipeline: pairs, Body: template.Block{Pipeline: template.Dot}}, "metadata", field)
}

// casesWith returns the offered cases in which an entry passes a test.
func (p *partial) casesWith(e *plan.Entry, test func(*example) bool) []plan.Case {
	var having []plan.Case
	for _, x := range p.examples {
		if e.Variants[x.in] != nil && test(x) {
			having = append(having, x.in)
		}
	}
	return having
}

func (p *partial) writeWebhooks() {
	for _, e := range p.plan.Entries {
		if kinds.IsWebhooks(e.Object.ID().GroupKind) {
			having := p.casesWith(e, func(*example) bool { return true })
			p.writeObject(e, having, cases.Of(p.plan.Cases...), p.callGivenService)
		}
	}
}

// callGivenService points an object's webhooks at the dict's Service, even where keepNames has that, and at its CA.
func (p *partial) callGivenService(draft *template.Slot, tree *object.Node) {
	for _, path := range webhook.ClientConfigs(tree) {
		name := object.Text(tree, path.At("service", "name")...)
		if name == "" || name != webhookService(p.plan) {
			continue
		}
		config := draft.At(path...)
		config.Set(template.Text{Pipeline: in.Read(serviceKey)}, "service", "name")
		ca := in.Read("caBundle")
		config.Set(template.Either(ca, template.Text{Pipeline: ca}, config.At("caBundle").Node()), "caBundle")
	}
}
