package plan

import (
	"slices"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/config/offer"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/rbac"
)

// Files of the controller's role and binding, whatever their kind turns out to be.
const (
	mainRoleFile    = "cluster-role-controller"
	mainBindingFile = "cluster-role-binding"
)

// meaningfulNames are the kinds whose name is part of what the object says.
var meaningfulNames = []object.GroupKind{kinds.CRD, kinds.APIService, kinds.Namespace, {Group: "storage.k8s.io", Kind: "CSIDriver"}}

// settleNames decides whose name is fixed, and whose takes the install namespace.
func (p *planner) settleNames() {
	var shared []string
	for _, e := range p.Entries {
		id := e.Object.ID()
		e.Fixed = e.Source != nil && p.Kept[id] || slices.Contains(meaningfulNames, id.GroupKind)
		if v := e.namespaced(); v == nil || v.Part != offer.Cluster || !p.Config.NamespaceScope.Suffix {
			continue
		}
		takesDots := id.GroupKind != kinds.Service && id.GroupKind != kinds.StatefulSet
		if e.Suffixed = !e.Fixed && takesDots && kinds.IsBuiltin(id.GroupKind); !e.Suffixed {
			shared = append(shared, id.String())
		}
	}
	if len(shared) > 0 {
		p.scope.Notef(p.Config.Pos(""), "in namespace scope these keep their names, so only one install in a cluster can hold them: %s", strings.Join(shared, ", "))
	}
}

// nameMainFiles finds the controller's role: the one with most rights on the
// bundle's own resources, then with most rights.
func (p *planner) nameMainFiles() {
	if p.Controller == nil {
		return
	}
	var own []rbac.Rule
	for _, custom := range p.Catalog.Customs {
		own = append(own, rbac.New(custom.Group, custom.Plural, rbac.Read))
	}
	var best *object.Object
	var bestScore []int
	for _, binding := range p.BindingsOf(p.AccountOf(p.Controller.Workload)) {
		granted, known := p.Grants(binding)
		if !known {
			continue
		}
		wide, ours := 0, 0
		if binding.Is(kinds.ClusterRoleBinding) {
			wide = 1
		}
		if p.RoleOf(binding) != nil {
			ours = 1
		}
		namespaced := rbac.Missing(nil, rbac.Split(granted, p.Catalog).Namespaced)
		score := []int{min(rbac.Shared(granted, own), 1), wide, ours, rbac.Shared(granted, own), len(namespaced)}
		if slices.Compare(score, bestScore) > 0 && score[0]+wide > 0 {
			best, bestScore = binding, score
		}
	}
	if best == nil {
		return
	}
	p.entries[best].File = mainBindingFile
	if role := p.RoleOf(best); role != nil {
		p.entries[role].File = mainRoleFile
	}
}
