package migrate

import (
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/config/policy"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

func treeOf(t *testing.T, text string) *object.Node {
	t.Helper()
	n, err := object.FromJSON([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return n
}

func TestMappings(t *testing.T) {
	const written = `{"old": "o", "refs": [{"a": "1", "b": "kept"}, {"a": "2"}]}`
	fallback := object.String("d")
	for _, c := range []struct {
		mapping config.Mapping
		at      object.FieldPath
		want    string
	}{
		{config.Mapping{To: "new.x", From: "old"}, "new", `[{"x":"o"}]`},
		{config.Mapping{To: "new[0]", From: "old"}, "new", `[["o"]]`},
		{config.Mapping{To: "new", From: "absent"}, "new", `[]`},
		{config.Mapping{To: "new", From: "absent", Default: fallback}, "new", `["d"]`},
		{config.Mapping{To: "old", Default: fallback}, "old", `["o"]`},
		{config.Mapping{To: "refs[].b", From: "refs[].a"}, "refs[].b", `["kept","2"]`},
		{config.Mapping{To: "refs[].b", From: "old"}, "refs[].b", `["kept","o"]`},
		{config.Mapping{Drop: "refs[].a"}, "refs[]", `[{"b":"kept"},{}]`},
	} {
		tree := treeOf(t, written)
		applyMapping(c.mapping, tree, nil)
		if got := string(object.JSON(object.List(c.at.Path().All(tree)...))); got != c.want {
			t.Errorf("%+v: got %s, want %s", c.mapping, got, c.want)
		}
	}
}

func TestAnUpdateKeepsWhatKubectlApplied(t *testing.T) {
	for applied, want := range map[string]string{
		`{"metadata": {"finalizers": ["f"]}}`: `{"metadata":{"name":"x","finalizers":["f"]}}`,
		`{"metadata": {}}`:                    `{"metadata":{"name":"x"}}`,
		`no JSON`:                             `{"metadata":{"name":"x"}}`,
	} {
		stored := treeOf(t, `{"metadata": {"name": "x", "uid": "1", "finalizers": ["f"]}, "status": {}}`)
		object.Set(stored, object.String(applied), "metadata", "annotations", corev1.LastAppliedConfigAnnotation)
		if got := forUpdate(stored); !object.Equal(got, treeOf(t, want)) {
			t.Errorf("%s: got %s, want %s", applied, object.JSON(got), want)
		}
	}
}

func TestTheFirstTargetWins(t *testing.T) {
	original := &object.Object{Root: treeOf(t, `{"kind": "Pot", "metadata": {"name": "x", "labels": {"team": "labelled"}}}`)}
	for _, c := range []struct{ mapping, label, want string }{
		{"Pot/x: by-kind\nx: by-name", "team", "by-kind"},
		{"x: by-name", "team", "by-name"},
		{"other: by-name", "team", "labelled"},
		{"other: by-name", "absent", "given"},
	} {
		var report diag.Report
		targets := Targets{Mapping: ReadMapping("map.yaml", []byte(c.mapping), &report), Label: c.label, Namespace: "given"}
		if got := targets.of(original); got != c.want || report.Failed() {
			t.Errorf("%+v: got %s and %v", c, got, report.Err())
		}
	}
}

func TestWhenAResourceDeletes(t *testing.T) {
	explicit := policy.Set{"Observe", policy.Delete}
	for _, c := range []struct {
		policies         policies
		deletes, atWorst bool
	}{
		{policies{set: everything}, true, true},
		{policies{set: everything, orphan: true}, false, false},
		{policies{set: policy.Set{"Observe"}}, false, false},
		{policies{set: explicit, orphan: true}, false, true},
		{policies{set: explicit, orphan: true, single: true}, false, false},
	} {
		if p := c.policies; p.deletes() != c.deletes || p.deletesAtWorst() != c.atWorst {
			t.Errorf("%+v: deletes is %t, and at worst %t", p, p.deletes(), p.deletesAtWorst())
		}
	}
}
