package generator_test

import (
	"strings"
	"testing"

	"github.com/bundle-gen/bundle-gen/generator"
	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

func TestAMistakeIsRefusedByEveryWayIn(t *testing.T) {
	const aService = "{apiVersion: v1, kind: Service, metadata: {name: a}, spec: "
	for _, c := range []struct{ doc, message string }{
		{strings.Replace(role("r"), "ClusterRole", "Clusterrole", 1), `did you mean "ClusterRole"?`},
		{strings.Replace(role("r"), "rules", "Rules", 1), `unknown field "Rules"`},
		{binding("b", "ClusterRole/view", "{kind: user, name: a}"), `unknown kind of subject "user"`},
		{binding("b", "ClusterRole/view", "null"), "subjects has an empty item"},
		{"{apiVersion: example.com/v1, kind: thing, metadata: {name: a}}", `did you mean "Thing"?`},
		{aService + "{$patch: replace}}", "is a patch's directive"},
		{aService + "{ports: [{port: 1}, {port: 1, name: a}]}}", "two entries"},
	} {
		for file, config := range map[string]string{
			"more.yaml":          "sources: {manifests: [install.yaml, more.yaml]}",
			"base/more.yaml":     "sources: {manifests: [install.yaml, base]}",
			"own/objects/a.yaml": "sources: {manifests: [install.yaml]}\ntemplates: own",
		} {
			folder, _, _ := strings.Cut(file, "/")
			failsCleanly(t, fixture.Folder(t, map[string]string{
				"bundle-gen.yaml":         "apiVersion: bundle-gen/v1\nname: app\n" + config,
				"install.yaml":            stream(controller, account, crd("things", "Thing", "Namespaced")),
				"base/kustomization.yaml": "resources: [more.yaml]",
				file:                      c.doc,
			}), folder, c.message)
		}
	}
}

func TestAMistakeInAPatchIsRefusedAtItsLine(t *testing.T) {
	for spec, message := range map[string]string{
		"serviceaccountName: a":                    `did you mean "serviceAccountName"?`,
		"containers: [{name: manager, args: [~]}]": "args has an empty item",
		"$extend: '{{ .Values.commonLabels }}'":    "$extend",
		"nodeSelector: {$patch: remove}":           `unknown directive "remove"`,
	} {
		entry := "{target: Deployment/app, patch: {spec: {template: {spec: {" + spec + "}}}}}"
		for _, config := range []string{
			"patches: [" + entry + "]",
			"patches: [{scope: namespace, " + entry[1:] + "]",
			"chart: {patches: [" + entry + "]}",
		} {
			failsCleanly(t, service(t, watchEnv+config, controller), "bundle-gen.yaml:5", message)
		}
	}
}

func TestAChartsPatchThatCannotWorkIsRefused(t *testing.T) {
	workload := deployment("app", "{name: manager, image: a, resources: {limits: {cpu: 1}}, ports: [{containerPort: 1}]}")
	for fields, message := range map[string]string{
		"env: [{name: WATCH, $patch: delete}]": "what namespace scope sets",
		"env: {$patch: delete}":                "what namespace scope sets",
		"resources: {$patch: delete}":          "which the value resources sets",
		"ports: [{containerPort: 1, name: a}]": "a second entry with the containerPort 1",
		"env: [{$patch: delete}]":              "needs the name or the fields",
		"$retainKeys: [name]":                  "a chart's patch has no $retainKeys",
	} {
		patch := "{spec: {template: {spec: {containers: [{name: manager, " + fields + "}]}}}}"
		config := "chart: {patches: [{target: Deployment/app, patch: " + patch + "}]}"
		failsCleanly(t, service(t, watchEnv+config, workload), "bundle-gen.yaml:5", message)
	}
	config := "chart: {patches: [{target: Deployment/app, patch: {$patch: delete}}]}"
	failsCleanly(t, service(t, config, workload), "which the install cannot do without")
	config = "chart: {patches: [{target: '*Binding/app', patch: {subjects: [{kind: group, name: a}]}}]}"
	failsCleanly(t, service(t, config, workload, granted(pods)), "bundle-gen.yaml:4", `did you mean "Group"?`)
}

func TestRepeatsAndNullsWithOneMeaningGiveTheCleanResult(t *testing.T) {
	withEnv := func(env string) string { return deployment("app", "{name: manager, image: a, env: ["+env+"]}") }
	const config = "installModes: [AllNamespaces]\nvalues: [{path: level, default: a, enum: [a, b], env: LEVEL}]\n"
	clean := service(t, config, withEnv("{name: A}, {name: B, value: late}"), granted(rule("", "pods", "get")))
	messy := service(t,
		strings.NewReplacer("[AllNamespaces]", "[AllNamespaces, AllNamespaces]", "[a, b]", "[a, b, a]").Replace(config),
		withEnv("{name: A}, {name: B, value: early}, {name: A}, {name: B, value: late}"),
		granted("{apiGroups: [~], resources: [pods], verbs: [get]}"),
		"{apiVersion: v1, kind: List, items: [null]}", "{apiVersion: v1, kind: List, items: null}")
	generate(t, clean)
	contains(t, strings.Join(generate(t, messy).Notes, "\n"), "install.yaml:3: Deployment/app", `two entries with the name "B"`)
	fixture.Equal(t, "the bundles", fixture.Tree(t, messy+"/deploy"), fixture.Tree(t, clean+"/deploy"))
}

func TestAPatchCanMendARepeatInTheSources(t *testing.T) {
	workload := deployment("app", "{name: manager, image: a, ports: [{containerPort: 1}, {containerPort: 1, name: a}]}")
	const mend = "patches: [{target: Deployment/app, patch: [{op: remove, path: /spec/template/spec/containers/0/ports/0}]}]"
	got := render(t, service(t, mend, workload), clusterWide).Get(t, "Deployment/ops/app")
	fixture.Equal(t, "the ports", fixture.Strings(got, "spec template spec containers ports name"), list("a"))
}

const fromHelm = `---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: app
  annotations: {meta.helm.sh/release-name: old}
  labels: &all
    app: app
    helm.sh/chart: app-0.9.0
    app.kubernetes.io/managed-by: Helm
    app.kubernetes.io/instance: old
    app.kubernetes.io/version: 0.9.0
    heritage: Helm
    release: old
    chart: app-0.9.0
spec:
  selector: {matchLabels: {app.kubernetes.io/instance: old}}
  template:
    metadata: {labels: *all}
    spec: {containers: [{name: manager, image: "example.com/app:0.9.0"}]}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: unsigned, labels: {app.kubernetes.io/version: 0.9.0}}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: other, labels: {app.kubernetes.io/version: "7"}}}
---
{apiVersion: v1, kind: Service, metadata: {name: app, labels: {release: old, chart: app-0.9.0}}}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata: {name: app, labels: {heritage: Helm, release: prometheus}}
spec: {selector: {matchLabels: {chart: app-0.9.0}}}
`

func TestLabelsOfAnEarlierReleaseStayOnlyWhereTheyAreUsed(t *testing.T) {
	dir := t.TempDir()
	_, notes := adopt(t, dir, generator.InitOptions{From: "-", Stdin: strings.NewReader(fromHelm)})
	contains(t, notes, "the bundles leave out", "helm.sh/chart")
	type labels = map[string]any
	labelsOf := func(key string, path ...string) []any {
		return fixture.At(render(t, dir, clusterWide).Get(t, key), append(path, "metadata", "labels")...)
	}
	for key, want := range map[string][]any{
		"Deployment/ops/app":     {labels{"app": "app", "chart": "app-0.9.0"}},
		"ConfigMap/ops/unsigned": nil,
		"ConfigMap/ops/other":    {labels{"app.kubernetes.io/version": "7"}},
		"Service/ops/app":        {labels{"chart": "app-0.9.0"}},
		"ServiceMonitor/ops/app": {labels{"release": "prometheus"}},
	} {
		fixture.Equal(t, key, labelsOf(key), want)
	}
	fixture.Equal(t, "the pods", labelsOf("Deployment/ops/app", "spec", "template"),
		[]any{labels{"app": "app", "chart": "app-0.9.0", "app.kubernetes.io/instance": "old"}})
	fixture.Equal(t, "annotations", render(t, dir, clusterWide).Get(t, "Deployment/ops/app").GetAnnotations(), map[string]string(nil))

	fixture.Write(t, dir+"/bundle-gen.yaml", baseConfig+watchEnv+`patches:
- {target: Deployment/app, patch: [{op: remove, path: /metadata/labels/helm.sh~1chart}]}
- {target: Deployment/app, scope: namespace, patch: [{op: remove, path: /metadata/labels/heritage}]}
- {target: Service/app, patch: {metadata: {labels: {release: old}}}}
`)
	generate(t, dir) // no patch misses its label
	fixture.Equal(t, "a label that a patch sets", labelsOf("Service/ops/app"), []any{labels{"chart": "app-0.9.0", "release": "old"}})
}

func TestTextThatStartsWithATabSurvivesAnOverlay(t *testing.T) {
	dir := service(t, watchEnv+`overlays: {two: {namespace: ops, watchNamespace: [a, b]}}`,
		deployment("app", `{name: manager, image: a, args: ["\ta\nb"], env: [{name: BANNER, value: "\tone\ntwo\n"}]}`),
		`{apiVersion: v1, kind: ConfigMap, metadata: {name: c}, data: {a.mk: "\tgo build\n"}}`)
	generate(t, dir)
	fixture.Parity(t, "the overlay", build(t, dir, "deploy/kustomize/overlays/two"), render(t, dir, inOps("a", "b")))
	own := overlay(t, dir, "overlays/namespaced", "namespace: ops\n"+follow)
	fixture.Parity(t, "a user's overlay", own.Without("Namespace"), render(t, dir, inOps()))
}

func TestTextThatAToolCannotCarryIsNamed(t *testing.T) {
	for rest, note := range map[string]string{
		`metadata: {name: c}, data: {a: "\x7f"}`:         `install.yaml:5: ConfigMap/c: data.a contains the character '\x7f'`,
		`metadata: {name: c, annotations: {a: "\tb\n"}}`: "metadata.annotations.a has several lines and starts with a tab",
	} {
		dir := service(t, "", controller, "{apiVersion: v1, kind: ConfigMap, "+rest+"}")
		contains(t, strings.Join(generate(t, dir).Notes, "\n"), note)
	}
	workload := deployment("app", `{name: manager, image: a, env: [{name: A, value: "a\Nb"}]}`)
	failsCleanly(t, service(t, "", workload), "install.yaml:3", `env[0].value contains the character '\u0085'`)
}
