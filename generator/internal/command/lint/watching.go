package lint

import (
	"slices"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/rbac"
)

var _ = define(watchWithoutRights, diag.Kind{
	ID:       "watch-without-rights",
	Severity: diag.Error,
	Summary:  "A controller watches all namespaces, or one, where it has no permissions on its custom resources.",
	Details: "It is a warning if the controller has no watch setting. " +
		"Under `-f`, that setting is recognised by its name.",
	Remedy: "add a Role and a RoleBinding in that namespace, or stop watching it",
})

func watchWithoutRights(p *pass) {
	for _, o := range p.Workloads() {
		list, told := p.Watches(o)
		if list.Unknown || !p.watchesByRoleOnly(o.Account()) {
			continue
		}
		switch {
		case !told && (!p.Setting.IsSet() || len(p.Workloads()) == 1):
			p.report(o, p.found(o.Pos,
				"it is granted its custom resources by Role only, and has no setting that says what to watch").
				As(diag.Warning).
				Advise("tell the controller what to watch; if it limits itself to its namespace, ignore this finding"))
		case told && list.Value == "":
			p.report(o, p.found(o.Pos,
				"it watches every namespace, and is granted its custom resources by Role only, so it will crash-loop").
				Advise("set its watch setting to the Roles' namespaces, or grant them by a ClusterRole"))
		}
		for namespace := range strings.FieldsFuncSeq(list.Value, func(r rune) bool { return r == ',' || r == ' ' }) {
			if !p.fillsCache(p.Rights(o.Account(), namespace)) {
				p.report(o, p.found(o.Pos, "it watches %s, where it cannot watch its custom resources", namespace))
			}
		}
	}
}

func (p *pass) watchesByRoleOnly(account rbac.Subject) bool {
	somewhere := slices.ContainsFunc(p.GrantsTo(account), func(g rbac.Grant) bool { return p.fillsCache(g.Rules) })
	return somewhere && !p.fillsCache(p.Rights(account, ""))
}

// fillsCache reports whether the rules let a controller watch all of some namespaced custom resource.
func (p *pass) fillsCache(granted []rbac.Rule) bool {
	return slices.ContainsFunc(singleRights(granted...), func(right rbac.Rule) bool {
		if len(right.Resources) == 0 || len(right.ResourceNames) > 0 || !allows(right.Verbs, "watch") {
			return false
		}
		resource := kinds.Resource{Group: right.APIGroups[0], Plural: right.Resources[0]}
		isSubresource := strings.Contains(resource.Plural, "/")
		isCustom := !kinds.IsBuiltin(object.GroupKind{Group: resource.Group})
		return isCustom && !isSubresource && p.Catalog.Scope(resource) != kinds.Cluster
	})
}
