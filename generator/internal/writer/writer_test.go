package writer

import (
	"testing"

	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/format"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

func TestCompare(t *testing.T) {
	const file = "deploy/helm/values.yaml"
	const stale = "deploy/helm/old.yaml"
	for name, test := range map[string]struct {
		disk  map[string]string
		files []config.File
		// want has the ids of the notes, and then the messages of --check.
		want []string
	}{
		"up to date":     {disk: map[string]string{file: "a: 1\n", InventoryName: file + "\n"}},
		"CRLF line ends": {disk: map[string]string{file: "a: 1\r\n", InventoryName: file + "\r\n"}},
		"missing":        {disk: map[string]string{InventoryName: file + "\n"}, want: []string{file + " is missing"}},
		"changed": {
			disk: map[string]string{file: "b: 1\n", InventoryName: file + "\n"},
			want: []string{file + " differs from what bundle-gen would write"},
		},
		"stale": {
			disk: map[string]string{file: "a: 1\n", stale: "", InventoryName: stale + "\n" + file + "\n"},
			want: []string{stale + " is no longer generated", InventoryName + " differs from what bundle-gen would write"},
		},
		"listed outside the output": {
			disk: map[string]string{file: "a: 1\n", "main.go": "", InventoryName: file + "\nmain.go\n"},
			want: []string{"stray-listed-file", InventoryName + " differs from what bundle-gen would write"},
		},
		"a chart of the user's": {
			disk: map[string]string{
				file:                             "b: 1\n",
				"deploy/helm/crds/secret.yaml":   "{apiVersion: v1, kind: Secret, metadata: {name: s}}",
				"deploy/helm/templates/old.yaml": "kind: Secret\n{{ end }}",
			},
			want: []string{
				"lost-values", "duplicate-file", "old-template",
				file + " differs from what bundle-gen would write", InventoryName + " is missing",
			},
		},
		"an entry for no file": {
			disk:  map[string]string{file: "a: 1\n", InventoryName: file + "\n"},
			files: []config.File{{Path: "helm"}},
			want:  []string{"unused-files-entry"},
		},
	} {
		cfg := config.Defaults(fixture.Folder(t, test.disk))
		cfg.Files = test.files
		var report diag.Report
		changes := Compare(cfg, format.Files{file: []byte("a: 1\n")}, &report)
		changes.WarnOfLostValues(&report)
		changes.WarnOfDuplicates(nil, []object.ID{{GroupKind: kinds.Secret, Name: "s"}}, true, &report)
		fixture.Must(t, report.Err())

		var got []string
		for _, f := range report.Findings() {
			got = append(got, f.ID)
		}
		for _, f := range changes.Findings() {
			got = append(got, f.Message)
		}
		fixture.Equal(t, name, got, test.want)
	}
}

func TestKeysLost(t *testing.T) {
	const ours = "{image: {tag: a}, labels: {}}"
	for old, want := range map[string][]string{
		"":                          nil,
		"{labels: {any: key}}":      nil,
		"{image: {pull: a}, b: {}}": {"b", "image.pull"},
	} {
		fixture.Equal(t, old, keysLost([]byte(old), []byte(ours)), want)
	}
}

func TestHelmignore(t *testing.T) {
	const helmignore = "# a.txt\n*.bak\n/ci/\ndocs/drafts\n"
	for file, want := range map[string]bool{
		"templates/.hidden": true,
		"templates/a.bak":   true,
		"ci/values.yaml":    true,
		"docs/drafts/a.md":  true,
		"docs/a.md":         false,
		"a.txt":             false,
	} {
		fixture.Equal(t, file, isIgnored(file, []byte(helmignore)), want)
	}
}
