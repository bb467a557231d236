package bundle

import "testing"

func TestTheDefaultConfiguration(t *testing.T) {
	const plain, shipped = "defaultConfig: {kind: Widget}\n", "[Widget/default]"
	sources := app + widgetCRD
	admitting := func(resources, policy string) string {
		rule := "{apiGroups: [acme.io], apiVersions: [v1], operations: [CREATE], resources: ['" + resources + "']}"
		fields := "failurePolicy: " + policy + ", rules: [" + rule + "]"
		return sources + hooksService + doc(validating, "v", hook("a", callsHooks, fields))
	}
	const waits = "default-config-needs-wait"
	check(t, ids("Widget/*"), []example{
		{name: "it takes the place of a manifest of the same one",
			config:  "defaultConfig: {kind: Widget, spec: {size: 2}}",
			sources: sources + doc("Widget", "default, namespace: home", "spec: {size: 1}"),
			show:    at("Widget/*", "spec.size"), want: "[2]"},
		{name: "a file gives its name and namespace", config: "defaultConfig: {file: w.yaml}", sources: sources,
			files: map[string]string{"w.yaml": doc("Widget", "w, namespace: away", "")},
			want:  "[Widget/w in away]", notes: "default-config-name"},
		{name: "its kind must be the bundle's", config: plain, sources: app, refusal: "no CRD of the kind Widget"},
		{name: "it must fit its CRD after the patches", sources: sources, refusal: "spec.size",
			config: plain + patches("Widget/default, patch: {spec: {size: large}}")},
		{name: "a cluster-scoped one is shared", config: plain, sources: app + widgets("Cluster", "{type: object}"),
			want: shipped, notes: "default-config-shared"},
		{name: "a controller that watches elsewhere cannot read it", config: plain + byVariable, sources: sources,
			want: shipped, notes: "default-config-unread"},
		{name: "unless it always watches its own namespace", config: plain + "watch: {env: W, ownNamespace: true}",
			sources: sources, want: shipped},
		{name: "a webhook for its kind must be waited for", config: plain + noCertificates,
			sources: admitting("widgets", "Fail"), want: shipped, notes: waits},
		{name: "so must one for all resources and subresources", config: plain + noCertificates,
			sources: admitting("*/*", "Fail"), want: shipped, notes: waits},
		{name: "not one for its status", config: plain + noCertificates,
			sources: admitting("widgets/status", "Fail"), want: shipped},
		{name: "nor one that may fail", config: plain + noCertificates, sources: admitting("widgets", "Ignore"),
			want: shipped},
	})
}
