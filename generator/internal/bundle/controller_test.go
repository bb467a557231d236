package bundle

import "testing"

func TestFindingTheController(t *testing.T) {
	found := func(b *Bundle) any {
		if b.Controller == nil {
			return nil
		}
		return b.Controller.Workload.ID().Label() + " " + b.Controller.Name()
	}
	const runsIt = "serviceAccountName: app, containers: [{name: c, image: i}]"
	two := account + deployment("a", "") + deployment("b", "args: [--watch=x]")
	check(t, found, []example{
		{name: "it is the only workload", sources: account + deployment("a", ""), want: "Deployment/a manager"},
		{name: "it has the service's name", sources: two + deployment("app", ""), want: "Deployment/app manager"},
		{name: "the watch setting counts for more than the name", config: "watch: {flag: --watch}",
			sources: two + deployment("app", ""), want: "Deployment/b manager"},
		{name: "the image counts for most, whatever its tag", config: "watch: {flag: --watch}\nimage: example.com/a:2",
			sources: two, want: "Deployment/a manager"},
		{name: "the config may name it with its kind", config: "controller: StatefulSet/a",
			sources: two + workloadDoc("StatefulSet", "a, namespace: home", runsIt), want: "StatefulSet/a c"},
		{name: "the image tells it from its sidecars", config: "image: ours:2",
			sources: controller("", "{name: b, image: 'ours:1'}"), want: "Deployment/app b"},
		{name: "a workload that is given twice is one", sources: app + app, want: "Deployment/app manager"},
		{name: "CRDs alone need none", sources: widgetCRD, want: "null"},
		{name: "a tie is refused", sources: two, refusal: "could be the controller: Deployment/a, Deployment/b"},
		{name: "a misspelt name is refused", config: "controller: apq", sources: app,
			refusal: `bundle-gen.yaml:4: the sources have no Deployment, StatefulSet or DaemonSet "apq"; ` +
				`did you mean "app"?`},
		{name: "a Job is none", refusal: "no workload",
			sources: doc("Job", "app", "spec: {template: {spec: {restartPolicy: Never, "+runsIt+"}}}")},
	})
}

func TestSupplyingAController(t *testing.T) {
	const image = "image: example.com/app\nversion: 1.2.0\n"
	template := func(text string) map[string]string { return map[string]string{"own/workload/controller.yaml": text} }
	const runsImage = "serviceAccountName: app, containers: [{name: own, image: '[[ .Image ]]'}]"
	check(t, at("Deployment/app", containers+".image"), []example{
		{name: "markers alone get one, which may elect a leader", config: image, marked: widgetCRD, show: ids("*"),
			want: "[CustomResourceDefinition/widgets.acme.io, Deployment/app, Role/app-leader-election, " +
				"RoleBinding/app-leader-election, Service/app-metrics, ServiceAccount/app]"},
		{name: "it runs as the sources' only account", config: image, marked: widgetCRD,
			sources: doc("ServiceAccount", "theirs", ""), want: "[[theirs], [theirs]]",
			show: each(at("Deployment/app", pod+".serviceAccountName"), at("RoleBinding/*", "subjects[].name"))},
		{name: "without an image it runs the service's name", marked: widgetCRD, want: "['app:0.0.0']",
			notes: "no-image"},
		{name: "the user's template replaces ours", config: image + "templates: own", marked: widgetCRD,
			files: template(workloadDoc("Deployment", "app", runsImage)),
			show:  at("Deployment/app", containers), want: "[{name: own, image: 'example.com/app:1.2.0'}]"},
		{name: "that must render the Deployment", config: image + "templates: own", marked: widgetCRD,
			files:   template(workloadDoc("Deployment", "other", runsImage)),
			refusal: "bundle-gen.yaml:6: template workload/controller.yaml must render Deployment/app"},
		{name: "and nothing but objects", config: image + "templates: own", marked: widgetCRD,
			files: template("a: b"), refusal: "must render Kubernetes objects"},
	})
}

func TestTheControllersImage(t *testing.T) {
	const same = "{name: same, image: 'example.com/app:1'}"
	check(t, at("Deployment/app", containers+".image"), []example{
		{name: "it is the source's", sources: app, want: "['example.com/app:1']"},
		{name: "one without a tag takes the version, with its v", config: "image: r.io:5000/new\nversion: v1.2.0",
			sources: app, want: "['r.io:5000/new:v1.2.0']"},
		{name: "without a version that draws a note", config: "image: new", sources: app,
			want: "['new:0.0.0']", notes: "no-version"},
		{name: "containers and variables with the same image change too", config: "image: new:2",
			sources: controller("env: [{name: SELF, value: 'example.com/app:1'}]", same, "{name: other, image: other}"),
			show:    each(at("app", containers+".image"), at("app", containers+".env[].value")),
			want:    "[['new:2', 'new:2', other], ['new:2']]"},
		{name: "there must be one", sources: workloadDoc("Deployment", "app", "containers: [{name: c}]"),
			refusal: "has no image"},
	})
}
