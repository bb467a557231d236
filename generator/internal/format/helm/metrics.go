package helm

import (
	"github.com/bundle-gen/bundle-gen/generator/internal/config/offer"
	"github.com/bundle-gen/bundle-gen/generator/internal/format/helm/template"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/plan"
)

// metricsLabel is how a ServiceMonitor of ours finds its Service, which may have
// no label of its own.
const metricsLabel = "bundle-gen/metrics"

var endpointValues = []fieldValue{
	{"interval", "interval", textShape, "How often to scrape, such as 30s."},
	{"scrapeTimeout", "scrapeTimeout", textShape, "How long a scrape may take."},
	{"tlsConfig", "tlsConfig", mapShape, "How Prometheus checks the endpoint's certificate."},
	{"relabelings", "relabelings", objectsShape, "Rules for the target's labels."},
	{"metricRelabelings", "metricRelabelings", objectsShape, "Rules for the samples' labels."},
}

func (c *chart) addMetrics() {
	service, monitor := c.plan.Extras.Metrics, c.plan.Extras.Monitor
	if service == nil || monitor == nil {
		return
	}
	port := placeAt(service, "spec", "ports", "0")
	enabled := c.addMetricsService(service, port)

	prefix := object.Path{"metrics", "serviceMonitor"}
	monitored := c.declareSwitch(prefix, monitor,
		"Have the Prometheus Operator scrape that Service, which this switches on too.")
	c.guard(monitor, monitored)
	c.guard(service, template.Any(enabled, monitored))
	c.objects[monitor].labels = c.declareAt(prefix.At("labels"), textMap, object.Map(),
		"More labels on the ServiceMonitor, by which Prometheus selects it.").read()
	endpoint := placeAt(monitor, "spec", "endpoints", "0")
	if monitor.IsExtra() {
		c.aimMonitor(service, endpoint, monitored, object.Text(c.source(port), "name"))
	}
	c.tie(prefix, endpoint, endpointValues...)
	if monitor.IsExtra() {
		c.secureMonitor(endpoint, c.read(dotted(prefix.At("tlsConfig"))))
	}
	c.tieYielding(prefix, endpoint, fieldValue{"honorLabels", "honorLabels", booleanShape,
		"Keep the samples' labels where they collide with the target's."})
	c.tieYielding(prefix, placeAt(monitor, "spec"), fieldValue{"jobLabel", "jobLabel", textShape,
		"The Service's label that names the job."})
	c.addMonitorNamespace(prefix.At("namespace"), monitor)
}

// addMonitorNamespace lets the monitor lie where Prometheus looks for monitors.
func (c *chart) addMonitorNamespace(standard object.Path, monitor *plan.Entry) {
	if !c.isFree(standard) || monitor.Base.Part != offer.Controller {
		return
	}
	name := schema{Type: text.Type, Pattern: `^([a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?)?$`}
	value := c.declareAt(standard, name, object.String(""),
		"The ServiceMonitor's namespace, if it is not the install's. The install namespace then ends its name.")
	chosen := c.asText(value.read()).Then("default", c.include("namespace"))
	elsewhere := c.defineCondition("monitorIsElsewhere", template.Call("ne", chosen, c.include("namespace")))
	c.edit(monitor, func(d *draft) {
		move := func(to template.Node, path ...string) {
			d.Set(template.Either(elsewhere, to, d.At(path...).Node()), path...)
		}
		move(asString(c, value.read()), "metadata", "namespace")
		// Several installs' monitors may meet there.
		move(template.Text{Pipeline: template.Join(c.nameOf(monitor), template.Quote("."), c.include("namespace"))},
			"metadata", "name")

		// Without a selector, a monitor looks only in its own namespace.
		selector := template.NewSlot(template.NewMap())
		selector.Set(template.NewList(template.Text{Pipeline: c.include("namespace")}), "matchNames")
		move(selector.Value, "spec", "namespaceSelector")
	})
}

// addMetricsService declares the Service's values, and returns the one that switches it.
func (c *chart) addMetricsService(service *plan.Entry, port place) pipeline {
	prefix, spec := object.Path{"metrics", "service"}, placeAt(service, "spec")
	enabled := c.declareSwitch(prefix, service, "Offer the controller's metrics through a Service.")
	serviceType := c.tie(prefix, spec,
		fieldValue{"type", "type", oneOf("ClusterIP", "NodePort", "LoadBalancer"), "The Service's type."})
	c.yieldToServiceType(spec, serviceType)

	portShape := countShape
	portShape.schema = portNumber
	portShape.schema.Type = types{"integer"}
	chosen := c.tie(prefix, port, fieldValue{"port", "port", portShape, "The Service's port."})
	c.objects[service].annotations = c.declareAt(prefix.At("annotations"), textMap, object.Map(),
		"More annotations on the Service.").read()

	// Without a target of its own, the port would take the container's along.
	if number := c.source(port, "port"); number != nil {
		isMoved := template.Call("ne", template.Call("int", chosen), pipeline(number.Value))
		c.editAt(port, func(_ *draft, port *template.Slot) {
			if port.At("targetPort") == nil {
				port.Set(template.When(isMoved, template.Data{Node: number}), "targetPort")
			}
		})
	}
	return enabled
}

// aimMonitor has our own ServiceMonitor scrape the named port of the Service.
func (c *chart) aimMonitor(service *plan.Entry, endpoint place, monitored pipeline, port string) {
	name := template.Text{Pipeline: c.labelValue(service.Object.Name())}
	c.edit(service, func(d *draft) { d.Set(template.When(monitored, name), labelsPath.At(metricsLabel)...) })
	c.edit(endpoint.entry, func(d *draft) { d.Set(name, "spec", "selector", "matchLabels", metricsLabel) })
	c.editAt(endpoint, func(_ *draft, endpoint *template.Slot) {
		if port != "" {
			endpoint.Set(template.String(port), "port")
		}
	})
}

// secureMonitor has our own ServiceMonitor scrape HTTPS as kubebuilder's does: with Prometheus' token, and
// without a check of the certificate, which the controller makes for itself.
func (c *chart) secureMonitor(endpoint place, tlsConfig pipeline) {
	c.editAt(endpoint, func(d *draft, holder *template.Slot) {
		if !c.plan.ServesSecureMetrics(d.in) {
			return
		}
		holder.Set(template.String("https"), "scheme")
		holder.Set(template.String(tokenFolder+"/token"), "bearerTokenFile")
		if c.source(endpoint, "tlsConfig") == nil {
			// As the value's default, Helm would merge it into a user's tlsConfig, and turn their check off.
			unchecked := template.Data{Node: object.From(map[string]bool{"insecureSkipVerify": true})}
			holder.Set(template.Either(tlsConfig, asYAML(c, tlsConfig), unchecked), "tlsConfig")
		}
	})
}
