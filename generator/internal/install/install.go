// Package install is one install as the API server would get it. It takes a
// plan with an install, or any YAML, and gives the objects with their origins,
// and the rights that they grant.
package install

import (
	"slices"

	"github.com/bundle-gen/bundle-gen/generator/internal/bundle/twin"
	"github.com/bundle-gen/bundle-gen/generator/internal/config/offer"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/rbac"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/workload"
)

// Install is a whole install, whichever of its parts were asked for.
type Install struct {
	offer.Install
	// Objects are in an order that applies, if they come from a plan.
	Objects []*Object
	Catalog *kinds.Catalog
	// Setting is how the controller is told what to watch, where that is known.
	Setting workload.Watch
	Twins   []twin.Pair
	// IsChart is set if Helm rendered it here, so that values choose its scope and no config bears on it.
	IsChart bool
	// Graph holds its roles and bindings.
	Graph *rbac.Graph

	// widest renders it again for AtWidest. It is nil if that would change nothing.
	widest   func() (*Install, error)
	byID     map[object.ID]*Object
	byObject map[*object.Object]*Object
	grants   rbac.Grants
	// home is the sources' Namespace for the install, even where the install does not create it.
	home *object.Object
}

// index prepares the look-ups, once all objects are there.
func (r *Install) index() {
	r.byID = map[object.ID]*Object{}
	r.byObject = map[*object.Object]*Object{}
	var objects []*object.Object
	for _, o := range r.Objects {
		if id := o.ID(); r.byID[id] == nil {
			r.byID[id] = o
		}
		r.byObject[o.Object] = o
		objects = append(objects, o.Object)
	}
	r.Graph = rbac.NewGraph(objects)
	r.grants = r.Graph.Grants(r.Catalog, func(o *object.Object) *object.Object { return r.Of(o).Source })
}

// Of returns the install's object for one that the graph or a grant names. It is nil for nil.
func (r *Install) Of(o *object.Object) *Object { return r.byObject[o] }

// Find returns the first object of an identity, or nil.
func (r *Install) Find(kind object.GroupKind, namespace, name string) *Object {
	return r.byID[object.ID{GroupKind: kind, Namespace: namespace, Name: name}]
}

// NamespaceLabels returns the labels that the install or its sources give a namespace.
func (r *Install) NamespaceLabels(name string) map[string]string {
	var namespace *object.Node
	if o := r.Find(kinds.Namespace, "", name); o != nil {
		namespace = o.Root
	} else if r.home != nil && name == r.Namespace {
		namespace = r.home.Root
	}
	return object.TextMap(namespace, "metadata", "labels")
}

// Asked reports whether the object is in one of the parts that were asked for.
func (r *Install) Asked(o *Object) bool { return o.Part == "" || slices.Contains(r.Parts, o.Part) }

// OfKind returns the objects of the kinds.
func (r *Install) OfKind(wanted ...object.GroupKind) []*Object {
	return r.where(func(kind object.GroupKind) bool { return slices.Contains(wanted, kind) })
}

// Workloads returns the objects that run pods.
func (r *Install) Workloads() []*Object { return r.where(workload.Is) }

func (r *Install) where(isWanted func(object.GroupKind) bool) []*Object {
	var found []*Object
	for _, o := range r.Objects {
		if isWanted(o.ID().GroupKind) {
			found = append(found, o)
		}
	}
	return found
}

// CRDOf returns the install's CRD of a kind, or nil.
func (r *Install) CRDOf(kind object.GroupKind) *Object {
	if !r.Catalog.Defines(kind) {
		return nil
	}
	return r.Find(kinds.CRD, "", r.Catalog.Resource(kind).String())
}

// Trees returns the objects of the parts that were asked for.
func (r *Install) Trees() []*object.Node {
	var trees []*object.Node
	for _, o := range r.Objects {
		if r.Asked(o) {
			trees = append(trees, o.Root)
		}
	}
	return trees
}
