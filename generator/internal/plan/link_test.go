package plan_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/bundle-gen/bundle-gen/generator/internal/plan"
	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

// targets are objects for references to mean.
var targets = []string{
	configMap("home/settings"), named("v1", "Secret", "home/tls", ""), headless("home/api"), headless("far/dns"), priority,
	role("reader", "pods"),
	named("apps/v1", "StatefulSet", "home/db", "spec: {serviceName: api, selector: {matchLabels: {app: db}}, "+
		"template: {metadata: {labels: {app: db}}, spec: {containers: [{name: db, image: 'example.com/db:1'}]}}}"),
}

// linksOf prints the links at or below a pointer, by the rest of their paths. <ns> is the install namespace,
// <Kind/name> an object's name, and <value> a label's value that a rename changes.
func linksOf(t *testing.T, p *plan.Plan, in plan.Case, label, below string) []string {
	t.Helper()
	i := slices.IndexFunc(p.Entries, func(e *plan.Entry) bool { return e.Object.ID().Label() == label })
	if i < 0 {
		t.Fatalf("the plan has no %s", label)
	}
	var links []string
	for _, link := range p.Entries[i].Variants[in].Links {
		text, isBelow := strings.CutPrefix(link.Path.Pointer(), below)
		text += "="
		for _, piece := range link.Text {
			switch piece.Kind {
			case plan.Literal:
				text += piece.Value
			case plan.InstallNamespace:
				text += "<ns>"
			case plan.ObjectName:
				text += "<" + piece.Of.Object.ID().Label() + ">"
			default:
				text += "<" + piece.Value + ">"
			}
		}
		if isBelow {
			links = append(links, strings.TrimPrefix(strings.TrimPrefix(text, "/"), "="))
		}
	}
	slices.Sort(links)
	return links
}

// linksInSpec returns the links of a custom resource with that spec.
func linksInSpec(t *testing.T, spec, config string) string {
	t.Helper()
	thing := named("acme.io/v1", "Thing", "home/t", "spec: {"+spec+"}")
	p := service{config: config, objects: append([]string{thing}, targets...)}.plan(t)
	return strings.Join(linksOf(t, p, plan.ClusterWide, "Thing/t", "/spec"), " ")
}

func TestWhichFieldsFollowTheInstall(t *testing.T) {
	for _, c := range []struct{ name, spec, config, want string }{
		{"a usual field does, in any kind", "secretName: tls", "", "secretName=<Secret/tls>"},
		{"not if the bundle has no such object", "secretName: other", "", ""},
		{"nor if that is of another kind", "secretName: settings", "", ""},
		{"nor if its name is kept", "secretName: tls", "keepNames: [Secret/tls]", ""},
		{"a cluster-scoped object is found from a namespace", "priorityClassName: high", "",
			"priorityClassName=<PriorityClass/high>"},
		{"any kind and name do", "ref: {kind: Service, name: api}", "", "ref/name=<Service/api>"},
		{"not with another group", "ref: {apiGroup: serving.example.com, kind: Service, name: api}", "", ""},
		{"nor with another group's version", "service: {apiVersion: serving.example.com/v1, name: api}", "", ""},
		{"a name alone does not", "ref: {name: api}", "", ""},
		{"a stated kind counts for more than the field's", "secretRef: {kind: Vault, name: tls}", "", ""},
		{"a namespace beside the name follows too", "service: {name: api, namespace: home}", "",
			"service/name=<Service/api> service/namespace=<ns>"},
		{"not that of an object that stays", "service: {name: dns, namespace: far}", "", "service/name=<Service/dns>"},
		{"the same name in another namespace is another object", "service: {name: api, namespace: far}", "", ""},
		{"the source's namespace follows in a list", "matchNames: [far, home]", "", "matchNames/1=<ns>"},
		{"and in a selector on names", "s: {key: kubernetes.io/metadata.name, values: [home]}", "", "s/values/0=<ns>"},
		{"but not in one on another label", "s: {key: team, values: [home]}", "", ""},
		{"nor in labels or other text", "labels: {namespace: home}, note: home", "", ""},
	} {
		t.Run(c.name, func(t *testing.T) { fixture.Equal(t, "the links", linksInSpec(t, c.spec, c.config), c.want) })
	}
}

func TestWhichDNSNamesFollowTheInstall(t *testing.T) {
	for _, c := range []struct{ name, url, want string }{
		{"a Service and its namespace", "api.home", "<Service/api>.<ns>"},
		{"with the cluster's domain", "api.home.svc.cluster.local", "<Service/api>.<ns>.svc.cluster.local"},
		{"in a URL, whose path stays", "https://api.home.svc:8443/home/api", "https://<Service/api>.<ns>.svc:8443/home/api"},
		{"after a user", "postgres://u:p@api.home.svc:5432/x", "postgres://u:p@<Service/api>.<ns>.svc:5432/x"},
		{"a bare name after a user", "postgres://u@api/x", "postgres://u@<Service/api>/x"},
		{"before a query", "http://api.home.svc?to=a@b", "http://<Service/api>.<ns>.svc?to=a@b"},
		{"in gRPC's form", "dns:///api.home.svc:1", "dns:///<Service/api>.<ns>.svc:1"},
		{"below a wildcard", "*.api.home.svc", "*.<Service/api>.<ns>.svc"},
		{"a StatefulSet's pod", "db-10.api.home.svc", "<StatefulSet/db>-10.<Service/api>.<ns>.svc"},
		{"a bare name with a port", "api:80", "<Service/api>:80"},
		{"a bare name as a URL's host", "http://api/x", "http://<Service/api>/x"},
		{"only the namespace, for a Service that the bundle lacks", "other.home.svc", "other.<ns>.svc"},
		{"only the name, for a Service that stays", "dns.far.svc", "<Service/dns>.far.svc"},
		{"not an image's tag", "api:v1", ""},
		{"not a domain that ends as the namespace", "other.home", ""},
		{"not one that only starts alike", "api.home.example.com", ""},
		{"not a sentence", "see api.home.svc", ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			fixture.Equal(t, "the link", strings.TrimPrefix(linksInSpec(t, "url: '"+c.url+"'", ""), "url="), c.want)
		})
	}
}

func TestWhichSettingsAreGuessedToFollowTheInstall(t *testing.T) {
	for _, c := range []struct{ name, container, references, want string }{
		{"the source's namespace", "env: [{name: A, value: home}]", "", "env/0/value=<ns>"},
		{"a name after a flag", "args: [--a=tls, --b, settings]", "", "args/0=--a=<Secret/tls> args/2=<ConfigMap/settings>"},
		{"a ConfigMap with its namespace", "args: [--a=home/settings]", "", "args/0=--a=<ns>/<ConfigMap/settings>"},
		{"a Service with its namespace, if the flag says so", "args: [--a=home/api, --service=home/api]", "",
			"args/1=--service=<ns>/<Service/api>"},
		{"a role, if the flag says so", "args: [--a=reader, --role=reader]", "", "args/1=--role=<ClusterRole/reader>"},
		{"the kind that the flag names", "args: [--service-account=app, --deployment=app]", "",
			"args/0=--service-account=<ServiceAccount/app> args/1=--deployment=<Deployment/app>"},
		{"an address", "args: ['--a=api.home.svc:1']", "", "args/0=--a=<Service/api>.<ns>.svc:1"},
		{"not a subcommand", "args: [api]", "", ""},
		{"not a name in a setting for a namespace", "args: [--namespace=api]", "", ""},
		{"not an image", "args: [--image=home/settings]", "", ""},
		{"not text that only holds a name", "args: [--a=/etc/tls, --b=homework]", "", ""},
		{"not what the config ignores", "args: [--a=tls, --b=tls]", "ignore: [--a]", "args/1=--b=<Secret/tls>"},
		{"nothing, if guesses are off", "args: [--a=tls]", "guess: false", ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			p := service{config: "references: {" + c.references + "}", container: c.container, objects: targets}.plan(t)
			links := linksOf(t, p, plan.ClusterWide, "Deployment/app", manager)
			links = slices.DeleteFunc(links, func(link string) bool { return strings.HasPrefix(link, "image=") })
			fixture.Equal(t, "the links", strings.Join(links, " "), c.want)
		})
	}
}

func TestALinkStaysWithItsItemWhenAPatchMovesThat(t *testing.T) {
	source := service{container: "env: [{name: A, value: plain}, {name: B, value: home}]"}
	for _, c := range []struct{ name, scope, patch, cluster, namespace string }{
		{"an item is put before it", "namespace", op("add", manager+"/env/0", "{name: Z, value: z}"), "A=plain B=ops",
			"Z=z A=plain B=ops"},
		{"the item before it is removed", "namespace", op("remove", manager+"/env/0", ""), "A=plain B=ops", "B=ops"},
		{"it is removed itself", "namespace", op("remove", manager+"/env/1", ""), "A=plain B=ops", "A=plain"},
		{"cluster scope has it elsewhere", "cluster", op("remove", manager+"/env/0", ""), "B=ops", "A=plain B=ops"},
		{"cluster scope gives it a fixed value", "cluster", op("add", manager+"/env/1/value", "x"), "A=plain B=x", "A=plain B=ops"},
	} {
		t.Run(c.name, func(t *testing.T) {
			s := source.with(patches(scoped(c.scope, "Deployment/app", c.patch)))
			fixture.Equal(t, "cluster scope", settingsIn(t, s, clusterWide), "manager: "+c.cluster)
			fixture.Equal(t, "namespace scope", settingsIn(t, s, watching("a")), "manager: "+c.namespace+" WATCH=a")
		})
	}
}

func TestWhichSelectorsFollowARename(t *testing.T) {
	source := strings.Replace(targets[len(targets)-1], "{labels: {app: db}}", "{labels: {app: db, tier: data}}", 1)
	for _, c := range []struct {
		name, selector string
		want           []string
	}{
		{"one by the label that the workload's own changes", "matchLabels: {app: db, tier: data}",
			[]string{"matchLabels/app=<db>"}},
		{"one with that label in a term", "matchExpressions: [{key: app, operator: In, values: [other, db]}]",
			[]string{"matchExpressions/0/values/1=<db>"}},
		{"one by another label gets that one too", "matchLabels: {tier: data}", []string{"matchLabels/app=<db>"}},
		{"not one for other pods", "matchLabels: {app: other}", nil},
	} {
		t.Run(c.name, func(t *testing.T) {
			budget := named("policy/v1", "PodDisruptionBudget", "home/b", "spec: {minAvailable: 1, selector: {"+c.selector+"}}")
			p := service{objects: []string{source, budget}}.plan(t)
			fixture.Equal(t, "the links", linksOf(t, p, plan.ClusterWide, "PodDisruptionBudget/b", "/spec/selector"), c.want)
			fixture.Equal(t, "the selector without a rename",
				installed(t, p, clusterWide).Get(t, "PodDisruptionBudget/ops/b").Object["spec"],
				fixture.Parse(t, []byte("---\n"+budget))[0].Object["spec"])
		})
	}
}
