package generator_test

import (
	"strings"
	"testing"

	"github.com/bundle-gen/bundle-gen/generator"
	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

// Whatever the input, a command gives an error or objects that kubectl can read.

func FuzzConfig(f *testing.F) {
	for _, seed := range []string{watchEnv + "overlays: {o: {watchNamespace: [a, b]}}", shopTwin + "managementPolicies: {}", "olm: {}\ndefaultConfig: {kind: Order}",
		"values: [{path: a.b, default: [1], flag: --a, join: ;}, {path: c, default: true, enables: Deployment/app}]\npatches: [{target: '*/app', patch: {metadata: {labels: {a: b}}}}]",
		"values: [{path: v, default: a, env: V}]\ngrants: [{name: g, rules: [{when: 'values.v == \"a\" && watched > 1', apiGroups: [''], resources: [pods], verbs: [get]}]}]"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, config string) {
		if strings.Contains(config, "/..") || strings.Contains(config, "../") || strings.Contains(config, " /") {
			t.Skip("it may name a path outside the test's folder")
		}
		survives(t, service(t, config, controller, shelves, orders, granted(rule("example.com", "stores", "get"))))
	})
}

func FuzzManifests(f *testing.F) {
	for _, doc := range strings.Split(seedInstall, "\n---\n") {
		f.Add(doc)
	}
	f.Fuzz(func(t *testing.T, doc string) {
		survives(t, service(t, watchEnv+"controller: main", deployment("main", "{name: c, image: i}"), doc))
		_, _ = generator.Lint(t.Context(), "", generator.LintOptions{Files: list("-"), RenderOptions: generator.RenderOptions{Stdin: strings.NewReader(doc)}})
	})
}

func survives(t *testing.T, dir string) {
	if _, err := generator.Generate(t.Context(), dir, generator.GenerateOptions{Check: true}); err == nil {
		result, _ := generator.Render(t.Context(), dir, generator.RenderOptions{})
		fixture.Parse(t, result.YAML)
	}
}

func FuzzStandardInput(f *testing.F) {
	f.Add(stream(resource("Store", "name: s", "managementPolicy: ObserveOnly, deletionPolicy: Orphan"), resource("Order", "name: o, namespace: a", "store: s, more: [{name: s}]")))
	f.Add("{apiVersion: olm.operatorframework.io/v1, kind: ClusterExtension, spec: {namespace: a, config: {configType: Inline, inline: {watchNamespace: b, deploymentConfig: {env: [{name: A}]}}}}}")
	dir := service(f, watchEnv+shopTwin+"  fields: [{from: spec.url, to: 'spec.a[0].b'}]", controller, kind("Store", "Cluster", policyList+singlePolicy+deletionPolicy), orders)
	f.Fuzz(func(t *testing.T, text string) {
		twins, _ := migrate(t, dir, generator.MigrateOptions{Namespace: "a", Status: true}, text)
		install, _ := generator.Render(t.Context(), dir, generator.RenderOptions{Config: "-", Stdin: strings.NewReader(text)})
		fixture.Parse(t, append(twins.Output, install.YAML...))
	})
}

// seedInstall has an object of each kind that the stages treat in their own way.
var seedInstall = stream(account, pots,
	strings.Replace(deployment("app", `{name: manager, image: 'example.com/app:1.2.3', args: [--leader-elect],
  env: [{name: WATCH_NAMESPACE, value: home}, {name: API_TOKEN, valueFrom: {secretKeyRef: {name: token, key: k}}}],
  securityContext: {allowPrivilegeEscalation: false, runAsNonRoot: true, capabilities: {drop: [ALL]}, seccompProfile: {type: RuntimeDefault}}}`), "apps/v1,", "apps/v1 ,", 1),
	"{apiVersion: v1, kind: Secret, metadata: {name: token, namespace: home}, stringData: {k: v}}",
	"{apiVersion: v1, kind: Service, metadata: {name: hooks, namespace: home}, spec: {selector: {app: app }, ports: [{port: 443}]}}",
	`{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingWebhookConfiguration, metadata: {name: app}, webhooks: [{name: a.example.com,
  sideEffects: None, admissionReviewVersions: [v1], clientConfig: {service: {namespace: home, name: hooks}}}]}`,
	role("home/own", rule("example.com", "pots", "get list watch"), rule("coordination.k8s.io", "leases", "get create update")),
	binding("home/own", "Role/own", ourSubject),
	granted(rule("", "nodes", "list")),
	"{apiVersion: example.com/v1, kind: Pot, metadata: {name: p, namespace: home}, spec: {size: 1}}")
