package diff

import (
	"fmt"
	"strings"
	"testing"

	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

func TestALostCAIsReported(t *testing.T) {
	const (
		injected  = "cert-manager.io/inject-ca-from: home/cert"
		openShift = "service.beta.openshift.io/inject-cabundle: 'true'"
		service   = "service: {name: web, namespace: home}"
		bundled   = service + ", caBundle: Zm9v"
		writer    = `
---
{apiVersion: v1, kind: Pod, metadata: {name: app}, spec: {serviceAccountName: app, containers: [{name: c}]}}
---
{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: app}, rules: [
  {apiGroups: [admissionregistration.k8s.io], resources: [validatingwebhookconfigurations], verbs: [patch]}]}
---
{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRoleBinding, metadata: {name: app},
  roleRef: {kind: ClusterRole, name: app}, subjects: [{kind: ServiceAccount, name: app, namespace: home}]}`
	)
	shape := func(text string) func(annotation, config string) string {
		return func(annotation, config string) string { return fmt.Sprintf(text, annotation, config) }
	}
	hook := shape(`{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingWebhookConfiguration,
  metadata: {name: hooks, annotations: {%s}}, webhooks: [{name: a.example.com, clientConfig: {%s}}]}`)
	api := shape(`{apiVersion: apiregistration.k8s.io/v1, kind: APIService,
  metadata: {name: v1.example.com, annotations: {%s}}, spec: {%s}}`)
	crd := shape(`{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition,
  metadata: {name: pots.example.com, annotations: {%s}}, spec: {group: example.com, scope: Cluster,
  names: {kind: Pot, plural: pots}, versions: [{name: v1, served: true, storage: true}],
  conversion: {strategy: Webhook, webhook: {clientConfig: {%s}}}}}`)
	bare := hook("", service)

	for name, test := range map[string]struct{ old, next, want string }{
		"an annotation":           {hook(injected, service), bare, "ca-lost"},
		"OpenShift's annotation":  {hook(openShift, service), bare, "ca-lost"},
		"a caBundle":              {hook("", bundled), bare, "ca-lost"},
		"for a placeholder":       {hook(injected, service), hook("", service+", caBundle: Cg=="), "ca-lost"},
		"a renamed configuration": {hook(injected, service), strings.Replace(bare, "hooks,", "other,", 1), "ca-lost"},
		"a renamed webhook":       {hook(injected, service), strings.Replace(bare, "a.example", "b.example", 1), "ca-lost"},
		"a conversion":            {crd(injected, service), crd("", service), "ca-lost"},
		"an APIService":           {api(injected, service), api("", service), "ca-lost"},
		"beside an old right":     {hook(injected, service) + writer, bare + writer, "ca-lost"},

		"for a new right":        {hook(injected, service), bare + writer, "ca-unseen"},
		"a caBundle for a right": {hook("", bundled) + writer, bare + writer, "ca-unseen"},
		"for a URL":              {hook(injected, service), hook("", "url: 'https://hooks.invalid'"), "ca-unseen"},

		"for a caBundle":       {hook(injected, service), hook("", bundled), ""},
		"for an annotation":    {hook("", bundled), hook(injected, service), ""},
		"for another injector": {hook(injected, service), hook(openShift, service), ""},
		"only a placeholder":   {hook("", service+", caBundle: Cg=="), bare, ""},
		"with its webhook":     {hook(injected, service), "", ""},
		"no longer checked":    {api(injected, service), api("", service+", insecureSkipTLSVerify: true"), ""},
	} {
		r := New()
		r.Compare(installOf(t, test.old), installOf(t, test.next))
		got := ""
		for _, line := range lines(r) {
			if id, _, _ := strings.Cut(line, ":"); strings.HasPrefix(id, "ca-") {
				got += id
			}
		}
		fixture.Equal(t, name, got, test.want)
		fixture.Equal(t, "whether it breaks: "+name, len(r.Breaking) > 0, test.want == "ca-lost")
	}
}
