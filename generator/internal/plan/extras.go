package plan

import (
	"regexp"
	"slices"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/bundle-gen/bundle-gen/generator/internal/bundle"
	"github.com/bundle-gen/bundle-gen/generator/internal/config/offer"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/rbac"
)

// Extras are the controller's objects that the chart's standard values switch.
// Each is the sources' own, or else one that is off by default.
type Extras struct {
	// Rules and ClusterRules are a role without rules, and its binding.
	Rules, ClusterRules              Grant
	Budget, Policy, Metrics, Monitor *Entry
}

// Grant is a role and its binding.
type Grant struct{ Role, Binding *Entry }

var mentionsMetrics = regexp.MustCompile(`metrics(-service|-svc)?$`)

func addExtras(b *bundle.Bundle, entries *table, report *diag.Report) Extras {
	if b.Controller == nil {
		return Extras{}
	}
	extras := findExtras(b, entries)
	extras.Rules = addEmptyRole(b, entries, "-extra")
	report.Add(entries.placeRole(extras.Rules.Role))
	report.Add(entries.placeBinding(extras.Rules.Binding, kinds.Role, extras.Rules.Role.Object.Name()))
	extras.ClusterRules = addEmptyRole(b, entries, "-extra-cluster")

	for _, o := range bundle.FromTemplate(b.Config, "workload/extras.yaml", extrasDataOf(b), report) {
		kind := o.ID().GroupKind
		add := func() *Entry {
			return entries.addOption(offer.ChartOnly, o.Renamed(entries.freeName(o.Name(), kind)), allCases...)
		}
		switch {
		case kind == kinds.Budget && extras.Budget == nil:
			extras.Budget = add()
		case kind == kinds.NetworkPolicy && extras.Policy == nil:
			extras.Policy = add()
		case kind == kinds.Service && extras.Metrics == nil:
			extras.Metrics = add()
		case kind == kinds.ServiceMonitor && extras.Monitor == nil:
			extras.Monitor = add()
		}
	}
	return extras
}

// findExtras returns those that the sources have.
func findExtras(b *bundle.Bundle, entries *table) Extras {
	selecting := func(kind object.GroupKind, labels map[string]string, selector string) *Entry {
		for _, o := range b.OfKind(kind) {
			if o.Namespace() == "" && object.Selects(object.TextMap(o.Root, "spec", selector, "matchLabels"), labels) {
				return entries.of(o)
			}
		}
		return nil
	}
	pods := b.Controller.Workload.PodLabels()
	extras := Extras{
		Budget: selecting(kinds.Budget, pods, "selector"),
		Policy: selecting(kinds.NetworkPolicy, pods, "podSelector"),
	}
	services := controllerServices(b)
	if i := slices.IndexFunc(services, isForMetrics); i >= 0 {
		extras.Metrics = entries.of(services[i])
		extras.Monitor = selecting(kinds.ServiceMonitor, services[i].Labels(), "selector")
	}
	return extras
}

func isForMetrics(service *object.Object) bool {
	ports := object.Items(service.Root, "spec", "ports")
	byName := len(ports) > 0 && mentionsMetrics.MatchString(service.Name())
	byPort := len(ports) == 1 && mentionsMetrics.MatchString(object.Text(ports[0], "name"))
	return byName || byPort
}

func controllerServices(b *bundle.Bundle) []*object.Object {
	return slices.DeleteFunc(b.OfKind(kinds.Service), func(service *object.Object) bool {
		return !b.Controller.Workload.IsSelectedBy(service, "spec", "selector")
	})
}

func addEmptyRole(b *bundle.Bundle, entries *table, suffix string) Grant {
	name := entries.freeName(kinds.NameFor(kinds.Role, b.Config.Name+suffix), rbacKinds...)
	role := b.NewObject(kinds.ClusterRole, "", name)
	object.Set(role.Root, rbac.Node(nil), "rules")
	binding := b.NewBinding(name, role, b.AccountOf(b.Controller.Workload))
	return Grant{
		Role:    entries.addOption(offer.ChartOnly, role, allCases...),
		Binding: entries.addOption(offer.ChartOnly, binding, allCases...),
	}
}

// extrasData is what workload/extras.yaml can use.
type extrasData struct {
	Name, MetricsService string
	Selector             map[string]string
	Ports                []networkingv1.NetworkPolicyPort
	MetricsTarget        intstr.IntOrString
}

func extrasDataOf(b *bundle.Bundle) extrasData {
	controller := b.Controller.Workload
	data := extrasData{
		Name:           b.Config.Name,
		MetricsService: kinds.NameFor(kinds.Service, b.Config.Name+"-metrics"),
		Selector:       controller.Selector(),
		MetricsTarget:  intstr.FromInt32(8080),
	}
	flagged := b.Controller.FlaggedMetricsPort()
	if flagged != 0 {
		data.MetricsTarget = intstr.FromInt(flagged)
	}
	for _, c := range controller.Containers() {
		for _, port := range object.Items(c.Node(), "ports") {
			data.allow(port, "containerPort")
			if name := object.Text(port, "name"); mentionsMetrics.MatchString(name) {
				data.MetricsTarget = intstr.FromString(name)
			}
		}
	}
	if proxied := proxiedMetricsPort(*b.Controller, data.MetricsTarget); proxied != 0 {
		data.MetricsTarget = intstr.FromInt(proxied)
		data.allowNumber(proxied, corev1.ProtocolTCP)
	}
	// A container need not declare the ports that its Services send to.
	for _, service := range controllerServices(b) {
		for _, port := range object.Items(service.Root, "spec", "ports") {
			if target := object.Get(port, "targetPort"); object.IsNull(target) || target.Value == "0" {
				data.allow(port, "port")
			} else {
				data.allow(port, "targetPort")
			}
		}
	}
	data.allowNumber(flagged, corev1.ProtocolTCP)
	return data
}

// allow lets traffic in at the number that a port has under the key, if it has one.
func (d *extrasData) allow(port *object.Node, key string) {
	number, _ := object.Int(port, key)
	d.allowNumber(number, corev1.Protocol(object.Text(port, "protocol")))
}

func (d *extrasData) allowNumber(number int, protocol corev1.Protocol) {
	isListed := func(other networkingv1.NetworkPolicyPort) bool { return other.Port.IntValue() == number }
	if number == 0 || slices.ContainsFunc(d.Ports, isListed) {
		return
	}
	entry := networkingv1.NetworkPolicyPort{Port: new(intstr.FromInt(number))}
	if protocol != "" && protocol != corev1.ProtocolTCP {
		entry.Protocol = &protocol
	}
	d.Ports = append(d.Ports, entry)
}
