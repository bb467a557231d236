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
	m := &Migration{bundle: b, report: report, byID: map[object.ID]*object.Object{}, migrated: map[string]*object.Object{}, judges: map[object.GroupKind]*crd.Judge{}}
	foreign := map[string]bool{}
	for _, o := range resources {
		if b.Catalog.ClusterScoped(o.ID().GroupKind) {
			object.Delete(o.Root, "metadata", "namespace")
		}
		switch id, other := o.ID(), m.byID[o.ID()]; {
		case !b.Catalog.Defines(id.GroupKind):
			foreign[strings.TrimSuffix(id.Kind+"."+id.Group, ".")] = true
		case id.Name == "":
			report.Errorf(o.Pos, "this %s has no metadata.name; give it one", id.Kind)
		case other == nil:
			m.byID[id] = o
		case !object.Equal(other.Root, o.Root):
			report.Errorf(o.Pos, "%s is in the input already, at %s, and the two would collide; keep one", id, other.Pos)
		}
	}
	for _, id := range slices.SortedFunc(maps.Keys(m.byID), object.ID.Compare) {
		o := m.byID[id]
		if m.resources = append(m.resources, o); object.Text(o.Root, originKey...) != "" {
			m.migrated[object.Text(o.Root, originKey...)] = o
		}
	}
	m.checkVersions()
	if names := strings.Join(slices.Sorted(maps.Keys(foreign)), ", "); len(m.resources) == 0 && names != "" {
		report.Errorf(diag.Pos{}, "the input holds only %s, and none of the service's kinds; check the command that wrote it", names)
	} else if names != "" {
		report.Notef(diag.Pos{}, "the service has no CRD for %s, so those are left out", names)
	}
	return m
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

// Run returns the twins, and then the other resources that change. They count
// only if it reported no error.
func (m *Migration) Run(options Options) []*object.Node {
	targets := m.targets(options.Targets)
	var twins, changed []*object.Node
	made := map[object.ID]*object.Object{}
	for _, o := range m.resources {
		var stored *object.Node
		if m.bundle.TwinOf(o.ID().GroupKind) == nil || m.refers(o) {
			stored = forApply(o.Root, true)
		}
		pair, changes := m.bundle.TwinOf(o.ID().GroupKind), m.redirect(o, targets)
		if isLeaving(o) {
			if pair != nil || changes {
				m.report.Notef(o.Pos, "%s is being deleted, so it is left out", o.ID())
			}
			continue
		}
		if pair != nil && targets[o] != "" && m.migrated[originOf(pair, o.Name())] == nil {
			if tree := m.twinOf(o, pair, targets[o], options.Status); m.isNew(o, tree, made) {
				twins = append(twins, tree)
			}
		}
		if pair == nil && m.upgradePolicy(o) || changes {
			tree := forApply(o.Root, true)
			m.check(o, "correct the resource first; if the field is immutable, create it anew with the change", stored, tree)
			changed = append(changed, tree)
		}
	}
	return append(twins, changed...)
}

// isNew reports whether a twin's place is free, and an error unless it or its equal is there.
func (m *Migration) isNew(original *object.Object, tree *object.Node, made map[object.ID]*object.Object) bool {
	id := object.IDOf(tree)
	there := m.byID[id]
	switch {
	case made[id] != nil:
		m.report.Errorf(original.Pos, "%s and %s would collide as %s; send one of them to another namespace", made[id].ID(), original.ID(), id)
	case there != nil && !object.Equal(object.Get(m.withDefaults(there.Root), "spec"), object.Get(m.withDefaults(tree), "spec")):
		m.report.Errorf(original.Pos, "%s would collide with %s at %s, which has another spec; send it to another namespace, or leave it out if that is its twin", original.ID(), id, there.Pos)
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
		m.report.Errorf(o.PosOf(problem.Path...), "%s: the API server would refuse %s: %s; %s", o.ID(), id, problem.Text, advice)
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
