package plan

import (
	"slices"
	"strings"

	admissionv1 "k8s.io/api/admissionregistration/v1"

	"github.com/bundle-gen/bundle-gen/generator/internal/bundle"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

const namespaceLabel = "kubernetes.io/metadata.name"

// scopeAdmission keeps webhooks and admission policies to the watched namespaces.
func (p *planner) scopeAdmission() {
	for _, o := range p.Objects {
		switch kind := o.ID().GroupKind; {
		case kinds.IsWebhooks(kind):
			p.scopeWebhooks(p.entries[o])
		case kind.Group == kinds.AdmissionGroup && strings.HasSuffix(kind.Kind, "PolicyBinding"):
			p.scopePolicyBinding(p.entries[o])
		case Converts(o):
			p.scope.Notef(o.Pos, "%s has a conversion webhook, which belongs to the one install that owns the CRDs; every tenant depends on that install's controller, so keep it running", o.ID())
		}
	}
}

// Converts reports whether the object is a CRD with a conversion webhook.
func Converts(o *object.Object) bool { return o.Is(kinds.CRD) && len(bundle.ClientConfigs(o.Root)) > 0 }

func (p *planner) scopeWebhooks(e *Entry) {
	e.edit(func(ed editor) {
		for i, hook := range slices.Backward(slices.Clone(object.Items(ed.Tree, "webhooks"))) {
			path := object.Path{"webhooks"}.Index(i)
			if !p.confine(ed, path, "rules", e.Object, "webhook "+object.Text(hook, "name")) {
				ed.remove(path)
			}
		}
	})
	if len(object.Items(e.namespaced().Tree, "webhooks")) == 0 {
		e.leaveOut()
	}
}

func (p *planner) scopePolicyBinding(e *Entry) {
	path, kept := object.Path{"spec", "matchResources"}, false
	e.edit(func(ed editor) {
		if len(object.Items(ed.Tree, path.At("resourceRules")...)) == 0 {
			ed.put(path.At("resourceRules"), object.From([]admissionv1.RuleWithOperations{{
				Operations: []admissionv1.OperationType{admissionv1.OperationAll},
				Rule:       admissionv1.Rule{APIGroups: []string{"*"}, APIVersions: []string{"*"}, Resources: []string{"*/*"}, Scope: new(admissionv1.NamespacedScope)},
			}}))
		}
		kept = p.confine(ed, path, "resourceRules", e.Object, e.Object.ID().String())
	})
	if !kept {
		e.leaveOut()
	}
}

// confine limits the matcher at the path to the watched namespaces, and reports
// whether it still matches anything. A namespaceSelector does not hold for
// cluster-scoped resources, so the rules must keep those out.
func (p *planner) confine(ed editor, path object.Path, rulesKey string, o *object.Object, what string) bool {
	matches := object.As[[]admissionv1.Rule](ed.Tree, path.At(rulesKey)...)
	for _, rule := range matches {
		if p.clusterOnly(rule) {
			p.scope.Notef(o.Pos, "namespace scope leaves out the rule of %s for %s, which no namespace holds", what, strings.Join(rule.Resources, ", "))
		}
	}
	if !slices.ContainsFunc(matches, func(rule admissionv1.Rule) bool { return !p.clusterOnly(rule) }) {
		return false
	}
	for i, rule := range slices.Backward(matches) {
		if at := path.At(rulesKey).Index(i); p.clusterOnly(rule) {
			ed.remove(at)
		} else {
			ed.put(at.At("scope"), object.String(string(admissionv1.NamespacedScope)))
		}
	}
	watched := object.Map()
	object.Set(watched, object.String(namespaceLabel), "key")
	object.Set(watched, object.String("In"), "operator")
	object.Set(watched, object.String(hole(WatchedNamespaces)), "values")
	ed.push(path.At("namespaceSelector", "matchExpressions"), watched)
	return true
}

func (p *planner) clusterOnly(rule admissionv1.Rule) bool {
	if rule.Scope != nil && *rule.Scope == admissionv1.ClusterScope {
		return true
	}
	for _, group := range rule.APIGroups {
		for _, resource := range rule.Resources {
			plural, _, _ := strings.Cut(resource, "/")
			if p.Catalog.Scope(kinds.Resource{Group: group, Plural: plural}) != kinds.Cluster {
				return false
			}
		}
	}
	return true
}
