package lint

import (
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/bundle-gen/bundle-gen/generator/internal/config/offer"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/install"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/rbac"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/webhook"
	"github.com/bundle-gen/bundle-gen/generator/internal/plan"
)

var _ = define(staleNamespace, diag.Kind{
	ID:       "stale-namespace",
	Severity: diag.Warning,
	Summary:  "A kustomize overlay changed the namespace, and left the old one in a name or a selector.",
	Details: "It is found under `-f`, in an overlay without `follow`: " +
		"a cluster-wide role or binding that is named for another namespace. " +
		"A webhook or a policy binding that selects another namespace is an error.",
	Remedy: "list the bundle's follow folder under `transformers:` in the overlay that sets `namespace:`",
})

// notANamespace matches the last step of a domain or a version.
var notANamespace = regexp.MustCompile(`^([a-z]{2}|app|aws|cloud|com|dev|local|net|org|v?\d.*)$`)

// staleNamespace finds what kustomize's `namespace:` leaves behind without `follow`.
func staleNamespace(p *pass) {
	homes := p.homes()
	if len(homes) == 0 {
		return
	}
	checksNames := p.Confined() || !p.grantsEverywhere()
	for _, o := range p.Objects {
		if o.Source != o.Object {
			continue // the plan rendered it, and no overlay has moved it
		}
		if watched := ownNamespaceSelected(o); watched != "" && !slices.Contains(homes, watched) {
			p.report(o, p.found(o.Pos,
				"it selects the namespace %s, but the install is in %s",
				watched, strings.Join(homes, " and ")).As(diag.Error))
		}
		if suffix := namespaceSuffix(o); checksNames && suffix != "" && !slices.Contains(homes, suffix) {
			p.report(o, p.found(o.Source.PosOf("metadata", "name"),
				"its name ends in .%s, but the install is in %s, so another tenant's install would take it over",
				suffix, strings.Join(homes, " and ")))
		}
	}
}

// homes returns where the install's pods lie. An admin's part has none, and
// tells by the accounts that it binds and the Services that it calls.
func (p *pass) homes() []string {
	var homes []string
	for _, o := range p.Workloads() {
		homes = append(homes, o.Namespace())
	}
	if len(homes) > 0 {
		return homes
	}
	for _, g := range p.Grants() {
		if g.Subject.Kind == rbacv1.ServiceAccountKind {
			homes = append(homes, g.Subject.Namespace)
		}
	}
	for _, o := range p.OfKind(kinds.ValidatingWebhooks, kinds.MutatingWebhooks) {
		for _, call := range webhook.Calls(o.Root) {
			homes = append(homes, call.Namespace())
		}
	}
	return slices.DeleteFunc(homes, func(namespace string) bool { return namespace == "" })
}

// grantsEverywhere reports whether the install holds namespaced resources
// cluster-wide, as one in cluster scope does.
func (p *pass) grantsEverywhere() bool {
	return slices.ContainsFunc(p.Grants(), func(g rbac.Grant) bool {
		if g.Namespace() != "" || g.Subject.Kind != rbacv1.ServiceAccountKind {
			return false
		}
		tiers := rbac.Split(g.Rules, p.Catalog)
		// What is unknown here may be the cluster-scoped CRD of another part.
		return len(rbac.Names(tiers.Namespaced)) > len(tiers.Unknown)
	})
}

// namespaceSuffix returns the namespace that a cluster-wide role or binding seems to be named for.
func namespaceSuffix(o *install.Object) string {
	dot := strings.LastIndex(o.Name(), ".")
	if dot < 0 || o.Part != offer.Cluster || o.ID().Group != kinds.RBACGroup {
		return ""
	}
	suffix := o.Name()[dot+1:]
	if !kinds.IsLabel(suffix) || notANamespace.MatchString(suffix) {
		return ""
	}
	return suffix
}

// ownNamespaceSelected returns the namespace that an object of ours is limited
// to, if that is meant to be the install's own.
func ownNamespaceSelected(o *install.Object) string {
	if object.Text(o.Root, "metadata", "annotations", plan.CaseAnnotation) != "own-namespace" {
		return ""
	}
	matchers := append(slices.Clone(object.Items(o.Root, "webhooks")), object.Get(o.Root, "spec", "matchResources"))
	for _, matcher := range matchers {
		selector, fits := decode[metav1.LabelSelector](matcher, "namespaceSelector")
		if !fits {
			continue
		}
		// Ours comes after the source's.
		for _, term := range slices.Backward(selector.MatchExpressions) {
			listsNames := term.Key == corev1.LabelMetadataName && term.Operator == metav1.LabelSelectorOpIn
			if listsNames && len(term.Values) == 1 {
				return term.Values[0]
			}
		}
	}
	return ""
}
