package object

import (
	"fmt"

	jsonpatch "github.com/evanphx/json-patch/v5"
)

// Op is one RFC 6902 operation.
type Op struct {
	Op    string
	Path  Path
	Value *Node // nil for remove
}

// Patch is an RFC 6902 patch.
type Patch []Op

// Remove returns the operation that removes the node at the path.
func Remove(path Path) Op { return Op{Op: "remove", Path: path} }

// Put returns the operation that makes value the node at the path in root. If
// a parent is missing, the operation adds that too.
func Put(root *Node, path Path, value *Node) Op {
	if Get(root, path...) != nil {
		return Op{"replace", path, value}
	}
	for len(path) > 1 && IsNull(Get(root, path[:len(path)-1]...)) {
		parent := Map()
		Set(parent, value, path[len(path)-1])
		path, value = path[:len(path)-1], parent
	}
	return Op{"add", path, value}
}

// Push returns the operations that add items to the list at the path in root.
func Push(root *Node, path Path, items ...*Node) Patch {
	if len(items) > 0 && !IsList(Get(root, path...)) {
		return Patch{Put(root, path, List(items...))}
	}
	var patch Patch
	for _, item := range items {
		patch = append(patch, Op{"add", path.At("-"), item})
	}
	return patch
}

// ParsePatch reads a patch in its JSON form.
func ParsePatch(data []byte) (Patch, error) {
	n, err := FromJSON(data)
	if err != nil {
		return nil, err
	}
	var patch Patch
	for _, op := range Items(n) {
		patch = append(patch, Op{Text(op, "op"), ParsePointer(Text(op, "path")), Get(op, "value")})
	}
	return patch, nil
}

// Node returns the patch as a tree.
func (p Patch) Node() *Node {
	list := List()
	for _, op := range p {
		n := Map()
		Set(n, String(op.Op), "op")
		Set(n, String(op.Path.Pointer()), "path")
		if op.Value != nil {
			Set(n, op.Value, "value")
		}
		list.Content = append(list.Content, n)
	}
	return list
}

// Apply returns the patched tree. It leaves root alone, and returns it as it is
// for an empty patch.
func (p Patch) Apply(root *Node) (*Node, error) {
	if len(p) == 0 {
		return root, nil
	}
	patch, err := jsonpatch.DecodePatch(JSON(p.Node()))
	if err != nil {
		return nil, err
	}
	patched, err := patch.Apply(JSON(root))
	if err != nil {
		return nil, fmt.Errorf("patching %s: %w", IDOf(root), err)
	}
	return FromJSON(patched)
}

// Diff returns a patch that turns one tree into the other.
func Diff(from, to *Node) Patch { return diff(nil, from, to) }

func diff(path Path, from, to *Node) Patch {
	var patch Patch
	switch {
	case Equal(from, to):
	case from == nil:
		patch = Patch{{"add", path, to}}
	case IsMap(from) && IsMap(to):
		for key := range Fields(from) {
			if Get(to, key) == nil {
				patch = append(patch, Remove(path.At(key)))
			}
		}
		for key, value := range Fields(to) {
			patch = append(patch, diff(path.At(key), Get(from, key), value)...)
		}
	case IsList(from) && IsList(to) && len(from.Content) == len(to.Content):
		for i, item := range to.Content {
			patch = append(patch, diff(path.Index(i), from.Content[i], item)...)
		}
	default:
		patch = Patch{{"replace", path, to}}
	}
	return patch
}
