package registry

import (
	"cmp"
	"slices"

	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/install"
	"github.com/bundle-gen/bundle-gen/generator/internal/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/olm"
	"github.com/bundle-gen/bundle-gen/generator/internal/plan"
	"github.com/bundle-gen/bundle-gen/generator/internal/rules"
)

// Installed returns the objects that OLM v1 makes of the service's bundle, with
// their identities and their rules, and the bundle's package. Those that OLM
// names by a hash have no name.
func Installed(p *plan.Plan, in install.Install, report *diag.Report) ([]*object.Object, string) {
	w := newWriter(p, cmp.Or(p.Config.OLM, &config.OLM{Channels: []string{"stable"}, DefaultChannel: "stable"}), report)
	if !w.offer.Has(in.Mode) || in.Mode == install.MultiNamespace {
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
		if olm.Installs(it.ID().GroupKind) || it.Is(kinds.Deployment) {
			objects = append(objects, it.Object)
		}
	}
	for _, list := range []string{"permissions", "clusterPermissions"} {
		for _, permission := range object.Items(w.csv, olm.Strategy.At(list)...) {
			role, binding, namespace, granted := kinds.ClusterRole, kinds.ClusterRoleBinding, "", object.As[[]rules.Rule](permission, "rules")
			if list == "permissions" && in.Mode == install.AllNamespaces {
				granted = append(granted, rules.New("", "namespaces", rules.Read))
			} else if list == "permissions" {
				role, binding, namespace = kinds.Role, kinds.RoleBinding, in.Watch[0]
			}
			add(kinds.ServiceAccount, "", object.Text(permission, "serviceAccountName"))
			object.Set(add(role, namespace, ""), rules.Node(granted), "rules")
			object.Set(add(binding, namespace, ""), object.String(role.Kind), "roleRef", "kind")
		}
	}
	for _, definition := range object.Items(w.csv, olm.Definitions...) {
		service := olm.ServiceName(object.Text(definition, "deploymentName"))
		add(kinds.Service, "", service)
		add(kinds.Certificate, "", service[:min(len(service), 58)]+"-cert")
		if kind, admits := olm.Configurations[object.Text(definition, "type")]; admits {
			add(kind, "", object.Text(definition, "generateName"))
		}
	}
	return objects, w.packageName()
}
