package registry

import (
	"cmp"
	"path"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/bundle-gen/bundle-gen/generator/internal/bundle"
	"github.com/bundle-gen/bundle-gen/generator/internal/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/olm"
	"github.com/bundle-gen/bundle-gen/generator/internal/plan"
)

// takeWebhooks turns webhooks into definitions, from which OLM makes their
// configurations, their Service and their certificate.
func (w *writer) takeWebhooks() {
	called := map[*item][]int32{}
	for _, it := range w.take(func(it *item) bool { return kinds.IsWebhooks(it.ID().GroupKind) }) {
		for _, hook := range object.Items(it.Root, "webhooks") {
			w.defineAdmission(it, hook, called)
		}
		if w.plan.MayWrite(it.ID().GroupKind) || it.entry.Fixed {
			w.report.Notef(it.Pos, "the controller may manage %s and its certificate itself, but OLM replaces it, and mounts its own certificate at %s; unless olm.patches tells the binary so, its webhooks will fail", it.ID(), olm.WebhookCerts)
		}
	}
	for _, it := range w.items {
		if plan.Converts(it.Object) {
			w.defineConversion(it, called)
		}
	}
	w.take(func(it *item) bool {
		ports := object.As[[]corev1.ServicePort](it.Root, "spec", "ports")
		if called[it] == nil {
			return false
		}
		onlyWebhooks := !slices.ContainsFunc(ports, func(p corev1.ServicePort) bool { return !slices.Contains(called[it], p.Port) })
		return onlyWebhooks && !it.entry.Fixed
	})
	for _, definition := range object.Items(w.csv, olm.Definitions...) {
		if clash := w.find(kinds.Service, olm.ServiceName(object.Text(definition, "deploymentName"))); clash != nil {
			w.cannot(clash, "OLM gives the webhooks a Service of that name")
		}
	}
}

// define starts the definition of a webhook that calls a Service. It returns nil
// if it reported an error.
func (w *writer) define(it *item, reference *object.Node, kind, name string, called map[*item][]int32) *object.Node {
	service, number := w.find(kinds.Service, object.Text(reference, "name")), cmp.Or(object.As[int32](reference, "port"), 443)
	server := slices.IndexFunc(w.deployments, func(d *item) bool {
		return service != nil && bundle.Selects(service.Object, object.Path{"spec", "selector"}, "", bundle.PodLabels(d.Object))
	})
	if server < 0 || object.Text(reference, "namespace") != namespaceMark {
		w.cannot(it, "OLM can call only the bundle's own Deployments, and none of them serves %s through a Service of the bundle", name)
		return nil
	}
	called[service] = append(called[service], number)
	definition := object.From(struct {
		Type       string             `json:"type"`
		Name       string             `json:"generateName"`
		Deployment string             `json:"deploymentName"`
		Port       int32              `json:"containerPort"`
		Target     intstr.IntOrString `json:"targetPort"`
		Path       string             `json:"webhookPath,omitempty"`
	}{kind, name, w.deployments[server].Name(), number, targetOf(service, number), object.Text(reference, "path")})
	if slices.ContainsFunc(object.Items(w.csv, olm.Definitions...), func(n *object.Node) bool {
		return object.Text(n, "type") == kind && object.Text(n, "generateName") == name
	}) {
		w.cannot(it, "OLM needs each webhook's name once, and %s is there twice", name)
	}
	object.Append(w.csv, olm.Definitions, definition)
	return definition
}

func targetOf(service *item, number int32) intstr.IntOrString {
	for _, port := range object.As[[]corev1.ServicePort](service.Root, "spec", "ports") {
		if port.Port == number && port.TargetPort != (intstr.IntOrString{}) {
			return port.TargetPort
		}
	}
	return intstr.FromInt32(number)
}

func (w *writer) defineAdmission(it *item, hook *object.Node, called map[*item][]int32) {
	name, kind := object.Text(hook, "name"), olm.Validating
	if it.Is(kinds.MutatingWebhooks) {
		kind = olm.Mutating
	}
	definition := w.define(it, object.Get(hook, "clientConfig", "service"), kind, name, called)
	if definition == nil {
		return
	}
	for _, field := range olm.HookFields {
		if value := object.Get(hook, field); !object.IsNull(value) {
			object.Set(definition, value, field)
		}
	}
	for _, rule := range object.Items(hook, "rules") {
		if refused := olm.RefusedRule(rule); refused != "" {
			w.cannot(it, "OLM refuses a webhook for %s", refused)
		}
	}
	asWritten := func(tree *object.Node) *object.Node {
		hooks := object.Items(tree, "webhooks")
		return append([]*object.Node{nil}, hooks...)[object.Named(hooks, name)+1]
	}
	for _, field := range []string{"namespaceSelector", "matchConditions"} {
		if n := object.Get(asWritten(it.entry.Object.Root), field); n != nil && len(n.Content) > 0 {
			w.report.Notef(it.Pos, "OLM has no place for the %s of the webhook %s, so it is also asked about what that would have kept out", field, name)
		}
	}
	scoped := it.entry.Variants[plan.WatchingOthers]
	if w.bothScopes() && (scoped == nil || len(object.Items(asWritten(scoped.Tree), "rules")) < len(object.Items(hook, "rules"))) {
		w.report.Notef(it.Pos, "under OLM the webhook %s is asked about cluster-scoped resources in every mode, also where the install watches one namespace", name)
	}
}

func (w *writer) defineConversion(crd *item, called map[*item][]int32) {
	webhook := object.Get(crd.Root, "spec", "conversion", "webhook")
	reference := object.Get(webhook, "clientConfig", "service")
	definition := w.define(crd, reference, olm.Conversion, "convert."+crd.Name(), called)
	if definition == nil {
		return
	}
	object.Set(definition, object.From([]string{crd.Name()}), "conversionCRDs")
	object.Set(definition, object.From(object.Texts(webhook, "conversionReviewVersions")), "admissionReviewVersions")
	object.Set(definition, object.String("None"), "sideEffects")
	// OLM replaces all of this, but the CRD must be valid before it does.
	object.Set(reference, object.String(olm.ServiceName(object.Text(definition, "deploymentName"))), "name")
	fillNamespace(reference, w.offer.Namespace)
	object.Delete(webhook, "clientConfig", "caBundle")
	deleteAnnotations(crd.Root, "inject-ca")
}

// takeCertificates leaves cert-manager's objects out, and points those who
// mounted their Secrets to the certificate that OLM mounts.
func (w *writer) takeCertificates() {
	for _, it := range w.take(func(it *item) bool { return it.Is(kinds.Certificate) || it.Is(kinds.Issuer) }) {
		mounted := it.Is(kinds.Issuer)
		for _, d := range w.deployments {
			mounted = it.Is(kinds.Certificate) && w.unmount(d, it, object.Text(it.Root, "spec", "secretName")) || mounted
		}
		if !mounted {
			w.report.Notef(it.Pos, "the OLM bundle leaves out %s, which no Deployment mounts, so nothing issues its Secret. Listing it under olm.omit confirms that", it.ID())
		}
	}
	for _, it := range w.items {
		deleteAnnotations(it.Root, bundle.InjectCA)
	}
}

// unmount reports whether the Deployment had the Secret.
func (w *writer) unmount(d, certificate *item, secret string) (had bool) {
	pod := object.Get(d.Root, kinds.PodSpec(kinds.Deployment)...)
	served := slices.ContainsFunc(object.Items(w.csv, olm.Definitions...), func(n *object.Node) bool { return object.Text(n, "deploymentName") == d.Name() })
	for _, volume := range slices.Clone(object.Items(pod, "volumes")) {
		if object.Text(volume, "secret", "secretName") != secret || secret == "" {
			continue
		}
		had = true
		removeNamed(pod, "volumes", object.Text(volume, "name"))
		for _, c := range bundle.Containers(d.Object) {
			for _, mount := range removeNamed(c.Node(), "volumeMounts", object.Text(volume, "name")) {
				switch folder := path.Clean(object.Text(mount, "mountPath")); {
				case served && folder == olm.WebhookCerts, !served && w.plan.Serving != nil && certificate.entry.Source == w.plan.Serving.Certificate:
				case served && repoint(c.Node(), folder):
					w.report.Notef(certificate.Pos, "under OLM, %s reads OLM's certificate in place of %s; it is valid for the Service %s only", d.ID(), certificate.ID(), olm.ServiceName(d.Name()))
				default:
					w.cannot(certificate, "%s reads its Secret at %s, and OLM provides a certificate only to webhooks, at %s", d.ID(), folder, olm.WebhookCerts)
				}
			}
		}
	}
	return had
}

func removeNamed(n *object.Node, list, name string) (removed []*object.Node) {
	for i, each := range slices.Backward(slices.Clone(object.Items(n, list))) {
		if object.Text(each, "name") == name {
			object.Delete(n, object.Path{list}.Index(i)...)
			removed = append(removed, each)
		}
	}
	if len(object.Items(n, list)) == 0 {
		object.Delete(n, list)
	}
	return removed
}

// repoint changes the settings that name a folder to OLM's, and reports whether there are any.
func repoint(container *object.Node, folder string) (found bool) {
	for _, list := range []string{"command", "args", "env"} {
		object.Walk(object.Get(container, list), func(_ object.Path, n *object.Node) bool {
			before, after, named := strings.Cut(object.Text(n), folder)
			if named && (before == "" || strings.HasSuffix(before, "=")) && (after == "" || after[0] == '/') {
				*n, found = *object.String(before + olm.WebhookCerts + after), true
			}
			return true
		})
	}
	return found
}
