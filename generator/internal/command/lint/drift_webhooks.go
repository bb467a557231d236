package lint

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/install"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/rbac"
)

// hook is one webhook, and its configuration.
type hook struct {
	*object.Node
	in *install.Object
}

func (h hook) name() string { return object.Text(h.Node, "name") }

func (h hook) subject() string { return "Webhook/" + h.name() }

func hooksOf(r *install.Install) []hook {
	var all []hook
	for _, o := range r.OfKind(kinds.ValidatingWebhooks, kinds.MutatingWebhooks) {
		for _, n := range object.Items(o.Root, "webhooks") {
			all = append(all, hook{n, o})
		}
	}
	return all
}

// among finds the same webhook in another install, where it may have another name.
func (h hook) among(others []hook) (hook, bool) {
	pathOf := func(h hook) string { return object.Text(h.Node, "clientConfig", "service", "path") }
	hasName := func(other hook) bool { return other.name() == h.name() }
	others = slices.DeleteFunc(slices.Clone(others), func(other hook) bool {
		hasPath := pathOf(h) != "" && pathOf(other) == pathOf(h)
		return other.in.ID().Kind != h.in.ID().Kind || !hasName(other) && !hasPath
	})
	if len(others) == 0 {
		return hook{}, false
	}
	return object.Narrow(others, hasName)[0], true
}

// requests returns what the webhook is called for, as rules whose verbs are operations.
func (h hook) requests() []rbac.Rule {
	var rules []rbac.Rule
	for _, rule := range object.Items(h.Node, "rules") {
		rules = append(rules, rbac.Rule{
			Verbs:     object.Texts(rule, "operations"),
			APIGroups: object.Texts(rule, "apiGroups"),
			Resources: object.Texts(rule, "resources"),
		})
	}
	return rules
}

// requestsBeyond names what the webhook is called for, and the other is not.
func (h hook) requestsBeyond(other hook) []string {
	var requests []string
	for _, single := range rbac.Missing(other.requests(), h.requests()) {
		requests = append(requests, single.Verbs[0]+" of "+rbac.Describe(single))
	}
	return requests
}

func (d drift) compareWebhooks() {
	inChart, inSources := hooksOf(d.Install), hooksOf(d.Sources)
	for _, source := range inSources {
		own, found := source.among(inChart)
		if !found {
			d.lacks(d.placeOf(source.in.ID().GroupKind), source.subject(), d.toAdd("webhooks"),
				"the chart lacks this webhook")
			continue
		}
		if requests := source.requestsBeyond(own); len(requests) > 0 {
			d.lacks(own.in.Pos, own.subject(), d.toAdd("webhooks"), "the chart does not call it for %s", someOf(requests))
		}
		if requests := own.requestsBeyond(source); len(requests) > 0 {
			d.exceeds(own.in.Pos, own.subject(), "the chart calls it for %s, and the sources do not", someOf(requests))
		}
		if d.Confined() && own.seesNamespace(kinds.Free("unwatched", d.isWatched)) {
			d.inMode(d.found(own.in.Pos, "the chart calls it for namespaces that are not watched").
				On(own.subject()).As(diag.Warning).
				Advise("%s", d.orPartial("give it a namespaceSelector for the watched namespaces", "webhooks")))
		}
	}
	for _, own := range inChart {
		if _, found := own.among(inSources); !found {
			d.exceeds(own.in.Pos, own.subject(), "the chart has this webhook, and the sources do not")
		}
	}
}

func (d drift) isWatched(namespace string) bool { return slices.Contains(d.Watched, namespace) }

func (h hook) seesNamespace(name string) bool {
	n := object.Get(h.Node, "namespaceSelector")
	if object.IsNull(n) {
		return true
	}
	selector, err := object.LabelSelector(n)
	return err == nil && selector.Matches(labels.Set{corev1.LabelMetadataName: name})
}
