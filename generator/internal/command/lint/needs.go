package lint

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/install"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/rbac"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/webhook"
)

var _ = define(danglingSecret, diag.Kind{
	ID:       "dangling-secret",
	Severity: diag.Error,
	Summary: "A pod needs a Secret or a ConfigMap, or a webhook a Certificate, " +
		"that nothing in the install may create.",
	Remedy: "add it, or mark it `optional: true`; if users create it first, ignore this finding with that reason",
})

func danglingSecret(p *pass) {
	for _, o := range p.Workloads() {
		for _, n := range needsOf(o) {
			if !p.provides(n.id) {
				p.report(o, p.found(o.Source.PosOf(n.path...),
					"its pods cannot start without %s, which the install lacks", n.id.Label()))
			}
		}
	}
	injection := object.Path{"metadata", "annotations", webhook.InjectCA}
	for _, o := range p.Objects {
		namespace, name, isInjected := strings.Cut(object.Text(o.Root, injection...), "/")
		if isInjected && p.Find(kinds.Certificate, namespace, name) == nil {
			p.report(o, p.found(o.Source.PosOf(injection...),
				"it takes its CA from Certificate/%s in %s, which the install lacks", name, namespace).
				Advise("add the Certificate, or correct the annotation"))
		}
	}
}

// kindNamedBy has the fields of a pod that name a Secret or a ConfigMap.
var kindNamedBy = map[string]object.GroupKind{
	"secret":          kinds.Secret,
	"secretRef":       kinds.Secret,
	"secretKeyRef":    kinds.Secret,
	"configMap":       kinds.ConfigMap,
	"configMapRef":    kinds.ConfigMap,
	"configMapKeyRef": kinds.ConfigMap,
}

// need is a Secret or a ConfigMap without which a pod does not start.
type need struct {
	id   object.ID
	path object.Path
}

func needsOf(o *install.Object) []need {
	var needs []need
	w := o.Workload()
	object.Walk(w.Pod(), func(path object.Path, n *object.Node) bool {
		kind, isReference := kindNamedBy[path.Last()]
		if !isReference {
			return true
		}
		name := cmp.Or(object.Text(n, "secretName"), object.Text(n, "name"))
		isOptional := object.Equal(object.Get(n, "optional"), object.Bool(true))
		if name != "" && !isOptional {
			id := object.ID{GroupKind: kind, Namespace: o.Namespace(), Name: name}
			needs = append(needs, need{id: id, path: w.PodPath().At(path...)})
		}
		return true
	})
	return needs
}

// provides reports whether the install has an object, asks for it, or runs something that may create it.
func (p *pass) provides(id object.ID) bool {
	if p.Find(id.GroupKind, id.Namespace, id.Name) != nil || id.Name == "kube-root-ca.crt" {
		return true
	}
	return slices.ContainsFunc(p.Objects, func(o *install.Object) bool { return asksFor(o, id) }) ||
		slices.ContainsFunc(p.Workloads(), func(o *install.Object) bool { return p.mayCreate(o, id) })
}

// asksFor reports whether cert-manager or OpenShift makes the Secret for the object.
func asksFor(o *install.Object, id object.ID) bool {
	const servingCert = "service.beta.openshift.io/serving-cert-secret-name"
	if id.GroupKind != kinds.Secret || o.Namespace() != id.Namespace {
		return false
	}
	return o.Is(kinds.Certificate) && object.Text(o.Root, "spec", "secretName") == id.Name ||
		object.Text(o.Root, "metadata", "annotations", servingCert) == id.Name
}

// mayCreate reports whether a workload starts without the object, and has the right to create it.
func (p *pass) mayCreate(o *install.Object, id object.ID) bool {
	if slices.ContainsFunc(needsOf(o), func(n need) bool { return n.id.Label() == id.Label() }) {
		return false
	}
	create := rbac.New("", p.Catalog.Resource(id.GroupKind).Plural, "create")
	return len(rbac.Within(p.Rights(o.Account(), id.Namespace), create)) > 0
}
