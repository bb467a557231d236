package bundle

import (
	"strings"
	"testing"

	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/rbac"
)

// patches returns the config for entries that each start with their target. The first is on line 5.
func patches(entries ...string) string {
	return "patches:\n- {target: " + strings.Join(entries, "}\n- {target: ") + "}\n"
}

const deletes = ", patch: {$patch: delete}"

func TestPatches(t *testing.T) {
	sets := func(level string) string { return "ConfigMap/settings, patch: {data: {level: " + level + "}}" }
	const otherAccount = "Deployment/app, patch: {spec: {template: {spec: {serviceAccountName: b}}}}"
	scoped := func(b *Bundle) any { return len(b.ScopedPatches) }
	check(t, at("ConfigMap/*", "data.level"), []example{
		{name: "the later one wins", config: patches(sets("a"), sets("b")), sources: app + settings, want: "[b]"},
		{name: "a pattern reaches every namespace", config: patches("'ConfigMap/*', patch: {data: {level: a}}"),
			sources: app + settings + doc("ConfigMap", "b, namespace: away", ""), want: "[a, a]"},
		{name: "one for a single scope is left to the plan",
			config:  byVariable + patches(sets("a")+", scope: namespace"),
			sources: app + settings, show: each(at("settings", "data.level"), scoped), want: "[[info], 1]"},
		{name: "one reaches what we supplied", sources: app + hooks("", ""),
			config: certManager + patches("Certificate/app-webhook, patch: {spec: {duration: 1h}}"),
			show:   at("Certificate/*", "spec.duration"), want: "[1h]"},
		{name: "one that matches nothing is refused", config: patches(sets("a")), sources: app,
			refusal: "bundle-gen.yaml:5:"},
		{name: "of several, the one that breaks the object is named", sources: app, refusal: "bundle-gen.yaml:6:",
			config: patches("Deployment/app, patch: {spec: {replicas: 2}}",
				"Deployment/app, patch: {spec: {paused: 3}}",
				"Deployment/app, patch: {spec: {replicas: 4}}")},
		{name: "so is the file that holds it", sources: app, config: patches("Deployment/app, path: p.yaml"),
			files: map[string]string{"p.yaml": "spec:\n  paused: 3"}, refusal: "bundle-gen.yaml:5: p.yaml:2: Deployment/app"},
		{name: "its line is found through a list that merges", config: patches("Deployment/app, path: p.yaml"),
			sources: controller("env: [{name: A, value: a}, {name: B, value: b}]"),
			files: map[string]string{
				"p.yaml": "spec: {template: {spec: {containers: [{name: manager,\n env: [{name: B,\n value: 3}]}]}}}",
			},
			refusal: "bundle-gen.yaml:5: p.yaml:3: Deployment/app"},
		{name: "or is that of the operation", sources: app, config: patches("Deployment/app, path: p.yaml"),
			files: map[string]string{
				"p.yaml": "- {op: add, path: /spec/replicas, value: 3}\n- {op: add, path: /spec/paused, value: 3}",
			},
			refusal: "bundle-gen.yaml:5: p.yaml:2: Deployment/app"},
		{name: "and the file of one that fails", sources: app, config: patches("Deployment/app, path: p.yaml"),
			files:   map[string]string{"p.yaml": "[{op: remove, path: /none}]"},
			refusal: "bundle-gen.yaml:5: p.yaml: the patch fails"},

		{name: "an object can be deleted", config: patches("ConfigMap/settings" + deletes), sources: app + settings,
			want: "[]"},
		{name: "it is then gone for later patches", config: patches("ConfigMap/settings"+deletes, sets("a")),
			sources: app + settings, refusal: "bundle-gen.yaml:6:"},
		{name: "the controller cannot be deleted", config: patches("Deployment/app" + deletes), sources: app,
			refusal: "bundle-gen.yaml:5: the patch deletes Deployment/app, which the install cannot do without"},
		{name: "nor can its account", config: patches("ServiceAccount/app" + deletes), sources: app,
			refusal: "deletes ServiceAccount/app"},
		{name: "until it runs as another", config: patches(otherAccount, "ServiceAccount/app"+deletes),
			sources: app + doc("ServiceAccount", "b", ""), show: ids("ServiceAccount/*"), want: "[ServiceAccount/b]"},
		{name: "nor can the default configuration's CRD", sources: app + widgetCRD,
			config:  patches("CustomResourceDefinition/widgets.acme.io"+deletes) + "defaultConfig: {kind: Widget}",
			refusal: "deletes CustomResourceDefinition/widgets.acme.io"},
	})
}

func TestAPatchedRoleKnowsWhereEachRuleIsFrom(t *testing.T) {
	const prepends = "ClusterRole/r, patch: [{op: add, path: /rules/0, " +
		"value: {apiGroups: [''], resources: [secrets], verbs: [get]}}]"
	lineOf := func(resource string) view {
		return func(b *Bundle) any {
			return rbac.OriginOf(b.Find(kinds.ClusterRole, "", "r"), rbac.New("", resource, "get")).Line
		}
	}
	sources := held("r", allowing("get", "", "pods")) + app
	check(t, nil, []example{
		{name: "a rule that moved is the source's", config: patches(prepends), sources: sources, show: lineOf("pods"),
			want: "2"},
		{name: "a new one is the patch's", config: patches(prepends), sources: sources, show: lineOf("secrets"),
			want: "5"},
	})
}
