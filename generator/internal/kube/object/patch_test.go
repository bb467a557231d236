package object

import (
	"testing"

	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

func TestADiffTouchesOnlyWhatDiffers(t *testing.T) {
	for _, c := range []struct {
		name, from, to string
		want           []string
	}{
		{"the order of keys is no difference", "{a: 1, b: 2}", "{b: 2, a: 1}", nil},
		{"a number is not its text", "a: 1", "a: '1'", []string{"replace /a"}},
		{"keys go and come", "m: {a: 1, b: 2}", "m: {b: 2, c: 3}", []string{"remove /m/a", "add /m/c"}},
		{"null is a value", "a: 1", "{a: 1, b: null}", []string{"add /b"}},
		{"lists of one length differ by item", "l: [a, {b: 1}]", "l: [a, {b: 2}]", []string{"replace /l/1/b"}},
		{"a list of another length is replaced", "l: [a]", "l: [a, b]", []string{"replace /l"}},
	} {
		from, to := treeOfYAML(t, c.from), treeOfYAML(t, c.to)
		patch := Diff(from, to)
		var got []string
		for _, op := range patch {
			got = append(got, op.Op+" "+op.Path.Pointer())
		}
		fixture.Equal(t, c.name, got, c.want)
		patched, err := patch.Apply(from)
		fixture.Must(t, err)
		fixture.Equal(t, c.name+": the result", string(JSON(patched)), string(JSON(to)))
	}
}
