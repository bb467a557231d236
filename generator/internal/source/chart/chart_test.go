package chart

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

func named(name string, dependencies ...string) string {
	text := "apiVersion: v2\nname: " + name + "\nversion: 1.0.0\ndependencies:\n"
	for _, dependency := range dependencies {
		text += "- {version: 1.0.0, " + dependency + "}\n"
	}
	return text
}

func packed(t testing.TB, files map[string]string) string {
	t.Helper()
	var out bytes.Buffer
	zipped, _ := gzip.NewWriterLevel(&out, gzip.BestSpeed)
	archive := tar.NewWriter(zipped)
	for name, text := range files {
		fixture.Must(t, archive.WriteHeader(&tar.Header{Name: name, Size: int64(len(text)), Mode: 0o644}))
		_, err := archive.Write([]byte(text))
		fixture.Must(t, err)
	}
	fixture.Must(t, archive.Close())
	fixture.Must(t, zipped.Close())
	return out.String()
}

func TestWhatAChartHolds(t *testing.T) {
	vendored := packed(t, map[string]string{"far/Chart.yaml": named("far")})
	for name, c := range map[string]struct {
		files map[string]string
		want  []string
	}{
		"a local dependency, with its own": {
			map[string]string{
				"c/Chart.yaml":    named("c", "name: near, repository: 'file://../near'", "name: near, alias: b, repository: 'file://../near'"),
				"near/Chart.yaml": named("near", "name: lib, repository: 'file://../lib'"),
				"lib/Chart.yaml":  named("lib"),
			},
			[]string{"Chart.yaml", "charts/near/Chart.yaml", "charts/near/charts/lib/Chart.yaml"},
		},
		"a vendored one wins, as in Helm": {
			map[string]string{"c/Chart.yaml": named("c", "name: far, repository: 'file://../gone'"), "c/charts/far-1.0.0.tgz": vendored},
			[]string{"Chart.yaml", "charts/far-1.0.0.tgz"},
		},
		"what .helmignore names is not read": {
			map[string]string{"c/Chart.yaml": named("c"), "c/.helmignore": "*.bin\nci/\n", "c/a/b.bin": "", "c/ci/a": "", "c/a/ci": "", "c/.git/a": ""},
			[]string{".helmignore", "Chart.yaml", "a/ci"},
		},
	} {
		opened, err := Open(filepath.Join(fixture.Folder(t, c.files), "c"))
		fixture.Must(t, err)
		fixture.Equal(t, name, slices.Sorted(maps.Keys(opened.Files)), c.want)
	}
}

func TestABadChartIsRefused(t *testing.T) {
	bomb := packed(t, map[string]string{"c/Chart.yaml": named("c"), "c/zeros": strings.Repeat("\x00", object.MaxSize)})
	for _, c := range []struct {
		open  string
		files map[string]string
		want  string
	}{
		{"gone", nil, "gone: no such chart"},
		{"c", map[string]string{"c/values.yaml": ""}, "c: it has no Chart.yaml"},
		{"c", map[string]string{"c/Chart.yaml": "version: 1.0.0"}, "Chart.yaml: the chart has no name"},
		{"c", map[string]string{"c/Chart.yaml": "name: c\n a: b"}, "Chart.yaml:2: broken YAML"},
		{
			"c", map[string]string{"c/Chart.yaml": named("c", "name: far, repository: 'https://example.com'")},
			"Chart.yaml:5: the dependency far is not in the chart's folder charts/, and nothing is downloaded; run `helm dependency build",
		},
		{"c", map[string]string{"c/Chart.yaml": named("c", "name: a, repository: 'file://../a'")}, "Chart.yaml:5: the dependency a should be in the folder"},
		{
			"c", map[string]string{"c/Chart.yaml": named("c", "name: a, repository: 'file://../a'"), "a/Chart.yaml": "{name: a, version: 2.0.0}"},
			"Chart.yaml:5: the dependency a must have the version 1.0.0, and has 2.0.0",
		},
		{"c", map[string]string{"c/Chart.yaml": named("c", "name: c, repository: 'file://.'")}, "back to itself"},
		{"c.tgz", map[string]string{"c.tgz": "name: c"}, "c.tgz: this is not a chart archive"},
		{"c.tgz", map[string]string{"c.tgz": bomb[:len(bomb)/2]}, "c.tgz: this is not a chart archive"},
		{"c.tgz", map[string]string{"c.tgz": packed(t, map[string]string{"c/../../a": ""})}, "is outside the chart's folder"},
		{"c.tgz", map[string]string{"c.tgz": bomb}, "c.tgz: unpacked, the chart is past the limit"},
		{"c", map[string]string{"c/Chart.yaml": named("c"), "c/charts/a.tgz": bomb}, "a.tgz: unpacked, the chart is past the limit"},
	} {
		_, err := Open(filepath.Join(fixture.Folder(t, c.files), c.open))
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("want %q, got %v", c.want, err)
		}
	}
}

func TestALinkInAChart(t *testing.T) {
	for target, want := range map[string]string{"../crd.yaml": "", "gone": "if it is a link, fix or remove it", ".": "back to itself"} {
		dir := fixture.Folder(t, map[string]string{"c/Chart.yaml": named("c"), "crd.yaml": "text"})
		if err := os.Symlink(target, filepath.Join(dir, "c", "link")); err != nil {
			t.Skip("no links here:", err)
		}
		c, err := Open(filepath.Join(dir, "c"))
		if want == "" {
			fixture.Must(t, err)
			fixture.Equal(t, "what the link leads to", string(c.Files["link"]), "text")
		} else if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("with a link to %s: want %q, got %v", target, want, err)
		}
	}
}

func TestHelmDownloadsNoSchema(t *testing.T) {
	for schema, isSkipped := range map[string]bool{
		`{"$schema": "http://json-schema.org/draft-07/schema#", "items": {"$ref": "#/$defs/a"}}`: false,
		`{"properties": {"$ref": {"type": "string"}}}`:                                           false,
		`{"items": {"$ref": "https://example.com/a.json"}}`:                                      true,
		`{"$schema": "https://example.com/dialect"}`:                                             true,
	} {
		inner := packed(t, map[string]string{"a/Chart.yaml": named("a"), "a/" + schemaFile: schema})
		for name, text := range map[string]string{schemaFile: schema, "charts/a.tgz": inner} {
			c, err := FromFiles("c", Files{metadataFile: []byte(named("c")), name: []byte(text)})
			fixture.Must(t, err)
			fixture.Equal(t, name+" with "+schema, c.Flags() != nil, isSkipped)
		}
	}
}

func TestTheKubernetesThatAChartSees(t *testing.T) {
	for constraint, want := range map[string]string{"": "1.34.0", ">=1.22.0-0": "1.34.0", "<1.30.0-0": "1.29.0", ">=2": "1.34.0"} {
		fixture.Equal(t, constraint, (&Chart{kubeVersion: constraint}).kubernetes(), want)
	}
}

func TestReleaseName(t *testing.T) {
	for name, want := range map[string]string{"widget": "widget", "My_Chart.": "my-chart", "__": "release", strings.Repeat("a", 52) + "-b": strings.Repeat("a", 52)} {
		fixture.Equal(t, name, ReleaseName(name), want)
	}
}

func FuzzArchive(f *testing.F) {
	f.Add([]byte(packed(f, map[string]string{"c/Chart.yaml": named("c", "name: a"), "c/charts/a/Chart.yaml": named("a")})))
	f.Fuzz(func(t *testing.T, data []byte) {
		l := new(loader)
		files, err := l.unpack("c.tgz", data)
		for name := range files {
			if !filepath.IsLocal(name) {
				t.Errorf("%q lies outside the chart", name)
			}
		}
		if err == nil {
			_, _ = l.complete("c.tgz", files) // it may refuse, but not panic
		}
	})
}
