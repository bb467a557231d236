// Package olmrules is what we know about registry+v1 bundles, and about what OLM makes
// of them. The source, the format and `render --config` share it.
package olmrules

import (
	"slices"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/workload"
)

// CSV is the kind that describes a bundle's install.
var CSV = object.GroupKind{Group: "operators.coreos.com", Kind: "ClusterServiceVersion"}

// Where a CSV has its install, its webhooks and its own APIs.
var (
	Strategy         = object.Path{"spec", "install", "spec"}
	Definitions      = object.Path{"spec", "webhookdefinitions"}
	OwnedCRDs        = object.Path{"spec", "customresourcedefinitions", "owned"}
	OwnedAPIServices = object.Path{"spec", "apiservicedefinitions", "owned"}
)

// Annotations of a bundle, of its CSV, and those that OLM puts on its pods.
const (
	BundlePrefix       = "operators.operatorframework.io.bundle."
	SuggestedNamespace = "operatorframework.io/suggested-namespace"
	TargetNamespaces   = "olm.targetNamespaces"
	OperatorNamespace  = "olm.operatorNamespace"
)

// Where OLM mounts a serving certificate, in a Deployment that serves webhooks.
const (
	WebhookCerts = "/tmp/k8s-webhook-server/serving-certs"
	APICerts     = "/apiserver.local.config/certificates"
)

// The names of the volumes that OLM mounts there. They replace any of the same name.
const (
	WebhookVolume = "webhook-cert"
	APIVolume     = "apiservice-cert"
)

// CertFlags are those that tell a controller where its serving certificate is.
var CertFlags = []string{"--webhook-cert-path", "--webhook-cert-dir", "--cert-dir"}

// The types of webhook definition.
const (
	Validating = "ValidatingAdmissionWebhook"
	Mutating   = "MutatingAdmissionWebhook"
	Conversion = "ConversionWebhook"
)

// InstallModes are the types of install mode that a CSV can have.
var InstallModes = []string{"AllNamespaces", "OwnNamespace", "SingleNamespace", "MultiNamespace"}

// Configurations are the kinds that OLM makes of the admission types.
var Configurations = map[string]object.GroupKind{
	Validating: kinds.ValidatingWebhooks,
	Mutating:   kinds.MutatingWebhooks,
}

// HookFields are those that a webhook and its definition have in common.
var HookFields = []string{
	"admissionReviewVersions", "failurePolicy", "matchPolicy", "objectSelector", "reinvocationPolicy", "rules",
	"sideEffects", "timeoutSeconds",
}

// FieldPath is how the downward API names a pod's annotation.
func FieldPath(annotation string) string { return workload.AnnotationField(annotation) }

// RefusedRule returns what OLM does not let a webhook's rule name, or "".
func RefusedRule(rule *object.Node) string {
	for _, group := range object.Texts(rule, "apiGroups") {
		// Each version of OLM guards its own group.
		if group == "*" || group == CSV.Group || group == "olm.operatorframework.io" {
			return "the API group " + group
		}
		if group == kinds.AdmissionGroup && slices.ContainsFunc(object.Texts(rule, "resources"), coversConfigurations) {
			return "webhook configurations"
		}
	}
	return ""
}

func coversConfigurations(resource string) bool {
	return resource == "*" || strings.Contains(strings.ToLower(resource), "webhookconfiguration")
}
