// Package plan decides what each scope does to a Bundle. It takes the Bundle and
// gives, for every object and case, its part, its placement, a JSON patch, and
// the fields that depend on the install. No format decides any of that itself.
package plan

import (
	"cmp"
	"slices"

	"github.com/bundle-gen/bundle-gen/generator/internal/bundle"
	"github.com/bundle-gen/bundle-gen/generator/internal/config/offer"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

// Case is a condition on an install. Installs in one case differ only in what
// fills their holes.
type Case int

// The cases.
const (
	ClusterWide Case = iota
	WatchingOwn
	WatchingOthers
	caseCount
)

var namespaceCases = []Case{WatchingOwn, WatchingOthers}

// CaseOf returns the case that a mode falls in.
func CaseOf(mode offer.Mode) Case {
	switch mode {
	case offer.AllNamespaces:
		return ClusterWide
	case offer.OwnNamespace:
		return WatchingOwn
	default:
		return WatchingOthers
	}
}

// Plan is every install of a service.
type Plan struct {
	*bundle.Bundle
	// Entries are in an order that applies.
	Entries []*Entry
	// Cases are those that the service offers.
	Cases  []Case
	Extras Extras
	// ScopeNotes are the notes that only concern namespace scope.
	ScopeNotes []diag.Finding

	entries map[*object.Object]*Entry
}

// Entry is one object through all cases.
type Entry struct {
	// Object is what the patches start from.
	Object *object.Object
	// Source is the Bundle's object that this one stands for, if there is one.
	Source *object.Object
	// File and PatchFile are the stems of its files' names. Entries that take
	// each other's place share a File.
	File, PatchFile string
	// Option is set if installs hold the object only on request.
	Option offer.Option
	// Conditional is set for the role of a grant, and for its binding.
	Conditional *Conditional
	// Autoscalers are the entries that set this workload's replicas.
	Autoscalers []*Entry
	// Base is the unpatched object.
	Base *Variant
	// Variants has nil for a case without the object.
	Variants [caseCount]*Variant
	// Fixed is set if the name never changes; Suffixed, if in namespace scope the
	// install namespace goes after it.
	Fixed, Suffixed bool
}

// Variant is an entry in one case.
type Variant struct {
	Part offer.Part
	// PerNamespace places a copy in each watched namespace.
	PerNamespace bool
	// Patch leads from the entry's Object to Tree. Both may hold holes.
	Patch object.Patch
	Tree  *object.Node
	// Links are the fields of Tree that depend on the install, holes included.
	Links []Link
}

// planner holds what the steps of New share.
type planner struct {
	*Plan
	report *diag.Report
	// scope gathers the notes that only concern namespace scope.
	scope   diag.Report
	taken   map[object.ID]bool
	dropped map[string]bool
	// feedEnv and guarded are envSources and guardedNames, which hold for every entry.
	feedEnv map[string]bool
	guarded map[kinds.Resource][]string
}

// New makes the plan. It returns nil if it reported an error.
func New(b *bundle.Bundle, report *diag.Report) *Plan {
	p := planner{Plan: &Plan{Bundle: b, entries: map[*object.Object]*Entry{}}, report: report, taken: map[object.ID]bool{}, dropped: map[string]bool{}}
	for _, mode := range b.Offer.Modes {
		p.Cases = append(p.Cases, CaseOf(mode))
	}
	p.Cases = slices.Compact(p.Cases)
	for _, o := range b.Objects {
		e := p.add(o, ClusterWide, WatchingOwn, WatchingOthers)
		e.Source, p.entries[o] = o, e
	}
	for _, step := range []func(){
		p.nameMainFiles,
		p.scopeWorkloads,
		p.scopeAdmission,
		p.pruneRoles,
		p.scopeClusterRoles,
		p.scopeBuiltinBindings,
		p.keepLeaderElection,
		p.applyScopedPatches,
		p.addGrants,
		p.switchOff,
		p.addAggregatedRoles,
		p.addInstallerRole,
		p.addExtras,
		p.order,
		p.settleNames,
		p.nameFiles,
		p.keepOwnFields,
		p.link,
		p.markCases,
	} {
		step()
	}
	if p.OffersNamespaceScope() {
		p.ScopeNotes = p.scope.Findings()
	}
	if report.Failed() {
		return nil
	}
	return p.Plan
}

// EntryOf returns the entry of one of the Bundle's objects, or nil.
func (p *Plan) EntryOf(o *object.Object) *Entry { return p.entries[o] }

// OffersNamespaceScope reports whether the service has a mode in namespace scope.
func (p *Plan) OffersNamespaceScope() bool { return p.Cases[len(p.Cases)-1] != ClusterWide }

// Offers reports whether an install can ask for the option.
func (p *Plan) Offers(option offer.Option) bool {
	return slices.ContainsFunc(p.Entries, func(e *Entry) bool { return e.Option == option })
}

// add enters an object that the cases hold unchanged.
func (p *planner) add(o *object.Object, cases ...Case) *Entry {
	e := &Entry{Object: o, Base: &Variant{Part: p.partOf(o.ID()), Tree: o.Root}}
	for _, c := range cases {
		e.Variants[c] = &Variant{Part: e.Base.Part, Tree: o.Root}
	}
	id := o.ID()
	id.Namespace = ""
	p.taken[id] = true
	p.Entries = append(p.Entries, e)
	return e
}

// freeName returns the name, with a number after it if an object of any of the
// kinds has it. Namespaces do not count: any of them may be a watched one.
func (p *planner) freeName(name string, of ...object.GroupKind) string {
	return kinds.Free(name, func(free string) bool { return p.isTaken(free, of...) })
}

func (p *planner) isTaken(name string, of ...object.GroupKind) bool {
	return slices.ContainsFunc(of, func(k object.GroupKind) bool { return p.taken[object.ID{GroupKind: k, Name: name}] })
}

func (p *planner) partOf(id object.ID) offer.Part {
	switch {
	case id.GroupKind == kinds.CRD:
		return offer.CRDs
	case id.Namespace != "" || p.Catalog.ClusterScoped(id.GroupKind):
		return offer.Cluster
	}
	return offer.Controller
}

// leaveOut takes the entry out of namespace scope.
func (e *Entry) leaveOut() { e.Variants[WatchingOwn], e.Variants[WatchingOthers] = nil, nil }

// namespaced returns the entry in namespace scope, or nil. What the two cases
// of that scope hold, and in which part, is the same.
func (e *Entry) namespaced() *Variant { return e.Variants[WatchingOwn] }

// order sorts the entries so that nothing is applied before what it needs, and
// webhooks come after what they would be asked about.
func (p *planner) order() {
	rank := func(e *Entry) int {
		switch kind := e.Object.ID().GroupKind; {
		case kind == kinds.Namespace:
			return 0
		case kind == kinds.CRD:
			return 1
		case kind == kinds.ServiceAccount:
			return 2
		case kinds.IsRole(kind):
			return 3
		case kinds.IsBinding(kind):
			return 4
		case kinds.PodSpec(kind) != nil:
			return 7
		case p.Catalog.Defines(kind):
			return 8
		case kind == kinds.APIService || kind.Group == kinds.AdmissionGroup:
			return 9
		case kinds.IsBuiltin(kind):
			return 5
		}
		return 6
	}
	slices.SortStableFunc(p.Entries, func(a, b *Entry) int {
		return cmp.Or(cmp.Compare(rank(a), rank(b)), a.Object.ID().Compare(b.Object.ID()))
	})
}
