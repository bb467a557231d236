package inuse

import (
	"fmt"
	"slices"
	"strings"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
)

// PolicySpec returns the policy, which the API server evaluates once for each referrer, as `params`.
func (g *Guard) PolicySpec() admissionv1.ValidatingAdmissionPolicySpec {
	var named []string
	for _, r := range g.read() {
		named = append(named, g.names(r))
	}
	return admissionv1.ValidatingAdmissionPolicySpec{
		// With Fail, nothing of the kind could be deleted while the referrer's CRD is gone.
		FailurePolicy:    new(admissionv1.Ignore),
		MatchConstraints: g.deletions(),
		ParamKind:        &admissionv1.ParamKind{APIVersion: g.Referrer.Group + "/" + g.Version, Kind: g.Referrer.Kind},
		Variables: []admissionv1.Variable{
			{Name: "isNamed", Expression: anyOf(named)},
			{Name: "mayGo", Expression: anyOf(g.exceptions())},
		},
		Validations: []admissionv1.Validation{{
			Expression:        "!variables.isNamed || variables.mayGo",
			MessageExpression: g.refusal(),
			Reason:            new(metav1.StatusReasonForbidden),
		}},
	}
}

// BindingSpec returns a binding that sees the referrers in a namespace. "" is the deleted resource's own.
func (g *Guard) BindingSpec(policy, namespace string) admissionv1.ValidatingAdmissionPolicyBindingSpec {
	return admissionv1.ValidatingAdmissionPolicyBindingSpec{
		PolicyName:     policy,
		MatchResources: g.deletions(),
		ParamRef: &admissionv1.ParamRef{
			Namespace:               namespace,
			Selector:                &metav1.LabelSelector{},
			ParameterNotFoundAction: new(admissionv1.AllowAction),
		},
		ValidationActions: []admissionv1.ValidationAction{admissionv1.Deny},
	}
}

// deletions spells the defaults out. The API server takes this struct as a whole, so
// an apply that left them out would differ from the stored one each time.
func (g *Guard) deletions() *admissionv1.MatchResources {
	rule := admissionv1.NamedRuleWithOperations{}
	rule.Operations = []admissionv1.OperationType{admissionv1.Delete}
	rule.Rule = admissionv1.Rule{
		APIGroups:   []string{g.Target.Group},
		APIVersions: []string{"*"},
		Resources:   []string{g.Target.Plural},
		Scope:       new(admissionv1.ScopeType(g.Target.Scope)),
	}
	return &admissionv1.MatchResources{
		MatchPolicy:       new(admissionv1.Equivalent),
		NamespaceSelector: &metav1.LabelSelector{},
		ObjectSelector:    &metav1.LabelSelector{},
		ResourceRules:     []admissionv1.NamedRuleWithOperations{rule},
	}
}

// read returns the references of the version that the policy reads.
func (g *Guard) read() []Reference {
	return slices.DeleteFunc(slices.Clone(g.References), func(r Reference) bool {
		return !slices.Contains(r.versions, g.Version)
	})
}

// exceptions are the conditions under which a resource may go though a referrer names it.
// An error in one would let every delete through, so each reads only what may be absent with care.
func (g *Guard) exceptions() []string {
	all := []string{
		"oldObject.metadata.?annotations[?" + quote(AllowDelete) + "].orValue('') == 'true'",
		"params.metadata.uid == oldObject.metadata.uid",
		// A referrer on its way out may be waiting for this resource to go first.
		"has(params.metadata.deletionTimestamp) && (\n" +
			"  'foregroundDeletion' in params.metadata.?finalizers.orValue([]) ||\n" +
			"  oldObject.metadata.?ownerReferences.orValue([]).exists(owner, owner.uid == params.metadata.uid))",
	}
	if g.Target.Scope == kinds.Namespaced {
		all = append(all, "has(namespaceObject.metadata.deletionTimestamp)")
	}
	return all
}

func (g *Guard) refusal() string {
	var fields []string
	for _, r := range g.read() {
		fields = append(fields, string(r.Field))
	}
	referrer := "params.metadata.name"
	if g.ReadsEachNamespace() {
		referrer = "params.metadata.namespace + '/' + " + referrer
	}
	advice := fmt.Sprintf(" names this %s in %s; delete or change that first, or annotate this one with %s=true",
		g.Target.Kind, strings.Join(slices.Compact(fields), " or "), AllowDelete)
	return quote(g.Referrer.Kind+" ") + " + " + referrer + " + " + quote(advice)
}
