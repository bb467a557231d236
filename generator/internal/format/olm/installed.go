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
	w := newWriter(p, cmp.Or(p.Config.OLM, &config.OLM{Channels: []string{"stable"}, DefaultChannel: "stable"}), report)
	if !w.offer.Has(in.Mode) || in.Mode == offer.MultiNamespace {
		report.Errorf(diag.Pos{}, "OLM v1 cannot install this bundle in the mode %s; choose another scope or watch list", in.Mode)
	}
	if w.write(); report.Failed() {
		return nil, ""
	}
	var objects []*object.Object
	add := func(kind object.GroupKind, namespace, name string) *object.Node {
		objects = append(objects, p.NewObject(kind, namespace, name))
		return objects[len(objects)-1].Root
	}
	for _, it := range slices.Concat(w.items, w.deployments) {
		if olmrules.Installs(it.ID().GroupKind) || it.Is(kinds.Deployment) {
			objects = append(objects, it.Object)
		}
	}
	for _, list := range []string{"permissions", "clusterPermissions"} {
		for _, permission := range object.Items(w.csv, olmrules.Strategy.At(list)...) {
			role, binding, namespace, granted := kinds.ClusterRole, kinds.ClusterRoleBinding, "", object.As[[]rbac.Rule](permission, "rules")
			if list == "permissions" && in.Mode == offer.AllNamespaces {
				granted = append(granted, rbac.New("", "namespaces", rbac.Read))
			} else if list == "permissions" {
				role, binding, namespace = kinds.Role, kinds.RoleBinding, in.Watch[0]
			}
			add(kinds.ServiceAccount, "", object.Text(permission, "serviceAccountName"))
			object.Set(add(role, namespace, ""), rbac.Node(granted), "rules")
			object.Set(add(binding, namespace, ""), object.String(role.Kind), "roleRef", "kind")
		}
	}
	for _, definition := range object.Items(w.csv, olmrules.Definitions...) {
		service := olmrules.ServiceName(object.Text(definition, "deploymentName"))
		add(kinds.Service, "", service)
		add(kinds.Certificate, "", service[:min(len(service), 58)]+"-cert")
		if kind, admits := olmrules.Configurations[object.Text(definition, "type")]; admits {
			add(kind, "", object.Text(definition, "generateName"))
		}
	}
	return objects, w.packageName()
}
