package generator_test

import (
	"path/filepath"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/bundle-gen/bundle-gen/generator"
	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

// extending writes a service in svc whose config extends ../base/fleet.yaml.
func extending(t *testing.T, own string, others map[string]string) string {
	t.Helper()
	others["svc/bundle-gen.yaml"] = "apiVersion: bundle-gen/v1\nname: app\nextends: ../base/fleet.yaml\n" + own
	others["svc/install.yaml"] = stream(controller, account, crd("zebras", "Ant", "Namespaced"), crd("ants", "Zebra", "Namespaced"))
	return filepath.Join(fixture.Folder(t, others), "svc")
}

const fleetSources = "sources: {manifests: [install.yaml]}\n"

func merged(t *testing.T, dir string, options generator.ConfigOptions) string {
	t.Helper()
	result, err := generator.Config(t.Context(), dir, options)
	fixture.Must(t, err)
	return string(result.YAML)
}

func TestHowFilesMerge(t *testing.T) {
	dir := extending(t, `
version: 2.0.0
namespace: null
installModes: [OwnNamespace]
keepNames: ServiceAccount/app
namespaceScope: {env: {B: own, C: null}}
values:
- {path: log.format, default: json, flag: --format}
- {path: log.level, default: debug}
- {path: motto, default: "[[ .Name ]]", env: MOTTO}
`, map[string]string{
		"base/root.yaml": "namespace: fleet\nkeepNames: [Deployment/app]\npatches: [{path: label.yaml}]\ndata: {team: team.yaml}\n",
		"base/fleet.yaml": fleetSources + `extends: [root.yaml, root.yaml]
image: example.com/[[ .Data.team.name ]]/[[ .Name ]]:[[ .Version ]]
watch: {env: WATCH}
installModes: [AllNamespaces]
templates: own
namespaceScope: {env: {A: fleet, B: fleet, C: fleet}}
values:
- {path: log.level, default: info, flag: --level}
- path: kinds
  env: KINDS
  default: '[[ $all := list ]][[ range .CRDs ]][[ $all = append $all .Kind ]][[ end ]][[ toJson $all ]]'
`,
		"base/label.yaml":          "{kind: Deployment, metadata: {name: app, labels: {patched: fleet}}}",
		"base/own/objects/cm.yaml": "{apiVersion: v1, kind: ConfigMap, metadata: {name: [[ .Data.team.name ]]}}",
		"svc/team.yaml":            "name: blue",
	})
	var got, want any
	fixture.Must(t, yaml.Unmarshal([]byte(merged(t, dir, generator.ConfigOptions{Version: "3.0.0"})), &got))
	fixture.Must(t, yaml.Unmarshal([]byte(fleetSources+`apiVersion: bundle-gen/v1
name: app
version: 3.0.0
data: {team: team.yaml}
image: example.com/blue/app:3.0.0
watch: {env: WATCH}
installModes: [OwnNamespace]
keepNames: [Deployment/app, ServiceAccount/app]
namespaceScope: {env: {A: fleet, B: own}}
patches: [{path: ../base/label.yaml}]
templates: ../base/own
values:
- {path: log.level, default: debug, flag: --level}
- {path: motto, default: "[[ .Name ]]", env: MOTTO}
- {path: log.format, default: json, flag: --format}
- {path: kinds, default: [Ant, Zebra], env: KINDS}
`), &want))
	fixture.Equal(t, "the merged config", got, want)

	install := render(t, dir, generator.RenderOptions{})
	install.Get(t, "ConfigMap/home/blue")
	fixture.Equal(t, "the fleet's patch", install.Get(t, "Deployment/home/app").GetLabels()["patched"], "fleet")
}

func TestPrintedConfigGivesTheSameBundles(t *testing.T) {
	dir := fixture.Service(t, "preset")
	generate(t, dir)
	want := fixture.Tree(t, dir)
	whole, chart := merged(t, dir, generator.ConfigOptions{}), merged(t, dir, generator.ConfigOptions{Chart: true})
	contains(t, chart, "path: deletionPolicy")
	if strings.Contains(whole, "deletionPolicy") {
		t.Error("chartOnly reached the other formats' config")
	}
	fixture.Write(t, filepath.Join(dir, "bundle-gen.yaml"), whole)
	generate(t, dir)
	for path, text := range fixture.Tree(t, dir) {
		if strings.HasPrefix(path, "config/") {
			fixture.Equal(t, path, text, want[path])
		}
	}
}

func TestBadExtends(t *testing.T) {
	for fleet, message := range map[string]string{
		"extends: ../svc":                       "fleet.yaml:1: extends forms a cycle: ",
		"extends: fleet.yaml":                   "fleet.yaml:1: extends forms a cycle: ",
		"\nextends: gone.yaml":                  "fleet.yaml:2: extends gone.yaml: no such file",
		"extends: {a: b}":                       "extends takes the path of a config file",
		"[a]":                                   "fleet.yaml:1: the config must be a map",
		"preset: akc":                           `fleet.yaml:1: unknown preset "akc"; did you mean`,
		"apiVersion: bundle-gen/v9":             `fleet.yaml:1: unknown apiVersion`,
		"\nwacth: {}":                           `fleet.yaml:2: unknown key "wacth"`,
		"image: a/[[ .Nmae ]]":                  "fleet.yaml:1: template: image:1:5: executing",
		"image: a/[[ .Name":                     "fleet.yaml:1: template: image:1: unclosed action",
		"data: {x: gone.yaml}":                  "fleet.yaml:1: data gone.yaml: no such file",
		"output: {helm: 'h[[ len .CRDs ]]'}":    "fleet.yaml:1: output cannot use .CRDs",
		"namespace: '[[ (first .CRDs).Kind ]]'": `fleet.yaml:1: invalid namespace "Ant"`,
		"chartOnly: {version: 1.0.0}":           `fleet.yaml:1: chartOnly cannot set "version"`,
		"chartOnly: {values: [{pth: a}]}":       `fleet.yaml:1: unknown key "pth"`,
	} {
		failsCleanly(t, extending(t, "", map[string]string{"base/fleet.yaml": fleet + map[bool]string{true: "\n" + fleetSources}[fleet != "[a]"]}), message)
	}
}
