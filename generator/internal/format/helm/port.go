package helm

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/format/helm/template"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/webhook"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/workload"
)

var portNumber = schema{Type: count.Type, Minimum: new(1), Maximum: new(65535)}

// server is the port at which a workload answers webhook calls.
type server struct {
	workload.Workload
	port int
}

// webhookPort is what the value webhooks.port moves.
type webhookPort struct {
	server
	read pipeline
	// isTold is set if the sources pass the port to the program.
	isTold bool
}

// onlyServer returns where all webhook calls arrive, and whether that is one place.
func (c *chart) onlyServer() (server, bool) {
	var found []server
	for _, o := range c.plan.Objects {
		for _, call := range webhook.Calls(o.Root) {
			service := c.plan.Find(kinds.Service, "", call.Name())
			for _, w := range c.plan.Workloads() {
				if service == nil || !w.IsSelectedBy(service, "spec", "selector") {
					continue
				}
				if s := (server{w, calledPort(call, service, w)}); !slices.Contains(found, s) {
					found = append(found, s)
				}
			}
		}
	}
	if len(found) != 1 || found[0].port == 0 {
		return server{}, false
	}
	return found[0], true
}

// calledPort returns the number of the pod's port that a call leads to, or 0.
func calledPort(call webhook.Call, service *object.Object, w workload.Workload) int {
	called, _ := object.Int(call.Service, "port")
	for _, port := range object.Items(service.Root, "spec", "ports") {
		number, _ := object.Int(port, "port")
		if number != cmp.Or(called, 443) {
			continue
		}
		if name := object.Text(port, "targetPort"); name != "" {
			return namedPort(w, name)
		}
		target, _ := object.Int(port, "targetPort")
		return cmp.Or(target, number)
	}
	return 0
}

func namedPort(w workload.Workload, name string) int {
	for _, container := range w.Containers() {
		for _, port := range object.Items(container.Node(), "ports") {
			if object.Text(port, "name") == name {
				number, _ := object.Int(port, "containerPort")
				return number
			}
		}
	}
	return 0
}

// addWebhookPort lets an install move the webhooks' port, as pods on the node's network must where it is taken.
func (c *chart) addWebhookPort() {
	s, isOne := c.onlyServer()
	if !isOne || !c.isFree(object.Path{"webhooks", "port"}) {
		return
	}
	p := &webhookPort{server: s, isTold: len(c.portSettings(s.Workload, s.port)) > 0}
	description := fmt.Sprintf("The pod's port for the webhooks, as hostNetwork may need. null means %d.", s.port)
	if !p.isTold {
		description += " The chart does not know the program's flag for it, so add that to extraArgs or extraEnv."
	}
	p.read = c.declare("webhooks.port", portNumber, nil, description)
	c.webhookPort = p

	c.edit(c.plan.EntryOf(s.Object), func(d *draft) { c.movePodsPort(d, p) })
	for _, service := range c.plan.OfKind(kinds.Service) {
		if s.IsSelectedBy(service, "spec", "selector") {
			c.edit(c.plan.EntryOf(service), p.moveTargets)
		}
	}
	for _, policy := range c.plan.OfKind(kinds.NetworkPolicy) {
		// The ports of the controller's own policy are in the values.
		if e := c.plan.EntryOf(policy); e != c.plan.Extras.Policy && policy.Namespace() == s.Namespace() {
			c.edit(e, p.moveIngress)
		}
	}
}

// portSettings returns the flags and variables that tell a workload's programs a port, alone or after a host.
func (c *chart) portSettings(w workload.Workload, port int) []workload.Setting {
	var settings []workload.Setting
	for _, container := range w.Containers() {
		for _, s := range container.Settings() {
			isPort := strings.HasSuffix(":"+s.Value, ":"+strconv.Itoa(port)) && !strings.Contains(s.Value, "/")
			isOfService := strings.Contains(strings.ToLower(s.Name), "service") // whose own port stays
			if isPort && !isOfService && !c.plan.Config.IgnoresReference(s.Name) {
				settings = append(settings, s)
			}
		}
	}
	return settings
}

// chosen is the pipeline that gives the port's number.
func (p *webhookPort) chosen() pipeline { return p.read.Then("default", template.Number(p.port)) }

// move puts the value into a field that holds the port's number.
func (p *webhookPort) move(field *template.Slot) {
	if number, _ := object.Int(field.Data()); number == p.port {
		field.Set(template.Inline{Pipeline: p.chosen()})
	}
}

func (c *chart) movePodsPort(d *draft, p *webhookPort) {
	w, _ := workload.Of(d.variant.Tree)
	for _, s := range c.portSettings(w, p.port) {
		if slot := d.At(s.Path...); slot.Data() != nil {
			host := strings.TrimSuffix(s.Value, strconv.Itoa(p.port))
			slot.Set(template.Text{Pipeline: afterPrefix(s.Prefix+host, p.chosen())})
		}
	}
	for _, container := range w.Containers() {
		for _, port := range d.At(container.Path.At("ports")...).Items() {
			p.move(port.At("containerPort"))
			p.move(port.At("hostPort"))
		}
	}
}

func (p *webhookPort) moveTargets(d *draft) {
	for _, port := range d.At("spec", "ports").Items() {
		// Without a target, the Service sends to its own port's number.
		if number, _ := object.Int(port.At("port").Data()); number == p.port && port.At("targetPort") == nil {
			port.Set(template.When(p.read, template.Inline{Pipeline: p.read}), "targetPort")
		}
		p.move(port.At("targetPort"))
	}
}

func (p *webhookPort) moveIngress(d *draft) {
	if !object.Selects(object.TextMap(d.variant.Tree, "spec", "podSelector", "matchLabels"), p.PodLabels()) {
		return
	}
	for _, rule := range d.At("spec", "ingress").Items() {
		for _, port := range rule.At("ports").Items() {
			p.move(port.At("port"))
		}
	}
}

// movePortInValues moves the port in a workload's probes and network policy, if it is the server.
// Where the program is not told the port, the chart refuses to move it unless the user does tell it.
func (c *chart) movePortInValues(prefix object.Path, w workload.Workload) {
	p := c.webhookPort
	if p == nil || p.Workload != w {
		return
	}
	read := func(name string) pipeline { return reader(c.pathOf(prefix.At(name))) }
	holders := []pipeline{read("livenessProbe"), read("readinessProbe"), read("startupProbe")}
	if len(prefix) == 0 && c.plan.Extras.Policy != nil {
		holders = append(holders, c.read("networkPolicy.ingress"))
	}
	isMoved := template.Call("ne", p.chosen().Then("int"), template.Number(p.port))
	c.prepareIf(isMoved, "values.movePort", template.Number(p.port), p.read, template.List(holders...))
	c.refuseTakenPort(p)
	if p.isTold {
		return
	}

	tellers := []pipeline{read("extraArgs"), read("extraEnv")}
	for _, own := range c.plan.Values.All {
		if own.Flag+own.Env != "" {
			tellers = append(tellers, reader(own.Keys()))
		}
	}
	const untold = "%s is set, but the program would still listen on %d; " +
		"pass it the new port too, by its own flag in %s or its own variable in %s"
	message := fmt.Sprintf(untold, dotted(c.key("webhooks.port")), p.port,
		dotted(c.pathOf(prefix.At("extraArgs"))), dotted(c.pathOf(prefix.At("extraEnv"))))
	isMentioned := template.Call("contains", template.Call("toJson", p.read), template.List(tellers...).Then("toJson"))
	c.failIf(template.All(c.read("controller.enabled"), isMoved, template.Not(isMentioned)), message)
}

// refuseTakenPort has the chart fail where the port moves to another of the pod's.
func (c *chart) refuseTakenPort(p *webhookPort) {
	var taken []pipeline
	for _, container := range p.Containers() {
		for _, port := range object.Items(container.Node(), "ports") {
			if number, _ := object.Int(port, "containerPort"); number != p.port {
				taken = append(taken, template.Number(number))
			}
		}
	}
	if len(taken) > 0 {
		c.failIf(template.Call("has", p.chosen().Then("int"), template.List(taken...)),
			dotted(c.key("webhooks.port"))+" is one of the pod's other ports; choose a free one")
	}
}
