package bundle

import (
	"cmp"
	"slices"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/webhook"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/workload"
)

var addedService = diag.NewNote("added-service",
	"A webhook's Service is not in the sources, so the bundle adds one.",
	"add the Service to the sources if the controller serves on another port")

// servingPort is where controller-runtime serves webhooks.
const servingPort = 9443

// mergeWebhooks lets the markers describe each webhook, and the conversion of each hub.
// It returns the objects to which that added a call.
func mergeWebhooks(
	set *Set, controller workload.Workload, marked []*object.Object, hubs []object.GroupKind,
) []*object.Object {
	var calling []*object.Object
	for _, source := range marked {
		for _, hook := range object.Items(source.Root, "webhooks") {
			if updateWebhook(set.OfKind(source.ID().GroupKind), hook) {
				continue
			}
			configuration := configurationFor(set, source)
			if reference := object.Get(hook, "clientConfig", "service"); reference != nil {
				pointAt(set, reference, webhookService(set, controller))
				calling = append(calling, configuration)
			}
			object.Append(configuration.Root, object.Path{"webhooks"}, hook)
		}
	}
	for _, definition := range set.OfKind(kinds.CRD) {
		spec := object.Get(definition.Root, "spec")
		isHub := slices.Contains(hubs, kinds.CustomOf(definition).GroupKind())
		if isHub && len(object.Items(spec, "versions")) > 1 && object.Get(spec, "conversion") == nil {
			conversion := conversionWebhook()
			pointAt(set, object.Get(conversion, "webhook", "clientConfig", "service"), webhookService(set, controller))
			object.Set(spec, conversion, "conversion")
			calling = append(calling, definition)
		}
	}
	return calling
}

// updateWebhook changes the manifests' webhook of the same name, and reports whether
// there is one. That keeps its Service, its CA and its selectors.
func updateWebhook(configurations []*object.Object, marked *object.Node) bool {
	for _, o := range configurations {
		hook := object.NamedItem(object.Items(o.Root, "webhooks"), object.Text(marked, "name"))
		if hook == nil {
			continue
		}
		for key, value := range object.Fields(marked) {
			if key != "clientConfig" {
				object.Set(hook, value, key)
			}
		}
		path := object.Get(marked, "clientConfig", "service", "path")
		if service := object.Get(hook, "clientConfig", "service"); path != nil && service != nil {
			object.Set(service, path, "path")
		}
		return true
	}
	return false
}

// ownSuffixes take the place of the names that controller-gen gives every service's configurations.
var ownSuffixes = map[string]string{
	"mutating-webhook-configuration":   "-mutating-webhook",
	"validating-webhook-configuration": "-validating-webhook",
}

// configurationFor returns the object that takes the markers' new webhooks, and adds it if need be.
func configurationFor(set *Set, marked *object.Object) *object.Object {
	kind, name := marked.ID().GroupKind, marked.Name()
	if existing := set.OfKind(kind); len(existing) > 0 {
		return existing[0]
	}
	if suffix, isUsual := ownSuffixes[name]; isUsual {
		name = set.ownName(kind, suffix)
	}
	return set.add(set.NewObject(kind, "", name))
}

func conversionWebhook() *object.Node {
	service := &apiextensionsv1.ServiceReference{Path: new("/convert")}
	return object.From(apiextensionsv1.CustomResourceConversion{
		Strategy: apiextensionsv1.WebhookConverter,
		Webhook: &apiextensionsv1.WebhookConversion{
			ConversionReviewVersions: []string{"v1"},
			ClientConfig:             &apiextensionsv1.WebhookClientConfig{Service: service},
		},
	})
}

func pointAt(set *Set, reference *object.Node, service string) {
	object.Set(reference, object.String(service), "name")
	object.Set(reference, object.String(set.SourceNamespace), "namespace")
}

// webhookService names the Service for a new webhook: the one that the others
// use, or one for the controller's serving port, or else one of ours.
func webhookService(set *Set, controller workload.Workload) string {
	for _, o := range set.Objects {
		for _, call := range webhook.Calls(o.Root) {
			if callsInstall(set, call) {
				return call.Name()
			}
		}
	}
	for _, service := range set.OfKind(kinds.Service) {
		for _, port := range object.Items(service.Root, "spec", "ports") {
			target, _ := object.Int(port, "targetPort")
			if target == servingPort && controller.IsSelectedBy(service, "spec", "selector") {
				return service.Name()
			}
		}
	}
	return set.ownName(kinds.Service, "-webhook")
}

// callsInstall reports whether a call is meant for a Service in the install namespace.
func callsInstall(set *Set, call webhook.Call) bool {
	namespace := call.Namespace()
	isOurs := slices.Contains([]string{"", placeholderNamespace, set.SourceNamespace}, namespace)
	// One in default is ours only if the bundle has it, since it then moves with the install.
	moves := set.Follows(namespace) && set.Find(kinds.Service, "", call.Name()) != nil
	return call.Name() != "" && (isOurs || moves)
}

// serviceData is what webhooks/service.yaml can use.
type serviceData struct {
	Name, App string
	Selector  map[string]string
	Port      int
}

// supplyWebhookServices adds the Services that webhooks in the install
// namespace are called through, where the sources lack them.
func supplyWebhookServices(
	cfg *config.Config, set *Set, controller workload.Workload, fromMarkers []*object.Object, report *diag.Report,
) {
	for _, o := range slices.Clone(set.Objects) {
		for _, call := range webhook.Calls(o.Root) {
			name := call.Name()
			if !callsInstall(set, call) || set.Resolve(kinds.Service, call.Namespace(), name) != nil {
				continue
			}
			pointAt(set, call.Service, name)
			if set.Find(kinds.Service, "", name) != nil {
				continue
			}
			if !slices.Contains(fromMarkers, o) {
				const message = "%s calls Service/%s, which the sources lack, " +
					"so the bundle adds it for the controller's port %d"
				report.Note(addedService.At(o.Pos, message, o.ID(), name, servingPort).On(o.ID().Label()))
			}
			port, _ := object.Int(call.Service, "port")
			data := serviceData{Name: name, App: cfg.Name, Selector: controller.Selector(), Port: cmp.Or(port, 443)}
			addFromTemplate(cfg, set, "webhooks/service.yaml", data, report)
		}
	}
}

// admitsCreation reports whether a webhook of the bundle must answer before a kind is created.
func admitsCreation(set *Set, kind object.GroupKind) bool {
	resource := set.Catalog.Resource(kind)
	matches := func(rule *object.Node) bool {
		lists := func(key string, wanted ...string) bool {
			isWanted := func(word string) bool { return word == "*" || slices.Contains(wanted, word) }
			return slices.ContainsFunc(object.Texts(rule, key), isWanted)
		}
		// The API server takes a subresource of * to stand for none, too.
		return lists("apiGroups", resource.Group) && lists("operations", "CREATE") &&
			lists("resources", resource.Plural, resource.Plural+"/*", "*/*")
	}
	for _, o := range set.OfKind(kinds.ValidatingWebhooks, kinds.MutatingWebhooks) {
		for _, hook := range object.Items(o.Root, "webhooks") {
			mustAnswer := object.Text(hook, "failurePolicy") != "Ignore"
			if mustAnswer && slices.ContainsFunc(object.Items(hook, "rules"), matches) {
				return true
			}
		}
	}
	return false
}
