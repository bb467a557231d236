package bundle

import (
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/rbac"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/workload"
)

// Values are the service's own, and what each of them sets. The Bundle holds
// their defaults, so that those hold in every format.
type Values struct {
	All []*OwnValue
	// Settings are the flags and variables, by container.
	Settings []ContainerSettings
	Fields   []ValueField
	Switches []Switch
}

// OwnValue is an entry of the config's `values`.
type OwnValue struct {
	config.Value
	Pos diag.Pos
}

// Switch is an object that an install holds only while a value is true.
type Switch struct {
	*OwnValue
	Object *object.Object
}

// applyValues finds what each value points at, and puts its default there.
func applyValues(
	cfg *config.Config, set *Set, controller *workload.Container, needed essentials, report *diag.Report,
) Values {
	var values Values
	for i, v := range cfg.Values {
		values.All = append(values.All, &OwnValue{v, cfg.Pos(config.Item("values", i))})
	}
	if len(values.All) == 0 {
		return values
	}
	objects := object.IndexOf(set.Objects)
	values.Settings = applySettings(cfg, set, controller, values.All, report)
	values.Fields = applyFields(objects, values.All, report)
	for _, v := range values.All {
		for _, name := range v.Enables {
			for _, o := range v.targets(objects, name, report) {
				if !canSwitch(set, o) || needed(o) {
					const always = "value %s cannot switch %s: the controller, ServiceAccounts, CRDs, " +
						"and ClusterRoles with their bindings are in every install"
					report.Errorf(v.Pos, always, v.Path, name)
				}
				values.Switches = append(values.Switches, Switch{v, o})
			}
		}
	}
	return values
}

// targets returns the objects that a value names, in whatever namespaces. A name
// without a kind means the first kind that has it.
func (v *OwnValue) targets(among *object.Index[*object.Object], name string, report *diag.Report) []*object.Object {
	named := among.Select(object.Selector(name))
	if len(named) == 0 {
		const nothing = "value %s points at nothing: the bundle has no %s%s"
		report.Errorf(v.Pos, nothing, v.Path, name, diag.Suggest(name, among.Labels()))
		return nil
	}
	if !strings.Contains(name, "/") {
		return ofKind(named, named[0].ID().GroupKind)
	}
	return named
}

// canSwitch reports whether an object stays one object in every scope, and holds no users' resources.
func canSwitch(set *Set, o *object.Object) bool {
	switch o.ID().GroupKind {
	case kinds.ClusterRole, kinds.ClusterRoleBinding, kinds.CRD:
		return false
	case kinds.RoleBinding:
		ref := rbac.RefOf(o)
		return ref.GroupKind != kinds.ClusterRole || set.byID[ref] == nil
	}
	return true
}
