package lint

import (
	"cmp"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/install"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/webhook"
)

var _ = define(danglingService, diag.Kind{
	ID:       "dangling-service",
	Severity: diag.Error,
	Summary:  "A webhook or an APIService calls a Service, a port or pods that the install lacks.",
	Details:  "It is a warning for a Certificate's DNS name.",
	Remedy:   "add the Service, or correct its name and namespace",
})

func danglingService(p *pass) {
	for _, o := range p.Objects {
		for _, call := range callsOf(o) {
			p.checkCall(o, call)
		}
	}
	for _, o := range p.OfKind(kinds.Certificate) {
		for _, host := range object.Texts(o.Root, "spec", "dnsNames") {
			p.checkHost(o, host)
		}
	}
}

// callsOf returns the Services that an object has the API server call.
func callsOf(o *install.Object) []webhook.Call {
	if service := object.Get(o.Root, "spec", "service"); o.Is(kinds.APIService) && object.IsMap(service) {
		return []webhook.Call{{Path: object.Path{"spec"}, Service: service}}
	}
	return webhook.Calls(o.Root)
}

func portCalledBy(call webhook.Call) int {
	number, _ := object.Int(call.Service, "port")
	return cmp.Or(number, 443)
}

// calledPorts returns those on which the API server calls a Service.
func (p *pass) calledPorts(service *install.Object) []int {
	var ports []int
	for _, o := range p.Objects {
		for _, call := range callsOf(o) {
			if call.Namespace() == service.Namespace() && call.Name() == service.Name() {
				ports = append(ports, portCalledBy(call))
			}
		}
	}
	return ports
}

func (p *pass) checkHost(certificate *install.Object, host string) {
	steps := strings.Split(host, ".")
	if len(steps) < 3 || steps[0] == "*" || steps[2] != "svc" {
		return
	}
	name, namespace := steps[0], steps[1]
	if p.Find(kinds.Service, namespace, name) == nil {
		p.report(certificate, p.found(certificate.Source.PosOf("spec", "dnsNames"),
			"it is for Service/%s in %s, which the install lacks", name, namespace).
			As(diag.Warning).Advise("correct the DNS name, or remove the Certificate"))
	}
}

// checkCall follows a call from the API server to a container's port.
func (p *pass) checkCall(o *install.Object, call webhook.Call) {
	pos := o.Source.PosOf(call.Path.At("service")...)
	service := p.Find(kinds.Service, call.Namespace(), call.Name())
	if service == nil {
		p.report(o, p.found(pos, "it calls Service/%s in %s, which the install lacks", call.Name(), call.Namespace()))
		return
	}
	if !hasSelector(service) {
		return
	}

	number := portCalledBy(call)
	port := portOf(service, number)
	targetName := object.Text(port, "targetPort")
	backends := p.backendsOf(service)
	switch {
	case port == nil:
		p.report(o, p.found(pos, "it calls port %d of Service/%s, which has no such port", number, call.Name()).
			Advise("add that port to the Service, or name one that it has"))
	case len(backends) == 0:
		p.report(o, p.found(pos, "it calls Service/%s, which selects no pod of the install", call.Name()).
			Advise("make the Service's selector match the pods' labels"))
	case targetName != "" && !havePortNamed(backends, targetName):
		p.report(o, p.found(pos, "it calls Service/%s, whose pods have no port named %s", call.Name(), targetName).
			Advise("correct the Service's targetPort"))
	}
}

// portOf returns the Service's port with the number, or nil.
func portOf(service *install.Object, number int) *object.Node {
	for _, port := range object.Items(service.Root, "spec", "ports") {
		if n, _ := object.Int(port, "port"); n == number {
			return port
		}
	}
	return nil
}
