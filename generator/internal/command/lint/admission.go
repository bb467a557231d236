package lint

import (
	"slices"
	"strings"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/install"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

var _ = define(selfBlocking, diag.Kind{
	ID:       "self-blocking",
	Severity: diag.Warning,
	Summary:  "A webhook or an admission policy keeps the install's own pods from starting.",
	Remedy:   "exclude those pods with an objectSelector or a namespaceSelector, or set `failurePolicy: Ignore`",
})

func selfBlocking(p *pass) {
	for _, o := range p.OfKind(kinds.ValidatingWebhooks, kinds.MutatingWebhooks) {
		for i := range object.Items(o.Root, "webhooks") {
			p.checkWebhook(o, object.Path{"webhooks"}.Index(i))
		}
	}
	for _, binding := range p.OfKind(kinds.ValidatingPolicyBinding) {
		policy := p.Find(kinds.ValidatingPolicy, "", object.Text(binding.Root, "spec", "policyName"))
		if policy != nil {
			p.checkPolicy(policy, binding)
		}
	}
}

// checkWebhook reports a webhook that must answer before the pods that answer for it can.
func (p *pass) checkWebhook(o *install.Object, path object.Path) {
	hook, fits := decode[admissionv1.ValidatingWebhook](o.Root, path...) // a mutating one has these fields too
	called := hook.ClientConfig.Service
	if !fits || called == nil || hook.FailurePolicy != nil && *hook.FailurePolicy == admissionv1.Ignore {
		return
	}
	service := p.Find(kinds.Service, called.Namespace, called.Name)
	if service == nil {
		return
	}
	match := admissionv1.MatchResources{NamespaceSelector: hook.NamespaceSelector, ObjectSelector: hook.ObjectSelector}
	for _, rule := range hook.Rules {
		match.ResourceRules = append(match.ResourceRules, admissionv1.NamedRuleWithOperations{RuleWithOperations: rule})
	}
	for _, backend := range p.backendsOf(service) {
		for _, r := range p.startRequests(backend, service) {
			if len(hook.Rules) > 0 && p.matches(match, r) && meets(hook.MatchConditions, r) {
				p.report(o, p.found(o.Source.PosOf(path...),
					"webhook %s fails closed, and covers %s for %s, which serves it; "+
						"once those pods are gone, they cannot recover",
					hook.Name, r, backend.Label()))
				break
			}
		}
	}
}

// checkPolicy reports a policy that denies one of the install's workloads, or its pods.
func (p *pass) checkPolicy(policy, binding *install.Object) {
	spec, specFits := decode[admissionv1.ValidatingAdmissionPolicySpec](policy.Root, "spec")
	bound, boundFits := decode[admissionv1.ValidatingAdmissionPolicyBindingSpec](binding.Root, "spec")
	if !specFits || !boundFits {
		return
	}
	denies := slices.Contains(bound.ValidationActions, admissionv1.Deny)
	// With parameters, the cluster's objects decide whether it runs at all.
	if !denies || spec.ParamKind != nil || spec.MatchConstraints == nil {
		return
	}
	applies := func(r request) bool {
		isBound := bound.MatchResources == nil || p.matches(*bound.MatchResources, r)
		return isBound && p.matches(*spec.MatchConstraints, r) && meets(spec.MatchConditions, r)
	}
	for _, workload := range p.Workloads() {
		for _, r := range []request{p.workloadCreation(workload), p.podCreation(workload)} {
			if !applies(r) {
				continue
			}
			v := r.variables()
			v.define(spec.Variables)
			for i, validation := range spec.Validations {
				if v.gives(validation.Expression, false) {
					pos := policy.Source.PosOf(object.Path{"spec", "validations"}.Index(i)...)
					p.report(policy, p.found(pos, "it denies %s for the install's own %s", r, workload.Label()).
						Advise("make the workload meet the policy, or exclude it with a selector"))
				}
			}
		}
	}
}

func (r request) String() string {
	return string(r.operation) + " of " + strings.TrimSuffix(r.resource.Plural+"/"+r.subresource, "/")
}

// matches reports whether admission picks the request. No rules are no limit, as in a binding.
func (p *pass) matches(match admissionv1.MatchResources, r request) bool {
	isCovered := len(match.ResourceRules) == 0 || slices.ContainsFunc(match.ResourceRules, r.isUnder)
	return isCovered && !slices.ContainsFunc(match.ExcludeResourceRules, r.isUnder) &&
		selects(match.ObjectSelector, r.metadata.Labels) &&
		selects(match.NamespaceSelector, p.namespaceLabels(r.metadata.Namespace))
}

func (r request) isUnder(rule admissionv1.NamedRuleWithOperations) bool {
	isResource := func(pattern string) bool {
		plural, subresource, _ := strings.Cut(pattern, "/")
		return (plural == "*" || plural == r.resource.Plural) && (subresource == "*" || subresource == r.subresource)
	}
	return (rule.Scope == nil || *rule.Scope != admissionv1.ClusterScope) &&
		(len(rule.ResourceNames) == 0 || slices.Contains(rule.ResourceNames, r.metadata.Name)) &&
		allows(rule.Operations, r.operation) &&
		allows(rule.APIGroups, r.resource.Group) &&
		allows(rule.APIVersions, "v1") &&
		slices.ContainsFunc(rule.Resources, isResource)
}

func allows[S ~string](list []S, item S) bool {
	return slices.Contains(list, item) || slices.Contains(list, "*")
}

func selects(selector *metav1.LabelSelector, set labels.Set) bool {
	if selector == nil {
		return true
	}
	parsed, err := metav1.LabelSelectorAsSelector(selector)
	return err == nil && parsed.Matches(set)
}

// meets reports whether the request is sure to meet every condition.
func meets(conditions []admissionv1.MatchCondition, r request) bool {
	return !slices.ContainsFunc(conditions, func(c admissionv1.MatchCondition) bool {
		return !r.variables().gives(c.Expression, true)
	})
}

func (p *pass) namespaceLabels(name string) labels.Set {
	return labels.Merge(p.NamespaceLabels(name), labels.Set{corev1.LabelMetadataName: name})
}
