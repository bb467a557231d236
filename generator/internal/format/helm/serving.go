package helm

import (
	"maps"
	"path"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/bundle-gen/bundle-gen/generator/internal/format/helm/template"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/olmrules"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/webhook"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/workload"
)

// serving is what exists for the webhooks to be called, whether the sources have it or we added it.
type serving struct {
	services, certificates []*object.Object
	// issuers are those that sign nothing else.
	issuers []*object.Object
}

func (c *chart) findServing() {
	s := &c.serving
	add := func(to *[]*object.Object, o *object.Object) {
		if o != nil && !slices.Contains(*to, o) {
			*to = append(*to, o)
		}
	}
	for _, o := range c.plan.Objects {
		calls := webhook.Calls(o.Root)
		for _, call := range calls {
			add(&s.services, c.plan.Find(kinds.Service, "", call.Name()))
		}
		if from := object.Text(o.Root, annotationsPath.At(webhook.InjectCA)...); from != "" && len(calls) > 0 {
			add(&s.certificates, c.plan.Find(kinds.Certificate, "", path.Base(from)))
		}
	}
	for _, certificate := range s.certificates {
		add(&s.issuers, c.issuerOf(certificate))
	}
	for _, other := range c.plan.OfKind(kinds.Certificate) {
		if !slices.Contains(s.certificates, other) {
			s.issuers = slices.DeleteFunc(s.issuers, func(o *object.Object) bool { return o == c.issuerOf(other) })
		}
	}
}

// issuerOf returns a certificate's Issuer, or nil if the bundle lacks it.
func (c *chart) issuerOf(certificate *object.Object) *object.Object {
	reference := object.Get(certificate.Root, "spec", "issuerRef")
	if kind := object.Text(reference, "kind"); kind != "" && kind != kinds.Issuer.Kind {
		return nil
	}
	return c.plan.Find(kinds.Issuer, certificate.Namespace(), object.Text(reference, "name"))
}

// addWebhookSwitch lets an install do without its admission webhooks.
func (c *chart) addWebhookSwitch() {
	configurations := c.plan.OfKind(kinds.ValidatingWebhooks, kinds.MutatingWebhooks)
	if len(configurations) == 0 || !c.isFree(object.Path{"webhooks", "enabled"}) {
		return
	}
	servesMore := slices.ContainsFunc(c.plan.Objects, func(o *object.Object) bool {
		return webhook.Converts(o) || o.Is(kinds.APIService)
	})
	description := "Install the admission webhooks. If not, their Service and cert-manager's certificate go too, " +
		"and the program gets " + c.plan.Config.WithoutWebhooks.OrUsual().String() + ". One that ignores that may not start."
	if servesMore {
		description = "Install the admission webhooks. Their Service and certificate stay, since the API server needs them."
	}
	enabled := c.declare("webhooks.enabled", boolean, true, description)
	c.guardAll(configurations, enabled)
	if servesMore {
		return
	}

	s := c.serving
	c.guardAll(slices.Concat(s.certificates, s.issuers), enabled)
	for _, service := range s.services {
		if len(object.Items(service.Root, "spec", "ports")) == 1 { // another port has another use
			c.guard(c.plan.EntryOf(service), enabled)
		}
	}
	for _, certificate := range s.certificates {
		c.unmount(object.Text(certificate.Root, "spec", "secretName"), enabled)
	}
	c.webhookServices = s.services
}

func (c *chart) guardAll(objects []*object.Object, condition pipeline) {
	for _, o := range objects {
		c.guard(c.plan.EntryOf(o), condition)
	}
}

// unmount has a Secret's volumes, their mounts and the flags that name those exist only under a condition.
func (c *chart) unmount(secret string, condition pipeline) {
	for _, source := range c.plan.Workloads() {
		c.edit(c.plan.EntryOf(source.Object), func(d *draft) {
			w, _ := workload.Of(d.variant.Tree)
			for _, path := range usesOfSecret(w, secret) {
				if slot := d.At(path...); slot != nil {
					slot.Guard(condition)
				}
			}
		})
	}
}

func usesOfSecret(w workload.Workload, secret string) []object.Path {
	var paths []object.Path
	var names []string
	for _, volume := range w.Volumes() {
		if volume.Secret == secret && secret != "" {
			paths = append(paths, volume.Path)
			names = append(names, volume.Name)
		}
	}
	for _, container := range w.Containers() {
		for i, mount := range object.Items(container.Node(), "volumeMounts") {
			if slices.Contains(names, object.Text(mount, "name")) {
				paths = append(paths, container.Path.At("volumeMounts").Index(i))
				paths = append(paths, certificateFlags(container, object.Text(mount, "mountPath"))...)
			}
		}
	}
	return paths
}

// certificateFlags returns the words that point at a folder, for whose files a controller would look at start-up.
func certificateFlags(container workload.Container, folder string) []object.Path {
	var paths []object.Path
	for _, flag := range olmrules.CertFlags {
		for _, use := range container.Flags().Uses(flag) {
			if path.Clean(use.Value) == path.Clean(folder) {
				paths = append(paths, container.Paths(use)...)
			}
		}
	}
	return paths
}

// tellOfWebhooks has a workload that serves webhooks told while they are off. That goes
// in front of its extra arguments and variables, so that the user's own still win.
func (c *chart) tellOfWebhooks(prefix object.Path, w workload.Workload) {
	serves := func(service *object.Object) bool { return w.IsSelectedBy(service, "spec", "selector") }
	if !slices.ContainsFunc(c.webhookServices, serves) {
		return
	}
	prepend := func(value string, items any) {
		group, key := groupOf(c.pathOf(prefix.At(value)))
		list := template.Quote(string(object.JSON(object.From(items))))
		c.prepareIf(template.Not(c.read("webhooks.enabled")), "values.prepend", group, template.Quote(key), list)
	}
	told := c.plan.Config.WithoutWebhooks.OrUsual()
	if len(told.Args) > 0 {
		prepend("extraArgs", told.Args)
	}
	var variables []corev1.EnvVar
	for _, name := range slices.Sorted(maps.Keys(told.Env)) {
		variables = append(variables, corev1.EnvVar{Name: name, Value: told.Env[name]})
	}
	if len(variables) > 0 {
		prepend("extraEnv", variables)
	}
}

// addIssuer lets the cluster's own issuer sign the webhooks' certificates.
func (c *chart) addIssuer() {
	s := c.serving
	if len(s.certificates) == 0 || !c.isFree(object.Path{"webhooks", "issuerRef"}) {
		return
	}
	reference := schema{
		Type:                 anyMap.Type,
		Properties:           map[string]*schema{"name": &str, "kind": &str, "group": &str},
		AdditionalProperties: closedMap,
		// Only the empty map needs no name.
		If:   &schema{MinProperties: 1},
		Then: &schema{Required: []string{"name"}},
	}
	issuer := c.declare("webhooks.issuerRef", reference, struct{}{},
		"The cert-manager issuer that signs the webhooks' certificate, such as {kind: ClusterIssuer, name: internal}. "+
			"It must put its CA into the Secret. Empty keeps the chart's own.")
	c.guardAll(s.issuers, template.Not(issuer))
	for _, certificate := range s.certificates {
		c.editAt(placeAt(c.plan.EntryOf(certificate), "spec"), func(_ *draft, spec *template.Slot) {
			spec.Set(template.Either(issuer, asYAML(c, issuer), spec.At("issuerRef").Node()), "issuerRef")
		})
	}
}
