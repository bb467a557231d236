package bundle

import (
	"slices"

	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/config/offer"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/rbac"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/workload"
)

var (
	confinedSources = diag.NewNote("confined-sources",
		"The sources grant the controller its custom resources by Role only, so it can watch only its own namespace.",
		"grant them by a ClusterRole and a ClusterRoleBinding, or offer only OwnNamespace")
	noWatch = diag.NewNote("no-watch",
		"The config names no environment variable or flag that tells the controller what to watch.",
		"add `watch: {env: NAME}` or `watch: {flag: --name}`, whichever the controller reads")
)

// offerOf settles which modes the service offers.
func offerOf(cfg *config.Config, access Access, controller *workload.Container, report *diag.Report) offer.Offer {
	confined := controller != nil && isConfined(access, controller.Workload)
	return offer.Offer{
		Namespace:  access.set.defaultNamespace,
		WatchesOwn: cfg.Watch.OwnNamespace,
		Modes:      modesOf(cfg, controller != nil, confined, report),
	}
}

func modesOf(cfg *config.Config, hasController, confined bool, report *diag.Report) []offer.Mode {
	const (
		byRole   = "the sources grant the controller its custom resources by Role only"
		addWatch = "add `watch: {env: WATCH_NAMESPACE}` or `watch: {flag: --watch-namespace}`, " +
			"whichever the controller reads"
	)
	pos := cfg.Pos("installModes")
	isUnlisted := func(m offer.Mode) bool { return !slices.Contains(cfg.InstallModes, m) }
	listed := slices.DeleteFunc(slices.Clone(offer.Modes), isUnlisted)
	isTold := cfg.Watch.IsSet() || hasSwitch(cfg.NamespaceScope)
	onlyOwn := []offer.Mode{offer.OwnNamespace}
	switch {
	case confined && len(listed) == 0:
		report.Note(confinedSources.At(pos, byRole+", so only OwnNamespace is offered").
			Advise("to offer more, grant them by a ClusterRole and its binding"))
		return onlyOwn
	case confined && !slices.Equal(listed, onlyOwn):
		report.Note(confinedSources.At(pos, byRole+", so it cannot watch any other namespace").
			Advise("grant them by a ClusterRole and its binding, or list only OwnNamespace"))
	case len(listed) == 0 && cfg.Watch.IsSet():
		return offer.Modes
	case len(listed) == 0:
		if hasController {
			const message = "without `watch`, only AllNamespaces is offered: " +
				"a controller that watches everything crash-loops under a Role"
			report.Note(noWatch.At(cfg.Pos("watch"), message).Advise("for namespace scope, " + addWatch))
		}
		return []offer.Mode{offer.AllNamespaces}
	case !confined && !isTold && hasController && slices.Contains(listed, offer.OwnNamespace):
		const message = "OwnNamespace is offered without `watch`; " +
			"unless the controller limits itself to its namespace, it will crash-loop under its Role"
		report.Note(noWatch.At(pos, message).Advise(addWatch))
	}
	return listed
}

// hasSwitch reports whether namespace scope tells the controller to keep to its own namespace.
func hasSwitch(scope config.NamespaceScope) bool {
	for variable, value := range scope.Env {
		if value != "" && value == workload.ConfiningValue(variable) {
			return true
		}
	}
	return slices.ContainsFunc(scope.Args, workload.Confines)
}

// isConfined reports whether the source is itself a namespace install: the
// controller may list its own resources in its namespace, but not everywhere.
func isConfined(access Access, controller workload.Workload) bool {
	byRole := false
	for _, b := range access.OfWorkload(controller) {
		listsOwn := slices.ContainsFunc(access.set.Catalog.Customs, func(c kinds.Custom) bool {
			return c.Scope == kinds.Namespaced && len(rbac.Within(b.Rules, rbac.New(c.Group, c.Plural, "list"))) > 0
		})
		if listsOwn && b.IsClusterWide() {
			return false
		}
		byRole = byRole || listsOwn && b.Namespace() == ""
	}
	return byRole
}
