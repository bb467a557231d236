package olm

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/olmrules"
)

func (r *reader) addWebhooks() {
	for i, w := range r.spec.WebhookDefinitions {
		at := olmrules.Definitions.Index(i)
		deployment := r.find(kinds.Deployment, w.DeploymentName)
		name := strings.TrimSuffix(w.GenerateName, "-")
		kind, admits := olmrules.Configurations[string(w.Type)]
		switch {
		case deployment == nil:
			r.report.Errorf(r.csv.PosOf(at...),
				"the webhook %s is served by the Deployment %q, which the bundle lacks", name, w.DeploymentName)
		case w.Type == olmrules.Conversion:
			r.convert(w, r.serve(deployment, w, at), at)
		case !admits || r.find(kind, name) != nil:
			r.report.Errorf(r.csv.PosOf(at...), "the webhook %s needs a generateName of its own, and the type %s, %s or %s",
				name, olmrules.Validating, olmrules.Mutating, olmrules.Conversion)
		default:
			hook := r.hook(name, w, at)
			object.Set(hook, r.serve(deployment, w, at), "clientConfig", "service")
			object.Set(r.add(kind, name, at...).Root, object.List(hook), "webhooks")
		}
	}
}

// hook returns the admission webhook that the CSV describes at a path, without its Service.
func (r *reader) hook(name string, w v1alpha1.WebhookDescription, at object.Path) *object.Node {
	hook := object.Map()
	object.Set(hook, object.String(name), "name")
	for _, field := range olmrules.HookFields {
		value := object.Get(r.csv.Root, at.At(field)...)
		applies := field != "reinvocationPolicy" || w.Type == olmrules.Mutating
		if applies && !object.IsNull(value) {
			object.Set(hook, value, field)
		}
	}
	return hook
}

func (r *reader) convert(w v1alpha1.WebhookDescription, service *object.Node, at object.Path) {
	if w.WebhookPath == nil {
		object.Set(service, object.String("/"), "path")
	}
	for _, name := range w.ConversionCRDs {
		crd := r.find(kinds.CRD, name)
		if crd == nil {
			r.report.Errorf(r.csv.PosOf(at...), "the webhook %s converts %s, which the bundle lacks", w.GenerateName, name)
			continue
		}
		conversion := object.Map()
		object.Set(conversion, object.String("Webhook"), "strategy")
		object.Set(conversion, object.Copy(service), "webhook", "clientConfig", "service")
		object.Set(conversion, object.From(w.AdmissionReviewVersions), "webhook", "conversionReviewVersions")
		object.Set(crd.Root, conversion, "spec", "conversion")
	}
}

// serve gives a Deployment the Service that OLM would, and returns a reference to it.
func (r *reader) serve(deployment *object.Object, w v1alpha1.WebhookDescription, at object.Path) *object.Node {
	name := olmrules.ServiceName(deployment.Name())
	number := cmp.Or(w.ContainerPort, 443)
	service := r.find(kinds.Service, name)
	if service == nil {
		service = r.add(kinds.Service, name, at...)
		selector := object.TextMap(deployment.Root, "spec", "selector", "matchLabels")
		object.Set(service.Root, object.From(selector), "spec", "selector")
	}
	if !slices.Contains(r.servers, deployment) {
		r.servers = append(r.servers, deployment)
	}
	port := corev1.ServicePort{Name: strconv.Itoa(int(number)), Port: number, TargetPort: intstr.FromInt32(number)}
	if w.TargetPort != nil {
		port.TargetPort = *w.TargetPort
	}
	if !hasPort(service, number) {
		object.Append(service.Root, object.Path{"spec", "ports"}, object.From(port))
	}
	reference := admissionv1.ServiceReference{Namespace: r.namespace, Name: name, Path: w.WebhookPath, Port: &number}
	return object.From(reference)
}

func hasPort(service *object.Object, number int32) bool {
	return slices.ContainsFunc(object.Items(service.Root, "spec", "ports"), func(port *object.Node) bool {
		has, _ := object.Int(port, "port")
		return has == int(number)
	})
}
