package chart

import (
	"path/filepath"
	"strings"
	"testing"
	"unicode"
)

// FuzzFiles reaches the files that FuzzArchive's checksums hide from the fuzzer.
func FuzzFiles(f *testing.F) {
	f.Add(named("c", "name: a, alias: b", "name: d, version: '>=1.2.3-rc', condition: d.on"), `{"$ref": "#/a"}`, "# c\n*.md\n/ci/\n")
	f.Add("\ufeffname: c\r\nappVersion: 1.10\r\nkubeVersion: '>=1.30'\r\n", `{"properties": {"a": {"$ref": "a.json"}}}`, "!a")
	f.Fuzz(func(t *testing.T, metadata, schema, ignore string) {
		ignoresOf([]byte(ignore)).match("templates/a.yaml", false)
		if strings.ContainsAny(metadata, `/\`) {
			t.Skip("it may name a path outside the chart")
		}
		c, err := FromFiles("c", Files{
			metadataFile: []byte(metadata), schemaFile: []byte(schema), "charts/a/Chart.yaml": []byte(named("a")),
		})
		if err != nil {
			return
		}
		for name := range c.Files {
			if !filepath.IsLocal(name) {
				t.Errorf("%q lies outside the chart", name)
			}
		}
	})
}

// Whatever Helm says becomes one line, which cannot steer a terminal.
func FuzzFailure(f *testing.F) {
	for _, seed := range []string{
		"Error: execution error at (c/templates/a.yaml:3:4): lamp.gen.rbac needs a name\n\n" + debugAdvice,
		"Error: INSTALLATION FAILED: parse error at (c/charts/a/templates/a.yaml:1): \x1b[31munclosed",
		"Error: YAML parse error on c/templates/a.yaml: line 2",
		"Error: template: c/templates/a.yaml:7:2: executing at <.a.b>: nil pointer",
		"Error: " + schemaComplaint + " of the schema:\r\nc:\r\n- at '/a': got number",
	} {
		f.Add(seed)
	}
	c := &Chart{Path: "c", borrowed: map[string]string{"charts/a/": "a"}}
	f.Fuzz(func(t *testing.T, said string) {
		if message := c.Failure(said, "").Error(); strings.ContainsFunc(message, unicode.IsControl) {
			t.Errorf("a control character in %q", message)
		}
	})
}
