package bundle

import "testing"

func TestTheInstallNamespace(t *testing.T) {
	homeless := workloadDoc("Deployment", "app", "serviceAccountName: app, containers: [{name: c, image: i}]")
	homelessAccount := doc("ServiceAccount", "app", "")
	check(t, func(b *Bundle) any { return []string{b.SourceNamespace, b.Offer.Namespace} }, []example{
		{name: "it is the controller's", sources: app + doc("Namespace", "other", ""), want: "[home, home]"},
		{name: "the config's does not change what the sources mean", config: "namespace: ops", sources: app,
			want: "[home, ops]"},
		{name: "else it is that of the controller's account", want: "[home, home]",
			sources: homeless + account + doc("ServiceAccount", "other, namespace: away", "")},
		{name: "else it is where a binding expects that account", want: "[home, home]",
			sources: homeless + homelessAccount + held("app", allowing("get", "", "pods"))},
		{name: "else it is the only Namespace", sources: widgetCRD + doc("Namespace", "a", ""), want: "[a, a]"},
		{name: "else it is named after the service", want: "[app-system, app-system]",
			sources: widgetCRD + doc("Namespace", "a", "") + doc("Namespace", "b", "")},
	})
}

func TestWhatFollowsTheInstallNamespace(t *testing.T) {
	inKubeSystem := doc("ServiceAccount", "app, namespace: kube-system", "") +
		workloadDoc("Deployment", "app, namespace: kube-system",
			"serviceAccountName: app, containers: [{name: c, image: i}]")
	toReader := binding("RoleBinding", "x, namespace: kube-system", "Role/reader", "kind: ServiceAccount, name: app")
	check(t, ids("x"), []example{
		{name: "objects beside the controller, in default or in none do",
			want: "[ConfigMap/x, Secret/x, ServiceAccount/x]",
			sources: app + doc("ConfigMap", "x, namespace: home", "") + doc("Secret", "x, namespace: default", "") +
				doc("ServiceAccount", "x", "")},
		{name: "others stay", sources: app + doc("ConfigMap", "x, namespace: away", ""), want: "[ConfigMap/x in away]"},
		{name: "a cluster-scoped object loses a stray namespace", want: "[ClusterRole/x]",
			sources: app + doc("ClusterRole", "x, namespace: away", "")},
		{name: "a binding to a Role of kube-system stays there", sources: inKubeSystem + toReader,
			want: "[RoleBinding/x in kube-system]"},
		{name: "unless that Role is the bundle's", want: "[RoleBinding/x]",
			sources: inKubeSystem + toReader + doc("Role", "reader, namespace: kube-system", "")},
		{name: "the install's own Namespace is none of the objects", show: ids("Namespace/*"), want: "[Namespace/away]",
			sources: app + doc("Namespace", "home", "") + doc("Namespace", "away", "")},
		{name: "equal objects that meet are one", want: "[ConfigMap/x]",
			sources: app + doc("ConfigMap", "x, namespace: home", "") + doc("ConfigMap", "x", "")},
		{name: "different ones are refused", refusal: "ConfigMap/x differs from the one at app.yaml:",
			sources: app + doc("ConfigMap", "x, namespace: home", "data: {a: b}") + doc("ConfigMap", "x", "")},
		{name: "an unknown kind counts as namespaced", sources: app + doc("Widget", "x, namespace: away", ""),
			want: "[Widget/x in away]", notes: "unknown-kind-scope"},
		{name: "unless the config gives its scope", config: "resourceScopes: {widgets.acme.io: Cluster}",
			sources: app + doc("Widget", "x, namespace: away", ""), want: "[Widget/x]"},
	})
}
