package bundle

import "testing"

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
