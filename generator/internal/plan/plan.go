// Package plan decides what each scope does to a Bundle. It takes the Bundle and
// gives, for every object and case, its part, its placement, a JSON patch, and
// the fields that depend on the install. No format decides any of that itself.
package plan

import (
	"slices"

	"github.com/bundle-gen/bundle-gen/generator/internal/bundle"
	"github.com/bundle-gen/bundle-gen/generator/internal/config/condition"
	"github.com/bundle-gen/bundle-gen/generator/internal/config/offer"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

// Plan is every install of a service.
type Plan struct {
	*bundle.Bundle
	// Entries are in an order that applies.
	Entries []*Entry
	// Cases are those that the service offers.
	Cases  []Case
	Extras Extras
	// Clashes are the namespaces in which two of the objects would be one.
	Clashes []Clash
	// ScopeNotes are the notes that only concern namespace scope.
	ScopeNotes []diag.Finding

	bySource map[*object.Object]*Entry
}

// New makes the plan. It returns nil if it reported an error.
func New(b *bundle.Bundle, report *diag.Report) *Plan {
	cases := casesOf(b.Offer)
	entries := newTable(b)
	var scopeNotes diag.Report

	// What namespace scope does to the sources.
	markMainRole(b, entries)
	scopeWorkloads(b, entries)
	scopeAdmission(b, entries, &scopeNotes)
	scopeRBAC(b, entries, &scopeNotes, report)

	// The user's patches see that result, and scope then has the last word.
	applyScopedPatches(b, entries, cases, &scopeNotes, report)

	// What only some installs hold. The installer role must cover all that comes before it.
	addGrants(b, entries, report)
	addGuards(b, entries, report)
	addSwitches(b.Values.Switches, entries)
	addAggregatedRoles(b, entries)
	if offersNamespaceScope(cases) {
		addInstallerRole(b, entries)
	}
	extras := addExtras(b, entries, report)

	// No object comes or goes from here on, and no field after keepOwnFields.
	sortToApply(b.Catalog, entries.all)
	settleNames(b, entries.all, &scopeNotes)
	keepOwnFields(b, entries, report)
	link(b, entries.all, report)
	markCases(entries.all)
	if report.Failed() {
		return nil
	}

	p := &Plan{
		Bundle:   b,
		Entries:  entries.all,
		Cases:    cases,
		Extras:   extras,
		Clashes:  findClashes(entries.all, cases),
		bySource: entries.bySource,
	}
	if p.OffersNamespaceScope() {
		p.ScopeNotes = scopeNotes.Findings()
	}
	return p
}

// EntryOf returns the entry of one of the Bundle's objects, or nil.
func (p *Plan) EntryOf(o *object.Object) *Entry { return p.bySource[o] }

// Shipped returns each object that some install holds, as the first case with it has it.
func (p *Plan) Shipped() []*object.Object {
	objects := []*object.Object{p.Namespace}
	for _, e := range p.Entries {
		if trees := e.Trees(); len(trees) > 0 {
			objects = append(objects, &object.Object{Root: trees[0], Pos: e.Object.Pos})
		}
	}
	return objects
}

// OffersNamespaceScope reports whether the service has a mode in namespace scope.
func (p *Plan) OffersNamespaceScope() bool { return offersNamespaceScope(p.Cases) }

// Offers reports whether an install can ask for the option.
func (p *Plan) Offers(option offer.Option) bool {
	return slices.ContainsFunc(p.Entries, func(e *Entry) bool { return e.Option() == option })
}

// HasSwitches reports whether a value can give an install more than it has by default.
func (p *Plan) HasSwitches() bool {
	return slices.ContainsFunc(p.Entries, func(e *Entry) bool {
		return e.Conditional != nil || slices.ContainsFunc(e.When, (*condition.Condition).ReadsValues)
	})
}
