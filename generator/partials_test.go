package generator_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/bundle-gen/bundle-gen/generator"
	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

const (
	keptConfig   = "keptChart: {path: kept, partials: true}\n"
	keptMetadata = "apiVersion: v2\nname: kept\nversion: 1.0.0\n"
)

// probe is a chart that hands its values to the partials, and shows what each gives.
var probe = map[string]string{
	"kept/Chart.yaml": keptMetadata,
	"kept/templates/all.yaml": `{{- range .Values.objects }}
{{ include (print "kept.gen." .) $.Values.given }}
{{- end }}
{{- with .Values.items }}
---
apiVersion: v1
kind: Items
metadata: {name: items}
items_:
  {{- include (print "kept.gen." .) $.Values.given | nindent 2 }}
{{- end }}
`,
}

func writeAll(t testing.TB, dir string, files map[string]string) {
	t.Helper()
	for name, text := range files {
		fixture.Write(t, filepath.Join(dir, name), text)
	}
}

// withPartials adds the probe to a service, and runs the test with each Helm.
func withPartials(t *testing.T, dir string, test func(*testing.T, probed)) {
	t.Helper()
	programs := helms(t)
	writeAll(t, dir, probe)
	fixture.Write(t, dir+"/bundle-gen.yaml", fixture.Read(t, dir, "bundle-gen.yaml")+keptConfig)
	generate(t, dir)
	for _, program := range programs {
		t.Run(program, func(t *testing.T) { test(t, probed{program, dir + "/kept"}) })
	}
}

type probed struct{ helm, chart string }

type dict = map[string]any

func (p probed) try(t testing.TB, values dict, flags ...string) (fixture.Install, string) {
	t.Helper()
	text, err := json.Marshal(values)
	fixture.Must(t, err)
	command := exec.Command(p.helm, append(list("template", p.chart, "--values", "-"), flags...)...)
	var complaints strings.Builder
	command.Stdin, command.Stderr = strings.NewReader(string(text)), &complaints
	out, err := command.Output()
	if err != nil {
		return nil, complaints.String()
	}
	return fixture.Parse(t, out), ""
}

func (p probed) render(t testing.TB, values dict, flags ...string) fixture.Install {
	t.Helper()
	install, refusal := p.try(t, values, flags...)
	if refusal != "" {
		t.Fatalf("%s refuses %v: %s", p.helm, values, refusal)
	}
	return install
}

func (p probed) items(t testing.TB, partial string, given dict) string {
	t.Helper()
	text, err := json.Marshal(p.render(t, dict{"items": partial, "given": given})[0].Object["items_"])
	fixture.Must(t, err)
	return string(text)
}

// asked is the dict for an install of the service app.
func asked(options generator.RenderOptions, more dict) dict {
	given := dict{
		"name": "app", "namespace": "ops", "serviceAccount": "app", "service": "app-hooks",
		"installScope": cmp.Or(options.InstallScope, "cluster"), "watchNamespace": strings.Join(options.WatchNamespaces, ","),
	}
	maps.Copy(given, more)
	return given
}

var fourModes = []generator.RenderOptions{clusterWide, inOps(), inOps("a"), inOps("a", "ops", "123")}

var fedKinds = list("CustomResourceDefinition", "Role", "ClusterRole", "RoleBinding", "ClusterRoleBinding",
	"ValidatingWebhookConfiguration", "MutatingWebhookConfiguration")

func TestPartialsEqualRender(t *testing.T) {
	t.Parallel()
	const (
		manager    = "{name: manager, image: 'example.com/app:1'}"
		rbacKind   = "{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, "
		conversion = "spec: {conversion: {strategy: Webhook, webhook: {conversionReviewVersions: [v1], clientConfig: {service: {name: app-hooks, namespace: home}}}}, "
	)
	writesOwnWebhooks := role("certs", rule("admissionregistration.k8s.io", "validatingwebhookconfigurations", "get update"),
		"{apiGroups: [''], resources: [serviceaccounts/token], resourceNames: [app], verbs: [create]}")
	for name, dir := range map[string]string{
		"both tiers, webhooks and a conversion": service(t, watchFlag, append(guarded(manager),
			strings.Replace(crd("pots", "Pot", "Namespaced"), "spec: {", conversion, 1))...),
		"names in rules, and a lease": service(t, "watch: {flag: --watch, ownNamespace: true}\nnamespaceScope: {drop: [nodes]}\n", append(guarded(manager),
			writesOwnWebhooks, binding("certs", "ClusterRole/certs", ourSubject),
			role("lease", rule("coordination.k8s.io", "leases", "get create update")), binding("lease", "ClusterRole/lease", ourSubject))...),
		"a built-in role, and a Role elsewhere": service(t, watchFlag, controller, binding("app-view", "ClusterRole/view", ourSubject),
			binding("view", "ClusterRole/edit", ourSubject), binding("kube-system/app-auth", "Role/extension-apiserver-authentication-reader", ourSubject)),
		"an aggregated role": service(t, watchFlag+"patches: [{target: ClusterRole/part, scope: namespace, patch: {$patch: delete}}]\n", controller,
			rbacKind+"metadata: {name: app}, aggregationRule: {clusterRoleSelectors: [{matchLabels: {to: app}}]}}", binding("app", "ClusterRole/app", ourSubject),
			rbacKind+"metadata: {name: part, labels: {to: app}, annotations: {a: '{{ .Values }}'}}, rules: ["+rule("", "pods", "get")+"]}"),
		"grants": service(t, watchFlag+`values: [{path: extra, default: false}]
grants:
- {name: app-many, in: cluster, rules: [{when: watched > 1, apiGroups: [""], resources: [namespaces], verbs: [list]}]}
- name: app-some
  rules:
  - {when: values.extra, apiGroups: [""], resources: [secrets], verbs: [get]}
  - {when: "!values.extra && watched", apiGroups: [""], resources: [pods], verbs: [get]}
`, controller),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			withPartials(t, dir, func(t *testing.T, p probed) {
				for _, options := range fourModes {
					got := p.render(t, dict{"objects": list("rbac", "crds", "webhooks"), "given": asked(options, nil)})
					fixture.Parity(t, fmt.Sprint(options.InstallScope, options.WatchNamespaces), got, render(t, dir, options).OfKind(fedKinds...))
				}
			})
		})
	}
}

func TestTheSecondExampleEqualsRenderAlsoAsASubchart(t *testing.T) {
	t.Parallel()
	dir := fixture.Root("examples", "lamp-controller")
	parent := t.TempDir()
	fixture.Write(t, parent+"/Chart.yaml", keptMetadata+"dependencies: [{name: lamp, alias: light, version: '*'}]\n")
	fixture.Must(t, os.CopyFS(parent+"/charts/lamp", os.DirFS(dir+"/charts/lamp")))
	for _, options := range fourModes {
		want := render(t, dir, options).OfKind(fedKinds...)
		values := dict{"rbac": dict{"namespaced": options.InstallScope != ""}, "watchNamespaces": list(options.WatchNamespaces...)}
		for _, helm := range helms(t) {
			for chart, given := range map[string]dict{dir + "/charts/lamp": values, parent: {"light": values}} {
				got := probed{helm, chart}.render(t, given, "--name-template", "lamp", "-n", "ops").OfKind(fedKinds...)
				for _, o := range slices.Concat(got, want) { // the chart has labels of its own
					o.SetLabels(nil)
				}
				fixture.Parity(t, fmt.Sprint(helm, chart, options.WatchNamespaces), got, want)
			}
		}
	}
}

func TestAChartKeepsItsNamesAndLabels(t *testing.T) {
	t.Parallel()
	dir := service(t, watchFlag, append(guarded("{name: manager, image: 'example.com/app:1'}"), crd("pots", "Pot", "Namespaced"),
		role("home/lease", rule("", "pods", "get")), binding("home/lease", "Role/lease", ourSubject), role("for-users", rule("", "pods", "get")))...)
	withPartials(t, dir, func(t *testing.T, p probed) {
		install := p.render(t, dict{"objects": list("rbac", "crds", "webhooks"), "given": asked(inOps("a"), dict{
			"name": "mine", "namespace": " ops", "serviceAccount": "yes", "service": "hooks", "caBundle": "Y2E=",
			"labels": "team: 'a: b'\nsize: 1", "annotations": dict{"note": "{{ x }}\nmore"},
		})})
		fixture.Equal(t, "the objects", install.Keys(), list("ClusterRole/mine-cluster.ops", "ClusterRoleBinding/mine-cluster.ops",
			"CustomResourceDefinition/pots.example.com", "Role/a/mine", "Role/ops/mine-lease", "RoleBinding/a/mine", "RoleBinding/ops/mine-lease",
			"ValidatingWebhookConfiguration/mine.ops"))
		for _, o := range install {
			fixture.Equal(t, "the labels of "+fixture.Key(o), o.GetLabels(), map[string]string{"team": "a: b", "size": "1"})
			fixture.Equal(t, "its annotation", o.GetAnnotations()["note"], "{{ x }}\nmore")
		}
		for _, o := range install.OfKind("RoleBinding", "ClusterRoleBinding") {
			fixture.Equal(t, "the subjects", fixture.As[rbacv1.RoleBinding](t, o).Subjects, []rbacv1.Subject{{Kind: "ServiceAccount", Name: "yes", Namespace: "ops"}})
		}
		hooks := install.Get(t, "ValidatingWebhookConfiguration/mine.ops")
		fixture.Equal(t, "the Services", fixture.Strings(hooks, "webhooks clientConfig service name"), list("hooks", "hooks"))
		fixture.Equal(t, "their CA", fixture.Strings(hooks, "webhooks clientConfig caBundle"), list("Y2E=", "Y2E="))
		fixture.Equal(t, "the injection beside that", hooks.GetAnnotations()["cert-manager.io/inject-ca-from"], "")

		for keep, want := range map[any]string{nil: "keep", true: "keep", false: "", "false": ""} {
			crds := p.render(t, dict{"objects": list("crds"), "given": dict{"keep": keep}})
			fixture.Equal(t, fmt.Sprint("the policy with keep: ", keep), crds[0].GetAnnotations()["helm.sh/resource-policy"], want)
		}
	})
}

func TestTheRulesOfEachTier(t *testing.T) {
	t.Parallel()
	const (
		pods  = `{"apiGroups":[""],"resources":["pods"],"verbs":["get"]}`
		nodes = `{"apiGroups":[""],"resources":["nodes"],"verbs":["get"]}`
		hooks = `{"apiGroups":["admissionregistration.k8s.io"],%s"resources":["validatingwebhookconfigurations"],"verbs":["update"]}`
	)
	dir := service(t, watchFlag+"namespaceScope: {drop: [nodes]}\n", controller, guardService, guardHooks,
		granted(rule("", "pods nodes", "get"), rule("admissionregistration.k8s.io", "validatingwebhookconfigurations", "update")),
		role("home/lease", rule("coordination.k8s.io", "leases", "update")), binding("home/lease", "Role/lease", ourSubject))
	withPartials(t, dir, func(t *testing.T, p probed) {
		for _, c := range []struct {
			given dict
			want  []string
		}{
			{dict{"tier": "namespaced"}, list(pods)},
			{dict{"tier": "cluster"}, list(nodes, fmt.Sprintf(hooks, ""))},
			{dict{"tier": "all"}, list(pods, nodes, fmt.Sprintf(hooks, ""))},
			{dict{"tier": "namespaced", "installScope": "namespace"}, list(pods)},
			{dict{"tier": "cluster", "installScope": "namespace", "name": "mine", "namespace": "ops"}, list(fmt.Sprintf(hooks, `"resourceNames":["mine.ops"],`))},
		} {
			fixture.Equal(t, fmt.Sprint(c.given), p.items(t, "rules", c.given), "["+strings.Join(c.want, ",")+"]")
		}
		_, refusal := p.try(t, dict{"items": "rules", "given": dict{"tier": "all", "installScope": "namespace"}})
		contains(t, refusal, `kept.gen.rules needs the key "namespace" here`)
	})
}

func TestTheWatchPartial(t *testing.T) {
	t.Parallel()
	const (
		downward = `{"name":"WATCH","valueFrom":{"fieldRef":{"fieldPath":"metadata.namespace"}}}`
		narrow   = "namespaceScope: {args: [--local], env: {LOCAL: 'yes'}}\n"
	)
	for config, want := range map[string][]string{ // in cluster scope, in its own namespace, in a and b; then that with list: env
		watchFlag:               {`null`, `["--watch=ops"]`, `["--watch=a,b"]`, `null`},
		watchFlag + narrow:      {`null`, `["--local","--watch=ops"]`, `["--local","--watch=a,b"]`, `[{"name":"LOCAL","value":"yes"}]`},
		"watch: {env: WATCH}\n": {`[{"name":"WATCH","value":""}]`, "[" + downward + "]", `[{"name":"WATCH","value":"a,b"}]`, `[{"name":"WATCH","value":"a,b"}]`},
	} {
		dir := service(t, config, deployment("app", "{name: manager, image: 'example.com/app:1', env: [{name: WATCH, value: home}]}"))
		withPartials(t, dir, func(t *testing.T, p probed) {
			var got []string
			for _, given := range []dict{
				{}, {"installScope": "namespace"}, {"installScope": "namespace", "watchNamespace": list("a", " b,a")},
				{"installScope": "namespace", "watchNamespace": "a,b", "list": "env"},
			} {
				given["namespace"] = "ops"
				got = append(got, p.items(t, "watch", given))
			}
			fixture.Equal(t, config, got, want)
		})
	}
}

func TestAPartialRefusesABadDict(t *testing.T) {
	t.Parallel()
	dir := service(t, watchFlag+"installModes: [AllNamespaces, OwnNamespace]\n", guarded("{name: manager, image: 'example.com/app:1'}")...)
	withPartials(t, dir, func(t *testing.T, p probed) {
		for want, more := range map[string]dict{
			`kept.gen.rbac needs the key "serviceAccount"`:         {"serviceAccount": ""},
			`does not know the key "watchNamespaces"`:              {"watchNamespaces": "a"},
			`invalid install scope "Namespaced"`:                   {"installScope": "Namespaced"},
			`invalid namespace "A" in watchNamespace`:              {"watchNamespace": "A"},
			`invalid namespace "a b"`:                              {"namespace": "a b"},
			`watchNamespace is set, but installScope is "cluster"`: {"installScope": "cluster", "watchNamespace": "a"},
			"install mode MultiNamespace is not offered by this service, which offers: AllNamespaces, OwnNamespace": {"watchNamespace": "a,b"},
			"broken YAML (line 1)": {"Error": "line 1"},
			"not the chart's context; give it one with the keys name, namespace, serviceAccount": {"Release": dict{}},
			"takes its labels as a map": {"labels": "just words"},
		} {
			_, refusal := p.try(t, dict{"objects": list("rbac"), "given": asked(inOps(), more)})
			contains(t, refusal, "kept/templates/all.yaml:2", want)
		}
	})
}

func TestOnlyOurFilesInAKeptChartAreTouched(t *testing.T) {
	t.Parallel()
	dir := service(t, "", controller, strings.Replace(crd("pots", "Pot", "Namespaced"), "metadata: {", "metadata: {annotations: {a: '{{ b }}'}, ", 1))
	generate(t, dir) // the kept chart is one that was generated until now
	own := fixture.Tree(t, dir+"/deploy/helm")
	added := func(kept string) (fresh []string) {
		fixture.Write(t, dir+"/bundle-gen.yaml", baseConfig+"keptChart: {path: deploy/helm"+kept+"}\n")
		check, err := generator.Generate(t.Context(), dir, generator.GenerateOptions{Check: true})
		fixture.Must(t, err)
		fixture.Equal(t, "whether --check sees the change to "+kept, strings.Contains(check.Diff, "deploy/helm/"), true)
		generate(t, dir)
		now := fixture.Tree(t, dir+"/deploy/helm")
		for name, text := range own {
			fixture.Equal(t, name, now[name], text)
			delete(now, name)
		}
		return slices.Sorted(maps.Keys(now))
	}
	fixture.Equal(t, "with partials", added(", partials: true"), list("templates/_bundle-gen-crds.tpl", "templates/_bundle-gen.tpl"))
	fixture.Equal(t, "with plain CRDs", added(", crds: crds"), list("crds/example.com_pots.yaml"))
	fixture.Parity(t, "those", fixture.Parse(t, []byte(fixture.Read(t, dir, "deploy/helm/crds/example.com_pots.yaml"))),
		render(t, dir, clusterWide).OfKind("CustomResourceDefinition"))
	fixture.Equal(t, "among the templates", added(", crds: templates/plain"), list("templates/plain/example.com_pots.yaml"))
	contains(t, fixture.Read(t, dir, "deploy/helm/templates/plain/example.com_pots.yaml"), `{{ "{{" }} b }}`, "helm.sh/resource-policy: keep")
	fixture.Equal(t, "with neither", added(""), []string(nil))
}
