// Package migrate moves stored resources to their twins. It takes a Bundle and
// resources as kubectl prints them, and gives the twins and the changed referrers,
// or a report of who still depends on what.
package migrate

import (
	"maps"
	"slices"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/bundle"
	"github.com/bundle-gen/bundle-gen/generator/internal/bundle/twin"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/crd"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

var (
	foreignKind = diag.NewNote("foreign-kind", "The input of migrate has kinds that are not the service's.",
		"leave them out of the input")
	beingDeleted = diag.NewNote("being-deleted", "A resource is not migrated, since it is being deleted.",
		"wait until it is gone")
)

// originKey marks a twin with its original, so that a second run leaves it alone.
var originKey = object.Path{"metadata", "annotations", "bundle-gen/migrated-from"}

// Migration is some resources of one service.
type Migration struct {
	bundle *bundle.Bundle
	report *diag.Report
	// resources are sorted by ID.
	resources []*object.Object
	byID      map[object.ID]*object.Object
	// migrated has the twins that are there already, by their originKey.
	migrated map[string]*object.Object
	judges   map[object.GroupKind]*crd.Judge
}

// New takes the resources over.
func New(b *bundle.Bundle, resources []*object.Object, report *diag.Report) *Migration {
	m := &Migration{
		bundle:   b,
		report:   report,
		byID:     map[object.ID]*object.Object{},
		migrated: map[string]*object.Object{},
		judges:   map[object.GroupKind]*crd.Judge{},
	}
	foreign := map[string]bool{}
	for _, o := range resources {
		if kind := o.ID().GroupKind; b.Catalog.Defines(kind) {
			m.add(o)
		} else {
			foreign[strings.TrimSuffix(kind.Kind+"."+kind.Group, ".")] = true
		}
	}
	for _, id := range slices.SortedFunc(maps.Keys(m.byID), object.ID.Compare) {
		o := m.byID[id]
		m.resources = append(m.resources, o)
		if origin := object.Text(o.Root, originKey...); origin != "" {
			m.migrated[origin] = o
		}
	}
	m.checkVersions()
	m.reportForeign(slices.Sorted(maps.Keys(foreign)))
	return m
}

// add enters one of the service's own resources, unless its equal is there.
func (m *Migration) add(o *object.Object) {
	if m.bundle.Catalog.ClusterScoped(o.ID().GroupKind) {
		object.Delete(o.Root, "metadata", "namespace")
	}
	id := o.ID()
	switch other := m.byID[id]; {
	case id.Name == "":
		m.report.Errorf(o.Pos, "this %s has no metadata.name; give it one", id.Kind)
	case other == nil:
		m.byID[id] = o
	case !object.Equal(other.Root, o.Root):
		m.report.Errorf(o.Pos, "%s is in the input already, at %s, and the two would collide; keep one", id, other.Pos)
	}
}

func (m *Migration) reportForeign(kinds []string) {
	switch names := strings.Join(kinds, ", "); {
	case len(kinds) == 0:
	case len(m.resources) == 0:
		m.report.Errorf(diag.Pos{},
			"the input contains only %s, and none of the service's kinds; check the command that wrote it", names)
	default:
		m.report.Note(foreignKind.At(diag.Pos{}, "the service has no CRD for %s, so those are left out", names))
	}
}

func originOf(pair *twin.Pair, name string) string {
	return pair.Original.Resource.String() + "/" + name
}

func isLeaving(o *object.Object) bool {
	return object.Text(o.Root, "metadata", "deletionTimestamp") != ""
}

// Options are those of one run.
type Options struct {
	Targets
	// Status carries an original's status over to its twin.
	Status bool
}

// Run returns the twins, and the other resources that change. They count
// only if it reported no error.
func (m *Migration) Run(options Options) (twins []*object.Node, changed []Change) {
	targets := m.targets(options.Targets)
	made := map[object.ID]*object.Object{}
	for _, o := range m.resources {
		pair := m.bundle.Twins.Of(o.ID().GroupKind)
		var stored *object.Node
		if pair == nil || len(m.uses(o)) > 0 { // no other resource can change, so it needs no copy
			stored = forUpdate(o.Root)
		}
		redirected := m.redirect(o, targets)
		if isLeaving(o) {
			if pair != nil || redirected {
				m.report.Note(noteOn(beingDeleted, o, "%s is being deleted, so it is left out", o.ID()))
			}
			continue
		}

		upgraded := false
		if pair == nil {
			upgraded = m.upgradePolicy(o)
		} else if targets[o] != "" && m.migrated[originOf(pair, o.Name())] == nil {
			tree := m.twinOf(o, pair, targets[o], options.Status)
			if m.claim(o, tree, made) {
				twins = append(twins, tree)
			}
		}
		if upgraded || redirected {
			tree := forUpdate(o.Root)
			m.check(o,
				"correct the resource first; if the field is immutable, recreate it with the change", stored, tree)
			changed = append(changed, Change{tree, m.patchOf(stored, tree)})
		}
	}
	return twins, changed
}

// noteOn returns a note at a resource's place.
func noteOn(kind diag.Kind, o *object.Object, format string, args ...any) diag.Finding {
	return kind.At(o.Pos, format, args...).On(o.ID().Label())
}

// claim enters a twin's identity in made, and reports whether the input lacks that
// twin. It is an error if another twin, or a resource with another spec, has its place.
func (m *Migration) claim(original *object.Object, tree *object.Node, made map[object.ID]*object.Object) bool {
	id := object.IDOf(tree)
	there := m.byID[id]
	specOf := func(tree *object.Node) *object.Node { return object.Get(m.withDefaults(tree), "spec") }
	switch {
	case made[id] != nil:
		m.report.Errorf(original.Pos, "%s and %s would collide as %s; send one of them to another namespace",
			made[id].ID(), original.ID(), id)
	case there != nil && !object.Equal(specOf(there.Root), specOf(tree)):
		m.report.Errorf(original.Pos, "%s would collide with %s at %s, which has another spec; "+
			"send it to another namespace, or leave it out if that is its twin", original.ID(), id, there.Pos)
	}
	made[id] = original
	return there == nil
}

// check judges a result of the resource o.
func (m *Migration) check(o *object.Object, advice string, stored, tree *object.Node) {
	id := object.IDOf(tree)
	if m.judges[id.GroupKind] == nil {
		m.judges[id.GroupKind] = crd.New(m.bundle.CRDOf(id.GroupKind))
		m.judges[id.GroupKind].WithStatus = true
	}
	for _, problem := range m.judges[id.GroupKind].CheckUpdate(stored, tree) {
		m.report.Errorf(o.PosOf(problem.Path...), "%s: the API server would refuse %s: %s; %s",
			o.ID(), id, problem.Text, advice)
	}
}

// schemaOf returns the schema of a resource's version, or nil.
func (m *Migration) schemaOf(tree *object.Node) *object.Node {
	return crd.Schema(crd.Version(m.bundle.CRDOf(object.IDOf(tree).GroupKind), crd.VersionOf(tree)))
}

// withDefaults returns a copy of a resource as the API server would store it.
func (m *Migration) withDefaults(tree *object.Node) *object.Node {
	return crd.Default(object.Copy(tree), m.schemaOf(tree))
}
