package helm

import (
	"slices"

	"github.com/bundle-gen/bundle-gen/generator/internal/format/helm/template"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/webhook"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/workload"
)

// addWebhooks lets an install change every admission webhook's policy.
func (c *chart) addWebhooks() {
	configurations := c.plan.OfKind(kinds.ValidatingWebhooks, kinds.MutatingWebhooks)
	if len(configurations) == 0 {
		return
	}
	seconds := schema{Type: count.Type, Minimum: new(1), Maximum: new(30)}
	policy := c.declare("webhooks.failurePolicy", oneOf("Fail", "Ignore").schema, "",
		"What the API server does when a webhook cannot be reached. Empty keeps each webhook's own.")
	timeout := c.declare("webhooks.timeoutSeconds", seconds, nil,
		"How long the API server waits for a webhook. null keeps each webhook's own.")
	for _, o := range configurations {
		c.edit(c.plan.EntryOf(o), func(d *draft) {
			for _, hook := range d.At("webhooks").Items() {
				c.override(hook, "failurePolicy", policy)
				c.override(hook, "timeoutSeconds", timeout)
			}
		})
	}
}

// override has a value take the place of a field's own while it is set.
func (c *chart) override(holder *template.Slot, key string, value pipeline) {
	own := holder.At(key)
	if data := own.Data(); data != nil {
		own.Set(template.Inline{Pipeline: value.Then("default", pipeline(object.JSON(data))).Then("toJson")})
	} else {
		holder.Set(template.Either(value, asJSON(c, value), own.Node()), key)
	}
}

// addCertificate lets an install bring its own certificate, in place of the one
// from cert-manager that we added.
func (c *chart) addCertificate() {
	serving := c.plan.Serving
	if serving == nil || c.forCRDs && !slices.ContainsFunc(serving.Callers, webhook.Converts) {
		return
	}
	if !c.forCRDs {
		c.useExistingSecret(c.declare("webhooks.existingSecret", text, "",
			"A TLS Secret in the install namespace with the webhooks' serving certificate. "+
				"With this and caBundle empty, cert-manager issues one."))
	}
	ca := c.declare("webhooks.caBundle", str, "",
		"The PEM text of the CA that signed the serving certificate, if cert-manager did not issue it.")
	isIssued := template.Not(c.include("ownCertificate"))
	for _, o := range []*object.Object{serving.Issuer, serving.Certificate} {
		if e := c.plan.EntryOf(o); e != nil {
			c.guard(e, isIssued)
		}
	}
	for _, o := range serving.Callers {
		e := c.plan.EntryOf(o)
		if e == nil { // a patch has deleted it
			continue
		}
		c.edit(e, func(d *draft) {
			if injection := d.At(annotationsPath.At(webhook.InjectCA)...); injection != nil {
				injection.Guard(isIssued)
			}
			for _, config := range clientConfigs(d) {
				config.Set(template.When(ca, template.Text{Pipeline: ca.Then("b64enc")}), "caBundle")
			}
		})
	}
}

// clientConfigs returns the draft's calls of Services, with those that a chart's patch has added.
func clientConfigs(d *draft) []*template.Slot {
	all := []*template.Slot{d.At("spec", "conversion", "webhook", "clientConfig")}
	for _, hook := range d.At("webhooks").Items() {
		all = append(all, hook.At("clientConfig"))
	}
	return slices.DeleteFunc(all, func(config *template.Slot) bool { return config.At("service") == nil })
}

// useExistingSecret lets a value name the Secret of each volume that holds the certificate.
func (c *chart) useExistingSecret(value pipeline) {
	secret := c.plan.Serving.Secret
	for _, source := range c.plan.Workloads() {
		c.edit(c.plan.EntryOf(source.Object), func(d *draft) {
			w, _ := workload.Of(d.variant.Tree)
			for _, volume := range w.Volumes() {
				name := d.At(volume.Path.At("secret", "secretName")...)
				if own := template.TextOf(name.Node()); volume.Secret == secret && own != "" {
					name.Set(template.Text{Pipeline: c.asText(value).Then("default", own)})
				}
			}
		})
	}
}
