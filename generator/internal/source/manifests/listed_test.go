package manifests

import (
	"maps"
	"testing"

	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

func TestWhichFilesOfAFolderAreListed(t *testing.T) {
	const top = "kustomization.yaml"
	pot := func(name string) string { return "apiVersion: acme.io/v1\nkind: Pot\nmetadata: {name: " + name + "}\n" }
	for _, each := range []struct {
		name  string
		files map[string]string
		want  string
	}{
		{"no kustomization", nil, "ab"},
		{"one is listed", map[string]string{top: "resources: [b.yaml]"}, "b"},
		{"another spelling", map[string]string{"kustomization.yml": "resources: [b.yaml]"}, "b"},
		{"its order counts", map[string]string{top: "resources: [b.yaml, a.yaml, ./b.yaml]"}, "ba"},
		{"variants of one resource", map[string]string{top: "resources: [a.yaml, c.yaml]", "c.yaml": pot("a")}, "aa"},
		{"an entry that is gone", map[string]string{top: "resources: [gone.yaml, a.yaml]"}, "a"},
		{"a file in a folder", map[string]string{top: "resources: [more/c.yaml]"}, "c"},
		{"a folder that lists the first", map[string]string{top: "bases: [more]", "more/" + top: "resources: [c.yaml, ..]"}, "c"},
		{"none is listed", map[string]string{top: "resources:\n# append samples here\n"}, "ab"},
		{"it is no YAML", map[string]string{top: "resources: ["}, "ab"},
	} {
		t.Run(each.name, func(t *testing.T) {
			files := map[string]string{"a.yaml": pot("a"), "b.yaml": pot("b"), "more/c.yaml": pot("c"), "values.yaml": "a: b"}
			maps.Copy(files, each.files)
			names := ""
			for _, o := range ReadListed(fixture.Folder(t, files)) {
				names += o.Name()
				fixture.Equal(t, "the line", o.Pos.Line, 1)
			}
			fixture.Equal(t, "the names", names, each.want)
		})
	}
}
