package bundle

import (
	"testing"

	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

const validating = "ValidatingWebhookConfiguration"

// hook returns a configuration's one webhook, with the fields of its clientConfig and more of its own.
func hook(name, clientConfig, more string) string {
	return "webhooks: [{name: " + name + ".acme.io, sideEffects: None, admissionReviewVersions: [v1], " +
		"clientConfig: {" + clientConfig + "}, " + more + "}]"
}

func service(name, selects, port string) string {
	spec := "spec: {selector: {app: " + selects + "}, ports: [{port: 443, targetPort: " + port + "}]}"
	return doc("Service", name+", namespace: home", spec)
}

const (
	noCertificates = "certificates: none\n"
	callsHooks     = "service: {name: hooks, namespace: home}"
	// asMarked is the clientConfig that controller-gen writes.
	asMarked = "service: {name: webhook-service, namespace: system, path: /new}"
)

var hooksService = service("hooks", "app", "9443")

func TestWebhooksFromMarkers(t *testing.T) {
	marked := doc(validating, "validating-webhook-configuration", hook("a", asMarked, "failurePolicy: Ignore"))
	const own = "failurePolicy: Fail, objectSelector: {matchLabels: {a: b}}"
	check(t, each(ids(validating+"/*"), at("*", "webhooks[].clientConfig.service.name"), ids("Service/*")), []example{
		{name: "one alone gets a configuration and a Service", config: noCertificates, sources: app, marked: marked,
			want: "[[" + validating + "/app-validating-webhook], [app-webhook], [Service/app-webhook]]"},
		{name: "it calls the Service for the controller's port 9443", config: noCertificates, marked: marked,
			sources: app + service("a", "app", "8080") + service("b", "other", "9443") + hooksService,
			show:    at("*", "webhooks[].clientConfig.service.name"), want: "[hooks]"},
		{name: "it joins the others, and calls their Service", config: noCertificates, marked: marked,
			sources: app + service("hooks", "app", "8443") + doc(validating, "theirs", hook("b", callsHooks, "")),
			want:    "[[" + validating + "/theirs], [hooks, hooks], [Service/hooks]]"},
		{name: "a Service in another namespace is not the controller's", config: noCertificates, marked: marked,
			sources: app + hooksService +
				doc(validating, "theirs", hook("b", "service: {name: far, namespace: away}", "")),
			want: "[[" + validating + "/theirs], [far, hooks], [Service/hooks]]"},
		{name: "one of the same name gives its path and policies, and no more", config: noCertificates, marked: marked,
			sources: app + hooksService + doc(validating, "theirs", hook("a", callsHooks, own)),
			show: each(at("theirs", "webhooks[].clientConfig.service"), at("theirs", "webhooks[].failurePolicy"),
				at("theirs", "webhooks[].objectSelector.matchLabels")),
			want: "[[{name: hooks, namespace: home, path: /new}], [Ignore], [{a: b}]]"},
	})
}

func TestTheServiceOfAManifestsWebhook(t *testing.T) {
	calling := func(reference string) string { return doc(validating, "v", hook("a", "service: {"+reference+"}", "")) }
	check(t, each(at("v", "webhooks[].clientConfig.service.namespace"), ids("Service/*")), []example{
		{name: "a missing one is added for the controller's pods", config: noCertificates, notes: "added-service",
			sources: app + calling("name: hooks, namespace: home, port: 8443"), show: at("Service/hooks", "spec"),
			want: "[{selector: {app: app}, ports: [{name: https, port: 8443, protocol: TCP, targetPort: 9443}]}]"},
		{name: "kubebuilder's namespace system is the install's", config: noCertificates,
			sources: app + hooksService + calling("name: hooks, namespace: system"), want: "[[home], [Service/hooks]]"},
		{name: "one elsewhere is someone else's", sources: app + calling("name: hooks, namespace: away"),
			want: "[[away], []]"},
	})
}

func TestConversion(t *testing.T) {
	hub := []object.GroupKind{{Group: "acme.io", Kind: "Widget"}}
	twoVersions := widgets("Namespaced", "{type: object}", "v2")
	check(t, at("widgets.acme.io", "spec.conversion.webhook.clientConfig.service"), []example{
		{name: "a hub with several versions gets a webhook", config: noCertificates, sources: app, marked: twoVersions,
			hubs: hub, want: "[{name: app-webhook, namespace: home, path: /convert}]"},
		{name: "one version needs none", sources: app, marked: widgetCRD, hubs: hub, want: "[]"},
		{name: "without a hub there is none", sources: app, marked: twoVersions, want: "[]"},
	})
}
