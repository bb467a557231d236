// Package install is one install as the API server would get it. It takes a
// plan with an install, or any YAML, and gives the objects with their origins,
// and the rights that they grant.
package install

import (
	"cmp"
	"slices"

	"github.com/bundle-gen/bundle-gen/generator/internal/bundle"
	"github.com/bundle-gen/bundle-gen/generator/internal/bundle/twin"
	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/config/offer"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/rbac"
	"github.com/bundle-gen/bundle-gen/generator/internal/plan"
)

// Object is one object of an install.
type Object struct {
	*object.Object
	// Source is what the user wrote. It has the lines, and the name without a suffix.
	Source *object.Object
	Part   offer.Part
}

// Label names the object as its source does, whatever the install.
func (o *Object) Label() string { return o.ID().Kind + "/" + o.Source.Name() }

// Install is a whole install, whichever of its parts were asked for.
type Install struct {
	offer.Install
	// Objects are in an order that applies, if they come from a plan.
	Objects []*Object
	Catalog *kinds.Catalog
	// Setting is how the controller is told what to watch, where that is known.
	Setting config.Watch
	Twins   []twin.Pair

	widest func() (*Install, error)
	byID   map[object.ID]*Object
	grants []Grant
	// home is the sources' Namespace for the install, even where the install does not create it.
	home *object.Object
}

// FromPlan renders one of a service's installs. change has the last say on each tree.
func FromPlan(p *plan.Plan, in offer.Install, change func(*object.Node) *object.Node) (*Install, error) {
	instances, err := p.Instances(in)
	r := &Install{Install: in, Catalog: p.Catalog, Setting: p.Config.Watch, Twins: p.Twins, home: p.Namespace}
	if in.Widest = !in.Widest; in.Widest && p.HasSwitches() {
		r.widest = func() (*Install, error) { return FromPlan(p, in, change) }
	}
	if in.CreateNamespace {
		r.Objects = append(r.Objects, &Object{Object: &object.Object{Root: p.NamespaceTree(in), Pos: p.Namespace.Pos}, Source: p.Namespace})
	}
	for _, instance := range instances {
		r.Objects = append(r.Objects, &Object{&object.Object{Root: change(instance.Tree), Pos: instance.Object.Pos}, instance.Object, instance.Variant.Part})
	}
	return r.index(), err
}

// AtWidest returns the install with all that the service's values can switch on.
func (r *Install) AtWidest() *Install {
	if r.widest != nil {
		if wide, err := r.widest(); err == nil {
			return wide
		}
	}
	return r
}

// FromObjects takes objects over, and puts those without a namespace into the
// given one, or else into the likeliest. Its Mode is empty.
func FromObjects(objects []*object.Object, namespace string, scopes map[string]kinds.Scope) *Install {
	r := &Install{Catalog: kinds.NewCatalog(objects, scopes)}
	r.Namespace, r.Parts = cmp.Or(namespace, likeliestNamespace(objects)), offer.Parts
	for _, o := range objects {
		part := offer.Controller
		switch scope := r.Catalog.Scope(r.Catalog.Resource(o.ID().GroupKind)); {
		case scope == kinds.Cluster:
			object.Delete(o.Root, "metadata", "namespace")
			part = offer.Cluster
		case o.Namespace() == "":
			object.Set(o.Root, object.String(r.Namespace), "metadata", "namespace")
		case o.Namespace() != r.Namespace && kinds.IsSystemNamespace(o.Namespace()):
			part = offer.Cluster
		}
		if o.Is(kinds.CRD) {
			part = offer.CRDs
		}
		r.Objects = append(r.Objects, &Object{o, o, part})
	}
	return r.index()
}

func likeliestNamespace(objects []*object.Object) string {
	var found []string
	workloads := bundle.Workloads(objects)
	for _, o := range workloads {
		found = append(found, o.Namespace())
	}
	for _, o := range objects {
		for _, subject := range object.Items(o.Root, "subjects") {
			if slices.ContainsFunc(workloads, func(w *object.Object) bool { return bundle.AccountName(w) == object.Text(subject, "name") }) {
				found = append(found, object.Text(subject, "namespace"))
			}
		}
	}
	return cmp.Or(append(found, "default")...)
}

func (r *Install) index() *Install {
	r.byID = map[object.ID]*Object{}
	for _, o := range slices.Backward(r.Objects) {
		r.byID[o.ID()] = o
	}
	r.findGrants()
	return r
}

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
	return object.As[map[string]string](namespace, "metadata", "labels")
}

// Asked reports whether the object is in one of the parts that were asked for.
func (r *Install) Asked(o *Object) bool { return o.Part == "" || slices.Contains(r.Parts, o.Part) }

// OfKind returns the objects of the kinds.
func (r *Install) OfKind(wanted ...object.GroupKind) []*Object {
	return slices.DeleteFunc(slices.Clone(r.Objects), func(o *Object) bool { return !slices.Contains(wanted, o.ID().GroupKind) })
}

// Workloads returns the objects that run pods.
func (r *Install) Workloads() []*Object {
	return slices.DeleteFunc(slices.Clone(r.Objects), func(o *Object) bool { return kinds.PodSpec(o.ID().GroupKind) == nil })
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

// UnknownScopes lists the resources in Roles that may be cluster-scoped, for all we know.
func (r *Install) UnknownScopes() []string {
	var granted []rbac.Rule
	for _, role := range r.OfKind(kinds.Role) {
		granted = append(granted, rbac.Of(role.Object)...)
	}
	return rbac.Split(granted, r.Catalog).Unknown
}
