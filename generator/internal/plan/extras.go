package plan

import (
	"regexp"
	"slices"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/bundle-gen/bundle-gen/generator/internal/bundle"
	"github.com/bundle-gen/bundle-gen/generator/internal/config/offer"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/rbac"
)

// Extras are the controller's objects that the chart's standard values switch.
// Each is the sources' own, or else one that is off by default.
type Extras struct {
	// Rules and ClusterRules are a role without rules, and its binding.
	Rules, ClusterRules              []*Entry
	Budget, Policy, Metrics, Monitor *Entry
}

var mentionsMetrics = regexp.MustCompile(`metrics(-service|-svc)?$`)

func (p *planner) addExtras() {
	if p.Controller == nil {
		return
	}
	workload := p.Controller.Workload
	p.Extras.Rules = p.addExtraRole("-extra")
	p.convert(p.Extras.Rules[0], "role", conversion{})
	p.convert(p.Extras.Rules[1], "role-binding", conversion{RoleKind: kinds.Role.Kind, RoleName: p.Extras.Rules[0].Object.Name()})
	p.Extras.ClusterRules = p.addExtraRole("-extra-cluster")

	pods := labels.Set(bundle.PodLabels(workload))
	p.Extras.Budget = p.selecting(kinds.Budget, pods, "spec", "selector", "matchLabels")
	p.Extras.Policy = p.selecting(kinds.NetworkPolicy, pods, "spec", "podSelector", "matchLabels")
	for _, service := range p.OfKind(kinds.Service) {
		ports := object.Items(service.Root, "spec", "ports")
		forMetrics := mentionsMetrics.MatchString(service.Name()) || len(ports) == 1 && mentionsMetrics.MatchString(object.Text(ports[0], "name"))
		if forMetrics && len(ports) > 0 && p.Extras.Metrics == nil && p.servesController(service) {
			p.Extras.Metrics = p.entries[service]
			p.Extras.Monitor = p.selecting(kinds.ServiceMonitor, object.As[labels.Set](service.Root, "metadata", "labels"), "spec", "selector", "matchLabels")
		}
	}
	slots := map[object.GroupKind]**Entry{
		kinds.Budget: &p.Extras.Budget, kinds.NetworkPolicy: &p.Extras.Policy, kinds.Service: &p.Extras.Metrics, kinds.ServiceMonitor: &p.Extras.Monitor,
	}
	for _, o := range p.FromTemplate("workload/extras.yaml", p.extrasData(), p.report) {
		kind := o.ID().GroupKind
		if slot := slots[kind]; slot != nil && *slot == nil {
			*slot = p.addExtra(o.Renamed(p.freeName(o.Name(), kind)))
		}
	}
}

func (p *planner) servesController(service *object.Object) bool {
	return bundle.Selects(service, object.Path{"spec", "selector"}, p.Controller.Workload.Namespace(), bundle.PodLabels(p.Controller.Workload))
}

func (p *planner) selecting(kind object.GroupKind, set labels.Set, path ...string) *Entry {
	for _, o := range p.OfKind(kind) {
		if bundle.Selects(o, path, "", set) {
			return p.entries[o]
		}
	}
	return nil
}

type extrasData struct {
	Name, MetricsService string
	Selector             map[string]string
	Ports                []networkingv1.NetworkPolicyPort
	MetricsTarget        intstr.IntOrString
}

func (p *planner) extrasData() extrasData {
	workload := p.Controller.Workload
	data := extrasData{
		Name: p.Config.Name, MetricsService: kinds.NameFor(kinds.Service, p.Config.Name+"-metrics"),
		Selector: bundle.SelectorOf(workload), MetricsTarget: intstr.FromInt32(8080),
	}
	allow := func(port intstr.IntOrString, protocol corev1.Protocol) {
		entry := networkingv1.NetworkPolicyPort{Port: &port}
		if protocol != "" && protocol != corev1.ProtocolTCP {
			entry.Protocol = &protocol
		}
		if port.Type == intstr.Int && port.IntVal != 0 && !slices.ContainsFunc(data.Ports, func(other networkingv1.NetworkPolicyPort) bool { return *other.Port == port }) {
			data.Ports = append(data.Ports, entry)
		}
	}
	for _, c := range bundle.Containers(workload) {
		for _, port := range object.As[[]corev1.ContainerPort](c.Node(), "ports") {
			if allow(intstr.FromInt32(port.ContainerPort), port.Protocol); mentionsMetrics.MatchString(port.Name) {
				data.MetricsTarget = intstr.FromString(port.Name)
			}
		}
	}
	// A container need not declare the ports that its Services send to.
	for _, service := range p.OfKind(kinds.Service) {
		if !p.servesController(service) {
			continue
		}
		for _, port := range object.As[[]corev1.ServicePort](service.Root, "spec", "ports") {
			if port.TargetPort == (intstr.IntOrString{}) {
				port.TargetPort = intstr.FromInt32(port.Port)
			}
			allow(port.TargetPort, port.Protocol)
		}
	}
	return data
}

func (p *planner) addExtra(o *object.Object) *Entry {
	e := p.add(o, ClusterWide, WatchingOwn, WatchingOthers)
	e.Option = offer.ChartOnly
	return e
}

func (p *planner) addExtraRole(suffix string) []*Entry {
	name := p.freeName(kinds.NameFor(kinds.Role, p.Config.Name+suffix), kinds.Role, kinds.ClusterRole, kinds.RoleBinding, kinds.ClusterRoleBinding)
	role := p.NewObject(kinds.ClusterRole, "", name)
	object.Set(role.Root, rbac.Node(nil), "rules")
	return []*Entry{p.addExtra(role), p.addExtra(p.NewBinding(name, role, p.AccountOf(p.Controller.Workload)))}
}

// switchOff leaves to the chart the objects whose value is false by default.
func (p *planner) switchOff() {
	for _, t := range p.Ties {
		for _, o := range t.Switched {
			if t.Default.Value == "false" {
				p.entries[o].Option = offer.ChartOnly
			}
		}
	}
}

// IsExtra reports whether the entry is one of ours that installs hold only on request.
func (e *Entry) IsExtra() bool { return e.Option != "" && e.Source == nil }
