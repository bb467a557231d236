package bundle

import (
	"fmt"
	"strings"
	"testing"
)

func TestWhoGetsRightsOnATwin(t *testing.T) {
	const twins = "twins: [{of: Widget, kind: LocalWidget}]"
	sources := app + widgets("Cluster", "{type: object}")
	role := doc("ClusterRole", "r", allowing("get", "acme.io", "widgets"))
	check(t, at("ClusterRole/r", "rules[].resources[]"), []example{
		{name: "a role with rights on the original does", config: twins, want: "[widgets, localwidgets]",
			sources: sources + role + binding("ClusterRoleBinding", "b", "ClusterRole/r", theAccount)},
		{name: "not one that is only bound in a namespace, where its rule did nothing", config: twins,
			want:    "[widgets]",
			sources: sources + role + binding("RoleBinding", "b", "ClusterRole/r", theAccount)},
		{name: "not one for other resources", config: twins, want: "[pods]",
			sources: sources + held("r", allowing("get", "", "pods"))},
	})
}

func TestWhichWebhooksAdmitATwin(t *testing.T) {
	const twins = "certificates: none\ntwins: [{of: Widget, kind: LocalWidget}]"
	hooks := func(rules ...string) string {
		var all []string
		for i, rule := range rules {
			all = append(all, fmt.Sprintf("{name: h%d.acme.io, sideEffects: None, admissionReviewVersions: [v1], "+
				"clientConfig: {url: 'https://example.com'}, rules: [{operations: [CREATE], apiVersions: [v1], %s}]}", i, rule))
		}
		return app + widgets("Cluster", "{type: object}") +
			doc("ValidatingWebhookConfiguration", "hooks", "webhooks: ["+strings.Join(all, ", ")+"]")
	}
	const noted = "twin-admission"
	check(t, at("ValidatingWebhookConfiguration/hooks", "webhooks[].rules[].resources"), []example{
		{name: "one for the original, with its subresources", config: twins, notes: noted,
			sources: hooks("apiGroups: [acme.io], resources: [widgets, widgets/status, others], scope: Cluster"),
			want:    "[[widgets, widgets/status, others], [localwidgets, localwidgets/status]]"},
		{name: "one for all that is cluster-scoped", config: twins, notes: noted,
			sources: hooks("apiGroups: ['*'], resources: ['*'], scope: Cluster"), want: "[['*'], [localwidgets]]"},
		{name: "one that matches both stays", config: twins,
			sources: hooks("apiGroups: [acme.io], resources: ['*']"), want: "[['*']]"},
		{name: "not one for another group", config: twins,
			sources: hooks("apiGroups: [other.io], resources: [widgets]"), want: "[[widgets]]"},
		{name: "none, if the twin has its own", config: twins, want: "[[widgets], [localwidgets]]",
			sources: hooks("apiGroups: [acme.io], resources: [widgets]", "apiGroups: [acme.io], resources: [localwidgets]")},
	})
}
