package patch

import (
	"cmp"
	"slices"

	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

// Result returns a tree that the patch gave, as an object whose faults are reported in the patch.
func (p Patch) Result(patched *object.Node) *object.Object {
	locate := func(path object.Path) diag.Pos {
		if object.IsList(p.body) {
			return p.posAt(lineInOperations(p.body, path))
		}
		return p.posAt(lineInPart(p.body, patched, path))
	}
	return &object.Object{Root: patched, Pos: p.posAt(0), Locate: locate}
}

// posAt is the config's entry, followed by the body's file and a line of it, if the body has a file.
func (p Patch) posAt(line int) diag.Pos {
	pos := p.Pos
	if p.file != "" {
		pos.Via = cmp.Or(pos.Via, diag.Pos{File: p.file, Line: line}.String())
	}
	return pos
}

// lineInPart returns the line of a merge patch that gives a field of its result, or the nearest above, or 0.
func lineInPart(part, patched *object.Node, path object.Path) int {
	for ; len(path) > 0; path = path.Parent() {
		inPart, found := object.FieldAt(patched, path).In(part)
		if n := object.Get(part, inPart...); found && n != nil {
			return n.Line
		}
	}
	return 0
}

// lineInOperations returns the line of the only operation that can have given a field, or 0.
func lineInOperations(operations *object.Node, path object.Path) int {
	isSameStep := func(written, step string) bool { return written == step || written == "-" }
	var lines []int
	for _, operation := range object.Items(operations) {
		at := object.ParsePointer(object.Text(operation, "path"))
		shared := min(len(at), len(path))
		if slices.EqualFunc(at[:shared], path[:shared], isSameStep) {
			lines = append(lines, operation.Line)
		}
	}
	if len(lines) != 1 {
		return 0
	}
	return lines[0]
}
