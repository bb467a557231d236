package plan_test

import (
	"fmt"
	"strings"
	"testing"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

const admission = "admissionregistration.k8s.io/v1"

func webhooks(hooks ...string) string {
	return named(admission, "ValidatingWebhookConfiguration", "hooks", "webhooks: ["+strings.Join(hooks, ", ")+"]")
}

// matching returns a rule for each word, which is resource,resource or resource@scope.
func matching(words string) string {
	var all []string
	for word := range strings.FieldsSeq(words) {
		resources, scope, hasScope := strings.Cut(word, "@")
		if hasScope {
			scope = "scope: '" + scope + "'"
		}
		all = append(all, fmt.Sprintf("{apiGroups: [''], apiVersions: [v1], operations: [CREATE], resources: ['%s'], %s}",
			strings.ReplaceAll(resources, ",", "', '"), scope))
	}
	return "[" + strings.Join(all, ", ") + "]"
}

// hook returns a webhook with the rules that matching reads, and more fields.
func hook(words string, fields ...string) string {
	return fmt.Sprintf("{name: h%d.example.com, sideEffects: None, admissionReviewVersions: [v1], "+
		"clientConfig: {url: 'https://example.com/'}, rules: %s, %s}", len(words), matching(words), strings.Join(fields, ", "))
}

// asked prints rules as matching reads them, and then the namespaces in which they hold.
func asked(matched []admissionv1.RuleWithOperations, namespaces *metav1.LabelSelector) string {
	var text string
	for _, r := range matched {
		text += strings.Join(r.Resources, ",")
		if r.Scope != nil {
			text += "@" + string(*r.Scope)
		}
		text += " "
	}
	return text + "where " + strings.ReplaceAll(metav1.FormatLabelSelector(namespaces), "kubernetes.io/metadata.", "")
}

func askedOfWebhooks(t *testing.T, install fixture.Install) []string {
	t.Helper()
	var all []string
	for _, o := range install.OfKind("ValidatingWebhookConfiguration", "MutatingWebhookConfiguration") {
		all = append(all, o.GetName())
		for _, h := range fixture.As[admissionv1.ValidatingWebhookConfiguration](t, o).Webhooks {
			all = append(all, asked(h.Rules, h.NamespaceSelector))
		}
	}
	return all
}

func TestWebhooksSeeOnlyTheWatchedNamespaces(t *testing.T) {
	const pods, leftOut = "pods@Namespaced where name in (a,b)", "cluster-webhook-rule"
	const notA = "namespaceSelector: {matchExpressions: [{key: kubernetes.io/metadata.name, operator: NotIn, values: [a]}]}"
	for _, c := range []struct {
		name, object string
		want         []string
		notes        string
	}{
		{"a webhook gets a selector", webhooks(hook("pods")), []string{"hooks.ops", pods}, ""},
		{"a mutating one too", strings.Replace(webhooks(hook("pods")), "Validating", "Mutating", 1),
			[]string{"hooks.ops", pods}, ""},
		{"its own labels still count", webhooks(hook("pods", "namespaceSelector: {matchLabels: {checked: always}}")),
			[]string{"hooks.ops", "pods@Namespaced where checked=always,name in (a,b)"}, ""},
		{"so does its own term on names", webhooks(hook("pods", notA)),
			[]string{"hooks.ops", "pods@Namespaced where name notin (a),name in (a,b)"}, ""},
		{"a rule for any scope is narrowed", webhooks(hook("*@*")), []string{"hooks.ops", "*@Namespaced where name in (a,b)"}, ""},
		{"so is one for resources of both", webhooks(hook("pods,nodes")),
			[]string{"hooks.ops", "pods,nodes@Namespaced where name in (a,b)"}, ""},
		{"rules for cluster-scoped resources are left out", webhooks(hook("nodes pods nodes/status")),
			[]string{"hooks.ops", pods}, leftOut},
		{"so is one that asks for cluster scope", webhooks(hook("*@Cluster pods")), []string{"hooks.ops", pods}, leftOut},
		{"a webhook without another rule is left out", webhooks(hook("nodes"), hook("pods")), []string{"hooks.ops", pods}, leftOut},
		{"so is an object without another webhook", webhooks(hook("namespaces")), nil, leftOut},
	} {
		t.Run(c.name, func(t *testing.T) {
			p := service{objects: []string{c.object}}.plan(t)
			fixture.Equal(t, "namespace scope", askedOfWebhooks(t, installed(t, p, watching("a", "b"))), c.want)
			fixture.Equal(t, "cluster scope", askedOfWebhooks(t, installed(t, p, clusterWide)),
				askedOfWebhooks(t, fixture.Parse(t, []byte("---\n"+c.object))))
			checkNotes(t, p, c.notes)
		})
	}
}

func TestWebhooksSeeTheInstallNamespaceIfTheBinaryDoes(t *testing.T) {
	p := service{config: "watch: {env: WATCH, ownNamespace: true}", objects: []string{webhooks(hook("pods"))}}.plan(t)
	fixture.Equal(t, "the webhooks", askedOfWebhooks(t, installed(t, p, watching("a"))),
		[]string{"hooks.ops", "pods@Namespaced where name in (a,ops)"})
}

func TestPolicyBindingsSeeOnlyTheWatchedNamespaces(t *testing.T) {
	for _, c := range []struct {
		name, match string
		want        []string
	}{
		{"without rules, it matches all that is namespaced", "", []string{"*/*@Namespaced where name in (ops)"}},
		{"its own rules are narrowed", "resourceRules: " + matching("nodes pods"), []string{"pods@Namespaced where name in (ops)"}},
		{"with cluster-scoped resources alone, it is left out", "resourceRules: " + matching("nodes"), nil},
	} {
		t.Run(c.name, func(t *testing.T) {
			const kind = "ValidatingAdmissionPolicyBinding"
			spec := "spec: {policyName: outside, validationActions: [Deny], matchResources: {" + c.match + "}}"
			p := service{objects: []string{named(admission, kind, "b", spec)}}.plan(t)
			var got []string
			for _, o := range installed(t, p, watchingOwn).OfKind(kind) {
				match := fixture.As[admissionv1.ValidatingAdmissionPolicyBinding](t, o).Spec.MatchResources
				var matched []admissionv1.RuleWithOperations
				for _, r := range match.ResourceRules {
					matched = append(matched, r.RuleWithOperations)
				}
				got = append(got, asked(matched, match.NamespaceSelector))
			}
			fixture.Equal(t, "the bindings", got, c.want)
		})
	}
}
