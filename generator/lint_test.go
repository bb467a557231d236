package generator_test

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/bundle-gen/bundle-gen/generator"
	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

type finding struct {
	Rule, Severity, File, Object, Message, Remedy string
	Line                                          int
	Modes                                         []string
}

func findings(t *testing.T, dir string, options generator.LintOptions) ([]finding, generator.Result) {
	t.Helper()
	options.Output = "json"
	result, err := generator.Lint(t.Context(), dir, options)
	fixture.Must(t, err)
	var report struct{ Findings []finding }
	fixture.Must(t, json.Unmarshal(result.Output, &report))
	return report.Findings, result
}

func ruleIDs(found []finding) []string {
	ids := []string{}
	for _, f := range found {
		ids = append(ids, f.Severity+" "+f.Rule)
	}
	return slices.Compact(slices.Sorted(slices.Values(ids)))
}

// sound is an install in namespace scope on which every rule has something to pass.
var sound = stream(account, pots,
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

func lintFile(t *testing.T, text string) ([]finding, generator.Result) {
	t.Helper()
	return findings(t, "", generator.LintOptions{Files: list("-"), RenderOptions: generator.RenderOptions{Stdin: strings.NewReader(text)}})
}

func TestEachLintRuleFailsAndPasses(t *testing.T) {
	found, _ := lintFile(t, sound)
	fixture.Equal(t, "findings on a sound install", found, []finding{})

	nodes := rule("", "nodes", "list")
	for _, c := range []struct{ want, old, next string }{
		{"error dangling-role", "kind: ClusterRole, name: 'app'", "kind: ClusterRole, name: 'gone'"},
		{"", "kind: ClusterRole, name: 'app'", "kind: ClusterRole, name: 'system:auth-delegator'"},
		{"error dangling-subject", "kind: ServiceAccount, metadata: {name: app", "kind: ServiceAccount, metadata: {name: other"},
		{"error dangling-service", "name: hooks}", "name: gone}"},
		{"error dangling-service", "port: 443", "port: 9443"},
		{"error dangling-service", "{app: app }", "{app: other}"},
		{"error dangling-secret", "{name: token, key: k}", "{name: gone, key: k}"},
		{"", "{name: token, key: k}", "{name: gone, key: k, optional: true}"},
		{"error duplicate-object", account, account + "\n---\n" + account},
		{"error dangling-service", "port: 443", "port: 443, targetPort: gone"},
		{"error invalid-object", "matchLabels: {app: app}", "matchLabels: {app: other}"},
		{"error invalid-object", "apps/v1 ,", "apps/v2,"},
		{"error invalid-object", "'example.com/app:1.2.3'", "''"},
		{"error invalid-object", "verbs: ['list']", "verbs: '*'"},
		{"warning dead-rule", "resources: ['pots'], verbs", "resources: ['pots'], verbs: [watch]}, {apiGroups: [''], resources: [nodes], verbs"},
		{"", "resources: ['pots'], verbs", "resources: ['pots'], verbs: [watch]}, {apiGroups: [''], resources: [namespaces], verbs: [get]}, {apiGroups: [''], resources: [pods], verbs"},
		{"warning dead-rule", "kind: ClusterRoleBinding, metadata: {name: app}", "kind: RoleBinding, metadata: {name: app, namespace: home}"},
		{"warning unmatched-rule", nodes, rule("", "deployments", "list")},
		{"warning self-blocking", "sideEffects: None,", "sideEffects: None, rules: [" + admissionRule("", "pods", "CREATE") + "],"},
		{"warning stale-namespace", "kind: ClusterRoleBinding, metadata: {name: app}", "kind: ClusterRoleBinding, metadata: {name: app.former}"},
		{"", "kind: ClusterRoleBinding, metadata: {name: app}", "kind: ClusterRoleBinding, metadata: {name: app.home}"},
		{"", "kind: ClusterRoleBinding, metadata: {name: app}", "kind: ClusterRoleBinding, metadata: {name: app.example.com}"},
		{"error watch-without-rights", "value: home", "value: ''"},
		{"error watch-without-rights", "value: home", "value: 'home,far'"},
		{"error no-lease-rights", "'get', 'create', 'update'", "'get', 'create'"},
		{"error no-lease-rights", "--leader-elect]", "--leader-elect, --leader-election-namespace=far]"},
		{"warning scope-escape", nodes, rule("rbac.authorization.k8s.io", "clusterroles", "escalate")},
		{"warning scope-escape", nodes, rule("rbac.authorization.k8s.io", "roles", "bind")},
		{"warning scope-escape", nodes, rule("", "users", "impersonate")},
		{"warning scope-escape", nodes, rule("", "nodes/proxy", "get")},
		{"warning scope-escape", nodes, rule("apiextensions.k8s.io", "customresourcedefinitions", "patch")},
		{"warning scope-escape", nodes, rule("admissionregistration.k8s.io", "mutatingwebhookconfigurations", "create")},
		{"", nodes, rule("rbac.authorization.k8s.io", "clusterroles", "list")},
		{"warning wildcard", nodes, rule("", "nodes", "*")},
		{"warning cluster-secrets", nodes, rule("", "secrets", "list")},
		{"", nodes, "{apiGroups: [''], resources: [secrets], resourceNames: [one], verbs: [get]}"},
		{"warning pod-security", "runAsNonRoot: true, ", ""},
		{"warning floating-image", ":1.2.3", ":latest"},
		{"warning floating-image", ":1.2.3", ""},
		{"", ":1.2.3", ":20240101"},
		{"error removed-api", "apps/v1 ,", "apps/v1beta2,"},
		{"error invalid-crd", "storage: true", "storage: false"},
		{"error invalid-sample", "{size: 1}", "{size: 6}"},
		{"warning size-limit", "{k: v}", "{k: " + strings.Repeat("v", 300<<10) + "}"},
		{"error size-limit", "{k: v}", "{k: " + strings.Repeat("v", 1100<<10) + "}"},
		{"warning inlined-secret", "valueFrom: {secretKeyRef: {name: token, key: k}}", "value: abc"},
		{"warning inlined-secret", "--leader-elect]", "--leader-elect, --db-password=abc]"},
		{"warning inlined-secret", "size: {type: integer},", "size: {type: integer}, password: {type: string},"},
		{"", "size: {type: integer},", "size: {type: integer}, nextToken: {type: string}, token: {type: string, description: The name of a Secret.},"},
	} {
		contains(t, sound, c.old)
		found, result := lintFile(t, strings.Replace(sound, c.old, c.next, 1))
		fixture.Equal(t, fmt.Sprintf("with %.90s", c.next), strings.Join(ruleIDs(found), ", "), c.want)
		fixture.Equal(t, c.want+" fails", result.Failed, strings.HasPrefix(c.want, "error"))
		for _, f := range found {
			if f.Line == 0 || f.Remedy == "" {
				t.Errorf("no line or no remedy: %+v", f)
			}
		}
	}
}

func TestASecretThatTheOperatorCreatesIsNotMissing(t *testing.T) {
	needs := func(name, optional string) string {
		return deployment(name, "{name: c, image: a, envFrom: [{secretRef: {name: certs, optional: "+optional+"}}]}")
	}
	for optional, missing := range map[string]bool{"true": false, "false": true} {
		found, _ := lintFile(t, stream(account, granted(rule("", "secrets", "create")), needs("app", optional), needs("hooks", "false")))
		fixture.Equal(t, "optional: "+optional, slices.Contains(ruleIDs(found), "error dangling-secret"), missing)
	}
}

func TestLintChecksEveryModeAndCanBeSilenced(t *testing.T) {
	docs := list(pots, controller, granted(rule("", "secrets", "get"), rule("", "nodes/proxy", "get")))
	const quiet = "lint:\n  ignore:\n  - {rule: pod-security, reason: r}\n  - {rule: floating-image, object: Deployment/a*, reason: r}\n"
	dir := service(t, watchEnv+quiet+"  - {rule: wildcard, reason: r}\n", docs...)
	fixture.Write(t, dir+"/config/samples/pot.yaml", "apiVersion: example.com/v1\nkind: Pot\nmetadata: {name: p}\nspec:\n  size: big\n")

	found, result := findings(t, dir, generator.LintOptions{})
	var got []string
	for _, f := range found {
		got = append(got, fmt.Sprint(filepath.Base(f.File), ":", f.Line, " ", f.Rule, f.Modes))
	}
	fixture.Equal(t, "findings", got, list("pot.yaml:5 invalid-sample[]",
		"install.yaml:9 scope-escape[OwnNamespace SingleNamespace MultiNamespace]", "install.yaml:9 cluster-secrets[AllNamespaces]"))
	fixture.Equal(t, "warnings fail", result.Failed, false)
	contains(t, fmt.Sprint(result.Notes), "bundle-gen.yaml:9: lint.ignore: this entry silences nothing")

	found, result = findings(t, dir, generator.LintOptions{RenderOptions: inOps(), Strict: true, Ignore: list("invalid-sample")})
	fixture.Equal(t, "one install", ruleIDs(found), list("warning scope-escape"))
	fixture.Equal(t, "strict", result.Failed, true)

	for config, message := range map[string]string{
		"lint: {ignore: [{rule: wildcards, reason: r}]}": `bundle-gen.yaml:4: unknown lint rule "wildcards"; did you mean "wildcard"?`,
		"lint: {ignore: [{rule: wildcard}]}":             "the reason why",
		"lint: {samples: [gone.yaml]}":                   "no such file",
	} {
		result, err := generator.Lint(t.Context(), service(t, config, docs...), generator.LintOptions{Output: "json"})
		contains(t, fmt.Sprint(err), message)
		fixture.Equal(t, "the report", string(result.Output), "")
	}
}

func TestLintOnRealInstalls(t *testing.T) {
	found, _ := findings(t, fixture.Root("examples", "widget-controller"), generator.LintOptions{})
	fixture.Equal(t, "the example", found, []finding{})

	for _, operator := range fixture.Operators {
		found, result := findings(t, "", generator.LintOptions{Files: list(fixture.Corpus(t, operator.Name))})
		if result.Failed {
			t.Errorf("%s is a released install, and has errors: %+v", operator.Name, found)
		}
	}
	plain := fixture.Corpus(t, fixture.Operators[0].Name)
	found, _ = findings(t, "", generator.LintOptions{Files: list(filepath.Join(plain, "../../ack/chart-renders/namespaced.yaml"))})
	contains(t, fmt.Sprint(found), "dead-rule", "its rule for namespaces does nothing")
}
