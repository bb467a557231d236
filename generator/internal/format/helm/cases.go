package helm

import (
	"slices"

	"github.com/bundle-gen/bundle-gen/generator/internal/config/offer"
	"github.com/bundle-gen/bundle-gen/generator/internal/format/helm/cases"
	"github.com/bundle-gen/bundle-gen/generator/internal/format/helm/template"
	"github.com/bundle-gen/bundle-gen/generator/internal/plan"
)

// casesOf returns the offered cases that have an entry.
func (c *chart) casesOf(e *plan.Entry) []plan.Case {
	return slices.DeleteFunc(slices.Clone(c.plan.Cases), func(in plan.Case) bool { return e.Variants[in] == nil })
}

// withVariables returns a template's lines, after the variables that they use.
func (c *chart) withVariables(body *template.Writer) (string, error) {
	var head template.Writer
	if body.Uses(cases.Namespaced) {
		head.Action(string(cases.Namespaced)+" :=", c.isNamespaced())
	}
	if body.Uses(cases.WatchesOwn) {
		isOwn := template.Call("eq", c.include("mode"), template.Quote(string(offer.OwnNamespace)))
		head.Action(string(cases.WatchesOwn)+" :=", isOwn)
	}
	variables, _ := head.Text() // only data can fail to be written
	text, err := body.Text()
	return variables + text, err
}

func (c *chart) isNamespaced() pipeline {
	return template.Call("eq", c.read("installScope"), template.Quote(string(offer.NamespaceScope)))
}
