package helm_test

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

const absent = "absent"

// defaultAt returns what values.yaml has at a dotted path, as JSON.
func (c chart) defaultAt(t *testing.T, path string) string {
	t.Helper()
	var value any = c.values(t, "")
	for key := range strings.SplitSeq(path, ".") {
		group, _ := value.(map[string]any)
		var isThere bool
		if value, isThere = group[key]; !isThere {
			return absent
		}
	}
	text, err := json.Marshal(value)
	fixture.Must(t, err)
	return string(text)
}

func workload(kind, name, spec, containers string) string {
	return "{apiVersion: apps/v1, kind: " + kind + ", metadata: {name: " + name + ", namespace: home}, spec: {" + spec +
		"selector: {matchLabels: {app: " + name + "}}, template: {metadata: {labels: {app: " + name + "}}, " +
		"spec: {serviceAccountName: app, containers: [{name: main, image: 'example.com/main:1'}, " + containers + "]}}}}"
}

func TestWhichValuesAChartHas(t *testing.T) {
	const (
		crd = "{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: things.example.com}, " +
			"spec: {group: example.com, scope: Namespaced, names: {kind: Thing, plural: things}, " +
			"versions: [{name: v1, served: true, storage: true}]}}"
		budget = "{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: b, namespace: home}, " +
			"spec: {maxUnavailable: 50%, selector: {matchLabels: {app: app}}}}"
		hooks = "{apiVersion: v1, kind: Service, metadata: {name: hooks, namespace: home}, " +
			"spec: {selector: {app: app}, ports: [{port: 443, targetPort: 9443}]}}\n---\n" +
			"{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingWebhookConfiguration, metadata: {name: hooks}, " +
			"webhooks: [{name: a.b.c, sideEffects: None, admissionReviewVersions: [v1], clientConfig: {service: {name: hooks, namespace: home}}, " +
			"rules: [{apiGroups: [''], apiVersions: [v1], operations: [CREATE], resources: [pods]}]}]}"
	)
	type defaults = map[string]string
	for _, c := range []struct {
		name, config, object string
		want                 defaults
	}{
		{"the defaults are the source's", "", "", defaults{
			"replicaCount": "2", "image.repository": `"example.com/app"`, "image.tag": "null", "installScope": `"cluster"`}},
		{"it has none that it has no use for", "", "", defaults{
			"webhooks": absent, "crds.keep": absent, "rbac.aggregatedRoles": absent, "workloads": absent, "sidecars": absent}},
		{"its own extras are off", "", "", defaults{
			"podDisruptionBudget.enabled": "false", "networkPolicy.enabled": "false", "metrics.service.enabled": "false"}},
		{"the source's budget is on", "", budget, defaults{
			"podDisruptionBudget.enabled": "true", "podDisruptionBudget.maxUnavailable": `"50%"`,
			"podDisruptionBudget.minAvailable": "null"}},
		{"a patch for both scopes changes a default", "patches: [{target: Deployment/app, patch: {spec: {replicas: 0}}}]", "",
			defaults{"replicaCount": "0"}},
		{"the default scope is one on offer", "installModes: [OwnNamespace]", "", defaults{
			"installScope": `"namespace"`, "rbac.installerRole": "false"}},
		{"without namespace scope there is no installer role", "installModes: [AllNamespaces]", "",
			defaults{"rbac.installerRole": absent}},
		{"CRDs bring theirs", "", crd, defaults{"crds.keep": "true", "crds.adopt": "false", "rbac.aggregatedRoles": "false"}},
		{"a certificate that we add can be the user's", "", hooks, defaults{"webhooks.existingSecret": `""`}},
		{"not one that we do not add", "certificates: none", hooks, defaults{
			"webhooks.existingSecret": absent, "webhooks.timeoutSeconds": "null"}},
		{"another workload has a group, but not for a shared account", "",
			workload("Deployment", "web", "replicas: 3, ", "{name: proxy, image: 'example.com/proxy:1'}"), defaults{
				"workloads.web.replicaCount": "3", "workloads.web.sidecars.proxy.image.repository": `"example.com/proxy"`,
				"workloads.web.serviceAccount": absent}},
		{"a DaemonSet has no replicas", "", workload("DaemonSet", "agent", "", ""), defaults{
			"workloads.agent.replicaCount": absent, "workloads.agent.tolerations": "[]"}},

		{"a renamed value leaves its old path", "values: [{path: deployment.replicas, renames: replicaCount}]", "", defaults{
			"deployment.replicas": "2", "replicaCount": absent}},
		{"a group moves whole, but for a value that has a rename of its own",
			"values: [{path: version, renames: image.tag}, {path: app.image, renames: image}]", "", defaults{
				"app.image.repository": `"example.com/app"`, "version": "null", "app.image.tag": absent, "image": absent}},
		{"a value of the service's own may take a path that was freed",
			"values: [{path: replicas, renames: replicaCount}, {path: replicaCount, default: x, env: A}]", "", defaults{
				"replicas": "2", "replicaCount": `"x"`}},
		{"a key and a text that YAML could misread stay text", `values: [{path: "on.no", default: "1e3", env: A}]`, "",
			defaults{"on.no": `"1e3"`}},
		{"a default of several lines stays whole in its group", `values: [{path: a.b, default: "x\n\n# y\n", env: A}]`, "",
			defaults{"a.b": `"x\n\n# y\n"`}},
	} {
		t.Run(c.name, func(t *testing.T) {
			generated := chartOf(t, c.config, c.object)
			got := defaults{}
			for path := range c.want {
				got[path] = generated.defaultAt(t, path)
			}
			fixture.Equal(t, "the defaults", got, c.want)
			fixture.Must(t, generated.schema(t).Validate(generated.values(t, "")))
		})
	}
}

func TestAValueIsDescribedInEachFile(t *testing.T) {
	generated := chartOf(t, `values:
- {path: log.level, default: "a|b", flag: --level, description: "One | or\nanother."}
- {path: region, default: "", env: REGION}`)
	for _, c := range []struct{ name, file, want string }{
		{"a comment stands above it", "values.yaml", "log:\n  # One | or another.\n  level: a|b\n"},
		{"without a description, its effect does", "values.yaml", "# Sets REGION.\nregion: \"\"\n"},
		{"the schema has the description", "values.schema.json", `"One | or\nanother."`},
		{"it stays in its row and cells of the table", "README.md", "| `log.level` | `\"a\\|b\"` | One \\| or another. |\n"},
	} {
		t.Run(c.name, func(t *testing.T) {
			if !strings.Contains(generated[c.file], c.want) {
				t.Errorf("want %q in:\n%s", c.want, generated[c.file])
			}
		})
	}
}

func TestValuesAreGroupedWithTheUsualOnesFirst(t *testing.T) {
	const config = "values: [{path: log, default: info, env: LOG}, {path: deployment.replicas, renames: replicaCount}]"
	var headed []string
	for part := range strings.SplitSeq(chartOf(t, config, admission)["values.yaml"], "# === ") {
		heading, text, _ := strings.Cut(part, " ===")
		headed = append(headed, heading+": "+strings.Join(slices.Sorted(maps.Keys(decoded(t, text))), " "))
	}
	fixture.Equal(t, "the first sections", headed[1:4], []string{
		"The controller: deployment extraArgs extraEnv extraEnvFrom image resources",
		"This service's own settings: log",
		"What it watches: installScope watchNamespace",
	})
}
