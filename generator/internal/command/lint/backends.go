package lint

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/install"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

var _ = define(emptyService, diag.Kind{
	ID:       "empty-service",
	Severity: diag.Warning,
	Summary:  "A Service selects no pod of the install, or its targetPort names a port that those pods lack.",
	Details:  "If the API server calls that Service and port, it is `dangling-service` instead.",
	Remedy: "make the selector match the pods' labels; " +
		"if the pods or their labels come only at run time, ignore this finding with that reason",
})

func emptyService(p *pass) {
	for _, service := range p.OfKind(kinds.Service) {
		if !hasSelector(service) {
			continue
		}
		called := p.calledPorts(service)
		backends := p.backendsOf(service)
		if len(backends) > 0 {
			p.checkTargets(service, backends, called)
		} else if len(called) == 0 {
			p.checkSelector(service)
		}
	}
}

// checkSelector says why a Service has no pods. Where the install runs none, they count as someone else's.
func (p *pass) checkSelector(service *install.Object) {
	pos := service.Source.PosOf("spec", "selector")
	var neighbours []*install.Object
	for _, o := range p.Workloads() {
		if o.Namespace() == service.Namespace() {
			neighbours = append(neighbours, o)
		}
	}
	lacking := func(o *install.Object) int { return len(lackedLabels(service, o)) }
	if len(neighbours) > 0 {
		nearest := slices.MinFunc(neighbours, func(a, b *install.Object) int { return lacking(a) - lacking(b) })
		p.report(service, p.found(pos, "it selects no pod of the install: those of %s lack %s",
			nearest.Label(), strings.Join(lackedLabels(service, nearest), ", ")))
		return
	}
	for _, o := range p.Workloads() {
		if lacking(o) == 0 {
			p.report(service, p.found(pos, "it selects no pod of the install: those of %s are in another namespace", o.Label()).
				Advise("put the Service into the namespace of its pods"))
			return
		}
	}
}

func (p *pass) checkTargets(service *install.Object, backends []*install.Object, called []int) {
	ports := object.Path{"spec", "ports"}
	for i, port := range object.Items(service.Root, ports...) {
		number, _ := object.Int(port, "port")
		name := object.Text(port, "targetPort")
		if name != "" && !havePortNamed(backends, name) && !slices.Contains(called, number) {
			pos := service.Source.PosOf(ports.Index(i).At("targetPort")...)
			p.report(service, p.found(pos, "its port %d leads nowhere: its pods have no port named %s", number, name).
				Advise("correct the targetPort, or give the container a port of that name"))
		}
	}
}

// hasSelector is false for a Service whose endpoints are kept by hand, or that is only a name in DNS.
func hasSelector(service *install.Object) bool {
	isAlias := object.Text(service.Root, "spec", "type") == string(corev1.ServiceTypeExternalName)
	return !isAlias && len(object.TextMap(service.Root, "spec", "selector")) > 0
}

// backendsOf returns the workloads whose pods a Service selects.
func (p *pass) backendsOf(service *install.Object) []*install.Object {
	return slices.DeleteFunc(p.Workloads(), func(o *install.Object) bool {
		return o.Namespace() != service.Namespace() || len(lackedLabels(service, o)) > 0
	})
}

// addedLabels are those that Kubernetes gives the pods of a kind, and that no template shows.
var addedLabels = map[string][]string{
	"Deployment":  {appsv1.DefaultDeploymentUniqueLabelKey},
	"DaemonSet":   {appsv1.ControllerRevisionHashLabelKey},
	"StatefulSet": {appsv1.ControllerRevisionHashLabelKey, appsv1.StatefulSetPodNameLabel, appsv1.PodIndexLabel},
	"Job":         {batchv1.JobNameLabel, "job-name", batchv1.JobCompletionIndexAnnotation},
}

// lackedLabels returns what a Service asks for and a workload's pods do not have, each as key=value.
func lackedLabels(service, o *install.Object) []string {
	selector := object.TextMap(service.Root, "spec", "selector")
	labels := o.Workload().PodLabels()
	var lacked []string
	for _, key := range slices.Sorted(maps.Keys(selector)) {
		switch value, has := labels[key]; {
		case has && value == selector[key], slices.Contains(addedLabels[o.ID().Kind], key):
		case has:
			lacked = append(lacked, fmt.Sprintf("%s=%s (they have %s=%s)", key, selector[key], key, value))
		default:
			lacked = append(lacked, fmt.Sprintf("%s=%s", key, selector[key]))
		}
	}
	return lacked
}

func havePortNamed(workloads []*install.Object, name string) bool {
	for _, o := range workloads {
		for _, c := range o.Workload().Containers() {
			if object.NamedItem(object.Items(c.Node(), "ports"), name) != nil {
				return true
			}
		}
	}
	return false
}
