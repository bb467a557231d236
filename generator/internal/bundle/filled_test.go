package bundle

import (
	"strings"
	"testing"

	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

func TestFieldsThatOthersFillIn(t *testing.T) {
	const ca = "webhooks[0].clientConfig.caBundle"
	writesSecrets := heldAtHome("certs", allowing("update", "", "secrets"))
	secret := func(fields string) string { return doc("Secret", "tls, namespace: home", fields) }
	for _, e := range []example{
		{name: "a placeholder for a CA is one", sources: app + hooks("", "Cg=="), want: ca},
		{name: "a real CA is not", sources: app + hooks("", caBundle)},
		{name: "but it is beside an injection", sources: app + hooks(injected, caBundle), want: ca,
			notes: "dropped-ca"},
		{name: "and where the controller may write it", sources: app + hooks("", caBundle) + writesHooks,
			want: ca, notes: "dropped-ca"},
		{name: "unless the bundle has its key",
			sources: app + hooks("", caBundle) + writesHooks + secret("stringData: {tls.key: k}")},
		{name: "or the config says none", config: noCertificates, sources: app + hooks("", caBundle) + writesHooks},
		{name: "or that right is a mere wildcard",
			sources: app + hooks("", caBundle) + held("all", allowing("'*'", "*", "'*'"))},
		{name: "an aggregated role's rules are", want: "rules", notes: "aggregated-rules",
			sources: app + doc("ClusterRole", "all",
				"aggregationRule: {clusterRoleSelectors: [{matchLabels: {a: b}}]}, "+allowing("get", "", "pods"))},
		{name: "an account's generated Secrets are, and its own are not", want: "secrets[1]",
			sources: app + doc("ServiceAccount", "b", "secrets: [{name: b-pull}, {name: b-token-x7k2p}]")},
		{name: "a token Secret's token is", want: "stringData.token",
			sources: app + secret("type: kubernetes.io/service-account-token, stringData: {token: t, own: o}")},
		{name: "a blank certificate that the controller writes is", want: "data.tls.crt",
			sources: app + writesSecrets + secret("data: {tls.crt: Cg==, password: ''}")},
		{name: "one that nobody writes is not", sources: app + secret("data: {tls.crt: ''}")},
		{name: "nor is one that a TLS Secret must have",
			sources: app + writesSecrets + secret("type: kubernetes.io/tls, data: {tls.crt: '', tls.key: ''}")},
		{name: "nor is one that a pod asks for", sources: writesSecrets + secret("data: {tls.crt: ''}") +
			controller("env: [{name: C, valueFrom: {secretKeyRef: {name: tls, key: tls.crt}}}]")},
	} {
		t.Run(e.name, func(t *testing.T) {
			b, built := e.build(t)
			fixture.Must(t, built.Err())
			var report diag.Report
			var filled []string
			for _, o := range b.Objects {
				for _, path := range b.FilledIn(o, &report) {
					filled = append(filled, path.Dotted())
				}
			}
			fixture.Equal(t, "the fields", strings.Join(filled, " "), e.want)
			fixture.Equal(t, "the notes", strings.Join(noteIDs(&report), " "), e.notes)
		})
	}
}
