package generator_test

import (
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/bundle-gen/bundle-gen/generator"
	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

// keptChartIn is a small chart as people write them.
func keptChartIn(folder string) tree {
	named := strings.NewReplacer("name: app", `name: {{ include "app.fullname" . }}`, "Name: app", `Name: {{ include "app.fullname" . }}`,
		"name: 'app'", `name: {{ include "app.fullname" . }}`, "namespace: home", "namespace: {{ .Release.Namespace }}")
	template := func(text string) string { return strings.ReplaceAll(named.Replace(text), "}}}", "}} }") }
	return tree{
		folder + "/Chart.yaml":             "{apiVersion: v2, name: app, version: 1.0.0}",
		folder + "/values.yaml":            "installCRDs: false",
		folder + "/templates/_helpers.tpl": `{{ define "app.fullname" }}{{ .Release.Name }}{{ end }}{{ define "app.labels" }}team: tea{{ end }}`,
		folder + "/templates/account.yaml": template(stream(account)),
		folder + "/templates/pods.yaml":    template(stream(controller)),
		folder + "/templates/rights.yaml":  template(stream(granted(listsThings))),
		folder + "/templates/things.yaml":  "{{ if .Values.installCRDs }}" + stream(thingCRD) + "{{ end }}",
	}
}

func needsHelm(t *testing.T) {
	t.Helper()
	if _, err := exec.LookPath("helm"); err != nil {
		t.Skip("no helm on the PATH; `make tools` installs it")
	}
}

func TestInitReadsAChart(t *testing.T) {
	needsHelm(t)
	dir := checkout(t, keptChartIn("deploy/charts/app"))
	keys, _ := adopt(t, dir, generator.InitOptions{})
	contains(t, strings.Join(keys, " "), "chart: {path: deploy/charts/app, values: {installCRDs: true}} keptChart: path: deploy/charts/app")
	fixture.Equal(t, "partials", strings.Contains(strings.Join(keys, " "), "partials"), false)
	generate(t, dir)
	fixture.Equal(t, "the CRDs", len(build(t, dir, "deploy/kustomize/default").OfKind("CustomResourceDefinition")), 1)

	packaging := t.TempDir()
	fixture.Must(t, exec.Command("helm", "package", dir+"/deploy/charts/app", "-d", packaging).Run())
	keys, _ = adopt(t, packaging, generator.InitOptions{From: packaging + "/app-1.0.0.tgz"})
	fixture.Equal(t, "the config", keys, list("name: app", "image: example.com/app:1", "sources:", "chart: {path: app-1.0.0.tgz, values: {installCRDs: true}}"))
}

func TestInitReadsAChartWithoutADependencyThatIsOff(t *testing.T) {
	needsHelm(t)
	for enabled, want := range map[bool]string{false: "<nil>", true: "Chart.yaml:1: the dependency db is not in the chart's folder"} {
		dir := checkout(t, keptChartIn("chart"), tree{
			"chart/values.yaml": fmt.Sprintf("store: {enabled: %t}", enabled),
			"chart/Chart.yaml": "{apiVersion: v2, name: app, version: 1.0.0, dependencies: " +
				"[{name: db, alias: store, version: ~2.1.0, repository: 'https://charts.invalid', condition: store.enabled}]}",
		})
		_, err := generator.Init(t.Context(), dir, generator.InitOptions{})
		contains(t, fmt.Sprint(err), want)
	}
}

func TestInitKeepsOnlyTheControllersOwnChart(t *testing.T) {
	t.Setenv("PATH", "")
	crdsOnly := tree{"charts/app-crds/Chart.yaml": "{name: app-crds}", "charts/app-crds/templates/c.yaml": thingCRD}
	ofOther := tree{"charts/web/Chart.yaml": "{name: web}", "charts/web/templates/d.yaml": deployment("web", "{name: c}")}
	for name, test := range map[string]struct {
		files []tree
		want  string
	}{
		"among others":    {[]tree{crdsOnly, ofOther, keptChartIn("charts/main")}, "keptChart: path: charts/main partials: true"},
		"CRDs alone":      {[]tree{crdsOnly}, ""},
		"another program": {[]tree{ofOther}, ""},
		"an example":      {[]tree{keptChartIn("examples/chart")}, ""},
		"a test's":        {[]tree{keptChartIn("pkg/testdata/chart")}, ""},
	} {
		keys, _ := adopt(t, checkout(t, append(test.files, kustomization("config/default", wholeApp))...), generator.InitOptions{})
		_, rest, _ := strings.Cut(strings.Join(keys, " "), "[config/default]")
		fixture.Equal(t, name, strings.TrimSpace(rest), test.want)
	}
}

func TestInitsIncludeLinesWorkAsPrinted(t *testing.T) {
	needsHelm(t)
	dir := checkout(t, kustomization("config/default", wholeApp), keptChartIn("chart"), tree{"chart/values.yaml": "installCRDs: true"})
	_, notes := adopt(t, dir, generator.InitOptions{})
	generate(t, dir)
	var replaced []string
	for _, line := range regexp.MustCompile(`Replace the text of (\S+) with this line: (\{\{.*\}\})`).FindAllStringSubmatch(notes, -1) {
		replaced = append(replaced, line[1])
		fixture.Write(t, dir+"/chart/"+line[1], line[2])
	}
	fixture.Equal(t, "the files", replaced, list("templates/rights.yaml", "templates/things.yaml"))

	out, err := exec.Command("helm", "template", "tea", dir+"/chart", "-n", "ops").CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	install := fixture.Parse(t, out)
	fixture.Equal(t, "the account's right", fixture.Can(install.Rules(t, "tea", "ops"), "list", "example.com", "things"), true)
	fixture.Equal(t, "the CRD's label", install.OfKind("CustomResourceDefinition")[0].GetLabels()["team"], "tea")
}

func TestInitFreezesNothingThatAChartGenerates(t *testing.T) {
	needsHelm(t)
	const secret = "{apiVersion: v1, kind: Secret, metadata: {name: made}, data: {%s}}"
	webhook := stream(`{apiVersion: v1, kind: Service, metadata: {name: hook}, spec: {selector: {app: app}, ports: [{port: 443}]}}`,
		`{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingWebhookConfiguration, metadata: {name: hook}, webhooks: [{
		name: a.example.com, admissionReviewVersions: [v1], sideEffects: None,
		clientConfig: {caBundle: {{ (genCA "a" 1).Cert | b64enc }}, service: {name: hook, namespace: {{ .Release.Namespace }} }}}]}`)
	pods := func(mount string) string {
		return `{apiVersion: apps/v1, kind: Deployment, metadata: {name: app}, spec: {selector: {matchLabels: {app: app}}, template: {
		metadata: {labels: {app: app}, annotations: {roll: x{{ randAlpha 9 }} }}, spec: {serviceAccountName: app,
		volumes: [{name: v, secret: {secretName: made}}], containers: [{name: c, image: a/app, volumeMounts: [` + mount + `]}]}}}}`
	}
	certificate := `{{ $c := genCA "a" 1 }}` + fmt.Sprintf(secret, "tls.crt: {{ b64enc $c.Cert }}, tls.key: {{ b64enc $c.Key }} ")
	password := fmt.Sprintf(secret, "password: {{ randAlpha 9 | b64enc }} ")
	for name, test := range map[string]struct {
		secret, mount string
		isSafe        bool
	}{
		"the webhook's certificate": {certificate, "{name: v, mountPath: /certs}", true},
		"another certificate":       {certificate, "", false},
		"a password":                {password, "{name: v, mountPath: /certs}", false},
	} {
		t.Run(name, func(t *testing.T) {
			dir := checkout(t, keptChartIn("chart"), tree{
				"chart/templates/pods.yaml":   stream(pods(test.mount)),
				"chart/templates/secret.yaml": stream(test.secret),
				"chart/templates/hook.yaml":   webhook,
			})
			_, err := generator.Init(t.Context(), dir, generator.InitOptions{})
			if !test.isSafe {
				contains(t, fmt.Sprint(err), "secret.yaml: this template gives Secret/made another", "start bundle-gen.yaml by hand")
				_, err = os.Stat(dir + "/bundle-gen.yaml")
				fixture.Equal(t, "no config", os.IsNotExist(err), true)
				return
			}
			fixture.Must(t, err)
			install := render(t, dir, clusterWide)
			fixture.Equal(t, "the Secrets", len(install.OfKind("Secret")), 0)
			fixture.Equal(t, "what cert-manager writes", fixture.Strings(install.OfKind("Certificate")[0], "spec secretName"), list("made"))
			fixture.Equal(t, "the annotation", fixture.Strings(install.Get(t, "Deployment/ops/app"), "spec template metadata annotations roll"), []string(nil))
		})
	}
}

func TestInitFollowsTheChartsOwnSwitch(t *testing.T) {
	needsHelm(t)
	const rights = `{{- $kind := ternary "Role" "ClusterRole" (not (not (NARROW))) }}
{apiVersion: rbac.authorization.k8s.io/v1, kind: {{ $kind }}, metadata: {name: app}, rules: [` + "{apiGroups: [''], resources: [pods], verbs: [watch]}" + `]}
---
{apiVersion: rbac.authorization.k8s.io/v1, kind: {{ $kind }}Binding, metadata: {name: app}, roleRef: {kind: {{ $kind }}, name: app},
 subjects: [{kind: ServiceAccount, name: app, namespace: {{ .Release.Namespace }} }]}`
	for _, c := range []struct{ values, narrow, config, set, want string }{
		{"rbac: {namespaced: false}", ".Values.rbac.namespaced", "{rbac: {namespaced: true}}", "rbac.namespaced=true", "Role/ops/tea"},
		{"rbac: {namespaced: false}", ".Values.rbac.namespaced", "{rbac: {namespaced: true}}", "rbac.namespaced=yes", "Role/ops/tea"},
		{"{createNamespace: true, watchGlobally: true}", "not .Values.watchGlobally", "{watchGlobally: false}", "watchGlobally=false", "Role/ops/tea"},
		{"watchNamespaces: []", ".Values.watchNamespaces", "{watchNamespaces: '[[ .Watched ]]'}", "watchNamespaces={a}", "Role/a/tea"},
		{"a: b", "false", "", "installScope=namespace", "Role/ops/tea"},
	} {
		watching := deployment("app", "{name: manager, image: 'example.com/app:1', env: [{name: WATCH_NAMESPACE, value: 'LIST'}]}")
		dir := checkout(t, kustomization("config/default", stream(account, granted(listsThings), strings.Replace(watching, "LIST", "", 1))), tree{
			"chart/Chart.yaml":            "{apiVersion: v2, name: app, version: 1.0.0}",
			"chart/values.yaml":           c.values,
			"chart/templates/rights.yaml": strings.Replace(rights, "NARROW", c.narrow, 1),
			"chart/templates/pods.yaml":   strings.NewReplacer("LIST", `{{ join "," .Values.watchNamespaces }}`, ", namespace: home", "", "}}}}", "} } } }").Replace(watching),
		})
		keys, notes := adopt(t, dir, generator.InitOptions{})
		fixture.Equal(t, "whether "+c.values+" gives namespaceValues", strings.Contains(strings.Join(keys, " "), "namespaceValues: "+c.config), c.config != "")
		fixture.Equal(t, "whether new values are announced", strings.Contains(notes, "two new ones"), c.config == "")

		generate(t, dir)
		fixture.Write(t, dir+"/chart/templates/rights.yaml", regexp.MustCompile(`\{\{ include "app.gen.rbac".*\}\}`).FindString(notes))
		for set, want := range map[string]string{"unused=1": "ClusterRole/tea", c.set: c.want} {
			out, err := exec.Command("helm", "template", "tea", dir+"/chart", "-n", "ops", "--set", set).CombinedOutput()
			if err != nil {
				t.Fatalf("%v: %s", err, out)
			}
			fixture.Equal(t, "the roles with "+set, fixture.Parse(t, out).OfKind("Role", "ClusterRole").Keys(), list(want))
		}
	}
}

func TestInitsLinesAreForTheChosenController(t *testing.T) {
	needsHelm(t)
	pods := func(name, account string) string {
		return strings.Replace(deployment(name, "{name: main, image: 'example.com/app:1'}"), "serviceAccountName: app", "serviceAccountName: "+account, 1)
	}
	dir := checkout(t, kustomization("config/default", stream(account, granted(listsThings), pods("a-master", "app"), pods("a-gc", "app"))), tree{
		"chart/Chart.yaml":          "{apiVersion: v2, name: app, version: 1.0.0}",
		"chart/templates/pods.yaml": strings.ReplaceAll(stream(pods("app-gc", "for-gc"), pods("app-master", "for-master")), "}}", "} }"),
	})
	_, notes := adopt(t, dir, generator.InitOptions{Controller: "a-master"})
	contains(t, notes, `"serviceAccount" "for-master"`)
}
