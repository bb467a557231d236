package bundle

import (
	"strings"
	"testing"

	"github.com/bundle-gen/bundle-gen/generator/internal/source/markers"
)

// heldRoles shows the resources of each role that the controller is bound to.
func heldRoles(b *Bundle) any {
	roles := map[string]string{}
	for _, binding := range b.Access.OfWorkload(b.Controller.Workload) {
		var resources []string
		for _, rule := range binding.Rules {
			resources = append(resources, rule.Resources...)
		}
		roles[binding.Ref.String()] += strings.Join(resources, " ")
	}
	return roles
}

func TestWhereTheMarkersRulesGo(t *testing.T) {
	reads := func(resources string) string { return allowing("get", "", resources) }
	unnamed := doc("ClusterRole", markers.UnnamedRole, reads("pods, secrets"))
	in := func(namespace, resources string) string {
		return doc("Role", markers.UnnamedRole+", namespace: "+namespace, reads(resources))
	}
	check(t, heldRoles, []example{
		{name: "into a new role of the service's name", sources: app, marked: unnamed,
			want: "ClusterRole/app: pods secrets"},
		{name: "in place of those of kubebuilder's role", sources: app + held("x-manager-role", reads("nodes")),
			marked: unnamed, want: "ClusterRole/x-manager-role: pods secrets"},
		{name: "into the role that the config names", config: "markers: {roleName: b}",
			sources: app + held("manager-role", reads("nodes")) + held("b", reads("events")), marked: unnamed,
			want: "{ClusterRole/manager-role: nodes, ClusterRole/b: pods secrets}"},
		{name: "into a held role that shares most of its rights",
			sources: app + held("a", reads("nodes")) + held("b", reads("events, pods, secrets")), marked: unnamed,
			want: "{ClusterRole/a: nodes, ClusterRole/b: pods secrets}"},
		{name: "half of them is not most", sources: app + held("a", reads("nodes, pods")), marked: unnamed,
			want: "{ClusterRole/a: nodes pods, ClusterRole/app: pods secrets}", notes: "new-marker-role"},
		{name: "into a role that the manifests only bind", marked: unnamed,
			want:    "ClusterRole/app-rights: pods secrets",
			sources: app + binding("ClusterRoleBinding", "b", "ClusterRole/app-rights", theAccount)},
		{name: "never into one of the cluster's", marked: unnamed, show: ids("ClusterRole/*"),
			want:    "[ClusterRole/app]",
			sources: app + binding("ClusterRoleBinding", "b", "ClusterRole/system:manager-role", theAccount)},
		{name: "a namespace gives a Role there", sources: app, marked: in("shared", "pods"),
			want: "Role/app in shared: pods"},
		{name: "the spellings of the install namespace add up", sources: app,
			marked: in("default", "events") + in("home", "pods") + in("system", "secrets"),
			want:   "Role/app: events pods secrets"},
		{name: "a role with a name of its own is bound", sources: app,
			marked: doc("ClusterRole", "extra", reads("pods")),
			want:   "ClusterRole/extra: pods"},
		{name: "unless the manifests define it", sources: app + doc("ClusterRole", "extra", reads("nodes")),
			marked: doc("ClusterRole", "extra", reads("pods")),
			show:   each(heldRoles, at("extra", "rules[].resources[]")), want: "[{}, [pods]]"},
	})
}
