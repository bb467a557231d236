package olm

import (
	"cmp"
	"path"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/bundle-gen/bundle-gen/generator/internal/bundle"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/crd"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/olmrules"
	"github.com/bundle-gen/bundle-gen/generator/internal/plan"
)

// route is one webhook's way to its pods, in the service and in the CSV.
type route struct {
	// caller is the webhook's configuration, or the CRD that it converts.
	caller, service, server *item
	// port is that of the service's own Service.
	port       int32
	definition *object.Node
}

// takeWebhooks turns webhooks into definitions, from which OLM makes their
// configurations, their Service and their certificate.
func (w *writer) takeWebhooks() {
	for _, it := range w.take(func(it *item) bool { return kinds.IsWebhooks(it.ID().GroupKind) }) {
		for _, hook := range object.Items(it.Root, "webhooks") {
			w.defineAdmission(it, hook)
		}
		if w.plan.MayWrite(it.ID().GroupKind) || it.entry.Fixed {
			w.report.Notef(it.Pos, "the controller may manage %s and its certificate itself, but OLM replaces it, and mounts its own certificate at %s; unless olm.patches tells the binary so, its webhooks will fail", it.ID(), olmrules.WebhookCerts)
		}
	}
	for _, it := range w.items {
		if plan.Converts(it.Object) {
			w.defineConversion(it)
		}
	}
	w.take(func(it *item) bool { return w.servesOnlyWebhooks(it) && !it.entry.Fixed })
	w.nameWebhooks()
}

// servesOnlyWebhooks reports whether the item is a Service that OLM's stands in for.
func (w *writer) servesOnlyWebhooks(it *item) bool {
	var called []int32
	for _, r := range w.routes {
		if r.service == it {
			called = append(called, r.port)
		}
	}
	if len(called) == 0 {
		return false
	}
	for _, port := range object.As[[]corev1.ServicePort](it.Root, "spec", "ports") {
		if !slices.Contains(called, port.Port) {
			return false
		}
	}
	return true
}

// nameWebhooks gives each definition a name that OLM takes. No note says so, since
// only the API server's messages show it.
func (w *writer) nameWebhooks() {
	var names []string
	for _, r := range w.routes {
		names = append(names, object.Text(r.definition, "generateName"))
	}
	for i, name := range olmrules.WebhookNames(names) {
		object.Set(w.routes[i].definition, object.String(name), "generateName")
	}
}

// define starts the definition of a webhook that calls a Service. It returns nil
// if it reported an error.
func (w *writer) define(it *item, reference *object.Node, kind, name string) *object.Node {
	service, number := w.find(kinds.Service, object.Text(reference, "name")), cmp.Or(object.As[int32](reference, "port"), 443)
	server := slices.IndexFunc(w.deployments, func(d *item) bool {
		return service != nil && bundle.Selects(service.Object, object.Path{"spec", "selector"}, "", bundle.PodLabels(d.Object))
	})
	if server < 0 || object.Text(reference, "namespace") != namespaceMark {
		w.cannot(it, "OLM can call only the bundle's own Deployments, and none of them serves %s through a Service of the bundle", name)
		return nil
	}
	definition := object.From(struct {
		Type       string             `json:"type"`
		Name       string             `json:"generateName"`
		Deployment string             `json:"deploymentName"`
		Port       int32              `json:"containerPort"`
		Target     intstr.IntOrString `json:"targetPort"`
		Path       string             `json:"webhookPath,omitempty"`
	}{kind, name, w.deployments[server].Name(), number, targetOf(service, number), object.Text(reference, "path")})
	object.Append(w.csv, olmrules.Definitions, definition)
	w.routes = append(w.routes, route{it, service, w.deployments[server], number, definition})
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

func (w *writer) defineAdmission(it *item, hook *object.Node) {
	name, kind := object.Text(hook, "name"), olmrules.Validating
	if it.Is(kinds.MutatingWebhooks) {
		kind = olmrules.Mutating
	}
	definition := w.define(it, object.Get(hook, "clientConfig", "service"), kind, name)
	if definition == nil {
		return
	}
	for _, field := range olmrules.HookFields {
		if value := object.Get(hook, field); !object.IsNull(value) {
			object.Set(definition, value, field)
		}
	}
	for _, rule := range object.Items(hook, "rules") {
		if refused := olmrules.RefusedRule(rule); refused != "" {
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

func (w *writer) defineConversion(converted *item) {
	webhook := object.Get(converted.Root, "spec", "conversion", "webhook")
	reference := object.Get(webhook, "clientConfig", "service")
	definition := w.define(converted, reference, olmrules.Conversion, "convert."+converted.Name())
	if definition == nil {
		return
	}
	object.Set(definition, object.From([]string{converted.Name()}), "conversionCRDs")
	object.Set(definition, object.From(object.Texts(webhook, "conversionReviewVersions")), "admissionReviewVersions")
	object.Set(definition, object.String("None"), "sideEffects")
	if len(crd.Served(converted.Object)) == 0 {
		w.cannot(converted, "OLM converts only a CRD that the bundle owns, and this one serves no version")
	}
}

// pointConversions aims each CRD at the Service that OLM makes. OLM replaces all of
// this, but the CRD must be valid before it does.
func (w *writer) pointConversions() {
	for _, r := range w.routes {
		if !r.caller.Is(kinds.CRD) {
			continue
		}
		client := object.Get(r.caller.Root, "spec", "conversion", "webhook", "clientConfig")
		object.Set(client, object.String(olmrules.ServiceName(r.server.Name())), "service", "name")
		if port := object.As[int32](r.definition, "containerPort"); port != r.port {
			object.Set(client, object.From(port), "service", "port")
		}
		fillNamespace(client, w.offer.Namespace)
		object.Delete(client, "caBundle")
		deleteAnnotations(r.caller.Root, "inject-ca")
	}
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
	pod := podOf(d)
	served := len(w.served(d)) > 0
	for _, volume := range slices.Clone(object.Items(pod, "volumes")) {
		if object.Text(volume, "secret", "secretName") != secret || secret == "" {
			continue
		}
		had = true
		removeNamed(pod, "volumes", object.Text(volume, "name"))
		for _, c := range bundle.Containers(d.Object) {
			for _, mount := range removeNamed(c.Node(), "volumeMounts", object.Text(volume, "name")) {
				switch folder := path.Clean(object.Text(mount, "mountPath")); {
				case served && (folder == olmrules.WebhookCerts || folder == olmrules.APICerts):
				case !served && w.plan.Serving != nil && certificate.entry.Source == w.plan.Serving.Certificate:
				case served && repoint(c.Node(), folder):
					w.report.Notef(certificate.Pos, "under OLM, %s reads OLM's certificate in place of %s; it is valid for the Service %s only", d.ID(), certificate.ID(), olmrules.ServiceName(d.Name()))
				default:
					w.cannot(certificate, "%s reads its Secret at %s, and OLM provides a certificate only to webhooks, at %s", d.ID(), folder, olmrules.WebhookCerts)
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
				*n, found = *object.String(before + olmrules.WebhookCerts + after), true
			}
			return true
		})
	}
	return found
}
