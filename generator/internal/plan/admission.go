package plan

import (
	"slices"
	"strings"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/bundle-gen/bundle-gen/generator/internal/bundle"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/webhook"
)

var (
	sharedConversion = diag.NewNote("shared-conversion-webhook",
		"A CRD's conversion webhook belongs to one install, on which all tenants depend.",
		"keep the controller of the install that owns the CRDs running")
	clusterWebhookRule = diag.NewNote("cluster-webhook-rule",
		"Namespace scope leaves out an admission rule for cluster-scoped resources.",
		"install in cluster scope if those resources must be checked")
)

// scopeAdmission keeps webhooks and admission policies to the watched namespaces.
func scopeAdmission(b *bundle.Bundle, entries *table, notes *diag.Report) {
	for _, o := range b.Objects {
		if webhook.Converts(o) {
			const message = "%s has a conversion webhook, which belongs to the one install that owns the CRDs; " +
				"every tenant depends on that install's controller"
			notes.Note(sharedConversion.At(o.Pos, message, o.ID()).On(o.ID().Label()).Advise("keep it running"))
		}
		if !IsAdmission(o.ID().GroupKind) {
			continue
		}
		matches := false
		entries.of(o).edit(func(ed *editor) { matches = ed.confineAdmission(b.Catalog, o, notes) })
		if !matches {
			entries.of(o).leaveOut()
		}
	}
}

// IsAdmission reports whether the objects of a kind decide which requests are checked.
func IsAdmission(kind object.GroupKind) bool {
	return kinds.IsWebhooks(kind) || kind.Group == kinds.AdmissionGroup && strings.HasSuffix(kind.Kind, "PolicyBinding")
}

// confineAdmission limits an object to the watched namespaces, and reports whether it still matches
// anything. It changes only what is wrong, so it can run again after the user's patches.
func (ed *editor) confineAdmission(catalog *kinds.Catalog, o *object.Object, notes *diag.Report) bool {
	leftOut := func(what string) func(resources []string) {
		return func(resources []string) {
			const message = "namespace scope leaves out the rule of %s for %s, which are cluster-scoped"
			notes.Note(clusterWebhookRule.At(o.Pos, message, what, strings.Join(resources, ", ")).On(o.ID().Label()))
		}
	}
	if !kinds.IsWebhooks(o.ID().GroupKind) {
		rules := object.Path{"spec", "matchResources", "resourceRules"}
		if len(object.Items(ed.Tree, rules...)) == 0 {
			ed.Put(rules, object.List(everythingNamespaced()))
		}
		return ed.confineRules(catalog, rules, leftOut(o.ID().String()))
	}

	for i, hook := range slices.Backward(slices.Clone(object.Items(ed.Tree, "webhooks"))) {
		path := object.Path{"webhooks"}.Index(i)
		if !ed.confineRules(catalog, path.At("rules"), leftOut("webhook "+object.Text(hook, "name"))) {
			ed.Remove(path)
		}
	}
	return len(object.Items(ed.Tree, "webhooks")) > 0
}

func everythingNamespaced() *object.Node {
	return object.From(admissionv1.RuleWithOperations{
		Operations: []admissionv1.OperationType{admissionv1.OperationAll},
		Rule: admissionv1.Rule{
			APIGroups:   []string{"*"},
			APIVersions: []string{"*"},
			Resources:   []string{"*/*"},
			Scope:       new(admissionv1.NamespacedScope),
		},
	})
}

// confineRules limits the rules at the path, and the selector beside them, and reports
// whether any is left. A namespaceSelector does not hold for cluster-scoped resources,
// so the rules must keep those out.
func (ed *editor) confineRules(catalog *kinds.Catalog, path object.Path, leftOut func(resources []string)) bool {
	rules := slices.Clone(object.Items(ed.Tree, path...))
	remaining := len(rules)
	for _, rule := range rules {
		if isClusterOnly(catalog, rule) {
			leftOut(object.Texts(rule, "resources"))
			remaining--
		}
	}
	if remaining == 0 {
		return false
	}
	for i, rule := range slices.Backward(rules) {
		if isClusterOnly(catalog, rule) {
			ed.Remove(path.Index(i))
		} else {
			ed.Put(path.Index(i).At("scope"), object.String(string(admissionv1.NamespacedScope)))
		}
	}
	ed.limitSelector(path.Parent().At("namespaceSelector", "matchExpressions"))
	return true
}

// limitSelector adds the term for the watched namespaces to a selector's own.
func (ed *editor) limitSelector(terms object.Path) {
	watched := Piece{Kind: WatchedNamespaces}
	limit := object.Map()
	object.Set(limit, object.String(corev1.LabelMetadataName), "key")
	object.Set(limit, object.String(string(metav1.LabelSelectorOpIn)), "operator")
	object.Set(limit, Text{watched}.standIn(), "values")

	isLimit := func(term *object.Node) bool { return object.Equal(term, limit) }
	i := slices.IndexFunc(object.Items(ed.Tree, terms...), isLimit)
	path := terms.Index(i)
	if i < 0 {
		path = ed.Append(terms, limit)
	}
	ed.markHole(path.At("values"), watched)
	ed.pin(path)
}

// isClusterOnly reports whether an admission rule matches nothing that lies in a namespace.
func isClusterOnly(catalog *kinds.Catalog, rule *object.Node) bool {
	if object.Text(rule, "scope") == string(admissionv1.ClusterScope) {
		return true
	}
	for _, group := range object.Texts(rule, "apiGroups") {
		for _, resource := range object.Texts(rule, "resources") {
			plural, _, _ := strings.Cut(resource, "/")
			if catalog.Scope(kinds.Resource{Group: group, Plural: plural}) != kinds.Cluster {
				return false
			}
		}
	}
	return true
}
