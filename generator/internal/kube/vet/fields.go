package vet

import (
	"cmp"
	"maps"
	"reflect"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

// anyObject is the type of the kinds of which only the metadata is known.
var anyObject = reflect.TypeFor[metav1.PartialObjectMetadata]()

// IsDirective reports whether a field tells a patch how to merge. A schema's property
// of such a name is none, since its value is a map.
func IsDirective(key string, value *object.Node) bool {
	name, _, _ := strings.Cut(key, "/")
	directives := []string{"$patch", "$retainKeys", "$setElementOrder", "$deleteFromPrimitiveList", "$extend"}
	return slices.Contains(directives, name) && !object.IsMap(value)
}

// Fields finds miscased and unknown field names, null items, and a patch's directives.
func Fields(root *object.Node) []Problem {
	c := fieldCheck{kind: object.IDOf(root).GroupKind}
	walk(top(root, root), c.visit)
	return c.problems
}

// PatchFields is Fields for a patch of the target, in which directives are at home.
func PatchFields(patch, target *object.Node) []Problem {
	c := fieldCheck{kind: object.IDOf(target).GroupKind, inPatch: true}
	walk(top(patch, target), c.visit)
	for i, subject := range object.Items(patch, "subjects") {
		// An item that merges may leave its kind out, and an action may give it.
		kind := object.Text(subject, "kind")
		if kinds.IsBinding(c.kind) && kind != "" && !strings.Contains(kind, "{{") {
			c.problems = append(c.problems, subjectProblems(object.Path{"subjects"}.Index(i), subject)...)
		}
	}
	return c.problems
}

// top returns the place of a tree that has the type of the object `like`.
func top(tree, like *object.Node) place {
	typ := kinds.TypeOf(like)
	if typ == nil {
		typ = anyObject
	}
	return place{node: tree, typ: typ}
}

type fieldCheck struct {
	kind     object.GroupKind
	inPatch  bool
	problems []Problem
}

func (c *fieldCheck) add(problem Problem) { c.problems = append(c.problems, problem) }

func (c *fieldCheck) visit(at place) {
	c.checkItems(at)
	for key, value := range object.Fields(at.node) {
		if IsDirective(key, value) {
			c.checkDirective(at, key)
		} else if at.is(reflect.Struct) {
			c.checkName(at, key)
		}
	}
}

// isKnown reports whether the place is one whose form we can vouch for. The rest of
// a custom resource may hold anything, even patches.
func (c *fieldCheck) isKnown(at place) bool {
	return at.typ != nil || kinds.Spellings[c.kind.Group] != nil
}

// checkItems refuses a null item, which could mean no item or an empty one.
// In a NetworkPolicy, these are opposites.
func (c *fieldCheck) checkItems(at place) {
	nullMeansSomething := at.key() == "enum" || at.key() == "apiGroups" // itself, and the core group
	if !c.isKnown(at) || nullMeansSomething {
		return
	}
	for i, item := range object.Items(at.node) {
		if object.IsNull(item) {
			c.add(certain(at.path.Index(i), "%s has an empty item; remove it, or give it a value", at.path.Dotted()))
		}
	}
}

func (c *fieldCheck) checkDirective(at place, key string) {
	const stray = "%s is a patch's directive, and Kubernetes would take it for a field; remove it"
	path := at.path.At(key)
	switch {
	case c.inPatch && key == "$extend" && at.is(reflect.Struct):
		holder := cmp.Or(at.path.Dotted(), "an object")
		c.add(certain(path, "%s is not a map of strings, so %s means nothing there", holder, key))
	case c.inPatch:
	case at.is(reflect.Map) && slices.Contains([]string{"data", "binaryData", "stringData"}, at.key()):
	case c.isKnown(at):
		c.add(certain(path, stray, path.Dotted()))
	default:
		c.add(doubtful(strayDirective, path, stray+", unless the resource contains a patch there", path.Dotted()))
	}
}

// checkName finds the names that Go's JSON decoder accepts in any case, and the API server in one.
func (c *fieldCheck) checkName(at place, key string) {
	fields := structOf(at.typ).fields
	if _, known := fields[key]; known {
		return
	}
	path := at.path.At(key)
	names := slices.Sorted(maps.Keys(fields))
	if at.typ == anyObject && kinds.Spellings[c.kind.Group] != nil {
		names = append(names, "spec")
	}
	switch meant := miscased(key, names); {
	case meant != "" && meant != key:
		c.add(certain(path, "unknown field %q; did you mean %q?", path.Dotted(), meant))
	case at.typ != anyObject:
		problem := doubtful(unknownField, path, "unknown field %q; check its spelling", path.Dotted())
		problem.Unknown = true
		c.add(problem)
	}
}

// SpellCoreGroup writes the core group as "" where a rule has a null item for it,
// as the API server reads it.
func SpellCoreGroup(root *object.Node) {
	kind := object.IDOf(root).GroupKind
	if kind.Group != kinds.RBACGroup && kind.Group != kinds.AdmissionGroup {
		return
	}
	walk(top(root, root), func(at place) {
		for i, item := range object.Items(at.node) {
			if at.key() == "apiGroups" && object.IsNull(item) {
				at.node.Content[i] = object.String("")
			}
		}
	})
}
