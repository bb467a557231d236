package bundle

import (
	"strings"
	"testing"
)

// values returns the config for entries that each start with their path. The first is on line 5.
func values(entries ...string) string {
	return "values:\n- {path: " + strings.Join(entries, "}\n- {path: ") + "}\n"
}

func TestAValuesFlag(t *testing.T) {
	const level, off = "level, default: info, flag: --level", "dry, default: false, flag: --dry"
	check(t, at("Deployment/app", containers+".args[]"), []example{
		{name: "it stands where the source has it, and the next one after it",
			config:  values(level, "size, default: 2, flag: --size"),
			sources: controller("args: [--level, debug, --last]"),
			want:    "[--level=info, --size=2, --last]"},
		{name: "a list repeats it", config: values("tags, default: [a, b], flag: --tag"),
			sources: controller("args: [--tag=x, --last, --tag=z]"), want: "[--tag=a, --tag=b, --last]"},
		{name: "false takes it out, but not the word after it", config: values(off),
			sources: controller("args: [--dry, serve]"), want: "[serve]"},
		{name: "it is absent while its condition fails", config: values(off, level+", when: values.dry"),
			sources: controller("args: [--level=debug]"), want: "[]"},
		{name: "it may go to another container", config: values(level + ", workload: b, container: agent"),
			sources: app + deployment("b", "", "{name: agent, image: a}"),
			show:    each(at("*", pod+".containers[0].args"), at("b", pod+".containers[1].args[]")),
			want:    "[[], [--level=info]]"},
		{name: "that must exist", config: values(level + ", container: agent"), sources: app,
			refusal: `bundle-gen.yaml:5: value level points at nothing: Deployment/app has no container "agent"`},
		{name: "a shell line would swallow it", config: values(level), sources: controller("command: [sh, -c, run]"),
			refusal: "the flag of value level cannot reach the program"},
		{name: "it may not be the one that hands over what to watch", config: values(level) + byVariable,
			sources: controller("args: [--level=$(WATCH)]"), refusal: "value level clashes with watch"},
	})
}

func TestAValuesVariable(t *testing.T) {
	const region, off = "region, default: eu, env: REGION", "cloud, default: false"
	check(t, at("Deployment/app", containers+".env[]"), []example{
		{name: "it stands where the source has it", config: values(region),
			sources: controller("env: [{name: REGION, valueFrom: {secretKeyRef: {name: s, key: k}}}, {name: B}]"),
			want:    "[{name: REGION, value: eu}, {name: B}]"},
		{name: "a new one goes last, as text", config: values("size, default: 2, env: SIZE"),
			sources: controller("env: [{name: B}]"), want: "[{name: B}, {name: SIZE, value: '2'}]"},
		{name: "a new one waits for its condition", config: values(off, region+", when: values.cloud"), sources: app,
			want: "[]"},
		{name: "the source's does not", config: values(off, region+", when: values.cloud"),
			sources: controller("env: [{name: REGION, value: us}]"), want: "[{name: REGION, value: eu}]"},
	})
}

func TestAValuesField(t *testing.T) {
	field := func(initial, object, path string) string {
		return "v, default: " + initial + ", field: {object: " + object + ", path: " + path + "}"
	}
	check(t, at("settings", "data.level"), []example{
		{name: "it keeps the value's type", config: values(field("5", "Deployment/app", "/spec/minReadySeconds")),
			sources: app, show: at("app", "spec.minReadySeconds"), want: "[5]"},
		{name: "under data it is text", config: values(field("5", "ConfigMap/settings", "/data/level")),
			sources: app + settings, want: "['5']"},
		{name: "the default comes after the patches", sources: app + settings, want: "[b]",
			config: values(field("b", "ConfigMap/settings", "/data/level")) +
				patches("ConfigMap/settings, patch: {data: {level: a}}")},
		{name: "its object must exist", config: values(field("a", "ConfigMap/setings", "/data/level")),
			sources: app + settings, refusal: `has no ConfigMap/setings; did you mean "ConfigMap/settings"?`},
		{name: "so must its map", config: values(field("a", "Deployment/app", "/spec/strategy/type")), sources: app,
			refusal: "the map around a new field must exist"},
		{name: "it is no name", config: values(field("a", "ConfigMap/settings", "/metadata/name")),
			sources: app + settings, refusal: "value v cannot set /metadata/name"},
		{name: "it is no rule", config: values(field("[get]", "ClusterRole/r", "/rules/0/verbs")),
			sources: app + held("r", allowing("get", "", "pods")), refusal: "value v cannot set /rules/0/verbs"},
		{name: "of several, the one of the wrong type is named", sources: app, refusal: "bundle-gen.yaml:6:",
			config: values("w"+field("5", "Deployment/app", "/spec/minReadySeconds"),
				field("5", "Deployment/app", "/spec/paused"))},
	})
}

func TestAValuesChoiceReplacesTheSources(t *testing.T) {
	const variable = "/spec/template/spec/containers/0/env/0"
	field := func(name, initial, path string) string {
		return name + ", default: " + initial + ", field: {object: Deployment/app, path: " + variable + path + "}"
	}
	source := controller("env: [{name: A, valueFrom: {fieldRef: {fieldPath: x}}}]")
	const secret = "{name: s, key: k}"
	const asItWas = "[{name: A, valueFrom: {fieldRef: {fieldPath: x}}}]"
	check(t, at("Deployment/app", containers+".env[]"), []example{
		{name: "a text", config: values(field("v", "a", "/value")), sources: source, want: "[{name: A, value: a}]"},
		{name: "a map", config: values(field("v", secret, "/valueFrom/secretKeyRef")), sources: source,
			want: "[{name: A, valueFrom: {secretKeyRef: " + secret + "}}]"},
		{name: "an empty text waits for a user", config: values(field("v", `""`, "/value")), sources: source, want: asItWas},
		{name: "so do empty maps", sources: source, want: asItWas,
			config: values(field("v", "{}", "/valueFrom/secretKeyRef"), field("w", "{}", "/valueFrom/configMapKeyRef"))},
		{name: "one that waits must still fit its field", sources: source,
			config: values(field("v", `""`, "/valueFrom/secretKeyRef")), refusal: "wrong type (string); write a map"},
		{name: "an emptyDir needs nothing in it", show: at("Deployment/app", pod+".volumes[]"),
			config:  values("v, default: {}, field: {object: Deployment/app, path: /spec/template/spec/volumes/0/emptyDir}"),
			sources: workloadDoc("Deployment", "app", "containers: [{name: a, image: a}], volumes: [{name: v, secret: {}}]"),
			want:    "[{name: v, emptyDir: {}}]", notes: "added-account"},
		{name: "two values may not both choose", sources: source,
			config:  values(field("v", secret, "/valueFrom/secretKeyRef"), field("w", secret, "/valueFrom/configMapKeyRef")),
			refusal: "bundle-gen.yaml:6: value w: in Deployment/app, spec.template.spec.containers[0].env[0].valueFrom has"},
		{name: "nor may one lie in what the other replaces", sources: source,
			config:  values(field("v", "x", "/valueFrom/fieldRef/fieldPath"), field("w", "a", "/value")),
			refusal: "bundle-gen.yaml:5: value v sets " + variable + "/valueFrom/fieldRef/fieldPath of Deployment/app, which"},
	})
}

func TestWhatAValueCanSwitch(t *testing.T) {
	switched := func(b *Bundle) any { return b.Values.Switches[0].Object.ID().Label() }
	enables := func(object string) string { return values("extra, default: false, enables: [" + object + "]") }
	sources := app + settings + widgetCRD + held("r", allowing("get", "", "pods")) +
		binding("RoleBinding", "ours", "ClusterRole/r", theAccount) +
		binding("RoleBinding", "outside", "ClusterRole/view", theAccount)
	var examples []example
	for _, object := range []string{"ConfigMap/settings", "RoleBinding/outside"} {
		examples = append(examples,
			example{name: object + " can go", config: enables(object), sources: sources, want: object})
	}
	for _, object := range []string{
		"Deployment/app", "ServiceAccount/app", "CustomResourceDefinition/widgets.acme.io",
		"ClusterRole/r", "ClusterRoleBinding/r", "RoleBinding/ours",
	} {
		examples = append(examples, example{name: object + " must stay", config: enables(object), sources: sources,
			refusal: "cannot switch " + object})
	}
	check(t, switched, examples)
}
