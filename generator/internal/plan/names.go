package plan

import (
	"slices"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/bundle"
	"github.com/bundle-gen/bundle-gen/generator/internal/config/offer"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/rbac"
)

var sharedNames = diag.NewNote("shared-names",
	"Some cluster-scoped objects keep their names in namespace scope, so installs would collide.",
	"include them in one install, and leave them out of the others")

// meaningfulNames are the kinds whose name is part of what the object says.
var meaningfulNames = []object.GroupKind{
	kinds.CRD,
	kinds.APIService,
	kinds.Namespace,
	{Group: "storage.k8s.io", Kind: "CSIDriver"},
}

// settleNames decides whose name is fixed, and whose takes the install namespace.
func settleNames(b *bundle.Bundle, entries []*Entry, notes *diag.Report) {
	var shared []string
	for _, e := range entries {
		id := e.Object.ID()
		e.Fixed = e.Source != nil && b.Kept[id] || slices.Contains(meaningfulNames, id.GroupKind)
		if v := e.namespaced(); v == nil || v.Part != offer.Cluster || !b.Config.NamespaceScope.Suffix {
			continue
		}
		takesDots := id.GroupKind != kinds.Service && id.GroupKind != kinds.StatefulSet
		e.Suffixed = !e.Fixed && takesDots && kinds.IsBuiltin(id.GroupKind)
		if !e.Suffixed {
			shared = append(shared, id.String())
		}
	}
	if len(shared) > 0 {
		const message = "in namespace scope these keep their names, " +
			"so only one install in a cluster can include them: %s"
		notes.Note(sharedNames.At(b.Config.Pos(""), message, strings.Join(shared, ", ")))
	}
}

// markMainRole finds the controller's role, and its binding.
func markMainRole(b *bundle.Bundle, entries *table) {
	if b.Controller == nil {
		return
	}
	var readOwn []rbac.Rule
	for _, custom := range b.Catalog.Customs {
		readOwn = append(readOwn, rbac.New(custom.Group, custom.Plural, rbac.Read))
	}
	onOwn := func(binding rbac.Binding) int { return rbac.Shared(binding.Rules, readOwn) }
	namespaced := func(binding rbac.Binding) int {
		return len(rbac.Singles(rbac.Split(binding.Rules, b.Catalog).Namespaced))
	}

	candidates := slices.DeleteFunc(b.Access.OfWorkload(b.Controller.Workload), func(binding rbac.Binding) bool {
		return !binding.Known || !binding.IsClusterWide() && onOwn(binding) == 0
	})
	candidates = object.Narrow(candidates,
		func(binding rbac.Binding) bool { return onOwn(binding) > 0 },
		rbac.Binding.IsClusterWide,
		func(binding rbac.Binding) bool { return binding.Role != nil })
	candidates = withMost(withMost(candidates, onOwn), namespaced)
	if len(candidates) == 0 {
		return
	}
	entries.of(candidates[0].Object).Purpose = MainBinding
	if role := candidates[0].Role; role != nil {
		entries.of(role).Purpose = MainRole
	}
}

// withMost returns the bindings with the highest count.
func withMost(bindings []rbac.Binding, count func(rbac.Binding) int) []rbac.Binding {
	if len(bindings) < 2 {
		return bindings
	}
	var best []rbac.Binding
	most := 0
	for _, binding := range bindings {
		switch n := count(binding); {
		case n > most:
			best, most = []rbac.Binding{binding}, n
		case n == most:
			best = append(best, binding)
		}
	}
	return best
}
