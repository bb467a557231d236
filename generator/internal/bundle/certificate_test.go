package bundle

import (
	"encoding/base64"
	"testing"

	"k8s.io/client-go/util/cert"

	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/webhook"
	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

// caBundle holds a real certificate, as the API server wants it.
var caBundle = func() string {
	text, _, err := cert.GenerateSelfSignedCertKey("hooks", nil, nil)
	if err != nil {
		panic(err)
	}
	return base64.StdEncoding.EncodeToString(text)
}()

const (
	certManager = "certificates: cert-manager\n"
	injected    = ", annotations: {cert-manager.io/inject-ca-from: home/theirs}"
)

// hooks returns the configuration v and its Service, with more metadata and perhaps a caBundle.
func hooks(metadata, ca string) string {
	clientConfig := callsHooks
	if ca != "" {
		clientConfig += ", caBundle: " + ca
	}
	return hooksService + doc(validating, "v"+metadata, hook("a", clientConfig, ""))
}

var writesHooks = held("certs", allowing("update", "admissionregistration.k8s.io", "validatingwebhookconfigurations"))

func TestWhoGetsACertificate(t *testing.T) {
	caSources := func(b *Bundle) any {
		from := []string{}
		for _, o := range b.Objects {
			if source := object.Text(o.Root, "metadata", "annotations", webhook.InjectCA); source != "" {
				from = append(from, source)
			}
		}
		return from
	}
	const ours, none = "[[Certificate/app-webhook], [home/app-webhook]]", "[[], []]"
	check(t, each(ids("Certificate/*"), caSources), []example{
		{name: "webhooks without one do", sources: app + hooks("", ""), want: ours, notes: "added-certificate"},
		{name: "a placeholder is no CA", sources: app + hooks("", "Cg=="), want: ours, notes: "added-certificate"},
		{name: "none adds nothing", config: noCertificates, sources: app + hooks("", ""), want: none},
		{name: "a source's injection is kept", sources: app + hooks(injected, ""), want: "[[], [home/theirs]]"},
		{name: "cert-manager takes its place", config: certManager, sources: app + hooks(injected, ""), want: ours},
		{name: "the markers' webhooks share it", sources: app + hooks(injected, ""),
			marked: doc("MutatingWebhookConfiguration", "m", hook("b", asMarked, "")),
			want:   "[[], [home/theirs, home/theirs]]"},
		{name: "a real CA needs none", sources: app + hooks("", caBundle), want: none},
		{name: "nor does one that a patch brings", sources: app + hooks("", "Cg=="), want: none,
			config: "patches: [{target: " + validating + "/v, patch: [" +
				"{op: replace, path: /webhooks/0/clientConfig/caBundle, value: " + caBundle + "}]}]"},
		{name: "nor does a controller that may write it", sources: app + hooks("", "") + writesHooks, want: none},
		{name: "nor does a webhook with a URL", config: certManager, want: none,
			sources: app + doc(validating, "v", hook("a", "url: 'https://example.com'", ""))},
		{name: "it is valid for the Service's names", config: certManager, sources: app + hooks("", ""),
			show: at("Certificate/*", "spec.dnsNames[]"), want: "[hooks.home.svc, hooks.home.svc.cluster.local]"},
	})
}

func TestWhereTheCertificateIsMounted(t *testing.T) {
	const usual = "/tmp/k8s-webhook-server/serving-certs"
	mounting := func(folder, args, volume string) string {
		manager := "{name: c, image: i, args: [" + args + "], volumeMounts: [{name: v, mountPath: " + folder + "}]}"
		fields := "serviceAccountName: app, containers: [" + manager + "], volumes: [{name: v, " + volume + "}]"
		return workloadDoc("Deployment", "app, namespace: home", fields) + account + hooks("", "")
	}
	show := each(at("Deployment/*", containers+".volumeMounts[].mountPath"),
		at("Deployment/*", pod+".volumes[].secret.secretName"), at("Certificate/*", "spec.secretName"))
	check(t, show, []example{
		{name: "where controller-runtime looks, in the pods that serve", config: certManager,
			sources: app + deployment("b", "") + hooks("", ""),
			want:    "[[" + usual + "], [app-webhook-cert], [app-webhook-cert]]"},
		{name: "a Secret that is mounted there is the one to fill", config: certManager,
			sources: mounting(usual+"/", "", "secret: {secretName: own}"), want: "[[" + usual + "/], [own], [own]]"},
		{name: "a flag may name another folder, whose volume is replaced", config: certManager,
			sources: mounting("/tls", "--webhook-cert-path=/tls", "emptyDir: {}"),
			want:    "[[/tls], [app-webhook-cert], [app-webhook-cert]]"},
		{name: "another Secret is left alone", config: certManager,
			sources: mounting("/db", "", "secret: {secretName: db}"),
			want:    "[[/db, " + usual + "], [db, app-webhook-cert], [app-webhook-cert]]"},
	})
}

func TestAPatchCannotDeleteOurCertificate(t *testing.T) {
	b, report := example{config: certManager, sources: app + hooks("", "")}.build(t)
	fixture.Must(t, report.Err())
	var essential []string
	for _, o := range b.Objects {
		if b.CheckDeletion(o, o.Pos) != nil {
			essential = append(essential, o.ID().Kind)
		}
	}
	fixture.Equal(t, "what must stay", essential, []string{"Certificate", "Deployment", "Issuer", "ServiceAccount"})
}
