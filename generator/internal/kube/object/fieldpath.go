package object

import (
	"regexp"
	"strconv"
	"strings"
)

// FieldPath names a resource's field as people write it: spec.refs[].name. [] is
// every item of a list, and [0] the first.
type FieldPath string

const everyItem = "[]"

var (
	fieldPath = regexp.MustCompile(`^[\w$-]+(\[\d{0,3}\]|\.[\w$-]+)*$`)
	fieldStep = regexp.MustCompile(`[\w$-]+|\[\d*\]`)
)

// Valid reports whether the path is well-formed.
func (f FieldPath) Valid() bool { return fieldPath.MatchString(string(f)) }

// Split returns the path of the field's parent, and its last key.
func (f FieldPath) Split() (parent FieldPath, key string) {
	i := strings.LastIndex(string(f), ".")
	return f[:max(i, 0)], string(f[i+1:])
}

// Items returns the path up to its last [], and the rest.
func (f FieldPath) Items() (items, rest FieldPath) {
	i := strings.LastIndex(string(f), everyItem)
	if i < 0 {
		return "", f
	}
	return f[:i+len(everyItem)], FieldPath(strings.TrimPrefix(string(f[i+len(everyItem):]), "."))
}

// Steps returns its keys, and each list's step with its brackets.
func (f FieldPath) Steps() []string { return fieldStep.FindAllString(string(f), -1) }

// In returns the fields that the path names in a tree.
func (f FieldPath) In(root *Node) []*Node {
	found := []*Node{root}
	for _, step := range f.Steps() {
		var next []*Node
		for _, n := range found {
			if step == everyItem {
				next = append(next, Items(n)...)
			} else if child := Get(n, strings.Trim(step, everyItem)); !IsNull(child) {
				next = append(next, child)
			}
		}
		found = next
	}
	return found
}

// Schema returns the field's part of an OpenAPI schema, or nil.
func (f FieldPath) Schema(schema *Node) *Node {
	for _, step := range f.Steps() {
		if step[0] == '[' {
			schema = Get(schema, "items")
		} else {
			schema = Get(schema, "properties", step)
		}
	}
	return schema
}

// Put sets a field whose path has no [], creating maps and lists on the way. An
// index past a list's end adds an item.
func (f FieldPath) Put(root, value *Node) { put(root, f.Steps(), value) }

func put(n *Node, steps []string, value *Node) *Node {
	if len(steps) == 0 {
		return value
	}
	index, err := strconv.Atoi(strings.Trim(steps[0], everyItem))
	switch {
	case err != nil || steps[0][0] != '[':
		if !IsMap(n) {
			n = Map()
		}
		Set(n, put(Get(n, steps[0]), steps[1:], value), steps[0])
	case index < len(Items(n)):
		n.Content[index] = put(n.Content[index], steps[1:], value)
	default:
		n = List(append(Items(n), put(nil, steps[1:], value))...)
	}
	return n
}
