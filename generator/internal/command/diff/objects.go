package diff

import (
	"slices"

	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/install"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

var (
	objectAdded = define("object-added", diag.Note, "Only NEW has an object.",
		"no action is needed if the change is intended")
	objectChanged = define("object-changed", diag.Note, "An object differs.",
		"no action is needed if the change is intended")
	objectRemoved = define("object-removed", diag.Note, "Only OLD has an object.",
		"tell those who upgrade with kubectl or kustomize to delete what --removed prints")
)

func (r *Report) compareObjects(before, after *install.Install) {
	for _, old := range slices.Backward(before.Objects) {
		id := old.ID()
		next := after.Find(id.GroupKind, id.Namespace, id.Name)
		switch {
		case !before.Asked(old):
		case old.Is(kinds.CRD):
			r.compareCRD(old, next)
		case next == nil:
			r.remove(old, before.Catalog)
		case !object.Equal(old.Root, next.Root):
			r.record(&r.Changed, objectChanged.At(next.Pos, "%s", r.changedFields(old.Root, next.Root)).On(id.String()))
			for _, f := range immutableChanges(old, next) {
				r.record(&r.Breaking, advised(f))
			}
		}
	}
	for _, o := range after.Objects {
		id := o.ID()
		if after.Asked(o) && before.Find(id.GroupKind, id.Namespace, id.Name) == nil && !o.Is(kinds.Namespace) {
			r.record(&r.Added, objectAdded.At(o.Pos, "").On(id.String()))
		}
	}
}

var (
	upgradeBreaks = diag.NewNote("upgrade-breaks", "Under `diff --removed`, a change breaks the upgrade.",
		"run `bundle-gen diff` without --removed, and fix what it reports")
	dataSpared = diag.NewNote("data-spared", "`diff --removed` leaves out an object that contains users' data.",
		"delete it by hand once nobody needs its data")
)

// remove records an object that the new install lacks.
func (r *Report) remove(old *install.Object, catalog *kinds.Catalog) {
	id := old.ID()
	if !old.Is(kinds.Namespace) {
		r.record(&r.Removed, objectRemoved.At(nowhere, "").On(id.String()))
	}
	if contents := contentsOf(old.Object, catalog); contents != "" {
		r.spared = append(r.spared, dataSpared.At(nowhere,
			"the new install lacks this too, and it is not listed: %s: deleting it deletes %s", id, contents).
			On(id.Label()))
	} else if !old.Is(kinds.Namespace) {
		r.leftBehind = append(r.leftBehind, old)
	}
}

// LeftBehind returns just enough of each object for `kubectl delete -f`.
// What else the user must know, it says in notes.
func (r *Report) LeftBehind(report *diag.Report) []byte {
	for _, f := range r.Breaking {
		report.Note(upgradeBreaks.At(nowhere, "this breaks the upgrade: %s", describe(f)).Advise("%s", f.Remedy))
	}
	report.Note(r.spared...)

	var docs []*object.Node
	for _, o := range r.leftBehind {
		doc := object.New(o.ID().GroupKind, o.Name())
		object.Set(doc, object.Get(o.Root, "apiVersion"), "apiVersion")
		if o.Namespace() != "" {
			object.Set(doc, object.String(o.Namespace()), "metadata", "namespace")
		}
		docs = append(docs, doc)
	}
	text, err := object.Stream(docs)
	report.Add(err)
	return text
}
