package bundle

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/workload"
)

// Set is the objects of an install, and the ways to find one.
type Set struct {
	// Objects are sorted by ID. One that follows the install namespace has no
	// namespace of its own; references to it still say SourceNamespace.
	Objects []*object.Object
	Catalog *kinds.Catalog
	// SourceNamespace is what the sources call the install namespace.
	SourceNamespace string
	// Namespace is the install namespace's own object, which is in no part.
	Namespace *object.Object

	// defaultNamespace is where an install goes unless it is told otherwise.
	defaultNamespace string
	// config gives the objects that we add their label and their place.
	config *config.Config
	byID   map[object.ID]*object.Object
}

// Find returns the object, or nil. The namespace of one that follows the
// install namespace is "".
func (s *Set) Find(kind object.GroupKind, namespace, name string) *object.Object {
	return s.byID[object.ID{GroupKind: kind, Namespace: namespace, Name: name}]
}

// Resolve returns the object that a reference in the sources means, or nil.
func (s *Set) Resolve(kind object.GroupKind, namespace, name string) *object.Object {
	if o := s.Find(kind, namespace, name); o != nil || !s.Follows(namespace) {
		return o
	}
	return s.Find(kind, "", name)
}

// Follows reports whether the sources' objects in a namespace go to the install namespace.
func (s *Set) Follows(namespace string) bool {
	return namespace == "" || namespace == "default" || namespace == s.SourceNamespace
}

// OfKind returns the objects of the kinds.
func (s *Set) OfKind(wanted ...object.GroupKind) []*object.Object {
	return ofKind(s.Objects, wanted...)
}

func ofKind(objects []*object.Object, wanted ...object.GroupKind) []*object.Object {
	var found []*object.Object
	for _, o := range objects {
		if slices.Contains(wanted, o.ID().GroupKind) {
			found = append(found, o)
		}
	}
	return found
}

// IDs lists the objects.
func (s *Set) IDs() []object.ID {
	ids := make([]object.ID, len(s.Objects))
	for i, o := range s.Objects {
		ids[i] = o.ID()
	}
	return ids
}

// Workloads returns the objects that run pods.
func (s *Set) Workloads() []workload.Workload { return workload.All(s.Objects) }

// AccountOf returns the ServiceAccount that a workload runs as, or nil.
func (s *Set) AccountOf(w workload.Workload) *object.Object {
	return s.Find(kinds.ServiceAccount, w.Namespace(), w.AccountName())
}

// SelectedBy returns the workloads whose pods a Service selects.
func (s *Set) SelectedBy(service *object.Object) []workload.Workload {
	return slices.DeleteFunc(s.Workloads(), func(w workload.Workload) bool {
		return !w.IsSelectedBy(service, "spec", "selector")
	})
}

// ConfigMapsOf finds the ConfigMaps that a workload can name.
func (s *Set) ConfigMapsOf(w workload.Workload) workload.ConfigMaps {
	return func(name string) *object.Object { return s.Find(kinds.ConfigMap, w.Namespace(), name) }
}

// CRDOf returns the CRD of a kind, or nil.
func (s *Set) CRDOf(kind object.GroupKind) *object.Object {
	if !s.Catalog.Defines(kind) {
		return nil
	}
	return s.Find(kinds.CRD, "", s.Catalog.Resource(kind).String())
}

// FindKind returns the CRD that Kind or Kind.group names.
func (s *Set) FindKind(name string) (*object.Object, error) {
	var found []*object.Object
	var names []string
	for _, c := range s.Catalog.Customs {
		names = append(names, c.Kind)
		if name == c.Kind || name == c.Kind+"."+c.Group {
			found = append(found, s.CRDOf(c.GroupKind()))
		}
	}
	switch len(found) {
	case 0:
		return nil, fmt.Errorf("the bundle has no CRD of the kind %s%s", name, diag.Suggest(name, names))
	case 1:
		return found[0], nil
	}
	example := name + "." + kinds.CustomOf(found[0]).Group
	return nil, fmt.Errorf("several CRDs have the kind %s; write it with its group, such as %s", name, example)
}

// IssuedSecrets lists the Secrets that the Certificates ask for. They are not
// objects of the bundle, but their names are the bundle's to choose.
func (s *Set) IssuedSecrets() []object.ID {
	var ids []object.ID
	for _, certificate := range s.OfKind(kinds.Certificate) {
		if name := object.Text(certificate.Root, "spec", "secretName"); name != "" {
			ids = append(ids, object.ID{GroupKind: kinds.Secret, Namespace: certificate.Namespace(), Name: name})
		}
	}
	return ids
}

// NewObject returns an object of ours that has only its identity and our label.
func (s *Set) NewObject(kind object.GroupKind, namespace, name string) *object.Object {
	root := object.New(kind, name)
	if namespace != "" {
		object.Set(root, object.String(namespace), "metadata", "namespace")
	}
	object.Set(root, object.String(s.config.Name), "metadata", "labels", "app.kubernetes.io/name")
	return &object.Object{Root: root, Pos: s.config.Pos("")}
}

// ownName returns the name for an object of ours: the service's, and a suffix.
func (s *Set) ownName(kind object.GroupKind, suffix string) string {
	return kinds.NameFor(kind, s.config.Name+suffix)
}

// freeName returns the ID's name, with a number after it if it is taken.
func (s *Set) freeName(id object.ID) string {
	name := id.Name
	for n := 2; s.byID[id] != nil; n++ {
		id.Name = kinds.NameFor(id.GroupKind, name+"-"+strconv.Itoa(n))
	}
	return id.Name
}

func (s *Set) add(o *object.Object) *object.Object {
	s.Objects = append(s.Objects, o)
	s.byID[o.ID()] = o
	return o
}

func (s *Set) remove(id object.ID) {
	delete(s.byID, id)
	s.Objects = slices.DeleteFunc(s.Objects, func(o *object.Object) bool { return o.ID() == id })
}

// readCRDs brings the catalog up to date, after CRDs were added or changed.
func (s *Set) readCRDs() { s.Catalog = kinds.NewCatalog(s.Objects, s.config.ResourceScopes) }

// withNamespace returns the objects, and the install namespace's own.
func (s *Set) withNamespace() []*object.Object { return append(slices.Clip(s.Objects), s.Namespace) }

func sortByID(objects []*object.Object) {
	slices.SortFunc(objects, func(a, b *object.Object) int { return a.ID().Compare(b.ID()) })
}
