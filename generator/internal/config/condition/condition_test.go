package condition

import (
	"testing"

	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

// FuzzParse holds that a negated condition gives the opposite answer.
func FuzzParse(f *testing.F) {
	f.Add(`values.a && !(watched > 1 || values.b.c == "x") || values.n <= 2`)
	values, _ := object.FromJSON([]byte(`{"a": true, "b": {"c": "x"}, "n": 1}`))
	at := func(path object.Path) *object.Node { return object.Get(values, path...) }
	f.Fuzz(func(t *testing.T, text string) {
		c, err := Parse(text)
		if err != nil {
			return
		}
		if negated, err := Parse("!(" + text + ")"); err == nil && negated.Holds(at, 2) == c.Holds(at, 2) {
			t.Errorf("%s and its negation agree", text)
		}
	})
}
