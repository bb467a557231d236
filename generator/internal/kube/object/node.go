// Package object is the data type that passes through every stage: a
// Kubernetes object as a tree of YAML nodes. It takes YAML or JSON and gives
// trees in one canonical form (no aliases or comments, keys in a fixed order),
// so that equal objects serialise to equal bytes.
package object

import (
	"cmp"
	"iter"
	"slices"
	"strconv"

	"sigs.k8s.io/kustomize/kyaml/yaml"
)

// Node is a scalar, a map or a list. The functions that read accept nil.
type Node = yaml.Node

// String returns a node that every YAML parser reads back as the string s.
func String(s string) *Node {
	return &Node{Kind: yaml.ScalarNode, Tag: yaml.NodeTagString, Value: s, Style: styleOf(s)}
}

// Bool returns a boolean node.
func Bool(b bool) *Node { return scalar(yaml.NodeTagBool, strconv.FormatBool(b)) }

// Map returns an empty map.
func Map() *Node { return &Node{Kind: yaml.MappingNode, Tag: yaml.NodeTagMap} }

// List returns a list of the items.
func List(items ...*Node) *Node {
	return &Node{Kind: yaml.SequenceNode, Tag: yaml.NodeTagSeq, Content: items}
}

func scalar(tag, value string) *Node { return &Node{Kind: yaml.ScalarNode, Tag: tag, Value: value} }

// IsMap reports whether n is a map.
func IsMap(n *Node) bool { return n != nil && n.Kind == yaml.MappingNode }

// IsList reports whether n is a list.
func IsList(n *Node) bool { return n != nil && n.Kind == yaml.SequenceNode }

// IsString reports whether n is a string.
func IsString(n *Node) bool { return n != nil && n.Tag == yaml.NodeTagString }

// IsNull reports whether n is null or absent.
func IsNull(n *Node) bool { return n == nil || n.Tag == yaml.NodeTagNull }

// Get returns the node at the path, or nil.
func Get(n *Node, path ...string) *Node {
	for _, step := range path {
		i := find(n, step)
		if i < 0 {
			return nil
		}
		n = n.Content[i]
	}
	return n
}

// find returns the index in n.Content of the child that step names, or -1.
func find(n *Node, step string) int {
	switch {
	case IsMap(n):
		for i := 0; i < len(n.Content); i += 2 {
			if n.Content[i].Value == step {
				return i + 1
			}
		}
	case IsList(n):
		if i, err := strconv.Atoi(step); err == nil && i >= 0 && i < len(n.Content) {
			return i
		}
	}
	return -1
}

// Text returns the string at the path, or "" if there is none. A number or a boolean is none.
func Text(n *Node, path ...string) string {
	n = Get(n, path...)
	if IsString(n) {
		return n.Value
	}
	return ""
}

// Items returns the items of the list at the path.
func Items(n *Node, path ...string) []*Node {
	n = Get(n, path...)
	if IsList(n) {
		return n.Content
	}
	return nil
}

// Texts returns the strings of the list at the path.
func Texts(n *Node, path ...string) []string {
	var texts []string
	for _, item := range Items(n, path...) {
		texts = append(texts, Text(item))
	}
	return texts
}

// TextMap returns the strings of the map at the path. It is nil if there is no such map.
func TextMap(n *Node, path ...string) map[string]string {
	n = Get(n, path...)
	if !IsMap(n) {
		return nil
	}
	texts := make(map[string]string, len(n.Content)/2)
	for key, value := range Fields(n) {
		texts[key] = Text(value)
	}
	return texts
}

// Int returns the whole number at the path, and whether there is one.
func Int(n *Node, path ...string) (int, bool) {
	n = Get(n, path...)
	if n == nil || n.Tag != yaml.NodeTagInt {
		return 0, false
	}
	number, err := strconv.Atoi(n.Value)
	return number, err == nil
}

// NamedItem returns the item with the given name, or nil.
func NamedItem(items []*Node, name string) *Node {
	if i := Named(items, name); i >= 0 {
		return items[i]
	}
	return nil
}

// Named returns the index of the item with the given name, or -1.
func Named(items []*Node, name string) int {
	return slices.IndexFunc(items, func(item *Node) bool { return Text(item, "name") == name })
}

// Fields iterates over the map at the path.
func Fields(n *Node, path ...string) iter.Seq2[string, *Node] {
	n = Get(n, path...)
	return func(yield func(string, *Node) bool) {
		for i := 0; IsMap(n) && i < len(n.Content); i += 2 {
			if !yield(n.Content[i].Value, n.Content[i+1]) {
				return
			}
		}
	}
}

// Set puts value at the path, creating maps on the way.
func Set(n, value *Node, path ...string) {
	step, rest := path[0], path[1:]
	i := find(n, step)
	if len(rest) > 0 {
		if i >= 0 && (IsMap(n.Content[i]) || find(n.Content[i], rest[0]) >= 0) {
			Set(n.Content[i], value, rest...)
			return
		}
		child := Map()
		Set(child, value, rest...)
		value = child
	}
	if i >= 0 {
		n.Content[i] = value
		return
	}
	added := field{String(step), value}
	at := 0
	for at < len(n.Content) && compareFields(field{n.Content[at], n.Content[at+1]}, added) < 0 {
		at += 2
	}
	n.Content = slices.Insert(n.Content, at, added.key, value)
}

// Append adds items to the list at the path, creating it if need be.
func Append(n *Node, path Path, items ...*Node) {
	Set(n, List(slices.Concat(Items(n, path...), items)...), path...)
}

// Insert adds an item at an index of the list at the path, creating it if need be.
func Insert(n *Node, path Path, index int, item *Node) {
	Set(n, List(slices.Insert(slices.Clone(Items(n, path...)), index, item)...), path...)
}

// Delete removes the node at the path, if it is there.
func Delete(n *Node, path ...string) {
	parent := Get(n, path[:len(path)-1]...)
	switch i := find(parent, path[len(path)-1]); {
	case i < 0:
	case IsMap(parent):
		parent.Content = slices.Delete(parent.Content, i-1, i+1)
	default:
		parent.Content = slices.Delete(parent.Content, i, i+1)
	}
}

// Copy returns a deep copy.
func Copy(n *Node) *Node { return CopySharing(n, nil) }

// CopySharing is Copy, but for one node below n, which both trees then hold.
func CopySharing(n, shared *Node) *Node {
	if n == nil || n == shared {
		return n
	}
	c := *n
	c.Content = slices.Clone(n.Content)
	for i, child := range c.Content {
		c.Content[i] = CopySharing(child, shared)
	}
	return &c
}

// Equal reports whether two trees hold the same data.
func Equal(a, b *Node) bool {
	if a == nil || b == nil || a == b {
		return a == b
	}
	return a.Kind == b.Kind && a.Tag == b.Tag && a.Value == b.Value && slices.EqualFunc(a.Content, b.Content, Equal)
}

// Walk visits n and all below it, parents first. It skips the children of a
// node for which visit returns false. The path is only valid during the call.
func Walk(n *Node, visit func(Path, *Node) bool) { walk(n, make(Path, 0, 16), visit) }

func walk(n *Node, path Path, visit func(Path, *Node) bool) {
	if n == nil || !visit(path, n) {
		return
	}
	for key, value := range Fields(n) {
		walk(value, append(path, key), visit)
	}
	for i, item := range Items(n) {
		walk(item, append(path, strconv.Itoa(i)), visit)
	}
}

type field struct{ key, value *Node }

func compareFields(a, b field) int { return CompareKeys(a.asKey(), b.asKey()) }

func (f field) asKey() Key { return Key{f.key.Value, IsMap(f.value) || IsList(f.value)} }

// Key is a map's key, as far as the order of fields depends on it.
type Key struct {
	Name string
	// HoldsMore is set if its value is a map or a list.
	HoldsMore bool
}

// CompareKeys puts what identifies a thing first, as people write it, and
// the rest in alphabetical order.
func CompareKeys(a, b Key) int {
	return cmp.Or(cmp.Compare(a.rank(), b.rank()), cmp.Compare(a.Name, b.Name))
}

func (k Key) rank() int {
	switch {
	case (k.Name == "apiGroup" || k.Name == "apiVersion") && !k.HoldsMore:
		return 1
	case k.Name == "apiVersion" || k.Name == "kind": // also as properties of a schema
		return 2
	case k.Name == "name" && !k.HoldsMore:
		return 3
	case k.Name == "namespace" && !k.HoldsMore:
		return 4
	case k.Name == "metadata":
		return 5
	}
	return 6
}

func mapOf(fields []field) *Node {
	slices.SortFunc(fields, compareFields)
	m := Map()
	m.Content = make([]*Node, 0, 2*len(fields))
	for _, f := range fields {
		m.Content = append(m.Content, f.key, f.value)
	}
	return m
}
