package generator_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/bundle-gen/bundle-gen/generator"
	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

const hookService = "{apiVersion: v1, kind: Service, metadata: {name: hooks, namespace: home}, " +
	"spec: {selector: {app: app}, ports: [{port: 443}]}}"

func admissionRule(group, resource, operation string) string {
	return fmt.Sprintf("{apiGroups: ['%s'], apiVersions: [v1], resources: ['%s'], operations: ['%s']}", group, resource, operation)
}

func ownWebhook(rule, settings string) string {
	return `{apiVersion: admissionregistration.k8s.io/v1, kind: MutatingWebhookConfiguration, metadata: {name: app},
  webhooks: [{name: a.example.com, sideEffects: None, admissionReviewVersions: [v1],
  clientConfig: {service: {namespace: home, name: hooks}}, rules: [` + rule + "], " + settings + "}]}"
}

// messagesOf returns the messages of one rule's findings, with their modes.
func messagesOf(id string, found []finding) string {
	var messages []string
	for _, f := range found {
		if f.Rule == id {
			messages = append(messages, fmt.Sprint(f.Message, " ", f.Modes))
		}
	}
	return strings.Join(messages, "\n")
}

func wantMessage(t *testing.T, what, got, want string) {
	t.Helper()
	if !strings.Contains(got, want) || want == "" && got != "" {
		t.Errorf("%s: got %q, want %q", what, got, want)
	}
}

func TestAWebhookThatBlocksItsOwnPods(t *testing.T) {
	const pod = "CREATE of pods "
	onPods := admissionRule("", "pods", "CREATE")
	term := func(selector, key, operator, values string) string {
		return fmt.Sprintf("%s: {matchExpressions: [{key: %s, operator: %s, values: [%s]}]}", selector, key, operator, values)
	}
	when := func(expression string) string {
		return `matchConditions: [{name: c, expression: "` + expression + `"}]`
	}
	others := stream(account, hookService,
		deployment("app", "{name: manager, image: app, args: [--leader-elect], envFrom: [{secretRef: {name: tls}}]}"),
		"{apiVersion: cert-manager.io/v1, kind: Certificate, metadata: {name: tls, namespace: home}, spec: {secretName: tls}}",
		"{apiVersion: v1, kind: Namespace, metadata: {name: home, labels: {tier: system}}}")
	for _, c := range []struct{ rule, settings, want string }{
		{onPods, "", pod},
		{onPods, "failurePolicy: Ignore", ""},
		{admissionRule("*", "*", "*"), "", pod},
		{admissionRule("", "pods/*", "CREATE"), "", pod},
		{admissionRule("", "pods", "DELETE"), "", ""},
		{admissionRule("", "pods", "UPDATE"), "", ""},
		{admissionRule("", "pods/exec", "*"), "", ""},
		{admissionRule("apps", "pods", "CREATE"), "", ""},
		{strings.Replace(onPods, "{", "{scope: Cluster, ", 1), "", ""},
		{admissionRule("", "pods/binding", "CREATE"), "", "CREATE of pods/binding"},
		{admissionRule("", "*/status", "UPDATE"), "", "UPDATE of pods/status"},
		{admissionRule("apps", "replicasets", "CREATE"), "", "CREATE of replicasets"},
		{admissionRule("apps", "deployments", "UPDATE"), "", "UPDATE of deployments"},
		{admissionRule("apps", "statefulsets", "*"), "", ""},
		{admissionRule("discovery.k8s.io", "*", "UPDATE"), "", "UPDATE of endpointslices"},
		{admissionRule("coordination.k8s.io", "leases", "CREATE"), "", "CREATE of leases"},
		{admissionRule("", "secrets", "CREATE"), "", "CREATE of secrets"},
		{onPods, "objectSelector: {matchLabels: {inject: 'true'}}", ""},
		{onPods, term("objectSelector", "app", "NotIn", "app"), ""},
		{onPods, term("objectSelector", "app", "NotIn", "other"), pod},
		{onPods, term("namespaceSelector", "kubernetes.io/metadata.name", "NotIn", "home"), ""},
		{onPods, term("namespaceSelector", "kubernetes.io/metadata.name", "NotIn", "kube-system"), pod},
		{onPods, term("namespaceSelector", "tier", "DoesNotExist", ""), ""},
		{onPods, when("request.namespace != 'home'"), ""},
		{onPods, when("request.namespace != 'kube-system'"), pod},
		{onPods, when("object.metadata.labels['app'] != 'app'"), ""},
		{onPods, when("!('system:nodes' in request.userInfo.groups)"), pod},
		{onPods, when("!request.userInfo.username.startsWith('system:')"), ""},
		{onPods, when("authorizer.path('/x').check('get').allowed()"), ""},
		{onPods, when("not CEL ("), ""},
	} {
		found, _ := lintFile(t, others+stream(ownWebhook(c.rule, c.settings)))
		wantMessage(t, c.rule+" "+c.settings, messagesOf("self-blocking", found), c.want)
	}

	// A controller that watches other namespaces has its own left out.
	dir := service(t, watchEnv+"certificates: none\n", controller, hookService, ownWebhook(onPods, ""))
	found, _ := findings(t, dir, generator.LintOptions{})
	wantMessage(t, "the modes", messagesOf("self-blocking", found), " [AllNamespaces OwnNamespace]")
}

func TestAPolicyThatDeniesTheInstallsPods(t *testing.T) {
	policy := stream(account, controller,
		`{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicy, metadata: {name: p}, spec: {
  matchConstraints: {resourceRules: [`+admissionRule("", "pods", "CREATE")+`]},
  variables: [{name: all, expression: object.spec.containers}],
  validations: [{expression: "variables.all.all(c, c.image.startsWith('trusted.io/'))"}]}}`,
		`{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicyBinding, metadata: {name: p},
  spec: {policyName: p, validationActions: [Deny]}}`)
	for _, c := range []struct{ old, next, want string }{
		{"", "", "it denies CREATE of pods for the install's own Deployment/app"},
		{"trusted.io/", "example.com/", ""},
		{"[Deny]", "[Warn]", ""},
		{"[Deny]", "[Deny], matchResources: {namespaceSelector: {matchLabels: {checked: 'true'}}}", ""},
		{"c.image", "c.imagePullPolicy", ""},
	} {
		found, _ := lintFile(t, strings.Replace(policy, c.old, c.next, 1))
		wantMessage(t, c.next, messagesOf("self-blocking", found), c.want)
	}
}

func TestAnOverlayWithoutFollow(t *testing.T) {
	dir := service(t, watchEnv+"certificates: none\n", controller, hookService,
		granted(pods, rule("", "nodes", "get")), ownWebhook(admissionRule("", "configmaps", "CREATE"), ""))
	generate(t, dir)
	for _, base := range list("overlays/namespaced", "overlays/admin") {
		lint := func(settings string) string {
			overlay(t, dir, base, settings)
			found, _ := findings(t, "", generator.LintOptions{Files: list(filepath.Join(dir, "user"))})
			return messagesOf("stale-namespace", found)
		}
		contains(t, lint("namespace: team-b\n"),
			"its name ends in .home, but the install is in team-b", "it selects the namespace home, but the install is in team-b")
		fixture.Equal(t, base+" with follow", lint("namespace: team-b\n"+follow), "")
		fixture.Equal(t, base+" where it was", lint(""), "")
	}
}

func TestTiersOfASoundRuleDrawNoFinding(t *testing.T) {
	merged := rule("admissionregistration.k8s.io apiextensions.k8s.io apps",
		"customresourcedefinitions deployments validatingwebhookconfigurations", "get patch")
	found, _ := findings(t, service(t, watchEnv, controller, pots, granted(merged)), generator.LintOptions{})
	fixture.Equal(t, "a merged rule", messagesOf("unmatched-rule", found), "")

	found, _ = findings(t, service(t, watchEnv, controller, granted(rule("", "nodes leases", "get"))), generator.LintOptions{})
	fixture.Equal(t, "a wrong group", messagesOf("unmatched-rule", found),
		`no request can match this: the group "" has no leases (they are in "coordination.k8s.io") []`)
}
