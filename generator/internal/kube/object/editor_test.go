package object

import (
	"testing"

	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

// Kustomize applies the recorded patch, and the other formats take the tree, so the two must agree.
func TestAnEditorsPatchGivesItsTree(t *testing.T) {
	x, list := String("x"), Path{"l"}
	for _, c := range []struct {
		name, before string
		edit         func(*Editor)
		after        string
		pointers     []string
	}{
		{"a value is replaced", "a: 1", func(e *Editor) { e.Put(Path{"a"}, x) }, "a: x", []string{"/a"}},
		{"the same value is no change", "a: x", func(e *Editor) { e.Put(Path{"a"}, x) }, "a: x", nil},
		{"missing parents are added in one go", "a: {}", func(e *Editor) { e.Put(Path{"a", "b", "c"}, x) },
			"a: {b: {c: x}}", []string{"/a/b"}},
		{"a null parent counts as missing", "a: null", func(e *Editor) { e.Put(Path{"a", "b"}, x) },
			"a: {b: x}", []string{"/a"}},
		{"a key may hold / and ~", "a: {}", func(e *Editor) { e.Put(Path{"a", "b/~1"}, x) },
			"a: {b/~1: x}", []string{"/a/b~1~01"}},
		{"an item goes before another", "l: [a]", func(e *Editor) { e.Insert(list, 0, x) }, "l: [x, a]",
			[]string{"/l/0"}},
		{"the end has no number", "l: [a]", func(e *Editor) { e.Append(list, x) }, "l: [a, x]", []string{"/l/-"}},
		{"the first item makes the list", "a: 1", func(e *Editor) { e.Append(list, x); e.Append(list, x) },
			"{a: 1, l: [x, x]}", []string{"/l", "/l/-"}},
		{"an item is removed", "l: [a, b]", func(e *Editor) { e.Remove(list.Index(0)) }, "l: [b]", []string{"/l/0"}},
		{"a later change does not reach into an earlier one", "a: 1",
			func(e *Editor) { e.Put(list, List(x)); e.Remove(list.Index(0)) }, "{a: 1, l: []}", []string{"/l", "/l/0"}},
	} {
		editor := Edit(treeOfYAML(t, c.before))
		c.edit(editor)
		var patch Patch
		var pointers []string
		for _, change := range editor.Changes {
			patch = append(patch, change.Op)
			pointers = append(pointers, change.Path.Pointer())
		}
		patched, err := patch.Apply(treeOfYAML(t, c.before))
		fixture.Must(t, err)
		want := string(JSON(treeOfYAML(t, c.after)))
		fixture.Equal(t, c.name+": the tree", string(JSON(editor.Tree)), want)
		fixture.Equal(t, c.name+": the patch's result", string(JSON(patched)), want)
		fixture.Equal(t, c.name+": the patch's paths", pointers, c.pointers)
	}
}
