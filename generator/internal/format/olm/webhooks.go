package olm

import (
	"cmp"
	"slices"

	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/crd"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/olmrules"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/webhook"
	"github.com/bundle-gen/bundle-gen/generator/internal/plan"
)

var managedCertificate = diag.NewNote("olm-managed-certificate",
	"A controller may manage a webhook's certificate that OLM manages instead.",
	"turn off the controller's own certificate management with olm.patches")

// defaultPort is the one that the API server calls if a webhook names none.
const defaultPort = 443

// route is one webhook's way to its pods, in the service and in the CSV.
type route struct {
	// caller is the webhook's configuration, or the CRD that it converts.
	caller, service, server *plan.Member
	// port is that of the service's own Service.
	port       int
	definition *object.Node
}

// definition is what each type of the CSV's webhook definitions has.
type definition struct {
	Type       string             `json:"type"`
	Name       string             `json:"generateName"`
	Deployment string             `json:"deploymentName"`
	Port       int                `json:"containerPort"`
	Target     intstr.IntOrString `json:"targetPort"`
	Path       string             `json:"webhookPath,omitempty"`
}

// takeWebhooks turns webhooks into definitions, from which OLM makes their
// configurations, their Service and their certificate.
func (w *writer) takeWebhooks() {
	for _, m := range w.union.Take(func(m *plan.Member) bool { return kinds.IsWebhooks(m.ID().GroupKind) }) {
		for _, hook := range object.Items(m.Root, "webhooks") {
			w.defineAdmission(m, hook)
		}
		if w.plan.Access.MayWrite(m.ID().GroupKind) || m.Entry.Fixed {
			note := noteOn(managedCertificate, m, "the controller may manage %s and its certificate itself, "+
				"but OLM replaces it, and mounts its own certificate at %s", m.ID(), olmrules.WebhookCerts)
			w.report.Note(note.Advise("unless olm.patches tells the controller so, its webhooks will fail"))
		}
	}
	for _, m := range w.union.Members {
		if webhook.Converts(m.Object) {
			w.defineConversion(m)
		}
	}
	w.union.Take(func(m *plan.Member) bool { return w.servesOnlyWebhooks(m) && !m.Entry.Fixed })
	w.nameWebhooks()
}

// servesOnlyWebhooks reports whether the member is a Service that OLM's stands in for.
func (w *writer) servesOnlyWebhooks(m *plan.Member) bool {
	var called []int
	for _, r := range w.routes {
		if r.service == m {
			called = append(called, r.port)
		}
	}
	if len(called) == 0 {
		return false
	}
	for _, port := range object.Items(m.Root, "spec", "ports") {
		if number, _ := object.Int(port, "port"); !slices.Contains(called, number) {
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
func (w *writer) define(caller *plan.Member, reference *object.Node, kind, name string) *object.Node {
	service := w.union.Find(kinds.Service, object.Text(reference, "name"))
	server := w.serverOf(service)
	if server == nil || object.Text(reference, "namespace") != plan.UnknownNamespace {
		w.cannot(caller, "OLM can call only the bundle's own Deployments, "+
			"and none of them serves %s through a Service of the bundle", name)
		return nil
	}
	port := portAt(reference, "port")
	defined := object.From(definition{
		Type:       kind,
		Name:       name,
		Deployment: server.Name(),
		Port:       port,
		Target:     targetOf(service, port),
		Path:       object.Text(reference, "path"),
	})
	object.Append(w.csv, olmrules.Definitions, defined)
	w.routes = append(w.routes, route{caller: caller, service: service, server: server, port: port, definition: defined})
	return defined
}

// serverOf returns the first Deployment whose pods a Service selects, or nil.
func (w *writer) serverOf(service *plan.Member) *plan.Member {
	if service == nil {
		return nil
	}
	for _, d := range w.deployments {
		if podsOf(d).IsSelectedBy(service.Object, "spec", "selector") {
			return d
		}
	}
	return nil
}

func portAt(n *object.Node, key string) int {
	port, _ := object.Int(n, key)
	return cmp.Or(port, defaultPort)
}

// targetPort reads that of a Service's port or of a definition. Without one, it is the port itself.
func targetPort(n *object.Node, port int) intstr.IntOrString {
	if name := object.Text(n, "targetPort"); name != "" {
		return intstr.FromString(name)
	}
	number, _ := object.Int(n, "targetPort")
	return intstr.FromInt(cmp.Or(number, port))
}

// targetOf returns the pods' port to which a port of the Service leads.
func targetOf(service *plan.Member, port int) intstr.IntOrString {
	for _, item := range object.Items(service.Root, "spec", "ports") {
		if number, _ := object.Int(item, "port"); number == port && object.Get(item, "targetPort") != nil {
			return targetPort(item, port)
		}
	}
	return intstr.FromInt(port)
}

func (w *writer) defineAdmission(m *plan.Member, hook *object.Node) {
	kind := olmrules.Validating
	if m.Is(kinds.MutatingWebhooks) {
		kind = olmrules.Mutating
	}
	defined := w.define(m, object.Get(hook, "clientConfig", "service"), kind, object.Text(hook, "name"))
	if defined == nil {
		return
	}
	for _, field := range olmrules.HookFields {
		if value := object.Get(hook, field); !object.IsNull(value) {
			object.Set(defined, value, field)
		}
	}
	for _, rule := range object.Items(hook, "rules") {
		if refused := olmrules.RefusedRule(rule); refused != "" {
			w.cannot(m, "OLM refuses a webhook for %s", refused)
		}
	}
	w.warnOfReach(m, hook)
}

// warnOfReach says what a webhook is asked about under OLM alone.
func (w *writer) warnOfReach(m *plan.Member, hook *object.Node) {
	name := object.Text(hook, "name")
	// The member may also have namespace scope's selector, which OLM's own stands in for.
	written := object.NamedItem(object.Items(m.Entry.Object.Root, "webhooks"), name)
	for _, field := range []string{"namespaceSelector", "matchConditions"} {
		if n := object.Get(written, field); n != nil && len(n.Content) > 0 {
			w.report.Note(noteOn(lostField, m,
				"OLM has no place for the %s of the webhook %s, "+
					"so it is also called for requests that would have been excluded",
				field, name))
		}
	}
	if w.union.SeesBeyondWatched(m, hook) {
		w.report.Note(noteOn(oneScope, m,
			"under OLM the webhook %s is called for cluster-scoped resources in every mode, "+
				"also where the install watches one namespace",
			name))
	}
}

var conversionPath = object.Path{"spec", "conversion", "webhook"}

func (w *writer) defineConversion(converted *plan.Member) {
	conversion := object.Get(converted.Root, conversionPath...)
	reference := object.Get(conversion, "clientConfig", "service")
	defined := w.define(converted, reference, olmrules.Conversion, "convert."+converted.Name())
	if defined == nil {
		return
	}
	object.Set(defined, object.From([]string{converted.Name()}), "conversionCRDs")
	object.Set(defined, object.From(object.Texts(conversion, "conversionReviewVersions")), "admissionReviewVersions")
	object.Set(defined, object.String("None"), "sideEffects")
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
		client := object.Get(r.caller.Root, conversionPath.At("clientConfig")...)
		object.Set(client, object.String(olmrules.ServiceName(r.server.Name())), "service", "name")
		if port := portAt(r.definition, "containerPort"); port != r.port {
			object.Set(client, object.From(port), "service", "port")
		}
		plan.FillNamespace(client, w.union.Offer.Namespace)
		object.Delete(client, "caBundle")
		r.caller.DeleteAnnotations("inject-ca")
	}
}
