package partials

import (
	"slices"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/format/helm/cases"
	"github.com/bundle-gen/bundle-gen/generator/internal/format/helm/template"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/webhook"
	"github.com/bundle-gen/bundle-gen/generator/internal/plan"
)

// fill is the partials' way of filling holes.
func (p *partial) fill(text plan.Text) template.Node {
	if text[0].Kind == plan.WatchedNamespaces {
		return template.Inline{Pipeline: in.Read("watched").Then("toJson")}
	}
	var pieces []pipeline
	for _, piece := range text {
		pieces = append(pieces, p.pieces(piece)...)
	}
	return template.Text{Pipeline: template.Join(pieces...)}
}

func (p *partial) pieces(piece plan.Piece) []pipeline {
	switch piece.Kind {
	case plan.InstallNamespace:
		return []pipeline{p.namespace()}
	case plan.ThisNamespace:
		return []pipeline{cases.ThisNamespace}
	case plan.WatchList:
		return []pipeline{in.Read("watchList")}
	case plan.ObjectName:
		return p.nameOf(piece)
	default:
		return []pipeline{template.Quote(piece.Value)}
	}
}

// namespace reads the install's. A partial that does not always need it asks for it where it does.
func (p *partial) namespace() pipeline {
	if slices.Contains(p.needs, namespaceKey) {
		return in.Read(namespaceKey)
	}
	message := p.helper(p.name) + ` needs the key "namespace" here, since a name holds it; add it to the dict`
	return template.Call("required", template.Quote(message), in.Read(namespaceKey))
}

// nameOf gives the name of an object of the sources, as the chart has it.
func (p *partial) nameOf(piece plan.Piece) []pipeline {
	renamed := p.renamed(piece.Value)
	key := ""
	switch e := piece.Of; {
	case e == nil:
	case e.Object.Is(kinds.ServiceAccount) && piece.Value == accountOf(p.plan):
		key = accountKey
	case e.Object.Is(kinds.Service) && piece.Value == webhookService(p.plan):
		key = serviceKey
	case e.Suffixed && slices.Contains(p.needs, namespaceKey):
		return append(renamed, in.Read("suffix"))
	case e.Suffixed:
		suffix := template.Call("and", cases.Namespaced, template.Join(template.Quote("."), p.namespace()))
		return append(renamed, suffix.Then("default", template.Quote("")))
	}
	switch {
	case key == "":
		return renamed
	case slices.Contains(p.needs, key):
		return []pipeline{in.Read(key)}
	}
	return []pipeline{in.Read(key).Then("default", template.Join(renamed...))}
}

// renamed puts the dict's name in the place of the service's at the start of a name, or else in front of it.
func (p *partial) renamed(name string) []pipeline {
	service := p.plan.Config.Name
	rest, starts := strings.CutPrefix(name, service)
	switch {
	case starts && rest == "":
		return []pipeline{in.Read(nameKey)}
	case starts && strings.ContainsAny(rest[:1], "-.:"):
		return []pipeline{in.Read(nameKey), template.Quote(rest)}
	}
	// web and <service>-web must stay two.
	isTaken := func(stem string) bool {
		return slices.ContainsFunc(p.plan.Entries, func(e *plan.Entry) bool { return e.Object.Name() == service+"-"+stem })
	}
	if stem := kinds.Free(name, isTaken); stem != name {
		isOwnName := template.Call("empty", in.Read("prefix"))
		distinct := template.Call("ternary", template.Quote(name), template.Quote(stem), isOwnName)
		return []pipeline{in.Read("prefix"), distinct}
	}
	return []pipeline{in.Read("prefix"), template.Quote(name)}
}

// webhookService returns the name of the Service that the dict's service stands for, or "":
// of those that webhooks call, the controller's.
func webhookService(p *plan.Plan) string {
	var called []*object.Object
	for _, o := range p.Objects {
		for _, call := range webhook.Calls(o.Root) {
			if service := p.Resolve(kinds.Service, call.Namespace(), call.Name()); service != nil {
				called = append(called, service)
			}
		}
	}
	called = object.Narrow(called, func(service *object.Object) bool {
		return p.Controller != nil && p.Controller.Workload.IsSelectedBy(service, "spec", "selector")
	})
	if len(called) == 0 {
		return ""
	}
	return called[0].Name()
}
