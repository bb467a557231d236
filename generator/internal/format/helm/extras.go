package helm

import (
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/plan"
)

// switchable declares the value that switches an object, which is on if the
// sources have it. It returns that value and the object's spec.
func (c *chart) switchable(name string, e *plan.Entry, description string) (string, place) {
	enabled := c.declare(name+".enabled", boolean, !e.IsExtra(), description)
	c.guard(e, enabled)
	return enabled, place{entry: e, path: object.Path{"spec"}}
}

func (c *chart) addBudget() {
	e := c.plan.Extras.Budget
	if e == nil {
		return
	}
	_, spec := c.switchable("podDisruptionBudget", e, "Limit how many of the controller's pods an eviction may take.")
	// Only one of the two may be set, so the one without a default wins.
	usual, other := "maxUnavailable", "minAvailable"
	if c.source(spec, other) != nil {
		usual, other = other, usual
	}
	chosen := c.tie(object.Path{"podDisruptionBudget", other}, spec, object.Path{other}, amountShape, "A number or a percentage. If set, it replaces "+usual+".")
	yielding := amountShape
	yielding.isSet = func(value string) string { return allOf(notNull(value), call("kindIs", `"invalid"`, chosen)) }
	c.tie(object.Path{"podDisruptionBudget", usual}, spec, object.Path{usual}, yielding, "A number or a percentage.")
}

func (c *chart) addNetworkPolicy() {
	e := c.plan.Extras.Policy
	if e == nil {
		return
	}
	_, spec := c.switchable("networkPolicy", e, "Limit the traffic of the controller's pods.")
	prefix := object.Path{"networkPolicy"}
	c.tie(prefix.At("ingress"), spec, object.Path{"ingress"}, objectsShape, "The traffic that may come in.")
	egress := c.tie(prefix.At("egress"), spec, object.Path{"egress"}, objectsShape, "The traffic that may go out. If it is set, it must allow the API server.")
	c.editAt(spec, object.Path{"policyTypes"}, func(tree *object.Node, path object.Path) {
		if listed := object.Texts(tree, path...); len(listed) == 1 && listed[0] == "Ingress" {
			object.Append(tree, path, when(egress, object.String("Egress")))
		}
	})
}

// metricsLabel is how a ServiceMonitor of ours finds its Service, which may have
// no label of its own.
const metricsLabel = "bundle-gen/metrics"

func (c *chart) addMetrics() {
	service, monitor := c.plan.Extras.Metrics, c.plan.Extras.Monitor
	if service == nil || monitor == nil {
		return
	}
	prefix := object.Path{"metrics", "service"}
	enabled, spec := c.switchable("metrics.service", service, "Offer the controller's metrics through a Service.")
	serviceType := c.tie(prefix.At("type"), spec, object.Path{"type"}, oneOf("ClusterIP", "NodePort", "LoadBalancer"), "The Service's type.")
	c.yieldToServiceType(spec, serviceType)
	portShape := countShape
	portShape.schema = schema{Type: types{"integer"}, Minimum: new(1), Maximum: new(65535)}
	c.tie(prefix.At("port"), spec, object.Path{"ports", "0", "port"}, portShape, "The Service's port.")
	c.more[service] = moreMetadata{annotations: c.declareAt(prefix.At("annotations"), textMap, object.Map(), "More annotations on the Service.")}
	port := c.source(spec, "ports", "0")
	if number := object.Get(port, "port"); number != nil && object.Get(port, "targetPort") == nil { // it would follow the Service's port
		c.editAt(spec, object.Path{"ports", "0", "targetPort"}, func(tree *object.Node, path object.Path) {
			object.Set(tree, when(call("ne", call("int", c.read("metrics.service.port")), number.Value), number), path...)
		})
	}

	prefix = object.Path{"metrics", "serviceMonitor"}
	monitored, spec := c.switchable("metrics.serviceMonitor", monitor, "Have the Prometheus Operator scrape that Service, which this switches on too.")
	c.guards[service][len(c.guards[service])-1] = call("or", enabled, monitored)
	c.more[monitor] = moreMetadata{labels: c.declareAt(prefix.At("labels"), textMap, object.Map(), "More labels on the ServiceMonitor, by which Prometheus selects it.")}
	if monitor.IsExtra() {
		c.aimMonitor(service, monitor, monitored, object.Text(port, "name"))
	}
	c.tieAll(prefix, place{entry: monitor, path: spec.path.At("endpoints", "0")},
		fieldValue{"interval", "interval", textShape, "How often to scrape, such as 30s."},
		fieldValue{"scrapeTimeout", "scrapeTimeout", textShape, "How long a scrape may take."},
		fieldValue{"tlsConfig", "tlsConfig", mapShape, "How Prometheus checks the endpoint's certificate."},
		fieldValue{"relabelings", "relabelings", objectsShape, "Rules for the target's labels."},
		fieldValue{"metricRelabelings", "metricRelabelings", objectsShape, "Rules for the samples' labels."})
}

func (c *chart) aimMonitor(service, monitor *plan.Entry, monitored, port string) {
	name := quoted(c.labelValue(service.Object.Name()))
	c.edit(service, func(tree *object.Node) { object.Set(tree, when(monitored, name), labelsPath.At(metricsLabel)...) })
	c.edit(monitor, func(tree *object.Node) {
		object.Set(tree, name, "spec", "selector", "matchLabels", metricsLabel)
		endpoint := object.Path{"spec", "endpoints", "0"}
		if port != "" {
			object.Set(tree, object.String(port), endpoint.At("port")...)
		}
		if strings.HasPrefix(port, "https") { // kubebuilder's, which asks for a token
			object.Set(tree, object.String("https"), endpoint.At("scheme")...)
			object.Set(tree, object.String("/var/run/secrets/kubernetes.io/serviceaccount/token"), endpoint.At("bearerTokenFile")...)
		}
	})
}

func (c *chart) addExtraObjects() {
	c.declare("extraObjects", schema{Type: objects.Type, Items: &schema{Type: anyMap.Type, Required: []string{"apiVersion", "kind", "metadata"}}}, []any{},
		"More objects in the controller part. They are data, not templates.")
	c.templates = append(c.templates, "templates/extra-objects.yaml")
}
