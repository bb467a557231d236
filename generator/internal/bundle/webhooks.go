package bundle

import (
	"cmp"
	"slices"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

// ClientConfigs returns where an object tells the API server to call a Service.
func ClientConfigs(root *object.Node) []object.Path {
	var paths []object.Path
	switch kind := object.IDOf(root).GroupKind; {
	case kind == kinds.CRD:
		paths = append(paths, object.Path{"spec", "conversion", "webhook", "clientConfig"})
	case kinds.IsWebhooks(kind):
		for i := range object.Items(root, "webhooks") {
			paths = append(paths, object.Path{"webhooks"}.Index(i).At("clientConfig"))
		}
	}
	return slices.DeleteFunc(paths, func(p object.Path) bool { return !object.IsMap(object.Get(root, p.At("service")...)) })
}

// mergeWebhooks lets the markers describe each webhook. A manifest of the same
// webhook keeps the rest: its Service, its CA and its selectors.
func (b *builder) mergeWebhooks() {
	if b.marked == nil {
		return
	}
	for _, marked := range b.marked.Webhooks {
		for _, hook := range object.Items(marked.Root, "webhooks") {
			b.mergeWebhook(marked, hook)
		}
	}
	for _, crd := range b.OfKind(kinds.CRD) {
		spec := object.Get(crd.Root, "spec")
		kind := kinds.CustomOf(crd).GroupKind()
		if !slices.Contains(b.marked.Hubs, kind) || len(object.Items(spec, "versions")) < 2 || object.Get(spec, "conversion") != nil {
			continue
		}
		object.Set(spec, object.From(apiextensionsv1.CustomResourceConversion{
			Strategy: apiextensionsv1.WebhookConverter,
			Webhook: &apiextensionsv1.WebhookConversion{
				ConversionReviewVersions: []string{"v1"},
				ClientConfig:             &apiextensionsv1.WebhookClientConfig{Service: &apiextensionsv1.ServiceReference{Path: new("/convert")}},
			},
		}), "conversion")
		b.pointAtWebhookService(crd, object.Get(spec, "conversion", "webhook", "clientConfig", "service"))
	}
}

func (b *builder) mergeWebhook(marked *object.Object, hook *object.Node) {
	kind := marked.ID().GroupKind
	configurations := b.OfKind(kind)
	for _, o := range configurations {
		hooks := object.Items(o.Root, "webhooks")
		if i := object.Named(hooks, object.Text(hook, "name")); i >= 0 {
			for key, value := range object.Fields(hook) {
				if key != "clientConfig" {
					object.Set(hooks[i], value, key)
				}
			}
			if path := object.Get(hook, "clientConfig", "service", "path"); path != nil && object.Get(hooks[i], "clientConfig", "service") != nil {
				object.Set(hooks[i], path, "clientConfig", "service", "path")
			}
			return
		}
	}
	if len(configurations) == 0 {
		name := marked.Name()
		if suffix, ok := map[string]string{
			"mutating-webhook-configuration":   "-mutating-webhook",
			"validating-webhook-configuration": "-validating-webhook",
		}[name]; ok {
			name = b.ownName(kind, suffix)
		}
		configurations = append(configurations, b.add(b.NewObject(kind, "", name)))
	}
	if service := object.Get(hook, "clientConfig", "service"); service != nil {
		b.pointAtWebhookService(configurations[0], service)
	}
	object.Append(configurations[0].Root, object.Path{"webhooks"}, hook)
}

// pointAtWebhookService aims a new webhook at the Service that the others use.
func (b *builder) pointAtWebhookService(o *object.Object, reference *object.Node) {
	b.unserved = append(b.unserved, o)
	object.Set(reference, object.String(""), "name")
	name := ""
	for _, other := range b.Objects {
		for _, path := range ClientConfigs(other.Root) {
			name = cmp.Or(name, object.Text(other.Root, path.At("service", "name")...))
		}
	}
	for _, service := range b.OfKind(kinds.Service) {
		for _, port := range object.Items(service.Root, "spec", "ports") {
			if object.As[int](port, "targetPort") == 9443 && slices.Contains(b.SelectedBy(service), b.Controller.Workload) {
				name = cmp.Or(name, service.Name())
			}
		}
	}
	object.Set(reference, object.String(cmp.Or(name, b.ownName(kinds.Service, "-webhook"))), "name")
	object.Set(reference, object.String(b.SourceNamespace), "namespace")
}

// supplyWebhookServices adds the Services that webhooks in the install
// namespace are called through, where the sources lack them.
func (b *builder) supplyWebhookServices() {
	for _, o := range slices.Clone(b.Objects) {
		for _, path := range ClientConfigs(o.Root) {
			reference := object.Get(o.Root, path.At("service")...)
			name, namespace := object.Text(reference, "name"), object.Text(reference, "namespace")
			if b.Controller == nil || name == "" || b.Resolve(kinds.Service, namespace, name) != nil ||
				namespace != b.SourceNamespace && namespace != placeholderNamespace && namespace != "" {
				continue
			}
			object.Set(reference, object.String(b.SourceNamespace), "namespace")
			if b.Find(kinds.Service, "", name) != nil {
				continue
			}
			if !slices.Contains(b.unserved, o) {
				b.report.Notef(o.Pos, "%s calls Service/%s, which the sources lack, so the bundle adds it for the controller's port 9443", o.ID(), name)
			}
			b.addFromTemplate("webhooks/service.yaml", struct {
				Name, App string
				Selector  map[string]string
				Port      int
			}{name, b.Config.Name, SelectorOf(b.Controller.Workload), cmp.Or(object.As[int](reference, "port"), 443)})
		}
	}
}
