package template

import (
	"testing"

	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

// checkUnderEachSetting renders a node while neither of .a and .b is set, only .a, only .b, and both.
// An empty want means that the node's field does not exist.
func checkUnderEachSetting(t *testing.T, n Node, want [4]string) {
	t.Helper()
	for i, values := range []string{"{}", "{a: [1]}", "{b: [1]}", "{a: [1], b: [1]}"} {
		expected := "kind: k"
		if want[i] != "" {
			expected += "\nit: " + want[i]
		}
		fixture.Equal(t, "with "+values, rendered(t, fields("kind", String("k"), "it", n), decoded(values)), decoded(expected))
	}
}

func TestAMapOrListIsNeverLeftNull(t *testing.T) {
	x, z := String("x"), String("z")
	for _, c := range []struct {
		name string
		node Node
		want [4]string
	}{
		{"it goes with its one field", fields("k", When(".a", x)), [4]string{"", "{k: x}", "", "{k: x}"}},
		{"it stays while any item does", NewList(When(".a", x), When(".b", z)), [4]string{"", "[x]", "[z]", "[x, z]"}},
		{"it stays for an item without a condition", NewList(When(".a", x), z), [4]string{"[z]", "[x, z]", "[z]", "[x, z]"}},
		{"it stays for an else", NewList(Either(".a", x, z)), [4]string{"[z]", "[x]", "[z]", "[x]"}},
		{"With and Range count as conditions", NewList(With{".a", x}, Range{".b", z}), [4]string{"", "[x]", "[z]", "[x, z]"}},
		{"a condition inside another counts", NewList(When(".a", When(".b", x))), [4]string{"", "", "", "[x]"}},
		{"each branch counts", NewList(&If{Branches: []Branch{{".a", x}, {".b", z}}}), [4]string{"", "[x]", "[z]", "[x]"}},
		{"a condition inside an else counts", NewList(Either(".a", x, When(".b", z))), [4]string{"", "[x]", "[z]", "[x]"}},
		{"a condition before an else counts", NewList(Either(".a", When(".b", x), z)), [4]string{"[z]", "", "[z]", "[x]"}},
		{"a branch that gives nothing hides the next", NewList(&If{Branches: []Branch{{".a", When(False, x)}, {".b", z}}}),
			[4]string{"", "", "[z]", ""}},
	} {
		t.Run(c.name, func(t *testing.T) { checkUnderEachSetting(t, c.node, c.want) })
	}
}

func TestAFieldAddedToAConditionalMapDoesNotShareItsCondition(t *testing.T) {
	m := NewSlot(WithConditionInside(When(".a", When(".b", data("{k: x}")))))
	m.Set(String("z"), "more")
	checkUnderEachSetting(t, m.Value, [4]string{"{more: z}", "{more: z}", "{more: z}", "{k: x, more: z}"})
}
