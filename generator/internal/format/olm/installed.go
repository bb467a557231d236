package olm

import (
	"cmp"
	"slices"

	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/config/offer"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/olmrules"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/rbac"
	"github.com/bundle-gen/bundle-gen/generator/internal/plan"
)

// Installed returns the objects that OLM v1 makes of the service's bundle, with
// their identities and their rules, and the bundle's package. Those that OLM
// names by a hash have no name.
func Installed(p *plan.Plan, in offer.Install, report *diag.Report) ([]*object.Object, string) {
	settings := cmp.Or(p.Config.OLM, &config.OLM{Channels: []string{"stable"}, DefaultChannel: "stable"})
	w := newWriter(p, settings, report)
	if !w.union.Offer.Has(in.Mode) || in.Mode == offer.MultiNamespace {
		report.Errorf(diag.Pos{}, "OLM v1 cannot install this bundle in the mode %s; choose another scope or watch list",
			in.Mode)
	}
	w.write()
	if report.Failed() {
		return nil, ""
	}

	var objects []*object.Object
	for _, m := range slices.Concat(w.union.Members, w.deployments) {
		if olmrules.Installs(m.ID().GroupKind) || m.Is(kinds.Deployment) {
			objects = append(objects, m.Object)
		}
	}
	return slices.Concat(objects, w.installedRBAC(in), w.installedWebhooks()), w.packageName()
}

func (w *writer) installedRBAC(in offer.Install) []*object.Object {
	var objects []*object.Object
	for _, item := range object.Items(w.csv, olmrules.Strategy.At(watchedList)...) {
		if in.Mode == offer.AllNamespaces {
			objects = append(objects, w.granted(item, "", rbac.New("", "namespaces", rbac.Read))...)
		} else {
			objects = append(objects, w.granted(item, in.Watch[0])...)
		}
	}
	for _, item := range object.Items(w.csv, olmrules.Strategy.At(wideList)...) {
		objects = append(objects, w.granted(item, "")...)
	}
	return objects
}

// granted returns the account, the role and the binding for one of the CSV's
// permissions in a namespace, or in all if that is "".
func (w *writer) granted(item *object.Node, namespace string, more ...rbac.Rule) []*object.Object {
	roleKind, bindingKind := rbac.KindsIn(namespace)
	account := w.plan.NewObject(kinds.ServiceAccount, "", object.Text(item, "serviceAccountName"))
	role := w.plan.NewObject(roleKind, namespace, "")
	object.Set(role.Root, rbac.Node(append(rbac.Of(&object.Object{Root: item}), more...)), "rules")
	binding := w.plan.NewObject(bindingKind, namespace, "")
	object.Set(binding.Root, object.String(roleKind.Kind), "roleRef", "kind")
	return []*object.Object{account, role, binding}
}

func (w *writer) installedWebhooks() []*object.Object {
	var objects []*object.Object
	for _, defined := range object.Items(w.csv, olmrules.Definitions...) {
		deployment := object.Text(defined, "deploymentName")
		objects = append(objects,
			w.plan.NewObject(kinds.Service, "", olmrules.ServiceName(deployment)),
			w.plan.NewObject(kinds.Certificate, "", olmrules.CertificateName(deployment)))
		if kind, admits := olmrules.Configurations[object.Text(defined, "type")]; admits {
			objects = append(objects, w.plan.NewObject(kind, "", object.Text(defined, "generateName")))
		}
	}
	return objects
}
