package plan

import (
	"slices"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/config/offer"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/rbac"
)

// addAggregatedRoles extends the built-in view, edit and admin to the service's
// CRDs. Only admin may write the cluster-scoped ones.
func (p *planner) addAggregatedRoles() {
	if len(p.Catalog.Customs) == 0 {
		return
	}
	for _, builtin := range []string{"view", "edit", "admin"} {
		var granted []rbac.Rule
		for _, custom := range p.Catalog.Customs {
			granted = append(granted, rbac.New(custom.Group, custom.Plural, rbac.Read))
			writes := builtin == "admin" || builtin == "edit" && custom.Scope == kinds.Namespaced
			if writes {
				granted = append(granted, rbac.New(custom.Group, custom.Plural, rbac.Write))
			}
			for _, sub := range custom.Subresources {
				granted = append(granted, rbac.New(custom.Group, custom.Plural+"/"+sub, "get"))
				if writes && sub == "scale" {
					granted = append(granted, rbac.New(custom.Group, custom.Plural+"/"+sub, "patch update"))
				}
			}
		}
		e := p.addOptionalRole(offer.AggregatedRoles, builtin, rbac.Missing(nil, granted), ClusterWide, WatchingOwn, WatchingOthers)
		object.Set(e.Object.Root, object.String("true"), "metadata", "labels", kinds.RBACGroup+"/aggregate-to-"+builtin)
	}
}

// addInstallerRole offers what the built-in admin lacks to install the controller
// part. Nobody can create a Role, or bind one, with rights that they do not hold.
func (p *planner) addInstallerRole() {
	if !p.OffersNamespaceScope() {
		return
	}
	roles := map[string]bool{}
	var part []*object.Node
	var needed []rbac.Rule
	for _, e := range p.Entries {
		if v := e.namespaced(); v != nil && v.Part == offer.Controller {
			part = append(part, v.Tree)
			if id := idOf(v.Tree); id.GroupKind == kinds.Role {
				roles[id.Name] = !isHook(v.Tree)
				needed = append(needed, e.switchable()...)
			}
		}
	}
	for _, tree := range part {
		kind := idOf(tree).GroupKind
		resource := p.Catalog.Resource(kind)
		needed = append(needed, rbac.New(resource.Group, resource.Plural, rbac.Read+" create delete patch update"))
		if kind == kinds.Role {
			needed = append(needed, object.As[[]rbac.Rule](tree, "rules")...)
		}
		if kind != kinds.RoleBinding {
			continue
		}
		roleKind, name := object.Text(tree, "roleRef", "kind"), object.Text(tree, "roleRef", "name")
		// A hook may run before its role is made, or after that is deleted.
		held := roles[name] && !isHook(tree)
		if roleKind == kinds.ClusterRole.Kind {
			held = slices.Contains([]string{"view", "edit", "admin"}, name)
		}
		if !held {
			bind := rbac.New(kinds.RBACGroup, strings.ToLower(roleKind)+"s", "bind")
			bind.ResourceNames = []string{name}
			needed = append(needed, bind)
		}
	}
	p.addOptionalRole(offer.InstallerRole, "installer", rbac.Missing(rbac.Admin(), needed), namespaceCases...)
}

// switchable returns every rule that a role's conditions can give it.
func (e *Entry) switchable() []rbac.Rule {
	if e.Conditional == nil {
		return nil
	}
	var all []rbac.Rule
	for _, r := range e.Conditional.Rules {
		all = append(all, r.Plain())
	}
	return all
}

func isHook(tree *object.Node) bool {
	return object.Text(tree, "metadata", "annotations", "helm.sh/hook") != ""
}

func (p *planner) addOptionalRole(option offer.Option, suffix string, rights []rbac.Rule, cases ...Case) *Entry {
	name := p.freeName(kinds.NameFor(kinds.ClusterRole, p.Config.Name+"-"+suffix), kinds.ClusterRole)
	role := p.NewObject(kinds.ClusterRole, "", name)
	object.Set(role.Root, rbac.Node(rbac.Compact(rights)), "rules")
	e := p.add(role, cases...)
	e.Option = option
	return e
}
