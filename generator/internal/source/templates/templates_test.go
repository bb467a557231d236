package templates

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

type files = map[string]string

// read renders the templates in the folders a and b of a service with two kinds.
// It returns each object's name and place.
func read(t *testing.T, templates files) ([]string, error) {
	t.Helper()
	dir := fixture.Folder(t, templates)
	fixture.Write(t, filepath.Join(dir, "a", ".keep"), "")
	fixture.Write(t, filepath.Join(dir, "b", ".keep"), "")
	fixture.Write(t, filepath.Join(dir, config.FileName),
		"apiVersion: bundle-gen/v1\nname: app\nsources: {manifests: [app.yaml]}\ntemplates: [a, b]\n")
	t.Chdir(dir)
	head, err := config.Load(".", config.Overrides{})
	fixture.Must(t, err)
	cfg, err := head.Complete(config.Found{CRDs: []kinds.Custom{{Kind: "Gadget"}, {Kind: "Widget"}}})
	fixture.Must(t, err)

	var report diag.Report
	var found []string
	for _, o := range Read(cfg, &report) {
		found = append(found, o.Name()+" from "+filepath.ToSlash(o.Pos.File))
	}
	return found, report.Err()
}

func named(name string) string {
	return "---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: '" + name + "'}}\n"
}

func TestTheObjectsOfTemplates(t *testing.T) {
	for _, c := range []struct {
		name      string
		templates files
		want      []string
	}{
		{"they know the service and its kinds",
			files{"a/objects/x.yaml": "[[ range .CRDs ]]" + named("[[ $.Name ]]-[[ lower .Kind ]]") + "[[ end ]]"},
			[]string{"app-gadget from a/objects/x.yaml", "app-widget from a/objects/x.yaml"}},
		{"Helm's braces are plain text",
			files{"a/objects/x.yaml": "{apiVersion: v1, kind: ConfigMap, metadata: {name: x}, data: {a: '{{ x }}'}}"},
			[]string{"x from a/objects/x.yaml"}},
		{"a later folder's file replaces an earlier one's",
			files{"a/objects/x.yaml": named("old"), "a/objects/y.yaml": named("kept"),
				"b/objects/x.yaml": named("new")},
			[]string{"new from b/objects/x.yaml", "kept from a/objects/y.yaml"}},
		{"a template may render nothing", files{"a/objects/x.yaml": "[[ if .ForChart ]]" + named("x") + "[[ end ]]"},
			nil},
		{"the chart's templates and an editor's backups give none",
			files{"a/chart/templates/x.yaml": named("x"), "a/objects/x.yaml~": named("x")}, nil},
	} {
		t.Run(c.name, func(t *testing.T) {
			got, err := read(t, c.templates)
			fixture.Must(t, err)
			fixture.Equal(t, "the objects", got, c.want)
		})
	}
}

func TestEveryBrokenTemplateIsNamed(t *testing.T) {
	for _, c := range []struct{ name, text, want string }{
		{"a missing key is an error", named("[[ .Data.nothing ]]"), "nothing"},
		{"the environment is out of reach", named(`[[ env "HOME" ]]`), "env"},
		{"the output must be objects", "a: b\n", "must render Kubernetes objects"},
	} {
		t.Run(c.name, func(t *testing.T) {
			_, err := read(t, files{"a/objects/x.yaml": c.text, "a/objects/y.yaml": c.text})
			for _, part := range []string{"bundle-gen.yaml:4:", "objects/x.yaml", "objects/y.yaml", c.want} {
				if err == nil || !strings.Contains(err.Error(), part) {
					t.Errorf("got %v, want an error with %q", err, part)
				}
			}
		})
	}
}
