package object

import (
	"testing"

	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

func TestAChangedTreeKeepsItsLines(t *testing.T) {
	original := treeOfYAML(t, `kind: Pod
env:
- name: A
  value: a
- name: B
  value: b
`)
	changed := treeOfJSON(t, `{"kind": "Pod", "new": 1, "env": [
		{"name": "B", "value": "b"}, {"name": "C"}, {"name": "A", "value": "changed"}]}`)
	KeepLines(original, changed)
	o := &Object{Root: changed, Pos: diag.Pos{File: "pod.yaml", Line: 1}}
	for _, c := range []struct {
		name string
		path FieldPath
		want int
	}{
		{"an item that moved keeps its line", "env[0].value", 6},
		{"a changed value lies where its item does", "env[2].value", 3},
		{"a new item lies where its list does", "env[1].name", 3},
		{"a new field lies where the object does", "new", 1},
		{"an absent field lies where its parent does", "env[0].valueFrom", 5},
	} {
		fixture.Equal(t, c.name, o.PosOf(c.path.Path()...), diag.Pos{File: "pod.yaml", Line: c.want})
	}
}
