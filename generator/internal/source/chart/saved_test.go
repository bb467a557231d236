package chart

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

func TestAnArchivesExtensionMayBeInCapitals(t *testing.T) {
	const name = "C (1).TGZ"
	archive := packed(t, map[string]string{"c/Chart.yaml": named("c")})
	path := filepath.Join(fixture.Folder(t, map[string]string{name: archive}), name)
	fixture.Equal(t, "it is a chart", Is(path), true)
	_, err := Open(path)
	fixture.Must(t, err)
}

func TestBrokenDefaultValuesAreShownInTheirFile(t *testing.T) {
	const said = "Error: cannot load values.yaml: error converting YAML to JSON: yaml: line 2: found character"
	for _, file := range []string{"c/values.yaml", "near/values.yaml"} {
		dir := fixture.Folder(t, map[string]string{
			"c/Chart.yaml":            named("c", "name: near, repository: 'file://../near'"),
			"c/templates/values.yaml": "{{ if .Values.a }}\na: b\n{{ end }}",
			"near/Chart.yaml":         named("near"),
			file:                      "a:\n\tb: 1\n",
		})
		c, err := Open(filepath.Join(dir, "c"))
		fixture.Must(t, err)
		if got, want := c.Failure(said, "").Error(), filepath.FromSlash(file)+":2: broken YAML"; !strings.Contains(got, want) {
			t.Errorf("want %q, got %s", want, got)
		}
	}
}
