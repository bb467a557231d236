package plan

import (
	"net"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/workload"
)

// securePort is where kubebuilder's scaffold serves metrics. Its --metrics-secure is on unless a flag says otherwise.
const securePort = 8443

var (
	secureFlag      = regexp.MustCompile(`(?i)^-+(metrics[-.]?secure(-serving)?|secure-metrics(-serving)?)$`)
	certificateFlag = regexp.MustCompile(`(?i)^-+metrics[-.](tls-)?cert-(path|dir|file)$`)
)

// ServesSecureMetrics reports whether the first port of the metrics Service speaks HTTPS in a case.
// A case may differ, since one that cannot review tokens often turns that off.
func (p *Plan) ServesSecureMetrics(in Case) bool {
	controller := *p.Controller
	if variant := p.EntryOf(controller.Workload.Object).Variants[in]; variant != nil {
		if scoped, found := controller.In(variant.Tree); found {
			controller = scoped
		}
	}
	service := p.Extras.Metrics.Object.Root
	if variant := p.Extras.Metrics.Variants[in]; variant != nil {
		service = variant.Tree
	}
	return isSecure(controller, object.Get(service, "spec", "ports", "0"))
}

// isSecure weighs the signs of what a Service's port speaks, the surest first.
func isSecure(controller workload.Container, servicePort *object.Node) bool {
	number, name := containerPort(controller.Workload, targetOf(servicePort))
	if proxy, found := proxyOf(controller.Workload); found && proxy.port == number {
		return true
	}
	if on, isSet := secureByFlag(controller); isSet {
		return on
	}
	names := strings.Join([]string{object.Text(servicePort, "appProtocol"), object.Text(servicePort, "name"), name}, "-")
	words := strings.Split(strings.ToLower(names), "-")
	isHTTPS := func(word string) bool { return strings.HasPrefix(word, "https") }
	givesCertificate := func(use workload.FlagUse) bool {
		return certificateFlag.MatchString(use.Flag) && use.Value != ""
	}
	if slices.ContainsFunc(words, isHTTPS) || slices.ContainsFunc(controller.Flags().All, givesCertificate) {
		return true
	}
	return number == securePort && !slices.Contains(words, "http")
}

// secureByFlag returns what the last flag such as --metrics-secure says, if the manifest tells.
func secureByFlag(c workload.Container) (on, isSet bool) {
	for _, use := range c.Flags().All {
		if !secureFlag.MatchString(use.Flag) {
			continue
		}
		value := use.Value
		if variable, found := c.VariableIn(value); found {
			value = variable.Value
		} else if value == "" || use.Count > use.AsBoolean().Count {
			value = "true"
		}
		parsed, err := strconv.ParseBool(value)
		on, isSet = parsed, err == nil
	}
	return on, isSet
}

func targetOf(servicePort *object.Node) intstr.IntOrString {
	if target := object.Get(servicePort, "targetPort"); !object.IsNull(target) && target.Value != "0" {
		return intstr.Parse(target.Value)
	}
	number, _ := object.Int(servicePort, "port")
	return intstr.FromInt(number)
}

// containerPort returns the number and the name of a Service's target, as far as the pod declares them.
func containerPort(w workload.Workload, target intstr.IntOrString) (number int, name string) {
	for _, c := range w.Containers() {
		for _, port := range object.Items(c.Node(), "ports") {
			number, _ := object.Int(port, "containerPort")
			name := object.Text(port, "name")
			if target == intstr.FromInt(number) || target == intstr.FromString(name) {
				return number, name
			}
		}
	}
	return int(target.IntVal), target.StrVal
}

// proxy is a sidecar such as kube-rbac-proxy, which puts TLS and a check of the token in front of a port of its pod.
type proxy struct{ port, upstream int }

func proxyOf(w workload.Workload) (proxy, bool) {
	for _, c := range w.Containers() {
		listens, upstreams := c.Flags().Uses("--secure-listen-address"), c.Flags().Uses("--upstream")
		if len(listens) == 0 || len(upstreams) == 0 {
			continue
		}
		var found proxy
		_, port, _ := net.SplitHostPort(listens[0].Value)
		found.port, _ = strconv.Atoi(port)
		if upstream, err := url.Parse(upstreams[0].Value); err == nil {
			found.upstream, _ = strconv.Atoi(upstream.Port())
		}
		if found.port != 0 {
			return found, true
		}
	}
	return proxy{}, false
}

// proxiedMetricsPort returns the port of the proxy through which alone other pods reach the metrics, or 0.
// target is where they would be looked for without one.
func proxiedMetricsPort(controller workload.Container, target intstr.IntOrString) int {
	proxy, found := proxyOf(controller.Workload)
	if !found || controller.FlaggedMetricsPort() != 0 {
		return 0
	}
	// A port with that name is the metrics', so a proxy for another port is for something else.
	if number, _ := containerPort(controller.Workload, target); target.Type == intstr.String && number != proxy.upstream {
		return 0
	}
	return proxy.port
}
