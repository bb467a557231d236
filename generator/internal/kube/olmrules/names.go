package olmrules

import (
	"slices"
	"strconv"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

// The rules for OLM v0 mirror certresources.go and webhook.go, in
// pkg/controller/install of operator-lifecycle-manager at 992bb0977.

const (
	serviceSuffix = "-service"
	certSuffix    = "-cert"
	// ServerNameLimit is the length of a Deployment's name that leaves room for its Service's.
	ServerNameLimit = kinds.NameLimit - len(serviceSuffix)
)

// ServiceName returns the name of the Service that OLM v1 gives a Deployment's
// webhooks. OLM v0 neither cuts the name nor replaces its dots, so the two agree
// only on one that ServerName returned.
func ServiceName(deployment string) string {
	name := strings.ReplaceAll(deployment, ".", "-")
	return name[:min(len(name), ServerNameLimit)] + serviceSuffix
}

// SecretName returns the name of the Secret with a Deployment's serving certificate.
func SecretName(deployment string) string { return ServiceName(deployment) + certSuffix }

// CertificateName returns the name of the Certificate that OLM v1 asks cert-manager for.
func CertificateName(deployment string) string {
	service := ServiceName(deployment)
	return service[:min(len(service), kinds.NameLimit-len(certSuffix))] + certSuffix
}

// Derived returns the objects that OLM v0 makes, or overwrites, for a Deployment
// that serves webhooks.
func Derived(deployment string) []object.ID {
	service := ServiceName(deployment)
	secret := SecretName(deployment)
	return []object.ID{
		{GroupKind: kinds.Service, Name: service},
		{GroupKind: kinds.Secret, Name: secret},
		{GroupKind: kinds.Role, Name: secret},
		{GroupKind: kinds.RoleBinding, Name: secret},
		{GroupKind: kinds.ClusterRoleBinding, Name: service + "-system:auth-delegator"},
	}
}

// ServerName returns the name nearest to a Deployment's own that is not taken, and
// from which OLM v0 derives a valid name for a Service.
func ServerName(deployment string, taken func(name string) bool) string {
	stem := strings.ReplaceAll(deployment, ".", "-")
	if stem[0] <= '9' {
		stem = "app-" + stem // a Service's name starts with a letter
	}
	free := kinds.Free(stem, func(name string) bool { return taken(kinds.Fit(name, ServerNameLimit)) })
	return kinds.Fit(free, ServerNameLimit)
}

// WebhookNames returns a generateName for each webhook of a CSV. OLM v0 uses it as
// a label's value, and takes each only once, whatever the webhook's type. The first
// webhook with a name that fits keeps it.
func WebhookNames(wanted []string) []string {
	names := make([]string, 0, len(wanted))
	for _, own := range wanted {
		taken := func(name string) bool {
			return slices.Contains(names, name) || name != own && slices.Contains(wanted, name)
		}
		name := fitWebhookName(own)
		for n := 2; taken(name); n++ {
			first, _, _ := strings.Cut(own, ".")
			name = fitWebhookName(first + "-" + strconv.Itoa(n) + own[len(first):])
		}
		names = append(names, name)
	}
	return names
}

// fitWebhookName cuts a name, and keeps the three segments that the API server asks for.
func fitWebhookName(name string) string {
	const domain = ".webhook.olm"
	cut := kinds.Fit(name, kinds.NameLimit)
	if cut == name || strings.Count(cut, ".") >= 2 {
		return cut
	}
	return kinds.Fit(name, kinds.NameLimit-len(domain)) + domain
}
