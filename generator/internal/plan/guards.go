package plan

import (
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/bundle"
	"github.com/bundle-gen/bundle-gen/generator/internal/bundle/inuse"
	"github.com/bundle-gen/bundle-gen/generator/internal/config/condition"
	"github.com/bundle-gen/bundle-gen/generator/internal/config/offer"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

var blindGuard = diag.NewNote("guard-sees-nothing",
	"A cluster-scoped kind is protected, and no namespace is listed in which to look for its referrers.",
	"list the referrers' namespaces under `namespaces`")

// ReferrersNamespace is where a guard's binding says whose referrers it sees.
var ReferrersNamespace = object.Path{"spec", "paramRef", "namespace"}

// addGuards gives each guard its policy, and a binding for each namespace in which it looks for referrers.
func addGuards(b *bundle.Bundle, entries *table, report *diag.Report) {
	for _, g := range b.Guards {
		x := guarding{Guard: g, bundle: b, entries: entries, cases: allCases}
		if g.Target.Scope == kinds.Cluster { // a tenant guards only its own namespaces
			x.cases = []Case{ClusterWide}
		}
		x.policy = x.add(kinds.ValidatingPolicy, "", g.PolicySpec()).Object.Name()
		if !g.ReadsEachNamespace() {
			x.bind("", "")
			continue
		}

		if g.Target.Scope == kinds.Namespaced {
			x.bind("", "").edit(seeEachWatched)
		} else if len(g.Namespaces) == 0 {
			const message = "%s is cluster-scoped, so its delete protection sees each %s only in listed namespaces, " +
				"and none is listed"
			report.Note(blindGuard.At(g.Pos, message, g.Target.Kind, g.Referrer.Kind).
				Advise("list the referrers' namespaces under `namespaces`, or in the chart's inUse.namespaces"))
		}
		for _, namespace := range g.Namespaces {
			x.bind("-in-"+namespace, namespace)
		}
		// The chart makes a copy of this one for each namespace that its user lists.
		pattern := x.bind("-listed", "")
		pattern.When = append(pattern.When, condition.Asks(offer.ChartOnly))
	}
}

// guarding adds the objects of one guard.
type guarding struct {
	*inuse.Guard
	bundle  *bundle.Bundle
	entries *table
	cases   []Case
	policy  string
}

func (x guarding) add(kind object.GroupKind, suffix string, spec any) *Entry {
	name := strings.ToLower(x.bundle.Config.Name + "-" + x.Target.Kind + "-used-by-" + x.Referrer.Kind + suffix)
	o := x.bundle.NewObject(kind, "", x.entries.freeName(kinds.NameFor(kind, name), kind))
	o.Pos = x.Pos
	object.Set(o.Root, object.From(spec), "spec")
	e := x.entries.add(o, x.cases...)
	e.Guard = x.Guard
	return e
}

// bind adds a binding. In namespace scope it holds for what is deleted in the watched namespaces.
func (x guarding) bind(suffix, referrersNamespace string) *Entry {
	e := x.add(kinds.ValidatingPolicyBinding, suffix, x.BindingSpec(x.policy, referrersNamespace))
	e.edit(func(ed *editor) { ed.confineAdmission(x.bundle.Catalog, e.Object, new(diag.Report)) })
	return e
}

// seeEachWatched turns the binding for the deleted resource's own namespace into one for each
// watched namespace. An install that watches only its own needs no more than the first.
func seeEachWatched(ed *editor) {
	if ed.in == WatchingOthers {
		ed.putHole(ReferrersNamespace, Piece{Kind: ThisNamespace})
		ed.variant.PerNamespace = true
	}
}
