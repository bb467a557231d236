package object

// Editor changes a tree in place, and records each change as an operation of a JSON patch.
type Editor struct {
	Tree    *Node
	Changes []Change
}

// Change is an operation, and where its value went.
type Change struct {
	Op
	At Path
}

// Edit returns an editor of the tree.
func Edit(tree *Node) *Editor { return &Editor{Tree: tree} }

func (e *Editor) record(op Op) { e.Changes = append(e.Changes, Change{op, op.Path}) }

// Put makes value the node at the path, unless that is what stands there.
func (e *Editor) Put(path Path, value *Node) {
	if Equal(Get(e.Tree, path...), value) {
		return
	}
	e.record(Put(e.Tree, path, value))
	Set(e.Tree, Copy(value), path...)
}

// Do carries out an operation that adds or replaces a map's field.
func (e *Editor) Do(op Op) {
	e.record(op)
	Set(e.Tree, Copy(op.Value), op.Path...)
}

// Insert adds an item to the list at the path, which it creates if need be, and returns the item's path.
func (e *Editor) Insert(list Path, index int, item *Node) Path {
	at := list.Index(index)
	switch items := Get(e.Tree, list...); {
	case !IsList(items):
		e.record(Put(e.Tree, list, List(item)))
	case index == len(items.Content):
		e.Changes = append(e.Changes, Change{Op{"add", list.At("-"), item}, at})
	default:
		e.record(Op{"add", at, item})
	}
	Insert(e.Tree, list, index, Copy(item))
	return at
}

// Append is Insert at the list's end.
func (e *Editor) Append(list Path, item *Node) Path {
	return e.Insert(list, len(Items(e.Tree, list...)), item)
}

// Remove takes out the node at the path.
func (e *Editor) Remove(path Path) {
	e.record(Remove(path))
	Delete(e.Tree, path...)
}
