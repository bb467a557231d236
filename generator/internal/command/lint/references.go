package lint

import (
	"cmp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/bundle-gen/bundle-gen/generator/internal/bundle"
	"github.com/bundle-gen/bundle-gen/generator/internal/install"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/rbac"
)

func danglingRole(p *pass) {
	for _, o := range p.OfKind(kinds.RoleBinding, kinds.ClusterRoleBinding) {
		kind, name := object.Text(o.Root, "roleRef", "kind"), object.Text(o.Root, "roleRef", "name")
		_, builtin := rbac.UserFacing(name)
		builtin = (builtin || strings.HasPrefix(name, "system:") || name == "cluster-monitoring-view") && kind == kinds.ClusterRole.Kind
		if p.RoleOf(o) == nil && !builtin && (o.Namespace() != "kube-system" || kind != kinds.Role.Kind) {
			p.report(Error, o, o.Source.PosOf("roleRef"), "add the role, or correct roleRef's kind and name; a Role must lie in its binding's namespace",
				"it binds %s/%s, which the install lacks", kind, name)
		}
	}
}

func danglingSubject(p *pass) {
	const remedy = "add the ServiceAccount, or correct its name and namespace"
	missing := func(h rbac.Subject) bool {
		return h.Kind == rbacv1.ServiceAccountKind && h.Name != "default" && p.Find(kinds.ServiceAccount, h.Namespace, h.Name) == nil
	}
	for _, o := range p.Workloads() {
		if account := o.Account(); missing(account) {
			p.report(Error, o, o.Source.PosOf(kinds.PodSpec(o.ID().GroupKind).At("serviceAccountName")...), remedy, "it runs as ServiceAccount/%s, which the install lacks", account.Name)
		}
	}
	for _, o := range p.OfKind(kinds.RoleBinding, kinds.ClusterRoleBinding) {
		for i, subject := range object.Items(o.Root, "subjects") {
			// An account in another namespace is someone else's, unless we have its namesake.
			h := rbac.SubjectOf(o.Object, subject)
			if missing(h) && (h.Namespace == p.Namespace || h.Namespace == "" || p.Find(kinds.ServiceAccount, p.Namespace, h.Name) != nil) {
				p.report(Error, o, o.Source.PosOf(object.Path{"subjects"}.Index(i)...), remedy, "it binds %s, which the install lacks", h)
			}
		}
	}
}

func danglingService(p *pass) {
	for _, o := range p.Objects {
		paths := bundle.ClientConfigs(o.Root)
		if o.Is(kinds.APIService) && object.IsMap(object.Get(o.Root, "spec", "service")) {
			paths = append(paths, object.Path{"spec"})
		}
		for _, path := range paths {
			p.checkCall(o, path.At("service"))
		}
	}
	for _, o := range p.OfKind(kinds.Certificate) {
		for _, host := range object.Texts(o.Root, "spec", "dnsNames") {
			steps := strings.Split(host, ".")
			if len(steps) > 2 && steps[2] == "svc" && steps[0] != "*" && p.Find(kinds.Service, steps[1], steps[0]) == nil {
				p.report(Warning, o, o.Source.PosOf("spec", "dnsNames"), "correct the DNS name, or remove the Certificate", "it is for Service/%s in %s, which the install lacks", steps[0], steps[1])
			}
		}
	}
}

func (p *pass) checkCall(o *install.Object, path object.Path) {
	reference, pos := object.Get(o.Root, path...), o.Source.PosOf(path...)
	name, port := object.Text(reference, "name"), cmp.Or(object.As[int32](reference, "port"), 443)
	service := p.Find(kinds.Service, object.Text(reference, "namespace"), name)
	selects := func(w *install.Object) bool {
		return bundle.Selects(service.Object, object.Path{"spec", "selector"}, w.Namespace(), bundle.PodLabels(w.Object))
	}
	var ports []corev1.ServicePort
	if service != nil {
		ports = slices.DeleteFunc(object.As[[]corev1.ServicePort](service.Root, "spec", "ports"), func(p corev1.ServicePort) bool { return p.Port != port })
	}
	serves := func(w *install.Object) bool {
		return selects(w) && slices.ContainsFunc(bundle.Containers(w.Object), func(c bundle.Container) bool {
			return object.Named(object.Items(c.Node(), "ports"), ports[0].TargetPort.StrVal) >= 0
		})
	}
	switch {
	case service == nil:
		p.report(Error, o, pos, "add the Service, or correct its name and namespace", "it calls Service/%s in %s, which the install lacks", name, object.Text(reference, "namespace"))
	case object.Get(service.Root, "spec", "selector") == nil:
	case len(ports) == 0:
		p.report(Error, o, pos, "add that port to the Service, or name one that it has", "it calls port %d of Service/%s, which has no such port", port, name)
	case !slices.ContainsFunc(p.Workloads(), selects):
		p.report(Error, o, pos, "make the Service's selector match the pods' labels", "it calls Service/%s, which selects no pod of the install", name)
	case ports[0].TargetPort.StrVal != "" && !slices.ContainsFunc(p.Workloads(), serves):
		p.report(Error, o, pos, "correct the Service's targetPort", "it calls Service/%s, whose pods have no port named %s", name, ports[0].TargetPort.StrVal)
	}
}

// sources are the fields of a pod that name a Secret or a ConfigMap.
var sources = map[string]object.GroupKind{
	"secret": kinds.Secret, "secretRef": kinds.Secret, "secretKeyRef": kinds.Secret,
	"configMap": kinds.ConfigMap, "configMapRef": kinds.ConfigMap, "configMapKeyRef": kinds.ConfigMap,
}

// need is a Secret or a ConfigMap without which a pod does not start.
type need struct {
	kind object.GroupKind
	name string
	path object.Path
}

func needsOf(workload *install.Object) []need {
	var needs []need
	pod := kinds.PodSpec(workload.ID().GroupKind)
	object.Walk(object.Get(workload.Root, pod...), func(path object.Path, n *object.Node) bool {
		name := cmp.Or(object.Text(n, "secretName"), object.Text(n, "name"))
		if len(path) > 0 && name != "" && !object.As[bool](n, "optional") {
			if kind, names := sources[path[len(path)-1]]; names {
				needs = append(needs, need{kind, name, pod.At(path...)})
			}
		}
		return true
	})
	return needs
}

func danglingSecret(p *pass) {
	for _, o := range p.Workloads() {
		for _, n := range needsOf(o) {
			if !p.provides(o.Namespace(), n.kind, n.name) {
				p.report(Error, o, o.Source.PosOf(n.path...), "add it, or mark it `optional: true`; if users create it first, silence this with that reason",
					"its pods cannot start without %s/%s, which the install lacks", n.kind.Kind, n.name)
			}
		}
	}
	for _, o := range p.Objects {
		at := object.Path{"metadata", "annotations", bundle.InjectCA}
		if namespace, name, ok := strings.Cut(object.Text(o.Root, at...), "/"); ok && p.Find(kinds.Certificate, namespace, name) == nil {
			p.report(Error, o, o.Source.PosOf(at...), "add the Certificate, or correct the annotation", "it takes its CA from Certificate/%s in %s, which the install lacks", name, namespace)
		}
	}
}

func duplicateObject(p *pass) {
	for _, o := range p.Objects {
		id := o.ID()
		if first := p.Find(id.GroupKind, id.Namespace, id.Name); first != o && id.Name != "" && object.Text(o.Root, "metadata", "annotations", "helm.sh/hook") == "" {
			p.report(Error, o, o.Pos, "remove or rename one of them", "the install has it already, at %s", first.Pos)
		}
	}
}

// provides reports whether the install has an object, asks for it, or runs
// something that starts without it and may create it.
func (p *pass) provides(namespace string, kind object.GroupKind, name string) bool {
	return p.Find(kind, namespace, name) != nil || name == "kube-root-ca.crt" || slices.ContainsFunc(p.Objects, func(o *install.Object) bool {
		if kinds.PodSpec(o.ID().GroupKind) != nil {
			return !slices.ContainsFunc(needsOf(o), func(n need) bool { return n.kind == kind && n.name == name }) &&
				len(rbac.Within(p.Rights(o.Account(), namespace), rbac.New("", p.Catalog.Resource(kind).Plural, "create"))) > 0
		}
		return kind == kinds.Secret && o.Namespace() == namespace && (o.Is(kinds.Certificate) && object.Text(o.Root, "spec", "secretName") == name ||
			object.Text(o.Root, "metadata", "annotations", "service.beta.openshift.io/serving-cert-secret-name") == name)
	})
}
