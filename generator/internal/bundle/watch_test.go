package bundle

import (
	"strings"
	"testing"
)

const (
	byVariable = "watch: {env: WATCH}\n"
	byFlag     = "watch: {flag: --watch}\n"
)

func TestWhoIsToldWhatToWatch(t *testing.T) {
	watchers := func(b *Bundle) any {
		var all []string
		for _, w := range b.Watchers {
			words := append([]string{w.Workload.Name() + "/" + w.Name(), w.Env + w.Flag}, w.Handovers...)
			all = append(all, strings.Join(words, " "))
		}
		return all
	}
	const ownNamespace = "env: [{name: NS, valueFrom: {fieldRef: {fieldPath: metadata.namespace}}}]"
	const inherits = "envFrom: [{configMapRef: {name: env}}]"
	check(t, watchers, []example{
		{name: "without a setting nobody is", sources: controller("env: [{name: WATCH_NAMESPACE}]"), want: "null"},
		{name: "the controller is, though it lacks the setting", config: byVariable,
			sources: controller("", "{name: proxy, image: p}"), want: "[app/manager WATCH]"},
		{name: "so is every container that has it", config: byFlag + "controller: app",
			sources: app + deployment("b", "", "{name: agent, image: a, args: [-watch, x]}"),
			want:    "[app/manager --watch, b/agent --watch]"},
		{name: "it may have it by envFrom, even empty", config: byVariable,
			sources: app + deployment("b", inherits) + doc("ConfigMap", "env", "data: {WATCH: ''}"),
			want:    "[app/manager WATCH, b/manager WATCH]"},
		{name: "other keys of envFrom do not count", config: byVariable,
			sources: app + deployment("b", inherits) + doc("ConfigMap", "env", "data: {OTHER: a}"),
			want:    "[app/manager WATCH]"},
		{name: "a flag that takes a variable is set through that", config: byFlag,
			sources: controller("args: [--watch=$(NS)], env: [{name: NS, value: a}]"),
			want:    "[app/manager NS --watch]"},
		{name: "but not through the pod's namespace, which others read", config: byFlag,
			sources: controller("args: [--watch=$(NS)], " + ownNamespace), want: "[app/manager --watch]"},
		{name: "a repeated flag does not hand the variable over", config: byVariable,
			sources: controller("args: [--in=$(WATCH), --in=b, --only, $(WATCH)]"), want: "[app/manager WATCH --only]"},
		{name: "a variable reaches into a shell line", config: byVariable,
			sources: controller("command: [sh, -c, run]"), want: "[app/manager WATCH]"},
		{name: "a flag does not", config: byFlag, sources: controller("command: [sh, -c, run]"),
			refusal: "bundle-gen.yaml:4: watch.flag cannot reach the program"},
		{name: "nor do namespaceScope's", config: byVariable + "namespaceScope: {args: [--local]}",
			sources: controller("command: [sh, -c, run]"),
			refusal: "bundle-gen.yaml:5: namespaceScope.args cannot reach"},
	})
}

func TestInClusterScopeTheSettingIsEmptyOrAbsent(t *testing.T) {
	const emptied = "[[], [{name: WATCH, value: ''}]]"
	check(t, each(at("Deployment/*", containers+".args"), at("Deployment/*", containers+".env[]")), []example{
		{name: "a value is emptied", config: byVariable, sources: controller("env: [{name: WATCH, value: a}]"),
			want: emptied},
		{name: "so is a valueFrom", config: byVariable, want: emptied,
			sources: controller("env: [{name: WATCH, valueFrom: {fieldRef: {fieldPath: metadata.namespace}}}]")},
		{name: "an absent variable stays absent", config: byVariable, sources: app, want: "[[], []]"},
		{name: "a ConfigMap's is overridden", config: byVariable, want: emptied,
			sources: controller("envFrom: [{configMapRef: {name: env}}]") +
				doc("ConfigMap", "env", "data: {WATCH: a}")},
		{name: "so is a Secret's, under a prefix", config: byVariable, want: emptied,
			sources: controller("envFrom: [{prefix: WA, secretRef: {name: env}}]") +
				doc("Secret", "env", "stringData: {TCH: a}")},
		{name: "so is that of another workload", config: byVariable, want: emptied,
			sources: app + deployment("b", "envFrom: [{configMapRef: {name: env}}]") +
				doc("ConfigMap", "env", "data: {WATCH: a}")},
		{name: "every use of a flag goes", config: byFlag, sources: controller("args: [--watch, a, --keep, --watch=b]"),
			want: "[[[--keep]], []]"},
		{name: "no empty list is left", config: byFlag, sources: controller("args: [--watch=a]"), want: "[[], []]"},
		{name: "a patch cannot bring it back", sources: app, want: emptied,
			config: byVariable + "patches: [{target: Deployment/app, patch: [" +
				"{op: add, path: /spec/template/spec/containers/0/env, value: [{name: WATCH, value: a}]}]}]"},
		{name: "only the controller gets an annotation that it lacks", config: "watch: {annotation: watched}",
			sources: app + deployment("b", ""),
			show:    at("Deployment/*", "spec.template.metadata.annotations"), want: "[{watched: ''}]"},
	})
}
