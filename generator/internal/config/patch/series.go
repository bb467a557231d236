package patch

import (
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/util/strategicpatch"

	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

// Series applies patches of one list to a tree in turn, and shows each result to seen.
//
// The libraries read and write the whole object for every patch, so a thousand
// patches would cost a thousand times its size. Series makes the plain changes
// itself, on trees that share what does not change, and leaves the rest to them.
//
// It returns nil, and counts nothing against the limits, if a patch fails or
// accept refuses the result. Apply then tells which patch is at fault.
func Series(
	tree *object.Node, patches []Patch, seen func(Patch, *object.Node), accept func(*object.Node) bool,
) *object.Node {
	added := patches[0].added
	before := *added
	result := series(tree, patches, seen)
	*added = before
	if result == nil {
		return nil
	}

	text := object.JSON(result)
	if added.count(object.JSON(tree), text) == nil {
		result, err := object.FromJSON(text)
		if err == nil && object.CheckDepth(result) == nil && object.IDOf(result) == object.IDOf(tree) && accept(result) {
			return result
		}
	}
	*added = before
	return nil
}

func series(tree *object.Node, patches []Patch, seen func(Patch, *object.Node)) *object.Node {
	for _, p := range patches {
		next := p.plainly(tree)
		if next == nil {
			var err error
			if next, err = p.Apply(tree); err != nil {
				return nil
			}
		}
		tree = next
		seen(p, tree)
	}
	return tree
}

// plainly returns what Apply would, with its keys in any order, or nil if the patch is not a plain one.
func (p Patch) plainly(tree *object.Node) *object.Node {
	if object.IsMap(p.body) {
		var meta strategicpatch.LookupPatchMeta
		if shape, known := kinds.Shapes[object.IDOf(tree).GroupKind]; known {
			meta = strategicpatch.PatchMetaFromStruct{T: shape}
		}
		return mergedMap(tree, p.body, meta)
	}
	for _, operation := range p.body.Content {
		pointer := object.Text(operation, "path")
		if tree == nil || !strings.HasPrefix(pointer, "/") {
			return nil
		}
		tree = operated(tree, object.ParsePointer(pointer), object.Text(operation, "op"), object.Get(operation, "value"))
	}
	return tree
}

func shallow(n *object.Node) *object.Node {
	c := *n
	c.Content = slices.Clone(n.Content)
	return &c
}

// operated carries out an add, a replace or a remove.
func operated(n *object.Node, path object.Path, op string, value *object.Node) *object.Node {
	step := path[0]
	old := object.Get(n, step)
	index, err := strconv.Atoi(step)
	isOddIndex := object.IsList(n) && err == nil && strconv.Itoa(index) != step // such as 01
	if step == "" || isOddIndex {
		return nil
	}
	changed := shallow(n)
	switch {
	case len(path) > 1 && old != nil:
		child := operated(old, path[1:], op, value)
		if child == nil {
			return nil
		}
		object.Set(changed, child, step)
	case len(path) > 1:
		return nil
	case op == "remove" && old != nil:
		object.Delete(changed, step)
	case value == nil:
		return nil
	case op == "replace" && old != nil, op == "add" && object.IsMap(n):
		object.Set(changed, value, step)
	case op == "add" && object.IsList(n) && step == "-":
		changed.Content = append(changed.Content, value)
	case op == "add" && old != nil:
		changed.Content = slices.Insert(changed.Content, index, value)
	default:
		return nil
	}
	return changed
}

// isData reports whether a part of a patch stands for itself: it has no directive and no null.
func isData(n *object.Node) bool {
	for key := range object.Fields(n) {
		if strings.HasPrefix(key, "$") {
			return false
		}
	}
	isNoData := func(child *object.Node) bool { return !isData(child) }
	return !object.IsNull(n) && !slices.ContainsFunc(n.Content, isNoData)
}

// mergedMap merges a part of an object. meta is nil for a JSON merge patch.
func mergedMap(original, patch *object.Node, meta strategicpatch.LookupPatchMeta) *object.Node {
	merged := shallow(original)
	for key, value := range object.Fields(patch) {
		if strings.HasPrefix(key, "$") {
			return nil
		}
		if object.IsNull(value) {
			object.Delete(merged, key)
			continue
		}
		value = mergedField(object.Get(original, key), value, key, meta)
		if value == nil {
			return nil
		}
		object.Set(merged, value, key)
	}
	return merged
}

func mergedField(old, value *object.Node, key string, meta strategicpatch.LookupPatchMeta) *object.Node {
	bothMaps := object.IsMap(old) && object.IsMap(value)
	switch {
	case bothMaps && meta == nil:
		return mergedMap(old, value, nil)
	case bothMaps:
		field, how, err := meta.LookupPatchMetadataForStruct(key)
		if err != nil || slices.Contains(how.GetPatchStrategies(), Replace) {
			return nil
		}
		return mergedMap(old, value, field)
	case object.IsList(old) && object.IsList(value) && meta != nil:
		item, how, err := meta.LookupPatchMetadataForSlice(key)
		if err != nil {
			return nil
		}
		if slices.Contains(how.GetPatchStrategies(), Merge) {
			return mergedList(old, value, how.GetPatchMergeKey(), item)
		}
	}
	if !isData(value) {
		return nil
	}
	return value
}

// mergedList merges a patch of one item, which keeps its place or else goes first.
// With more items the order takes the library's rules.
func mergedList(original, patch *object.Node, mergeKey string, meta strategicpatch.LookupPatchMeta) *object.Node {
	if len(patch.Content) != 1 || mergeKey == "" {
		return nil
	}
	item := patch.Content[0]
	id := object.Get(item, mergeKey)
	if object.IsNull(id) {
		return nil
	}
	merged := shallow(original)
	matches := 0
	for i, old := range original.Content {
		if object.Equal(object.Get(old, mergeKey), id) {
			merged.Content[i] = mergedMap(old, item, meta)
			matches++
		}
	}
	switch {
	case matches == 0 && isData(item):
		merged.Content = slices.Insert(merged.Content, 0, item)
	case matches != 1 || slices.Contains(merged.Content, nil):
		return nil
	}
	return merged
}
