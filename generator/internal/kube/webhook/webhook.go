// Package webhook gives types to the places where an object has the API server
// call a Service: admission webhooks, and a CRD's conversion.
package webhook

import (
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

// InjectCA is the annotation that makes cert-manager fill in caBundle.
const InjectCA = "cert-manager.io/inject-ca-from"

// Call is a clientConfig that names a Service.
type Call struct {
	// Path is that of the clientConfig.
	Path object.Path
	// Service is the reference in it, as it lies in the object's tree.
	Service *object.Node
}

// Name returns the Service's name.
func (c Call) Name() string { return object.Text(c.Service, "name") }

// Namespace returns the Service's namespace.
func (c Call) Namespace() string { return object.Text(c.Service, "namespace") }

// ClientConfigs returns where an object has a clientConfig, or would.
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
	return paths
}

// Calls returns the object's calls of Services.
func Calls(root *object.Node) []Call {
	var calls []Call
	for _, path := range ClientConfigs(root) {
		if service := object.Get(root, path.At("service")...); object.IsMap(service) {
			calls = append(calls, Call{path, service})
		}
	}
	return calls
}

// Converts reports whether the object is a CRD with a conversion webhook.
func Converts(o *object.Object) bool { return o.Is(kinds.CRD) && len(Calls(o.Root)) > 0 }
