package generator_test

import (
	"fmt"
	"maps"
	"os"
	"strings"
	"testing"

	"github.com/bundle-gen/bundle-gen/generator"
	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

type tree = map[string]string

var (
	listsThings = rule("example.com", "things", "list")
	thingCRD    = strings.Replace(crd("things", "Thing", "Namespaced"), "served:", "schema: {openAPIV3Schema: {type: object}}, served:", 1)
	withoutCRD  = stream(account, controller, granted(listsThings))
	wholeApp    = withoutCRD + stream(thingCRD)
	confinedApp = stream(account, controller, thingCRD, role("home/app", listsThings), binding("home/app", "Role/app", ourSubject))
	aThing      = "{apiVersion: example.com/v1, kind: Thing, metadata: {name: sample}}"
)

// checkout is a repository of the operator "app", which has no Go unless the files do.
func checkout(t *testing.T, trees ...tree) string {
	t.Helper()
	files := tree{".git/HEAD": "", "PROJECT": "projectName: app"}
	for _, more := range trees {
		maps.Copy(files, more)
	}
	dir := t.TempDir() + "/app"
	for name, text := range files {
		fixture.Write(t, dir+"/"+name, text)
	}
	return dir
}

func kustomization(folder, text string) tree {
	return tree{folder + "/kustomization.yaml": "resources: [all.yaml]", folder + "/all.yaml": text}
}

func TestInitFindsTheInstall(t *testing.T) {
	t.Setenv("PATH", "") // none of these needs Helm
	for _, test := range []struct {
		name       string
		files      []tree
		want, says string
	}{
		{"a kustomization anywhere", []tree{kustomization("ops/k8s/main", wholeApp)}, "[ops/k8s/main]", ""},
		{"kubebuilder's before all others",
			[]tree{kustomization("config/default", wholeApp), {"install.yaml": wholeApp}, keptChartIn("charts/app")},
			"[config/default]", "since that is where kubebuilder keeps it; --from names another, such as install.yaml, charts/app"},
		{"an overlay, not its part", []tree{{
			"m/base/kustomization.yaml": "resources: [d.yaml]", "m/base/d.yaml": controller,
			"m/whole/kustomization.yaml": "resources: [../base, r.yaml]", "m/whole/r.yaml": stream(account, granted(listsThings)),
		}}, "[m/whole]", ""},
		{"an overlay, not its base", []tree{kustomization("install/base", wholeApp), {"install/overlays/main/kustomization.yaml": "resources: [../../base]"}},
			"[install/overlays/main]", ""},
		{"an overlay, not a config/default whose bindings lead nowhere", []tree{
			kustomization("config/default", wholeApp+stream(binding("more", "ClusterRole/gone", ourSubject))), kustomization("config/installs/cluster", wholeApp),
		}, "[config/installs/cluster]", "since config/default binds roles that it lacks"},
		{"the main one, not a variant", []tree{kustomization("k/dev", wholeApp), kustomization("k/production", wholeApp)}, "[k/production]", ""},
		{"cluster scope before one namespace", []tree{{"deploy/a.yaml": confinedApp, "deploy/wide.yaml": wholeApp}},
			"[deploy/wide.yaml]", "since deploy/a.yaml is for one namespace only"},
		{"one that needs no other product", []tree{kustomization("k/a", wholeApp+stream("{apiVersion: mesh.example/v1, kind: Mesh, metadata: {name: m}}")), kustomization("k/plain", wholeApp)},
			"[k/plain]", "since k/a needs the CRDs of another product"},
		{"the newest release", []tree{{"releases/app-1.9.0.yaml": wholeApp, "releases/app-1.10.0.yaml": wholeApp}}, "[releases/app-1.10.0.yaml]", ""},
		{"the next, if one does not build", []tree{{"config/default/kustomization.yaml": "resources: [gone.yaml]", "dist/install.yaml": wholeApp}},
			"[dist/install.yaml]", "since config/default cannot be used"},
		{"a folder of files", []tree{{"deploy/d.yaml": controller, "deploy/r.yaml": stream(account, granted(listsThings)), "deploy/crds/c.yaml": thingCRD}},
			"[deploy]", "with the files around it"},
		{"without its samples and alternatives", []tree{{
			"deploy/all-operator.yaml": controller, "deploy/all-rbac.yaml": stream(account, granted(listsThings)),
			"deploy/rbac.yaml": stream(account, role("home/app", listsThings)), "deploy/crd.yaml": thingCRD, "deploy/cr.yaml": aThing,
		}}, "[deploy/all-operator.yaml, deploy/all-rbac.yaml, deploy/crd.yaml]", ""},
		{"with the CRDs that lie elsewhere", []tree{{"install.yaml": withoutCRD, "api/crds/things.yaml": thingCRD}},
			"[install.yaml, api/crds]", "the install has no CRDs, so init added those in api/crds"},
		{"among the examples, if nowhere else", []tree{{"examples/install.yaml": wholeApp, "examples/web.yaml": deployment("web", "{name: c, image: nginx}")}},
			"[examples/install.yaml]", ""},
		{"never a test's", []tree{{"test/install.yaml": wholeApp, "x/y/z.yaml": wholeApp}}, "[x/y/z.yaml]", ""},
	} {
		t.Run(test.name, func(t *testing.T) {
			dir := checkout(t, test.files...)
			keys, notes := adopt(t, dir, generator.InitOptions{})
			contains(t, strings.Join(keys, "\n"), "manifests: "+test.want)
			contains(t, notes, test.says)
			generate(t, dir)
		})
	}
}

func TestInitPassesOverItsOwnOutput(t *testing.T) {
	dir := checkout(t, tree{"some/where/app.yaml": wholeApp})
	first, _ := adopt(t, dir, generator.InitOptions{})
	generate(t, dir)
	fixture.Must(t, os.Remove(dir+"/bundle-gen.yaml"))
	again, _ := adopt(t, dir, generator.InitOptions{})
	fixture.Equal(t, "the config", again, first)
}

func TestInitFindsANestedModule(t *testing.T) {
	dir := t.TempDir()
	fixture.Module(t, dir+"/operator", "example.com/acme/kettle")
	fixture.Write(t, dir+"/operator/main.go", "package main\nimport \"os\"\n\n"+podMarker+"\nfunc main() { os.Getenv(\"WATCH_NAMESPACE\") }")
	for name, text := range kustomization("operator/config/default", stream(account, controller, granted(rule("", "pods", "get")))) {
		fixture.Write(t, dir+"/"+name, text)
	}
	keys, _ := adopt(t, dir, generator.InitOptions{})
	contains(t, strings.Join(keys, " "), "go: [./operator] manifests: [operator/config/default]", "env: WATCH_NAMESPACE", "main: ./operator")
	generate(t, dir)
}

func TestInitPrefersCommittedCRDs(t *testing.T) {
	dir := repository(t, podMarker+strings.Replace(podMarker, "pods", "nodes", 1))
	install := dir + "/config/default/all.yaml"
	fixture.Write(t, install, stream(account, controller, granted(rule("", "pods nodes", "get list")), thingCRD))
	keys, notes := adopt(t, dir, generator.InitOptions{})
	contains(t, strings.Join(keys, " "), "go: [./internal/controller/...] manifests:")
	contains(t, notes, "the markers generate a different CustomResourceDefinition/things.example.com")
	shipped := render(t, dir, clusterWide).OfKind("CustomResourceDefinition")[0]
	fixture.Equal(t, "the schema", fixture.At(shipped, "spec", "versions", "schema", "openAPIV3Schema", "properties"), []any(nil))
}

func TestInitNamesImagesThatAReleaseFillsIn(t *testing.T) {
	dir := checkout(t, tree{"install.yaml": stream(account, granted(listsThings),
		deployment("app", "{name: manager, image: 'ko://example.com/app/cmd/brewer'}, {name: side, image: 'example.com/side:${TAG}'}"))})
	adopt(t, dir, generator.InitOptions{})
	images := fixture.Strings(render(t, dir, clusterWide).Get(t, "Deployment/ops/app"), "spec template spec containers image")
	fixture.Equal(t, "the images", images, list("brewer:latest", "example.com/side:latest"))
}

func TestInitTakesOnePairOfVariablesForOneSetting(t *testing.T) {
	dir := checkout(t, tree{
		"main.go": `package main; import ("os"; "strings")
			func main() {
				o.DefaultNamespaces[os.Getenv("TEAM_NAMESPACE")] = x
				for _, n := range strings.Split(os.Getenv("TEAM_NAMESPACES"), ",") { o.DefaultNamespaces[n] = x }
			}`,
		"install.yaml": stream(account, granted(listsThings), deployment("app",
			"{name: manager, image: a/app, env: [{name: TEAM_NAMESPACE, value: x}, {name: TEAM_NAMESPACES, value: z}]}")),
	})
	adopt(t, dir, generator.InitOptions{})
	got := settings(t, render(t, dir, inOps("a", "b")), "Deployment/ops/app", "manager")
	fixture.Equal(t, "the variables", got, list("TEAM_NAMESPACES=a,b"))
}

func TestInitOffersTheOwnNamespaceForASwitch(t *testing.T) {
	dir := checkout(t, tree{"install.yaml": stream(account, granted(listsThings), deployment("app", "{name: manager, image: a/app, "+
		"args: [--watch-all-namespaces], env: [{name: HERE, valueFrom: {fieldRef: {fieldPath: metadata.namespace}}}]}"))})
	keys, _ := adopt(t, dir, generator.InitOptions{})
	contains(t, strings.Join(keys, " "), "installModes: [AllNamespaces, OwnNamespace]")
	install, notes := renderWithNotes(t, dir, inOps())
	fixture.Equal(t, "the settings", settings(t, install, "Deployment/ops/app", "manager"), list("--watch-all-namespaces=false", "HERE=metadata.namespace"))
	fixture.Equal(t, "a note on watch", strings.Contains(notes, "`watch"), false)
}

func TestInitTakesAVariableForASwitch(t *testing.T) {
	dir := checkout(t, tree{"install.yaml": stream(account, granted(listsThings), deployment("app", "{name: manager, image: a/app, "+
		"env: [{name: APP_NAMESPACED, value: 'false'}, {name: HERE, valueFrom: {fieldRef: {fieldPath: metadata.namespace}}}]}"))})
	adopt(t, dir, generator.InitOptions{})
	got := settings(t, render(t, dir, inOps()), "Deployment/ops/app", "manager")
	fixture.Equal(t, "the settings", got, list("APP_NAMESPACED=true", "HERE=metadata.namespace"))
}

func TestInitTakesNoOperandForTheController(t *testing.T) {
	dir := fixture.Folder(t, tree{
		"c/c.go":                  "package c\n\n" + podMarker,
		"internal/assets/db.yaml": deployment("db", "{name: c, image: db}"),
		"pkg/web.yaml":            "apiVersion: apps/v1\nkind: Deployment\nspec: {{ .Spec }}\n",
	})
	_, notes := adopt(t, dir, generator.InitOptions{})
	contains(t, notes, "found no workload")
}

func TestInitFailsWithOneMessage(t *testing.T) {
	t.Setenv("PATH", "")
	badName := func(name string) string { return "{apiVersion: v1, kind: ConfigMap, metadata: {name: " + name + "}}" }
	for message, files := range map[string]tree{
		"(the first of 2 errors); or name another source with --from": {"install.yaml": wholeApp + stream(badName("A_"), badName("B_"))},
		"reading a chart needs Helm":                                  keptChartIn("charts/app"),
		"helm is not on the PATH; install it": func() tree {
			files := keptChartIn("charts/app")
			maps.Copy(files, kustomization("config/default", thingCRD))
			return files
		}(),
		"operator.yaml:3: this is a template": {"deploy/operator.yaml": "apiVersion: apps/v1\nkind: Deployment\nspec: {{ .Spec }}\n"},
		"`make manifests` writes": {
			"config/default/kustomization.yaml": "resources: [../manager, ../rbac]",
			"config/manager/kustomization.yaml": "resources: [d.yaml]", "config/manager/d.yaml": controller,
		},
	} {
		// With markers, a standard Deployment could stand in for the real one.
		dir := checkout(t, files, tree{"c/c.go": "package c\n\n" + podMarker})
		before := fixture.Tree(t, dir)
		result, err := generator.Init(t.Context(), dir, generator.InitOptions{})
		contains(t, fmt.Sprint(err), message)
		fixture.Equal(t, "further lines", strings.Count(fmt.Sprint(err), "\n")+len(result.Notes), 0)
		fixture.Equal(t, "the disk", fixture.Tree(t, dir), before)
	}
}

func TestInitTellsItsSteps(t *testing.T) {
	var steps []string
	adopt(t, repository(t, podMarker), generator.InitOptions{Progress: func(step string) { steps = append(steps, step) }})
	contains(t, strings.Join(steps, "\n"), "looking for the install", "go downloads the modules")
}
