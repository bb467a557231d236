package plan

import "github.com/bundle-gen/bundle-gen/generator/internal/kube/object"

// hole is a field that namespace scope sets, and that each install fills in.
type hole struct {
	field object.Field
	text  Text
}

// change is an operation of a variant's patch. The paths of its holes start at the operation's value.
type change struct {
	object.Op
	holes []Link
}

// editor changes a variant's tree, and records each change for its patch.
type editor struct {
	*object.Editor
	variant *Variant
	in      Case
	// holesOf are those of each of the Changes, by its index.
	holesOf map[int][]Link
}

func newEditor(v *Variant, in Case) *editor {
	v.Tree = object.Copy(v.Tree) // the cases share a tree until one changes it
	return &editor{Editor: object.Edit(v.Tree), variant: v, in: in, holesOf: map[int][]Link{}}
}

// edit runs a change on the entry in each case of namespace scope.
func (e *Entry) edit(do func(*editor)) {
	for _, c := range namespaceCases {
		v := e.Variants[c]
		if v == nil {
			continue
		}
		ed := newEditor(v, c)
		do(ed)
		for i, made := range ed.Changes {
			v.changes = append(v.changes, change{made.Op, ed.holesOf[i]})
		}
	}
}

// markHole records that the field at the path, which has the text's stand-in, is a hole.
// It must come right after the change that put the field there, if one did.
func (ed *editor) markHole(path object.Path, text ...Piece) {
	ed.variant.holes = append(ed.variant.holes, hole{object.FieldAt(ed.Tree, path), text})
	if last := len(ed.Changes) - 1; last >= 0 && path.StartsWith(ed.Changes[last].At) {
		within := path[len(ed.Changes[last].At):]
		ed.holesOf[last] = append(ed.holesOf[last], Link{Path: within, Text: text})
	}
}

// putHole makes the field at the path a hole.
func (ed *editor) putHole(path object.Path, text ...Piece) {
	ed.Put(path, Text(text).standIn())
	ed.markHole(path, text...)
}

// pin records that the scope rests on the field or item at the path.
func (ed *editor) pin(path object.Path) {
	ed.variant.pins = append(ed.variant.pins, object.FieldAt(ed.Tree, path))
}

// holeLinks returns where the variant's tree has its holes now.
func (v *Variant) holeLinks() []Link {
	var links []Link
	for _, h := range v.holes {
		if path, found := h.field.In(v.Tree); found {
			links = append(links, Link{Path: path, Text: h.text})
		}
	}
	return links
}

// changesFrom returns the changes that lead from a tree to the variant's.
func (v *Variant) changesFrom(tree *object.Node) []change {
	holes := v.holeLinks()
	var changes []change
	for _, op := range object.Diff(tree, v.Tree) {
		made := change{Op: op}
		for _, h := range holes {
			if op.Value != nil && h.Path.StartsWith(op.Path) {
				made.holes = append(made.holes, Link{Path: h.Path[len(op.Path):], Text: h.Text})
			}
		}
		changes = append(changes, made)
	}
	return changes
}

// patch returns the variant's changes, with what fill gives in their holes.
func (v *Variant) patch(fill func(Text) *object.Node) object.Patch {
	patch := make(object.Patch, len(v.changes))
	for i, c := range v.changes {
		patch[i] = c.Op
		if len(c.holes) > 0 {
			patch[i].Value = object.Copy(c.Value)
		}
		for _, h := range c.holes {
			*object.Get(patch[i].Value, h.Path...) = *fill(h.Text)
		}
	}
	return patch
}
