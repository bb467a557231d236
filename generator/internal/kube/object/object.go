package object

import (
	"cmp"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
)

// Object is one Kubernetes object and where it came from.
type Object struct {
	Root *Node
	Pos  diag.Pos
	// Origins say where a role's rules were written. They outlast its changes.
	Origins []Origin
	// Locate is set where the tree's own lines do not say where a field was written, as after a patch.
	Locate func(Path) diag.Pos
}

// Origin is a rule, and its marker or line.
type Origin struct {
	Rule *Node
	Pos  diag.Pos
}

// GroupKind is a type of object, whatever its version.
type GroupKind struct{ Group, Kind string }

// ID is what makes two objects the same one to the API server.
type ID struct {
	GroupKind
	Namespace, Name string
}

func (id ID) String() string {
	if id.Namespace == "" {
		return id.Kind + "/" + id.Name
	}
	return id.Kind + "/" + id.Name + " in " + id.Namespace
}

// Label returns Kind/name.
func (id ID) Label() string { return id.Kind + "/" + id.Name }

// Compare orders IDs by kind, then name.
func (id ID) Compare(other ID) int {
	return cmp.Or(cmp.Compare(id.Kind, other.Kind), cmp.Compare(id.Group, other.Group),
		cmp.Compare(id.Name, other.Name), cmp.Compare(id.Namespace, other.Namespace))
}

// New returns the tree of an object that has only its identity, in the version v1.
func New(kind GroupKind, name string) *Node {
	root := Map()
	Set(root, String(strings.TrimPrefix(kind.Group+"/v1", "/")), "apiVersion")
	Set(root, String(kind.Kind), "kind")
	Set(root, String(name), "metadata", "name")
	return root
}

// IDOf reads the identity of an object's tree.
func IDOf(root *Node) ID {
	group, _, grouped := strings.Cut(Text(root, "apiVersion"), "/")
	if !grouped {
		group = ""
	}
	return ID{GroupKind{group, Text(root, "kind")}, Text(root, "metadata", "namespace"), Text(root, "metadata", "name")}
}

// ID returns the object's identity.
func (o *Object) ID() ID { return IDOf(o.Root) }

// Is reports whether the object is of the kind.
func (o *Object) Is(kind GroupKind) bool { return o.ID().GroupKind == kind }

// Name returns metadata.name.
func (o *Object) Name() string { return Text(o.Root, "metadata", "name") }

// Namespace returns metadata.namespace.
func (o *Object) Namespace() string { return Text(o.Root, "metadata", "namespace") }

// Renamed returns a copy of the object under another name.
func (o *Object) Renamed(name string) *Object {
	c := &Object{Root: Copy(o.Root), Pos: o.Pos, Origins: o.Origins}
	Set(c.Root, String(name), "metadata", "name")
	return c
}

// PosOf returns the place of the node at the path, or of the nearest one above
// it that has a place.
func (o *Object) PosOf(path ...string) diag.Pos {
	if o.Locate != nil {
		return o.Locate(path)
	}
	for ; len(path) > 0 && o.Pos.Line > 0 && o.Pos.Via == ""; path = path[:len(path)-1] {
		if n := Get(o.Root, path...); n != nil && n.Line > 0 {
			return diag.Pos{File: o.Pos.File, Line: n.Line}
		}
	}
	return o.Pos
}

// CopyAll returns deep copies.
func CopyAll(objects []*Object) []*Object {
	copies := make([]*Object, len(objects))
	for i, o := range objects {
		copies[i] = &Object{Root: Copy(o.Root), Pos: o.Pos, Origins: o.Origins}
	}
	return copies
}
