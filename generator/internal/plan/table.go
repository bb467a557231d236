package plan

import (
	"cmp"
	"slices"

	"github.com/bundle-gen/bundle-gen/generator/internal/bundle"
	"github.com/bundle-gen/bundle-gen/generator/internal/config/condition"
	"github.com/bundle-gen/bundle-gen/generator/internal/config/offer"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/workload"
)

// table is the entries of a plan while it is made.
type table struct {
	all      []*Entry
	bySource map[*object.Object]*Entry
	catalog  *kinds.Catalog
	// taken has the kinds and names in use. Namespaces do not count: any of them may be a watched one.
	taken map[object.ID]bool
}

// newTable has each of the Bundle's objects unchanged in every case.
func newTable(b *bundle.Bundle) *table {
	t := &table{bySource: map[*object.Object]*Entry{}, catalog: b.Catalog, taken: map[object.ID]bool{}}
	for _, o := range b.Objects {
		e := t.add(o, allCases...)
		e.Source = o
		t.bySource[o] = e
	}
	return t
}

// of returns the entry of one of the Bundle's objects.
func (t *table) of(o *object.Object) *Entry { return t.bySource[o] }

// add enters an object that the cases hold unchanged.
func (t *table) add(o *object.Object, cases ...Case) *Entry {
	e := &Entry{Object: o, Base: &Variant{Part: t.partOf(o.ID()), Tree: o.Root}}
	for _, c := range cases {
		e.Variants[c] = &Variant{Part: e.Base.Part, Tree: o.Root}
	}
	t.take(o.ID())
	t.all = append(t.all, e)
	return e
}

// addOption enters an object that an install holds only if it asks for the option.
func (t *table) addOption(option offer.Option, o *object.Object, cases ...Case) *Entry {
	e := t.add(o, cases...)
	e.When = append(e.When, condition.Asks(option))
	return e
}

func (t *table) take(id object.ID) {
	id.Namespace = ""
	t.taken[id] = true
}

// freeName returns the name, with a number after it if an object of any of the kinds has it.
func (t *table) freeName(name string, of ...object.GroupKind) string {
	return kinds.Free(name, func(free string) bool { return t.isTaken(free, of...) })
}

func (t *table) isTaken(name string, of ...object.GroupKind) bool {
	return slices.ContainsFunc(of, func(k object.GroupKind) bool { return t.taken[object.ID{GroupKind: k, Name: name}] })
}

func (t *table) partOf(id object.ID) offer.Part {
	switch {
	case id.GroupKind == kinds.CRD:
		return offer.CRDs
	case id.Namespace != "" || t.catalog.ClusterScoped(id.GroupKind):
		return offer.Cluster
	}
	return offer.Controller
}

// rbacKinds are those among which a role and its binding need a name of their own, in both scopes.
var rbacKinds = []object.GroupKind{kinds.Role, kinds.ClusterRole, kinds.RoleBinding, kinds.ClusterRoleBinding}

// sortToApply sorts the entries so that nothing is applied before what it needs,
// and webhooks come after what they would be asked about.
func sortToApply(catalog *kinds.Catalog, entries []*Entry) {
	slices.SortStableFunc(entries, func(a, b *Entry) int {
		x, y := a.Object.ID(), b.Object.ID()
		return cmp.Or(cmp.Compare(applyRank(catalog, x.GroupKind), applyRank(catalog, y.GroupKind)), x.Compare(y))
	})
}

func applyRank(catalog *kinds.Catalog, kind object.GroupKind) int {
	switch {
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
	case workload.Is(kind):
		return 7
	case catalog.Defines(kind):
		return 8
	case kind == kinds.APIService || kind.Group == kinds.AdmissionGroup:
		return 9
	case kinds.IsBuiltin(kind):
		return 5
	}
	return 6
}
