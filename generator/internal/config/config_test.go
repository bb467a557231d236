package config

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

const least = "apiVersion: bundle-gen/v1\nname: app\nsources: {manifests: [app.yaml]}\n"

// complete reads a service whose config has more than the least, and whose sources define one kind.
func complete(t *testing.T, more string, files map[string]string) (*Config, error) {
	t.Helper()
	dir := fixture.Folder(t, files)
	fixture.Write(t, filepath.Join(dir, FileName), least+more)
	head, err := Load(dir, Overrides{})
	if err != nil {
		return nil, err
	}
	return head.Complete(Found{CRDs: []kinds.Custom{{Kind: "Widget"}}})
}

func TestEveryTopLevelKeyIsPrinted(t *testing.T) {
	declared := keysOf(reflect.TypeFor[Config]())
	fixture.Equal(t, "topKeys", slices.Sorted(slices.Values(topKeys)), slices.Sorted(slices.Values(declared)))
}

func TestAFormatThatDefinesItsKeyIsOffUntilAskedFor(t *testing.T) {
	defer func(keys []OutputKey) { outputKeys = keys }(outputKeys)
	plain := DefineOutput("plain")
	for output, want := range map[string]Folder{
		"{}":             "",
		"{plain: false}": "",
		"{plain: true}":  "deploy/plain",
		"{plain: out}":   "out",
	} {
		c, err := complete(t, "output: "+output, nil)
		fixture.Must(t, err)
		fixture.Equal(t, "the folder for "+output, c.FolderOf(plain), want)
	}
}

func TestRules(t *testing.T) {
	const twin = "twins: [{of: A, kind: B, "
	for more, want := range map[string]string{
		"wacth: {}":                                                  `:4: unknown key "wacth"; did you mean "watch"?`,
		"chart: {openShema: true}":                                   `did you mean "openSchema"?`,
		"lint: {ignore: [wildcard]}":                                 "lint.ignore.0 must be a map; its keys are rule, object, reason",
		"keptChart: {partials: true}":                                "keptChart needs the chart's folder",
		"keptChart: {path: gone, partials: true}":                    "gone is not a folder with a Chart.yaml",
		"keptChart: {path: c, crds: ../crds}":                        "must be a folder inside the chart",
		"keptChart: {path: c, crds: c/crds}":                         "written from the chart's own folder",
		"keptChart: {path: c, crds: charts/crds}":                    "written from the chart's own folder",
		"keptChart: {path: c, namespaceValues: {a: [[ .Watched ]]}}": "put it in quotes",
		"keptChart: {path: c, crds: true}":                           "takes a folder of the chart",
		"keptChart: {path: c, values: [a]}":                          "must be a map of values, or the path of one file",
		"keptChart: {path: c, partial: true}":                        `did you mean "partials"?`,
		"keptChart: deploy/kustomize/c":                              "contains the source deploy/kustomize/c",
		"chart: {version: four}":                                     `invalid version "four"`,
		"splitRoles: maybe":                                          "splitRoles must be true or false",
		"markers: {maxDescLen: -1}":                                  "must be a whole number",
		"keepNames: [null]":                                          "keepNames has an empty item",
		"keepNames: [web]":                                           `invalid entry "web" in keepNames`,
		"version: '1.0'":                                             `invalid version "1.0"`,
		"image: a..b":                                                `invalid image "a..b"`,
		"olm: {bundleImage: 'a:1:2'}":                                `invalid image "a:1:2"`,
		"watch: {env: A, flag: --a}":                                 "watch has both env and flag",
		"installModes: [SingleNamespace]":                            "needs a way to tell the controller",
		"tiers: {a: clustre}":                                        `did you mean "cluster"?`,
		"resourceScopes: {Nodes: Cluster}":                           `invalid resource "Nodes"`,
		"overlays: {tenant: {}}":                                     "is written for every service",
		"output: {olm: out}":                                         "output.olm needs the section `olm:`",
		"output: {helm: .}":                                          "contains the config",
		"output: {helm: deploy}":                                     "overlaps another format's folder",
		"defaultConfig: {file: a, spec: {}}":                         "needs either file, or kind",
		"patches: [{target: a/b}]":                                   "a patch needs either patch",
		"files: [{path: 'a/['}]":                                     `invalid path "a/["`,
		"fileNames: {a/b: c.yaml}":                                   `invalid file name "c.yaml"`,
		"templates: gone":                                            "gone is not a readable folder",
		"chart: {names: relase}":                                     `unknown names "relase"`,
		"kyma: {name: a1}":                                           `Kyma refuses the module name "a1"`,
		"managementPolicies: {supported: []}":                        "supported is empty",
		"verify: {main: ./...}":                                      `invalid package "./..."`,
		"verify: {main: -toolexec=x}":                                `invalid package "-toolexec=x"`,
		"verify: {env: {A=B: c}}":                                    `"A=B"`,
		"verify: {files: {etc/key: key}}":                            `invalid path "etc/key"`,
		"verify: {files: {/etc/key: ''}}":                            "has no file for /etc/key",

		"withoutWebhooks: {env: {'1': a}}":                                                "invalid environment variable name",
		"olm: {bundleAnnotations: {'a b': c}}":                                            `invalid bundle annotation "a b"`,
		`olm: {bundleAnnotations: {a.b: "c\nd"}}`:                                         "has a line break",
		"olm: {bundleAnnotations: {operators.operatorframework.io.bundle.package.v1: a}}": "is written by bundle-gen",

		"olm: {channels: [a], defaultChannel: b}":      `the default channel "b" is not among`,
		"grants: [{name: a, rules: [{verbs: [get]}]}]": "a rule needs verbs, and either",
		twin + "fields: [{to: spec.a}]}]":              "has `to` with `from` or `default`",
		twin + "references: [{field: spec.a}]}]":       "write a reference like",
		"values: [{path: a, env: A}]":                  "value a needs a default",
		"values: [{path: a, default: x}]":              "value a points at nothing",

		"values: [{path: a, default: x, type: integer, env: A}]":                      "its default is of the type string",
		"values: [{path: a, default: x, env: A}, {path: b, default: x, env: A}]":      "value b clashes with a",
		"namespaceScope: {args: [--a=1]}\nvalues: [{path: a, default: x, flag: --a}]": "clashes with watch or namespaceScope",
	} {
		if _, err := complete(t, more, nil); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s\ngives %v\nwant %s", more, err, want)
		}
	}
}

func TestAnErrorInTheHeadComesWithAllOthers(t *testing.T) {
	_, err := complete(t, "namespace: A\nmarkers: {role: a}\n", nil)
	lines := strings.Split(fmt.Sprint(err), "\n")
	if len(lines) != 2 || !strings.Contains(lines[0], ":4: invalid namespace") || !strings.Contains(lines[1], ":5: unknown") {
		t.Errorf("got %v", err)
	}
}

func TestTheRestCanUseTheCRDs(t *testing.T) {
	c, err := complete(t, "extends: base.yaml", map[string]string{
		"base.yaml": "namespace: '[[ (first .CRDs).Kind | lower ]]'\ncrds: {placement: '[[ if .CRDs ]]chart[[ end ]]'}",
	})
	fixture.Must(t, err)
	fixture.Equal(t, "the namespace", c.Namespace, "widget")
	fixture.Equal(t, "the folders", c.OutputFolders(), []string{"deploy/kustomize", "deploy/helm", "deploy/helm-crds"})
}

func TestNamedFilesComeFromMemory(t *testing.T) {
	named := []string{"patch.yaml", "default.yaml", "base.yaml", "icon.svg", "csv-patch.yaml"}
	files := map[string]string{"own/objects/a.yaml": "[[ .Name ]]"}
	for _, name := range named {
		files[name] = "text of " + name
	}
	c, err := complete(t, `
templates: own
patches: [{path: patch.yaml}, {path: gone.yaml}]
defaultConfig: {file: default.yaml}
olm: {base: base.yaml, icon: icon.svg, patches: [{path: csv-patch.yaml}]}`, files)
	fixture.Must(t, err)
	fixture.Must(t, os.RemoveAll(c.Dir))

	for _, name := range named {
		text, err := c.ReadFile(name)
		fixture.Must(t, err)
		fixture.Equal(t, name, string(text), files[name])
	}
	text, err := c.Render("objects/a.yaml", c.Service)
	fixture.Must(t, err)
	fixture.Equal(t, "the template's output", string(text), "app")
	if _, err := c.ReadFile("gone.yaml"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a missing file gives %v", err)
	}
}

func TestForChart(t *testing.T) {
	const shared = "patches: [{target: a/b, patch: {}}]\n"
	c, err := complete(t, shared, nil)
	fixture.Must(t, err)
	if chart, _ := c.ForChart(); chart != c {
		t.Error("without chartOnly, the chart has a config of its own")
	}

	c, err = complete(t, shared+"extends: base/fleet.yaml\ncontroller: own", map[string]string{
		"base/fleet.yaml": "chartOnly: {controller: fleet, splitRoles: false, patches: [{path: '[[ .ForChart ]].yaml'}]}",
	})
	fixture.Must(t, err)
	chart, err := c.ForChart()
	fixture.Must(t, err)
	fixture.Equal(t, "splitRoles", []bool{c.SplitRoles, chart.SplitRoles}, []bool{true, false})
	fixture.Equal(t, "what a later file sets", chart.Controller, "own")
	fixture.Equal(t, "the chart's own patch", chart.Patches[0], Patch{Path: "base/true.yaml"})
	fixture.Equal(t, "whether the other is shared", chart.Patches[1].Shared, true)

	for section, want := range map[string]string{
		"[a]":              "chartOnly must be a map",
		"{version: 1.0.0}": `chartOnly cannot set "version"`,
		"{values: [{path: a, renames: image.tag, default: 'a b'}]}": `"a b" is not a valid image.tag`,
	} {
		c, err := complete(t, "chartOnly: "+section, nil)
		fixture.Must(t, err)
		if _, err := c.ForChart(); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s gives %v, want %s", section, err, want)
		}
	}
}

func TestWhatReadsAValue(t *testing.T) {
	const value = "values: [{path: a-b, default: x}]\ntemplates: own\n"
	const read = `{{ index .Values "a-b" }}`
	for _, c := range []struct {
		config, template string
		refused          bool
	}{
		{template: "chart/templates/a.yaml"},
		{template: "chart/NOTES.txt"},
		{template: "chart/README.md", refused: true},
		{template: "objects/a.yaml", refused: true},
		{template: "objects/a.yaml", config: "chart: {notes: [{text: a, when: values.a-b}]}"},
		{template: "objects/a.yaml", config: "chart: {patches: [{target: a/b, patch: {a: '{{ $namespace }}" + read + "'}}]}"},
		{template: "objects/a.yaml", config: "chart: {patches: [{target: a/b, patch: {a: '{{ $namespace }}'}}]}", refused: true},
	} {
		_, err := complete(t, value+c.config, map[string]string{"own/" + c.template: read})
		if (err != nil) != c.refused {
			t.Errorf("%+v gives %v", c, err)
		}
	}
}

func TestFileMatches(t *testing.T) {
	const file = "deploy/helm/README.md"
	for pattern, want := range map[string]bool{
		file: true, "./deploy/": true, "deploy/*": true, "deploy/**": true, "**/*.md": true, "**/helm": true,
		"deploy/helm/**/*.md": true, "*.md": false, "helm": false, "deploy/helm/*/**": false, "deploy/{helm}": false,
	} {
		fixture.Equal(t, pattern, File{Path: pattern}.Matches(file), want)
	}
}
