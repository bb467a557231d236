package helm

import (
	"slices"
	"strconv"

	"github.com/bundle-gen/bundle-gen/generator/internal/bundle"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/plan"
)

// addWebhooks lets an install change every admission webhook's policy.
func (c *chart) addWebhooks() {
	configurations := c.plan.OfKind(kinds.ValidatingWebhooks, kinds.MutatingWebhooks)
	if len(configurations) == 0 {
		return
	}
	seconds := count
	seconds.Minimum, seconds.Maximum = new(1), new(30)
	values := map[string]string{
		"failurePolicy":  c.declare("webhooks.failurePolicy", oneOf("Fail", "Ignore").schema, "", "What the API server does when a webhook cannot be reached. Empty keeps each webhook's own."),
		"timeoutSeconds": c.declare("webhooks.timeoutSeconds", seconds, nil, "How long the API server waits for a webhook. null keeps each webhook's own."),
	}
	for _, o := range configurations {
		c.edit(c.plan.EntryOf(o), func(tree *object.Node) {
			for _, hook := range object.Items(tree, "webhooks") {
				for field, value := range values {
					written := when(value, inline(call("toJson", value)))
					if own := object.Get(hook, field); own != nil && !isPlaceholder(own) {
						written = inline(value + " | default " + string(object.JSON(own)) + " | toJson")
					} else if own != nil {
						written = either(written, otherwise("", own))
					}
					object.Set(hook, written, field)
				}
			}
		})
	}
}

// addCertificate lets an install bring its own certificate, in place of the one
// from cert-manager that we added.
func (c *chart) addCertificate() {
	serving := c.plan.Serving
	if serving == nil || c.forCRDs && !slices.ContainsFunc(serving.Callers, plan.Converts) {
		return
	}
	secret := c.read("webhooks.existingSecret")
	if !c.forCRDs {
		c.declare("webhooks.existingSecret", text, "", "A TLS Secret in the install namespace with the webhooks' serving certificate. With this and caBundle empty, cert-manager issues one.")
	}
	ca := c.declare("webhooks.caBundle", str, "", "The PEM text of the CA that signed the serving certificate, if cert-manager did not issue it.")
	issued := call("not", c.include("ownCertificate"))
	for _, o := range []*object.Object{serving.Issuer, serving.Certificate} {
		c.guard(c.plan.EntryOf(o), issued)
	}
	for _, o := range serving.Callers {
		c.edit(c.plan.EntryOf(o), func(tree *object.Node) {
			inject := annotationsPath.At(bundle.InjectCA)
			if from := object.Get(tree, inject...); from != nil {
				object.Set(tree, when(issued, from), inject...)
			}
			for _, path := range bundle.ClientConfigs(tree) {
				object.Set(tree, when(ca, quoted(ca+" | b64enc")), path.At("caBundle")...)
			}
		})
	}
	for _, workload := range bundle.Workloads(c.plan.Objects) {
		volumes := kinds.PodSpec(workload.ID().GroupKind).At("volumes")
		for i, volume := range object.Items(workload.Root, volumes...) {
			if object.Text(volume, "secret", "secretName") != serving.Secret {
				continue
			}
			name := strconv.Quote(serving.Secret)
			if !c.plan.Kept[object.ID{GroupKind: kinds.Secret, Name: serving.Secret}] {
				name = c.pipeline(plan.Piece{Kind: plan.ObjectName, Value: serving.Secret})
			}
			c.edit(c.plan.EntryOf(workload), func(tree *object.Node) {
				object.Set(tree, quoted(c.asText(secret)+" | "+call("default", name)), volumes.Index(i).At("secret", "secretName")...)
			})
		}
	}
}
