package gocode

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

// scan reads files as the module example.com/op. In them, ~ stands for a backquote.
func scan(t *testing.T, files map[string]string) *Code {
	t.Helper()
	all := map[string]string{"go.mod": "module example.com/op\n"}
	for path, text := range files {
		all[path] = strings.ReplaceAll(text, "~", "`")
	}
	return Scan(fixture.Folder(t, all))
}

func TestNoGoIsAnEmptyCode(t *testing.T) {
	for _, repo := range []string{"", t.TempDir(), filepath.Join(t.TempDir(), "missing")} {
		code := Scan(repo)
		fixture.Equal(t, repo, len(code.Mains())+len(code.WatchSettings())+len(code.Marked)+len(code.Unparsed), 0)
	}
}

func TestScanReadsOnlyTheProduct(t *testing.T) {
	code := scan(t, map[string]string{
		"api/v1/doc.go":   "// +groupName=example.com\npackage v1",
		"c/c.go":          "package c\nimport \"os\"\n// +kubebuilder:rbac:verbs=get\nvar a = \"ours\"",
		"c/hook.go":       "package c\n// +kubebuilder:webhook:path=/x",
		"c/c_test.go":     `package c; var b = "a test's"`,
		"c/gen.go":        "//go:build ignore\n\npackage main\nvar b = \"a script's\"",
		"c/broken.go":     "package c\nfunc {",
		"vendor/lib/l.go": `package lib; var b = "a library's"`,
	})
	fixture.Equal(t, "the markers", code.Marked,
		[]*Marked{{Dir: "api/v1", Group: "example.com"}, {Dir: "c", Roles: true, Webhooks: true}})
	fixture.Equal(t, "the strings", slices.Collect(maps.Keys(code.Literals)), []string{"ours"})
	fixture.Equal(t, "its line", code.Literals["ours"].Line, 4)
	fixture.Equal(t, "the files passed over", len(code.Unparsed), 1)
}
