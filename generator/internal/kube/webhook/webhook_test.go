package webhook

import (
	"testing"

	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

func TestTheServicesThatAnObjectCalls(t *testing.T) {
	const (
		admission  = "apiVersion: admissionregistration.k8s.io/v1, kind: "
		definition = "apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, "
		byService  = "{clientConfig: {service: {name: hooks, namespace: home}}}"
		byURL      = "{clientConfig: {url: 'https://example.com'}}"
	)
	for _, c := range []struct {
		name, fields string
		want         []string
		converts     bool
	}{
		{"each webhook makes a call",
			admission + "ValidatingWebhookConfiguration, webhooks: [" + byService + ", " + byService + "]",
			[]string{"webhooks[0].clientConfig home/hooks", "webhooks[1].clientConfig home/hooks"}, false},
		{"one with a URL makes none",
			admission + "MutatingWebhookConfiguration, webhooks: [" + byURL + ", " + byService + "]",
			[]string{"webhooks[1].clientConfig home/hooks"}, false},
		{"a CRD calls its conversion", definition + "spec: {conversion: {webhook: " + byService + "}}",
			[]string{"spec.conversion.webhook.clientConfig home/hooks"}, true},
		{"a CRD without one calls nothing", definition + "spec: {conversion: {strategy: None}}", nil, false},
		{"another kind's webhooks are its own affair",
			"apiVersion: acme.io/v1, kind: Hooks, webhooks: [" + byService + "]", nil, false},
	} {
		docs, err := object.Parse("test.yaml", []byte("{"+c.fields+"}"))
		fixture.Must(t, err)
		var got []string
		for _, call := range Calls(docs[0]) {
			got = append(got, call.Path.Dotted()+" "+call.Namespace()+"/"+call.Name())
		}
		fixture.Equal(t, c.name, got, c.want)
		fixture.Equal(t, c.name+": Converts", Converts(&object.Object{Root: docs[0]}), c.converts)
	}
}
