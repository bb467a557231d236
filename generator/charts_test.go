package generator_test

import (
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/bundle-gen/bundle-gen/generator"
	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

// handWritten is a chart as people write them, for the service app.
var handWritten = map[string]string{
	"kept/Chart.yaml":  keptMetadata,
	"kept/values.yaml": "replicas: 1\nlevel: info\nnamespaced: false\nwatch: ''\n",
	"kept/templates/app.yaml": `apiVersion: v1
kind: ServiceAccount
metadata: {name: app}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: app
  labels:
    app: old
    app: app
    helm.sh/chart: kept-{{ .Chart.Version }}
    app.kubernetes.io/managed-by: {{ .Release.Service }}
  annotations:
spec:
  replicas: {{ .Values.replicas }}
  selector: {matchLabels: {app: app}}
  template:
    metadata: {labels: {app: app}}
    spec:
      serviceAccountName: app
      containers:
      - name: manager
        image: example.com/app:1
        args:
        - --level={{ .Values.level }}
        - --kube={{ .Capabilities.KubeVersion.Minor }}
        {{- if .Values.namespaced }}
        - --watch={{ .Values.watch | default .Release.Namespace }}
        {{- end }}
`,
	"kept/templates/rbac.yaml": `apiVersion: rbac.authorization.k8s.io/v1
kind: {{ ternary "Role" "ClusterRole" .Values.namespaced }}
metadata: {name: app}
rules: [{apiGroups: [""], resources: [configmaps, nodes], verbs: [get]}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ ternary "Role" "ClusterRole" .Values.namespaced }}Binding
metadata: {name: app}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: {{ ternary "Role" "ClusterRole" .Values.namespaced }}, name: app}
subjects: [{kind: ServiceAccount, name: app, namespace: {{ .Release.Namespace }}}]
`,
	"kept/crds/pots.yaml": crd("pots", "Pot", "Namespaced"),
}

const rbacByPartial = `{{ include "kept.gen.rbac" (dict "name" "app" "namespace" .Release.Namespace "serviceAccount" "app"
  "installScope" (ternary "namespace" "cluster" .Values.namespaced) "watchNamespace" .Values.watch) }}`

// withChart writes a service that has that chart, with more files or others.
func withChart(t testing.TB, config string, files map[string]string) string {
	t.Helper()
	helms(t)
	dir := fixture.Folder(t, handWritten)
	fixture.Write(t, dir+"/bundle-gen.yaml", "apiVersion: bundle-gen/v1\nname: app\n"+config)
	writeAll(t, dir, files)
	return dir
}

const (
	chartSource = "sources: {chart: kept}\n"
	extra       = "kept/templates/extra.yaml"
)

func hookFor(event string) string {
	return "---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: " + event + ", annotations: {helm.sh/hook: " + event + "}}}\n"
}

func TestAChartIsReadAlikeByEachHelm(t *testing.T) {
	dir := withChart(t, watchFlag+"sources: {chart: {path: kept, values: {level: debug, near: {text: mine}}}}\n", map[string]string{
		"kept/Chart.yaml":         keptMetadata + "dependencies: [{name: near, version: 1.0.0, repository: 'file://../near'}]\n",
		extra:                     hookFor("test") + hookFor("pre-delete") + hookFor("pre-install"),
		"near/Chart.yaml":         strings.Replace(keptMetadata, "kept", "near", 1),
		"near/templates/map.yaml": "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: near}\ndata:\n  text: |+\n    {{ .Values.text }}\n\n\n",
	})
	chartBefore := fixture.Tree(t, dir+"/kept")
	var first map[string]string
	for _, helm := range helms(t) {
		program, err := exec.LookPath(helm)
		fixture.Must(t, err)
		t.Run(helm, func(t *testing.T) {
			bin := t.TempDir()
			fixture.Must(t, os.Symlink(program, filepath.Join(bin, "helm")))
			t.Setenv("PATH", bin)
			contains(t, strings.Join(generate(t, dir).Notes, "\n"), "ConfigMap/pre-delete is a hook for pre-delete")
			if first == nil {
				first = fixture.Tree(t, dir)
			}
			fixture.Equal(t, "the files", fixture.Tree(t, dir), first)
		})
	}
	fixture.Equal(t, "the chart", fixture.Tree(t, dir+"/kept"), chartBefore)
	fixture.Equal(t, "a generated chart", first["deploy/helm/Chart.yaml"], "")

	install := render(t, dir, inOps("a"))
	fixture.Equal(t, "the ConfigMaps", install.OfKind("ConfigMap").Keys(), list("ConfigMap/ops/near", "ConfigMap/ops/pre-install"))
	fixture.Equal(t, "the subchart's text", fixture.Strings(install.Get(t, "ConfigMap/ops/near"), "data text"), list("mine\n"))
	fixture.Equal(t, "the labels", install.Get(t, "Deployment/ops/app").GetLabels(), map[string]string{"app": "app"})
	fixture.Equal(t, "the settings", settings(t, install, "Deployment/ops/app", "manager"), list("--level=debug", "--kube=34", "--watch=a"))
	fixture.Equal(t, "the rules in a", rulesOf(t, install, "Role/a/app"), list("/configmaps:get"))
}

func TestAChartThatCannotBeReadGetsOneMessage(t *testing.T) {
	t.Parallel()
	secret := func(value string) string {
		return "apiVersion: v1\nkind: Secret\nmetadata: {name: login}\nstringData:\n  key: {{ " + value + " | quote }}\n"
	}
	const varies = "extra.yaml: this template gives Secret/login another stringData.key on each run"
	for template, want := range map[string]string{
		secret("randAlphaNum 12"):                      varies,
		secret(`(genCA "a" 1).Key`):                    varies,
		secret("now | unixEpoch"):                      varies,
		secret(`now | date "2006-01-02"`):              varies,
		secret(`required "set the key" .Values.key`):   "extra.yaml:5: the chart does not render: set the key; set or correct its values under sources.chart.values",
		secret(".Values.a.b"):                          "extra.yaml:5: the chart does not render: ",
		"\n{{ nosuch }}":                               `extra.yaml:2: the chart does not render: function "nosuch" not defined`,
		"a: b\n c: d":                                  "extra.yaml: the chart does not render: ",
		`{{ include "kept.gen.rbac" (dict "a" "b") }}`: "extra.yaml:1: the chart does not render: ",
	} {
		dir := withChart(t, chartSource, map[string]string{extra: template})
		before := fixture.Tree(t, dir)
		_, err := generator.Generate(t.Context(), dir, generator.GenerateOptions{})
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "\n") {
			t.Errorf("with %s: want just %q, got %v", template, want, err)
		}
		fixture.Equal(t, "the folder", fixture.Tree(t, dir), before)
	}

	dir := withChart(t, chartSource+"patches: [{target: Secret/login, patch: {$patch: delete}}]\n", map[string]string{extra: secret("randAlphaNum 12")})
	fixture.Equal(t, "the Secrets after the way out", render(t, dir, clusterWide).OfKind("Secret").Keys(), list())
}

func TestOnlyReadingAChartNeedsHelm(t *testing.T) {
	dir := service(t, keptConfig, controller)
	writeAll(t, dir, handWritten)
	t.Setenv("PATH", t.TempDir())
	generate(t, dir)
	_, err := generator.Lint(t.Context(), dir, generator.LintOptions{})
	if err == nil || !strings.Contains(err.Error(), "kept: reading a chart needs Helm 3 or 4, and helm is not on the PATH") {
		t.Errorf("lint without Helm: %v", err)
	}
}

func TestAChartThatIsReadAndFedNeedsOneRun(t *testing.T) {
	t.Parallel()
	dir := withChart(t, watchFlag+"sources: {chart: kept, manifests: rights.yaml}\n"+
		"keptChart: {path: kept, partials: true, namespaceValues: {namespaced: true, watch: '[[ .WatchList ]]'}}\n", map[string]string{
		"kept/templates/rbac.yaml":       rbacByPartial,
		"kept/templates/_bundle-gen.tpl": "{{- /* Code generated by bundle-gen. DO NOT EDIT. The rest of this chart is kept by hand. */}}{{ outdated",
		".bundle-gen-files":              "kept/templates/_bundle-gen.tpl\n",
		"rights.yaml":                    stream(account, granted(rule("", "pods nodes", "list"))),
	})
	before := fixture.Tree(t, dir)
	check, err := generator.Generate(t.Context(), dir, generator.GenerateOptions{Check: true})
	fixture.Must(t, err)
	contains(t, check.Diff, "kept/templates/_bundle-gen.tpl")
	fixture.Equal(t, "the drift before the partials are written", findingsOf(t, dir, generator.LintOptions{}, "chart-drift"), list())
	fixture.Equal(t, "the folder after those", fixture.Tree(t, dir), before)

	generate(t, dir)
	fixture.Equal(t, "what a second run writes", generate(t, dir).Written, []string(nil))
	fixture.Equal(t, "the roles", rbacKeys(render(t, dir, inOps("a"))),
		list("ClusterRole/app-cluster.ops", "ClusterRoleBinding/app-cluster.ops", "Role/a/app", "RoleBinding/a/app"))
}

// findingsOf returns what lint says under some ids.
func findingsOf(t testing.TB, dir string, options generator.LintOptions, ids ...string) []string {
	t.Helper()
	result, err := generator.Lint(t.Context(), dir, options)
	fixture.Must(t, err)
	found := list()
	for _, f := range result.Findings {
		if strings.Contains(" "+strings.Join(ids, " ")+" ", " "+f.ID+" ") {
			found = append(found, f.ID+" "+filepath.Base(f.Pos.File)+" "+f.Object+" "+strings.Join(f.Modes, ","))
		}
	}
	return found
}

func TestLintCoversAKeptChartInEachMode(t *testing.T) {
	t.Parallel()
	const (
		nodes   = "chart-drift rbac.yaml Resource/nodes "
		reached = "chart-mode-not-reached bundle-gen.yaml  "
	)
	for kept, want := range map[string][]string{
		"":                                      {reached},
		", namespaceValues: {namespaced: true}": {reached, nodes + "OwnNamespace"},
		", values: {namespaced: true}":          {reached, nodes + "OwnNamespace"},
		", namespaceValues: {namespaced: true, watch: '[[ .WatchList ]]'}": {
			"chart-drift rbac.yaml Resource/configmaps SingleNamespace,MultiNamespace", nodes + "OwnNamespace,SingleNamespace,MultiNamespace",
		},
	} {
		helms(t)
		dir := service(t, watchFlag+"keptChart: {path: kept"+kept+"}\n", controller, crd("pots", "Pot", "Namespaced"), granted(rule("", "configmaps nodes", "get")))
		writeAll(t, dir, handWritten)
		var got []string
		for _, line := range findingsOf(t, dir, generator.LintOptions{}, "chart-drift", "chart-mode-not-reached") {
			if line != "chart-drift rbac.yaml Resource/configmaps SingleNamespace,MultiNamespace" || !slices.Contains(got, line) {
				got = append(got, line) // its Role is missing in the watched namespaces, and too much in its own
			}
		}
		slices.Sort(got)
		slices.Sort(want)
		fixture.Equal(t, "with "+kept, got, want)
	}
}

func TestAnyChartIsLintedAndExplained(t *testing.T) {
	t.Parallel()
	dir := withChart(t, "", map[string]string{"off.yaml": "namespaced: false", "on.yaml": "\ufeffnamespaced: true\r\n"})
	fixture.Must(t, exec.Command("helm", "package", dir+"/kept", "-d", dir).Run())
	narrow := list(dir+"/off.yaml", dir+"/on.yaml")
	for _, chart := range list(dir+"/kept", dir+"/kept/Chart.yaml", dir+"/kept-1.0.0.tgz") {
		fixture.Equal(t, chart, findingsOf(t, "", generator.LintOptions{Files: list(chart)}, "dead-rule"), list())
		fixture.Equal(t, "with values", findingsOf(t, chart, generator.LintOptions{Values: narrow}, "dead-rule"), list("dead-rule rbac.yaml Role/app "))
		result, err := generator.Explain(t.Context(), "", generator.ExplainOptions{Files: list(chart), Values: narrow, RenderOptions: clusterWide})
		fixture.Must(t, err)
		contains(t, string(result.Output), "ServiceAccount ops/app", "configmaps", "rbac.yaml")
	}

	generated := service(t, watchFlag, controller, granted(rule("", "pods", "get")))
	fixture.Write(t, generated+"/mine.yaml", "{installScope: namespace, watchNamespace: [over-there]}")
	result, err := generator.Explain(t.Context(), generated, generator.ExplainOptions{Values: list(generated + "/mine.yaml")})
	fixture.Must(t, err)
	contains(t, string(result.Output), "over-there")
}

func TestDiffTellsAChartsUserWhatChanges(t *testing.T) {
	t.Parallel()
	random := map[string]string{extra: "{apiVersion: v1, kind: Secret, metadata: {name: login}, stringData: {key: {{ randAlpha 9 }}}}"}
	const mine = "replicas: 2\nlevel: info\nnever: {read: true}\n"
	app := handWritten["kept/templates/app.yaml"]
	for name, c := range map[string]struct {
		files map[string]string
		want  string
	}{
		"only its version": {map[string]string{"kept/Chart.yaml": strings.Replace(keptMetadata, "1.0.0", "2.0.0", 1)}, "Nothing breaks the upgrade.\n"},
		"a value is no longer read, though it is at its default": {
			map[string]string{"kept/templates/app.yaml": strings.Replace(app, "{{ .Values.level }}", "info", 1)},
			"Breaks the upgrade (1):\n  chart value level: it no longer does anything\n",
		},
		"a value has moved": {
			map[string]string{"kept/templates/app.yaml": strings.Replace(app, ".Values.replicas", ".Values.count | default 1", 1)},
			"Breaks the upgrade (1):\n  chart value replicas: it no longer does anything\n\nObjects changed (1):\n  Deployment/app in kept-system: spec.replicas\n",
		},
		"a CRD moves into the templates": {
			map[string]string{"kept/crds/pots.yaml": "", "kept/templates/pots.yaml": handWritten["kept/crds/pots.yaml"]},
			"Breaks the upgrade (1):\n  CustomResourceDefinition/pots.example.com: it moves into the templates, and `helm upgrade` refuses it since the release does not own it\n",
		},
	} {
		old, next := withChart(t, "", random), withChart(t, "", random)
		writeAll(t, next, c.files)
		fixture.Write(t, old+"/mine.yaml", mine)
		result, err := generator.Diff(t.Context(), old+"/kept", next+"/kept", generator.DiffOptions{Values: list(old + "/mine.yaml")})
		fixture.Must(t, err)
		var withoutRemedies strings.Builder
		for line := range strings.Lines(string(result.Output)) {
			change, _, _ := strings.Cut(strings.TrimSuffix(line, "\n"), "; ")
			withoutRemedies.WriteString(change + "\n")
		}
		fixture.Equal(t, name, withoutRemedies.String(), c.want)
		fixture.Equal(t, "whether it fails", result.Failed, !strings.HasPrefix(c.want, "Nothing"))
	}

	dir := withChart(t, "", map[string]string{"narrow.yaml": "namespaced: true", "none.yaml": ""})
	result, err := generator.Diff(t.Context(), dir+"/kept", dir+"/kept", generator.DiffOptions{OldValues: list(dir + "/narrow.yaml"), Values: list(dir + "/none.yaml")})
	fixture.Must(t, err)
	contains(t, string(result.Output), "Rights gained", "get on configmaps, nodes cluster-wide")
}

func TestAGeneratedChartHasItsOwnVersion(t *testing.T) {
	t.Parallel()
	dir := service(t, "version: v1.2.3\nchart: {version: 4.1.0}\n", controller)
	generate(t, dir)
	contains(t, fixture.Read(t, dir, "deploy/helm/Chart.yaml"), `version: "4.1.0"`, "appVersion: v1.2.3\n")
	result, err := generator.Release(t.Context(), dir, generator.ReleaseOptions{Version: "2.0.0", Out: t.TempDir()})
	fixture.Must(t, err)
	contains(t, string(result.Output), "app-4.1.0.tgz", "app-kustomize-2.0.0.tar.gz")
}

func TestLintMeasuresAKeptChartsRelease(t *testing.T) {
	t.Parallel()
	helms(t)
	noise := make([]byte, 1<<20)
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise)
	for size, want := range map[int][]string{1 << 10: list(), len(noise): list("size-limit kept  ")} {
		dir := service(t, "keptChart: kept\n", controller)
		writeAll(t, dir, handWritten)
		fixture.Write(t, dir+"/kept/files/noise", string(noise[:size]))
		fixture.Equal(t, "the findings", findingsOf(t, dir, generator.LintOptions{}, "size-limit"), want)
	}
}
