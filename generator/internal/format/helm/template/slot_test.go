package template

import (
	"testing"

	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

func TestChangesThroughSlots(t *testing.T) {
	const source = "{l: [a, b, c], m: {k: v}}"
	x := String("x")
	for _, c := range []struct {
		name   string
		change func(*Slot)
		want   string
	}{
		{"Set replaces a field", func(s *Slot) { s.Set(x, "m", "k") }, "{l: [a, b, c], m: {k: x}}"},
		{"Set makes the maps on its way", func(s *Slot) { s.Set(x, "m", "p", "q") }, "{l: [a, b, c], m: {k: v, p: {q: x}}}"},
		{"Set makes a map of a scalar", func(s *Slot) { s.Set(x, "m", "k", "q") }, "{l: [a, b, c], m: {k: {q: x}}}"},
		{"Delete passes over what is not there", func(s *Slot) { s.Delete("m", "p", "q"); s.Delete("l", "3") }, source},
		{"an index counts the items that were removed", func(s *Slot) { s.Delete("l", "0"); s.Set(x, "l", "1") },
			"{l: [x, c], m: {k: v}}"},
		{"a removed item's index finds no other", func(s *Slot) { s.Delete("l", "0"); s.Delete("l", "0") },
			"{l: [b, c], m: {k: v}}"},
		{"an index does not count the items that were added", func(s *Slot) { s.At("l").Append(x); s.Delete("l", "3") },
			"{l: [a, b, c, x], m: {k: v}}"},
		{"a path leads through a guard", func(s *Slot) { s.At("m").Guard(True); s.Set(x, "m", "p") },
			"{l: [a, b, c], m: {k: v, p: x}}"},
		{"SetInner keeps the guard", func(s *Slot) { s.At("m").Guard(False); s.At("m").SetInner(x) }, "{l: [a, b, c]}"},
		{"Set replaces the guard too", func(s *Slot) { s.At("m").Guard(False); s.Set(x, "m") }, "{l: [a, b, c], m: x}"},
	} {
		t.Run(c.name, func(t *testing.T) {
			shared := data(source)
			root := NewSlot(shared)
			c.change(root)
			fixture.Equal(t, "the object", rendered(t, root.Value, nil), decoded(c.want))
			fixture.Equal(t, "the data that the plan shares", rendered(t, shared, nil), decoded(source))
		})
	}
}

func TestANewFieldStandsWhereDataWouldHaveIt(t *testing.T) {
	root := NewSlot(data("{kind: k, spec: {}}"))
	root.Append(Splice{".more"})
	root.Set(String("x"), "status", "a")
	root.Set(String("x"), "metadata", "name")
	root.Set(String("v1"), "apiVersion")
	const want = "apiVersion: v1\nkind: k\nmetadata:\n  name: x\nspec: {}\nstatus:\n  a: x\n{{- .more | nindent 0 }}\n"
	fixture.Equal(t, "the template", written(t, root.Value), want)
}

func TestOnlyASlotWithoutActionsHasData(t *testing.T) {
	root := NewSlot(data("{plain: {k: v}, acted: {k: v}}"))
	root.Set(String("w"), "plain", "k")
	root.Set(Text{".a"}, "acted", "k")
	fixture.Equal(t, "the changed data", object.Text(root.At("plain").Data(), "k"), "w")
	for _, s := range []*Slot{root, root.At("acted"), root.At("missing", "deeper")} {
		fixture.Equal(t, "Data", s.Data(), (*object.Node)(nil))
	}
}

func TestNormaliseChangesOnlyData(t *testing.T) {
	root := NewSlot(fields("acted", Inline{"1"}, "changed", String("1000m"), "empty", data("[]"), "kept", data("{}")))
	root.Normalise(data("{changed: '1'}").Node, func(s *Slot) bool { return s.Key.Value == "kept" })
	fixture.Equal(t, "the object", rendered(t, root.Value, nil), decoded("{acted: 1, changed: '1', kept: {}}"))
}
