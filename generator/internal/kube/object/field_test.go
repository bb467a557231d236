package object

import (
	"testing"

	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

func treeOfYAML(t *testing.T, text string) *Node {
	t.Helper()
	docs, err := Parse("test.yaml", []byte(text))
	fixture.Must(t, err)
	return docs[0]
}

func TestAFieldIsFoundInAnotherVersion(t *testing.T) {
	for _, c := range []struct {
		name          string
		before        string
		path          FieldPath
		after, wanted string
	}{
		{"a map's field need not be there", "a: {b: 1}", "a.b", "c: 1", "a.b"},
		{"an item is followed by its name", "l: [{name: a, v: 1}]", "l[0].v", "l: [{name: b}, {name: a}]", "l[1].v"},
		{"an item that is gone has no heir", "l: [{name: a}]", "l[0].v", "l: [{name: b}]", ""},
		{"nor has one of a list that is gone", "l: [a]", "l[0]", "m: 1", ""},
		{"each list on the way is followed", "l: [{name: a, m: [{name: x}]}]", "l[0].m[0]",
			"l: [{name: b, m: [{name: x}]}, {name: a, m: [{name: z}, {name: x}]}]", "l[1].m[1]"},
		{"a mount is told by its path, not its name", "l: [{name: v, mountPath: /a}]", "l[0]",
			"l: [{name: v, mountPath: /b}, {name: v, mountPath: /a}]", "l[1]"},
		{"a port without a name is told by its number", "l: [{port: 80}]", "l[0]",
			"l: [{port: 443}, {name: web, port: 80}]", "l[1]"},
		{"an item without a key is told by its content", "l: [a, b]", "l[1]", "l: [c, a, b]", "l[2]"},
		{"of two equal items each keeps its place", "l: [a, a]", "l[1]", "l: [a, a, b]", "l[1]"},
		{"a changed item without a key is the one that is new", "l: [a, b]", "l[0]", "l: [b, c]", "l[1]"},
		{"it is lost if two are new", "l: [a, b]", "l[0]", "l: [b, c, d]", ""},
		{"a number may be a map's key", "m: {'0': a}", "m.0", "m: {'0': b, '1': a}", "m[0]"},
	} {
		path, found := FieldAt(treeOfYAML(t, c.before), c.path.Path()).In(treeOfYAML(t, c.after))
		fixture.Equal(t, c.name, []any{path.Dotted(), found}, []any{c.wanted, c.wanted != ""})
	}
}
