package object

import (
	"slices"
	"strconv"
)

// MergeKeys are the fields by which Kubernetes tells a list's items apart. The
// first one that an item has is its key: two mounts can have one name.
var MergeKeys = []string{"mountPath", "devicePath", "name", "containerPort", "port", "topologyKey", "ip"}

// Field is a path that holds in every version of an object. A Path counts a
// list's items, so it lands on another one after a patch has moved them.
type Field struct{ steps []step }

// step is a map's key, or else an item of a list.
type step struct {
	key string
	// list and index say which item was meant. list is nil for a key.
	list  *Node
	index int
}

// FieldAt returns the field that lies at the path in root. The lists on the way must exist.
func FieldAt(root *Node, path Path) Field {
	var f Field
	n := root
	for _, key := range path {
		if index := find(n, key); IsList(n) && index >= 0 {
			f.steps = append(f.steps, step{list: List(slices.Clone(n.Content)...), index: index})
		} else {
			f.steps = append(f.steps, step{key: key})
		}
		n = Get(n, key)
	}
	return f
}

// At returns a field below this one, by the keys of maps.
func (f Field) At(keys ...string) Field {
	steps := slices.Clone(f.steps)
	for _, key := range keys {
		steps = append(steps, step{key: key})
	}
	return Field{steps}
}

// In returns where the field lies, or would lie, in a version of the object.
// It returns false if that version lacks one of the list items on the way.
func (f Field) In(root *Node) (Path, bool) {
	path := make(Path, 0, len(f.steps))
	n := root
	for _, s := range f.steps {
		key := s.key
		if s.list != nil {
			index := SameItem(s.list.Content, s.index, Items(n))
			if index < 0 {
				return nil, false
			}
			key = strconv.Itoa(index)
		}
		path = append(path, key)
		n = Get(n, key)
	}
	return path, true
}

// SameItem returns the index that an item of one list has in another version of that list, or -1.
func SameItem(list []*Node, index int, other []*Node) int {
	item := list[index]
	key := MergeKey(item)
	isSame := func(n *Node) bool { return Equal(n, item) }
	if key != "" {
		isSame = func(n *Node) bool { return Equal(Get(n, key), Get(item, key)) }
	}
	if index < len(other) && isSame(other[index]) {
		return index
	}
	if found := slices.IndexFunc(other, isSame); found >= 0 || key != "" {
		return found
	}
	return changedItem(list, index, other)
}

// changedItem finds an item that has no key and was changed: the items that
// only one of the lists has pair off in their order, if there are as many.
func changedItem(list []*Node, index int, other []*Node) int {
	before, after := onlyIn(list, other), onlyIn(other, list)
	if len(before) != len(after) {
		return -1
	}
	return after[slices.Index(before, index)]
}

func onlyIn(list, other []*Node) []int {
	var indexes []int
	for i, item := range list {
		if !slices.ContainsFunc(other, func(n *Node) bool { return Equal(n, item) }) {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

// MergeKey returns the field that tells an item from the others of its list, or "".
func MergeKey(item *Node) string {
	for _, key := range MergeKeys {
		if n := Get(item, key); IsMap(item) && n != nil && n.Value != "" {
			return key
		}
	}
	return ""
}
