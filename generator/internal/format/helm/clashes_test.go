package helm_test

import (
	"strings"
	"testing"
)

func TestConfigThatAChartRefuses(t *testing.T) {
	field := func(pointer string) string { return "field: {object: Deployment/app, path: " + pointer + "}" }
	patch := func(text string) string { return "chart: {patches: [{target: Deployment/app, " + text + "}]}" }
	inContainer := func(fields string) string {
		return "patch: {spec: {template: {spec: {containers: [{name: manager, " + fields + "}]}}}}"
	}
	for _, c := range []struct{ name, config, want string }{
		{"a value at a standard one's path", "values: [{path: replicaCount, default: 1, env: A}]",
			"value replicaCount clashes with the value replicaCount"},
		{"one below a standard one", "values: [{path: resources.mine, default: 1, env: A}]",
			"resources.mine clashes with the value resources"},
		{"one above a standard one", "values: [{path: image, default: x, env: A}]", "value image clashes with the value image."},
		{"one that Helm hands to a dependency", "values: [{path: enabled, default: true, env: A}]", "Helm passes to a dependency"},
		{"a rename onto a standard value", "values: [{path: tolerations, renames: affinity}]",
			"clashes with the value tolerations"},
		{"two renames of one value", "values: [{path: a, renames: affinity}, {path: b, renames: affinity}]",
			"another that renames affinity"},
		{"a rename of nothing", "values: [{path: a, renames: replicaCont}]", `did you mean "replicaCount"`},
		{"a rename of half a key", "values: [{path: a, renames: ima}]", "there is no standard value ima"},
		{"a rename of a value that this chart lacks", "values: [{path: a, renames: webhooks}]",
			"there is no standard value webhooks"},
		{"a default of another type", "chartOnly: {values: [{path: a, renames: replicaCount, default: two}]}", "of the same type"},
		{"a field that a standard value sets", "values: [{path: a, default: 1, " + field("/spec/replicas") + "}]",
			"replicaCount, which sets that field"},
		{"a field inside such a one",
			"values: [{path: a, default: 1Gi, " + field("/spec/template/spec/containers/0/resources/limits/memory") + "}]",
			"resources, which sets that field"},

		{"a patch of such a field", patch("patch: {spec: {replicas: 5}}"), "which the value replicaCount sets"},
		{"a patch that reads no value", patch("patch: {metadata: {labels: {a: '{{ .Values.replicaCont }}'}}}"),
			"the chart has no value replicaCont"},
		{"a patch that removes the watch setting", patch(inContainer("env: [{name: WATCH, $patch: delete}]")),
			"undoes what namespace scope sets"},
		{"a character that toYaml garbles",
			"patches: [{target: Deployment/app, " + inContainer(`env: [{name: A, value: "a\x7f"}]`) + "}]",
			"toYaml garbles"},
	} {
		t.Run(c.name, func(t *testing.T) {
			_, err := tryChart(t, c.config)
			if err == nil || !strings.Contains(err.Error(), c.want) || !strings.Contains(err.Error(), ".yaml:") {
				t.Errorf("got %v, want an error at a line with %q", err, c.want)
			}
		})
	}
}
