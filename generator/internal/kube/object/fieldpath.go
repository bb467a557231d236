package object

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// FieldPath is how people spell a Path: spec.refs[].name. [] is every item of a
// list, which the Path has as AnyStep, and [0] is the first.
type FieldPath string

const everyItem = "[]"

var (
	fieldPath = regexp.MustCompile(`^[\w$-]+(\[\d{0,3}\]|\.[\w$-]+)*$`)
	fieldStep = regexp.MustCompile(`[\w$-]+|\[\d*\]`)
)

// Valid reports whether the spelling is well-formed.
func (f FieldPath) Valid() bool { return fieldPath.MatchString(string(f)) }

// Split returns the spelling of the field's parent, and what follows the last dot.
func (f FieldPath) Split() (parent FieldPath, key string) {
	i := strings.LastIndex(string(f), ".")
	return f[:max(i, 0)], string(f[i+1:])
}

// Path reads the spelling.
func (f FieldPath) Path() Path {
	path := Path(fieldStep.FindAllString(string(f), -1))
	for i, step := range path {
		path[i] = cmp.Or(strings.Trim(step, everyItem), AnyStep)
	}
	return path
}

// Dotted spells the path as a FieldPath does: spec.ports[0].name.
func (p Path) Dotted() string {
	var text strings.Builder
	for _, step := range p {
		switch {
		case step == AnyStep:
			text.WriteString(everyItem)
		case IsItemStep(step):
			text.WriteString("[" + step + "]")
		default:
			text.WriteString("." + step)
		}
	}
	return strings.TrimPrefix(text.String(), ".")
}

// IsItemStep reports whether a step is one that leads into a list: an index, or AnyStep.
func IsItemStep(step string) bool {
	_, err := strconv.Atoi(step)
	return err == nil || step == AnyStep
}

// CutAtItems returns the path up to its last AnyStep, which is empty if it has none, and the rest.
func (p Path) CutAtItems() (items, rest Path) {
	for i, step := range slices.Backward(p) {
		if step == AnyStep {
			return slices.Clip(p[:i+1]), p[i+1:]
		}
	}
	return nil, p
}

// All returns the nodes at the path in a tree, but for fields that are null.
// AnyStep leads to every item of a list.
func (p Path) All(root *Node) []*Node {
	found := []*Node{root}
	for _, step := range p {
		var next []*Node
		for _, n := range found {
			if step == AnyStep {
				next = append(next, Items(n)...)
			} else if child := Get(n, step); !IsNull(child) {
				next = append(next, child)
			}
		}
		found = next
	}
	return found
}

// Schema returns the part of an OpenAPI schema that describes the field at the path, or nil.
func (p Path) Schema(schema *Node) *Node {
	for _, step := range p {
		if items := Get(schema, "items"); items != nil && IsItemStep(step) {
			schema = items
		} else {
			schema = Get(schema, "properties", step)
		}
	}
	return schema
}

// Plant is Set for a path that may lead through lists which are not there. A number
// makes a list, unless the root's schema has a map there, and one past a list's end
// adds an item. The schema may be nil, and the path has no AnyStep.
func (p Path) Plant(root, schema, value *Node) { plant(root, schema, p, value) }

// plant returns n, or what takes its place.
func plant(n, schema *Node, path Path, value *Node) *Node {
	if len(path) == 0 {
		return value
	}
	step, rest := path[0], path[1:]
	below := Path{step}.Schema(schema)
	index, err := strconv.Atoi(step)
	isKey := err != nil || index < 0 || IsMap(n) || Text(schema, "type") == "object"
	switch {
	case isKey:
		if !IsMap(n) {
			n = Map()
		}
		Set(n, plant(Get(n, step), below, rest, value), step)
	case index < len(Items(n)):
		n.Content[index] = plant(n.Content[index], below, rest, value)
	default:
		n = List(append(Items(n), plant(nil, below, rest, value))...)
	}
	return n
}
