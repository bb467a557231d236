package helm

import "github.com/bundle-gen/bundle-gen/generator/internal/kube/object"

// pathIndex finds the paths that overlap another: that equal it, lie above it or lie below it.
type pathIndex[Item any] struct {
	items    []Item
	children map[string]*pathIndex[Item]
	// keys are those of children, in the order in which they came.
	keys []string
}

func (x *pathIndex[Item]) add(path object.Path, item Item) {
	for _, key := range path {
		if x.children == nil {
			x.children = map[string]*pathIndex[Item]{}
		}
		if x.children[key] == nil {
			x.children[key] = new(pathIndex[Item])
			x.keys = append(x.keys, key)
		}
		x = x.children[key]
	}
	x.items = append(x.items, item)
}

func (x *pathIndex[Item]) overlapping(path object.Path) []Item {
	if x == nil {
		return nil
	}
	found := append([]Item(nil), x.items...)
	if len(path) > 0 {
		return append(found, x.children[path[0]].overlapping(path[1:])...)
	}
	for _, key := range x.keys {
		found = append(found, x.children[key].overlapping(nil)...)
	}
	return found
}
