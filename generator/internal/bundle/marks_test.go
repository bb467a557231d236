package bundle

import "testing"

func TestLabelsOfAnEarlierRelease(t *testing.T) {
	const (
		instance = "app.kubernetes.io/instance: one"
		signed   = "helm.sh/chart: app-1, app.kubernetes.io/managed-by: Helm, " + instance
		dropped  = "installer-labels"
	)
	labelled := func(name, labels string) string { return doc("ConfigMap", name+", labels: {"+labels+"}", "") }
	check(t, at("ConfigMap/*", "metadata.labels"), []example{
		{name: "Helm's go, and others stay", sources: app + labelled("a", signed+", team: x"),
			want: "[{team: x}]", notes: dropped},
		{name: "in a manifest that someone wrote they are meant",
			sources: app + labelled("a", instance+", app.kubernetes.io/managed-by: kustomize"),
			want:    "[{" + instance + ", app.kubernetes.io/managed-by: kustomize}]"},
		{name: "on an unsigned object, only the signed value goes", notes: dropped,
			sources: app + labelled("a", signed) + labelled("b", instance) +
				labelled("c", "app.kubernetes.io/instance: two"),
			want: "[{app.kubernetes.io/instance: two}]"},
		{name: "Argo CD's always go", sources: app + labelled("a", "argocd.argoproj.io/instance: x"),
			want: "[]", notes: dropped},
		{name: "one that a program selects by stays", want: "[{" + instance + "}]", notes: dropped,
			sources: controller("args: [--selector=app.kubernetes.io/instance=one]") + labelled("a", signed)},
		{name: "one that a Service selects by stays only on pods", notes: dropped,
			sources: app + doc("Pod", "p, labels: {"+signed+"}",
				"spec: {serviceAccountName: app, containers: [{name: c, image: i}]}") +
				labelled("a", signed) + doc("Service", "s", "spec: {selector: {"+instance+"}, ports: [{port: 80}]}"),
			show: each(at("Pod/p", "metadata.labels"), at("a", "metadata.labels")), want: "[[{" + instance + "}], []]"},
		{name: "one that a patch sets stays there", sources: app + labelled("a", signed) + labelled("b", signed),
			config: patches("ConfigMap/a, patch: {metadata: {labels: {" + instance + "}}}"),
			want:   "[{" + instance + "}]", notes: dropped},
	})
}
