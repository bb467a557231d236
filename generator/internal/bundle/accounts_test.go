package bundle

import "testing"

func TestEveryWorkloadHasAnAccountInTheBundle(t *testing.T) {
	const defaultIn = "kind: ServiceAccount, name: default, namespace: "
	withoutAccount := workloadDoc("Deployment", "app, namespace: home", "containers: [{name: c, image: i}]")
	check(t, each(at("Deployment/app", pod+".serviceAccountName"), ids("ServiceAccount/*")), []example{
		{name: "one that the sources lack is added", sources: deployment("app", ""),
			want: "[[app], [ServiceAccount/app]]", notes: "added-account"},
		{name: "a workload without one gets its own", sources: withoutAccount,
			want: "[[app], [ServiceAccount/app]]", notes: "added-account"},
		{name: "it does not get the rights of a namesake", sources: withoutAccount + account,
			want: "[[app-2], [ServiceAccount/app, ServiceAccount/app-2]]", notes: "added-account"},
		{name: "it takes over the bindings of default", notes: "added-account",
			sources: withoutAccount +
				binding("ClusterRoleBinding", "a", "ClusterRole/view", defaultIn+"home") +
				binding("ClusterRoleBinding", "b", "ClusterRole/view", defaultIn+"away"),
			show: at("ClusterRoleBinding/*", "subjects[].name"), want: "[app, default]"},
		{name: "one that a patch names is added too", sources: app, notes: "added-account",
			config: "patches: [{target: Deployment/app, patch: {spec: {template: {spec: {serviceAccountName: b}}}}}]",
			want:   "[[b], [ServiceAccount/app, ServiceAccount/b]]"},
	})
}

func TestSubjectsThatMeanTheBundlesAccount(t *testing.T) {
	boundTo := func(subject string) string {
		return app + binding("RoleBinding", "b, namespace: home", "ClusterRole/view", subject)
	}
	const ours = "[{" + theAccount + "}]"
	check(t, at("RoleBinding/b", "subjects[]"), []example{
		{name: "one without a namespace does", sources: boundTo("kind: ServiceAccount, name: app"), want: ours},
		{name: "kubebuilder's namespace system does",
			sources: boundTo("kind: ServiceAccount, name: app, namespace: system"), want: ours},
		{name: "its name as a user does",
			sources: boundTo("kind: User, name: 'system:serviceaccount:home:app'"), want: ours},
		{name: "a namesake elsewhere does not", sources: boundTo("kind: ServiceAccount, name: app, namespace: away"),
			want: "[{kind: ServiceAccount, name: app, namespace: away}]"},
		{name: "a user of its name does not", sources: boundTo("kind: User, name: app"),
			want: "[{kind: User, name: app}]"},
	})
}
