package generator_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/bundle-gen/bundle-gen/generator"
	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

func TestDefaultsAndPatchesHoldInRender(t *testing.T) {
	dir := fixture.Service(t, "custom")
	wide, narrow := render(t, dir, clusterWide), render(t, dir, inOps())
	fixture.Equal(t, "objects", wide.Without("CustomResourceDefinition").Keys(), list("ConfigMap/ops/oven", "Deployment/ops/oven", "ServiceAccount/ops/oven"))
	fixture.Equal(t, "settings", settings(t, wide, "Deployment/ops/oven", "manager"), list("--log-level=info", "--preheat=true", "--tray=top", "--tray=2",
		"--gates=Grill=false,Steam=true", "serve", "FIRST=one", "SECOND=$(FIRST)", "MOTTO=", "LIMIT=20240101"))
	const memory = "spec template spec containers resources limits memory"
	fixture.Equal(t, "memory in cluster scope", fixture.Strings(wide.Get(t, "Deployment/ops/oven"), memory), list("1Gi"))
	fixture.Equal(t, "memory in namespace scope", fixture.Strings(narrow.Get(t, "Deployment/ops/oven"), memory), list("128Mi"))
	fixture.Equal(t, "data in cluster scope", wide.Get(t, "ConfigMap/ops/oven").Object["data"], map[string]any{"heat": "0.5", "reach": "everywhere"})
	fixture.Equal(t, "data in namespace scope", narrow.Get(t, "ConfigMap/ops/oven").Object["data"], map[string]any{"heat": "0.5"})
}

func TestPatchedRulesAreScopedToo(t *testing.T) {
	dir := service(t, watchEnv+`patches:
- {target: ClusterRole/a*, path: more.yaml}
- {target: Service/web, patch: "$patch: delete"}
- {target: Role/app, scope: namespace, patch: {metadata: {labels: {tenant: "yes"}}}}
`, controller, granted(pods), webService)
	fixture.Write(t, dir+"/more.yaml", "- {op: add, path: /rules/-, value: "+rule("", "nodes secrets", "list")+"}")
	install := render(t, dir, inOps("a", "b"))
	fixture.Equal(t, "the Role", rulesOf(t, install, "Role/b/app"), list("/pods:get", "/secrets:list"))
	fixture.Equal(t, "its labels", install.Get(t, "Role/b/app").GetLabels(), map[string]string{"tenant": "yes"})
	fixture.Equal(t, "the cluster tier", rulesOf(t, install, "ClusterRole/app-cluster.ops"), list("/nodes:list"))
	fixture.Equal(t, "Services", install.OfKind("Service").Keys(), list())
}

func TestAPatchMayNameAnotherAccount(t *testing.T) {
	dir := service(t, "patches: [{target: Deployment/app, patch: {spec: {template: {spec: {serviceAccountName: other}}}}}]\n", controller)
	contains(t, strings.Join(generate(t, dir).Notes, "\n"), "runs as ServiceAccount/other, which the sources lack")
	fixture.Equal(t, "dangling references", render(t, dir, clusterWide).Dangling(), []string(nil))
}

func TestAMistypedFieldDrawsANote(t *testing.T) {
	dir := service(t, "patches: [{target: Deployment/app, patch: {spec: {replica: 2}}}]\n", controller)
	contains(t, strings.Join(generate(t, dir).Notes, "\n"), `bundle-gen.yaml:4: Deployment/app now has an unknown field "spec.replica"`)
}

func TestAValueCannotTakeTheWatchFlag(t *testing.T) {
	failsCleanly(t, service(t, watchEnv+"values: [{path: a, default: x, flag: --watch}]\n", deployment("app", "{name: c, image: x, args: [--watch, $(WATCH)]}")),
		"value a clashes with watch: --watch passes WATCH to the controller")
}

func TestBadCustomising(t *testing.T) {
	const value, patch = "values:\n- ", "patches:\n- "
	for lines, message := range map[string]string{
		value + "{path: a, default: x}":                                                                     "5: value a points at nothing",
		value + "{path: a, flag: --a}":                                                                      "5: value a needs a default",
		value + "{path: a, type: integer, default: x, flag: --a}":                                           "5: value a has the type integer, but its default is of the type string",
		value + "{path: a, enum: [x], default: z, flag: --a}":                                               "5: value a has an enum",
		value + "{path: a, default: x, env: WATCH}":                                                         "5: value a clashes with watch",
		value + "{path: image, default: x, flag: --a}":                                                      "5: value image clashes with the value image.",
		value + "{path: a, default: x, flag: --a}\n- {path: a.b, default: x, flag: --b}":                    "6: value a.b clashes with the value a",
		value + "{path: a, default: x, flag: --a}\n- {path: b, default: x, flag: --a}":                      "6: value b clashes with a",
		value + "{path: a, default: 1, field: {object: Deployment/app, path: /spec/replicas}}":              "5: value a clashes with the value replicaCount",
		value + "{path: a, default: x, field: {object: Deployment/app, path: /spec/paused}}":                "5: Deployment/app: spec.paused has a value of the wrong type",
		value + "{path: a, default: x, field: {object: Deployment/app, path: /spec/no/such}}":               "5: value a points at nothing: Deployment/app has no /spec/no/such",
		value + "{path: a, default: true, enables: Service/wbe}":                                            `5: value a points at nothing: the bundle has no Service/wbe; did you mean "Service/web"?`,
		value + "{path: a, default: true, enables: Deployment/app}":                                         "5: value a cannot switch Deployment/app",
		value + "{path: a, default: x, env: A, container: c}":                                               `5: value a points at nothing: Deployment/app has no container "c"`,
		value + "{path: a, renames: replicas}":                                                              "5: value a points at nothing: there is no standard value replicas",
		value + "{path: resources, renames: replicaCount}":                                                  "5: value resources clashes with the value resources",
		patch + "{target: Service/wbe, patch: {}}":                                                          "5: the patch matches nothing",
		patch + "{target: Service/wbe, scope: namespace, patch: {}}":                                        "5: the patch matches nothing",
		patch + "{target: Service/web, patch: [{op: remove, path: /no}]}":                                   "5: the patch fails on Service/web: operation 1 (remove /no): a field that it names",
		patch + "{target: Service/web, patch: [{op: add, path: /metadata/name, value: x}]}":                 "5: the patch changes the kind, name or namespace",
		patch + "{target: Deployment/app, patch: {spec: {template: {spec: {containers: null}}}}}":           "5: Deployment/app needs at least one container",
		patch + "{target: Deployment/app, patch: {$patch: delete}}":                                         "5: the patch deletes Deployment/app",
		patch + "{target: Service/web, path: missing.yaml}":                                                 "5: open ",
		"files:\n- {path: x, managementPolicies: [Create]}":                                                 `5: unsupported managementPolicies [Create]; use one of: ["*"], [Observe, Create, Update], [Observe, Create], [Observe], []`,
		patch + "{target: Deployment/app, patch: {spec: {template: {spec: {containers: [{name: typo}]}}}}}": `5: the container "typo" of Deployment/app has no image`,
		patch + "{target: {kind: Deployment}, patch: {}}":                                                   "5: patches.0.target must be a single value; write it as Kind/name",
		"chart: {icon: x}":           `4: invalid URL "x"`,
		"crds: {placement: folders}": `4: unknown placement "folders"`,
		"templates: missing":         "4: templates: missing is not a readable folder",
	} {
		failsCleanly(t, service(t, lines+"\n"+watchEnv, controller, webService), "bundle-gen.yaml:"+message)
	}
	for _, c := range [][3]string{
		{"objects/a.yaml", "[[ if ]]", "template: objects/a.yaml:1: missing value for if"},
		{"objects/a.yaml", "[[ .Nmae ]]", "template: objects/a.yaml:1:3: "},
		{"objects/a.yaml", `[[ env "HOME" ]]`, `template: objects/a.yaml:1: function "env" not defined`},
		{"objects/a.yaml", "just text", "template objects/a.yaml must render Kubernetes objects"},
		{"chart/NOTES.txt", "[[ end ]]", "template: chart/NOTES.txt:1: "},
		{"chart/templates/a.yaml", `[[ .Value "nope" ]]`, "template: chart/templates/a.yaml:1:3: "},
		{"chart/templates/_helpers.tpl", "", "template chart/templates/_helpers.tpl would take the place of ours"},
		{"chart/NOTES.md", "", `template chart/NOTES.md is in neither objects/ nor chart/templates/, and replaces none of ours; did you mean "chart/NOTES.txt"?`},
	} {
		dir := service(t, "templates: own\n", controller)
		fixture.Write(t, dir+"/own/"+c[0], c[1])
		failsCleanly(t, dir, "bundle-gen.yaml:4: "+c[2])
	}
}

func TestTemplatesReplaceOurs(t *testing.T) {
	dir := goService(t, podMarker)
	fixture.Write(t, dir+"/bundle-gen.yaml", fixture.Read(t, dir, "bundle-gen.yaml")+"templates: own\n")
	fixture.Write(t, dir+"/own/chart/NOTES.txt", "Welcome to [[ upper .Name ]].")
	fixture.Write(t, dir+"/own/workload/controller.yaml", stream(account))
	failsCleanly(t, dir, "template workload/controller.yaml must render Deployment/app")

	fixture.Write(t, dir+"/own/workload/controller.yaml", stream(strings.Replace(deployment("app", "{name: own, image: '[[ .Image ]]'}"), ", namespace: home", "", 1)))
	generate(t, dir)
	fixture.Equal(t, "the notes", fixture.Read(t, dir, "deploy/helm/templates/NOTES.txt"), "Welcome to APP.")
	fixture.Equal(t, "the container", settings(t, render(t, dir, inOps("a")), "Deployment/ops/app", "own"), list("WATCH=a"))
}

func TestWhoOwnsAFile(t *testing.T) {
	const file = "deploy/helm/templates/service-web.yaml"
	type outcome struct{ Created, Updated, Reported, Deleted bool }
	for policies, want := range map[string]outcome{
		`["*"]`:                     {true, true, true, true},
		"[Update, Create, Observe]": {true, true, true, false},
		"[Create, Observe, Create]": {true, false, false, false},
		"[Observe]":                 {false, false, true, false},
		"[]":                        {},
	} {
		dir := service(t, "files:\n- {path: deploy, managementPolicies: ['*']}\n- {path: 'deploy/**/helm/*/service-w*', managementPolicies: "+policies+"}\n", controller, webService)
		exists := func() bool { _, err := os.Stat(dir + "/" + file); return err == nil }
		generate(t, dir)
		got := outcome{Created: exists()}
		fixture.Write(t, dir+"/"+file, "mine")
		got.Reported = strings.Contains(check(t, dir), "-mine")
		generate(t, dir)
		got.Updated = fixture.Read(t, dir, file) != "mine"
		fixture.Write(t, dir+"/install.yaml", stream(account, controller))
		generate(t, dir)
		got.Deleted = !exists()
		fixture.Equal(t, policies, got, want)
	}
}

func TestDroppingAPolicyDoesNotCostTheEdit(t *testing.T) {
	dir := service(t, "", controller)
	generate(t, dir)
	fixture.Write(t, dir+"/bundle-gen.yaml", baseConfig+"files: [{path: deploy/helm/README.md, managementPolicies: [Observe, Create]}, {path: README.md}]\n")
	fixture.Write(t, dir+"/deploy/helm/README.md", "mine")
	contains(t, strings.Join(generate(t, dir).Notes, "\n"), "files: README.md matches no generated file")
	fixture.Write(t, dir+"/bundle-gen.yaml", baseConfig)
	failsCleanly(t, dir, "README.md: bundle-gen did not write this file")
}

func TestLargeCRDs(t *testing.T) {
	dir := fixture.LargeService(t)
	contains(t, strings.Join(generate(t, dir).Notes, "\n"), "client-side apply refuses one over 256", "Helm cannot store one over 1024; use `crds: {stripDescriptions: true}`")

	fixture.Write(t, dir+"/bundle-gen.yaml", fixture.Read(t, dir, "bundle-gen.yaml")+"crds: {stripDescriptions: true}\n")
	if notes := fmt.Sprint(generate(t, dir).Notes); strings.Contains(notes, "KiB") {
		t.Errorf("still too large: %s", notes)
	}
	schema := fixture.At(render(t, dir, generator.RenderOptions{}).Get(t, "CustomResourceDefinition/tomes.kettle.example.com"), "spec", "versions", "schema", "openAPIV3Schema", "properties")
	fixture.Equal(t, "a property named description", fixture.At(schema, "description"), []any{map[string]any{"type": "object", "default": map[string]any{"description": "kept"}, "x-kubernetes-preserve-unknown-fields": true}})
}
