// Package diff is `diff`. It takes the installs of two releases, and gives what
// breaks an upgrade or loses users' data, the rights gained and lost, and the
// objects left behind.
package diff

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/bundle-gen/bundle-gen/generator/internal/config/offer"
	"github.com/bundle-gen/bundle-gen/generator/internal/install"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

// Report is what `diff` prints. docs/releasing.md describes its JSON.
type Report struct {
	Breaking []Change `json:"breaking"`
	Gained   []Change `json:"rightsGained"`
	Lost     []Change `json:"rightsLost"`
	Added    []Change `json:"added"`
	Changed  []Change `json:"changed"`
	Removed  []Change `json:"removed"`

	// leftBehind are the objects to delete, in an order that suits that.
	leftBehind []*install.Object
	// spared are the others that the new install lacks, each with the data that it holds.
	spared []Change
	modes  []offer.Mode
	crds   map[string]bool
	harms  map[string]harm
}

// Change is one difference.
type Change struct {
	// Subject is an object, a value or an account.
	Subject string `json:"subject"`
	Detail  string `json:"detail,omitempty"`
	Advice  string `json:"advice,omitempty"`
	// Modes are those that have it. They are empty if all that were compared do.
	Modes []offer.Mode `json:"modes,omitempty"`
}

// New returns a report without differences.
func New() *Report {
	none := []Change{}
	return &Report{
		Breaking: none, Gained: none, Lost: none, Added: none, Changed: none, Removed: none,
		crds: map[string]bool{}, harms: map[string]harm{},
	}
}

func (r *Report) breaks(subject, advice, format string, args ...any) {
	r.Breaking = append(r.Breaking, Change{Subject: subject, Detail: fmt.Sprintf(format, args...), Advice: advice})
}

// record adds a change of the installs that are being compared.
func (r *Report) record(list *[]Change, c Change) {
	i := slices.IndexFunc(*list, func(other Change) bool { return other.Subject == c.Subject && other.Detail == c.Detail })
	if i < 0 {
		i, *list = len(*list), append(*list, c)
	}
	if mode := r.modes[len(r.modes)-1]; !slices.Contains((*list)[i].Modes, mode) {
		(*list)[i].Modes = append((*list)[i].Modes, mode)
	}
}

// CompareModes reports the modes that are no longer offered.
func (r *Report) CompareModes(before, after offer.Offer) {
	for _, mode := range before.Modes {
		if !after.Has(mode) {
			r.breaks("install mode "+string(mode), "offer it again, or tell its users how to move to another", "it is no longer offered, so such an install cannot upgrade")
		}
	}
}

// Moves reports a changed default namespace.
func (r *Report) Moves(from, to string) {
	r.breaks("the default namespace", "keep it, or tell users to delete what --removed prints", "it goes from %s to %s, so applying the YAML or the kustomization installs a second controller", from, to)
}

// Compare adds the differences between one install and its successor.
func (r *Report) Compare(before, after *install.Install) {
	r.modes = append(r.modes, after.Mode)
	for _, old := range slices.Backward(before.Objects) {
		id := old.ID()
		switch o := after.Find(id.GroupKind, id.Namespace, id.Name); {
		case !before.Asked(old):
		case old.Is(kinds.CRD):
			r.compareCRD(old, o)
		case o == nil:
			r.remove(old, before.Catalog)
		case !object.Equal(old.Root, o.Root):
			r.record(&r.Changed, Change{Subject: id.String()})
			for _, field := range immutableChanges(old.Root, o.Root) {
				r.record(&r.Breaking, Change{Subject: id.String(), Detail: field + " cannot change", Advice: "keep it, or give the object a new name"})
			}
		}
	}
	for _, o := range after.Objects {
		if id := o.ID(); after.Asked(o) && before.Find(id.GroupKind, id.Namespace, id.Name) == nil && !o.Is(kinds.Namespace) {
			r.record(&r.Added, Change{Subject: id.String()})
		}
	}
	r.compareRights(before, after, "")
	if old, next := before.AtWidest(), after.AtWidest(); old != before || next != after {
		r.compareRights(old, next, ", with values that are off by default")
	}
}

// remove records an object that the new install lacks.
func (r *Report) remove(old *install.Object, catalog *kinds.Catalog) {
	subject := old.ID().String()
	if !old.Is(kinds.Namespace) {
		r.record(&r.Removed, Change{Subject: subject})
	}
	if contents := contentsOf(old.Object, catalog); contents != "" {
		r.spared = append(r.spared, Change{Subject: subject, Detail: "deleting it deletes " + contents})
	} else if !old.Is(kinds.Namespace) {
		r.leftBehind = append(r.leftBehind, old)
	}
}

// Spared returns the objects that LeftBehind leaves out, since they hold users' data.
func (r *Report) Spared() []Change { return r.spared }

// Finish puts the changes in order, once all installs are compared.
func (r *Report) Finish() {
	r.Removed = withoutBareRepeats(r.Removed)
	modes := len(slices.Compact(slices.Sorted(slices.Values(r.modes))))
	for _, s := range r.sections() {
		for i := range s.changes {
			if len(s.changes[i].Modes) == modes {
				s.changes[i].Modes = nil
			}
		}
		slices.SortStableFunc(s.changes, func(a, b Change) int { return cmp.Compare(a.Subject, b.Subject) })
	}
}

// LeftBehind returns just enough of each object for `kubectl delete -f`.
func (r *Report) LeftBehind() ([]byte, error) {
	var docs []*object.Node
	for _, o := range r.leftBehind {
		doc := object.New(o.ID().GroupKind, o.Name())
		object.Set(doc, object.Get(o.Root, "apiVersion"), "apiVersion")
		if o.Namespace() != "" {
			object.Set(doc, object.String(o.Namespace()), "metadata", "namespace")
		}
		docs = append(docs, doc)
	}
	return object.Stream(docs)
}

// Compared counts the pairs of installs so far.
func (r *Report) Compared() int { return len(r.modes) }
