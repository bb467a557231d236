package bundle

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/image"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/workload"
)

var noImage = diag.NewNote("no-image", "Neither the sources nor the config name an image.",
	"set `image:`")

// Candidates returns the workloads that could be a controller, each once.
func Candidates(objects []*object.Object) []workload.Workload {
	found := ofKind(objects, kinds.Deployment, kinds.StatefulSet, kinds.DaemonSet)
	slices.SortStableFunc(found, func(a, b *object.Object) int { return a.ID().Compare(b.ID()) })
	return workload.All(slices.CompactFunc(found, func(a, b *object.Object) bool { return a.ID() == b.ID() }))
}

// findController returns the main workload, or nil if the sources have none.
func findController(cfg *config.Config, objects []*object.Object, hasMarkers bool) (*workload.Workload, error) {
	candidates, err := namedCandidates(cfg, objects)
	if err != nil {
		return nil, err
	}
	candidates = object.Narrow(candidates,
		func(w workload.Workload) bool { return slices.ContainsFunc(w.Containers(), runsOurImage(cfg)) },
		func(w workload.Workload) bool { return slices.ContainsFunc(w.Containers(), cfg.Watch.Setting().IsIn) },
		func(w workload.Workload) bool { return w.Name() == cfg.Name })
	switch {
	case len(candidates) == 1:
		return &candidates[0], nil
	case len(candidates) > 1:
		var labels []string
		for _, w := range candidates {
			labels = append(labels, w.ID().Label())
		}
		const several = "several workloads could be the controller: %s; name the main one, such as `controller: %s`"
		return nil, diag.Errorf(cfg.Pos("controller"), several, strings.Join(labels, ", "), candidates[0].Name())
	case !hasMarkers && len(ofKind(objects, kinds.CRD)) == 0 && !cfg.IsPartial:
		const nothing = "the sources have no workload (Deployment, StatefulSet or DaemonSet) and no CRD; " +
			"list the operator's whole install, such as config/default or a release's YAML"
		return nil, diag.Errorf(cfg.Pos("sources"), nothing)
	}
	return nil, nil
}

// namedCandidates returns those that the config's `controller` names, or else all.
func namedCandidates(cfg *config.Config, objects []*object.Object) ([]workload.Workload, error) {
	all := Candidates(objects)
	if cfg.Controller == "" {
		return all, nil
	}
	var named []workload.Workload
	var names []string
	for _, w := range all {
		names = append(names, w.Name())
		if object.Selector(cfg.Controller).Matches(w.ID()) {
			named = append(named, w)
		}
	}
	if len(named) == 0 {
		const missing = "the sources have no Deployment, StatefulSet or DaemonSet %q%s"
		return nil, diag.Errorf(cfg.Pos("controller"), missing, cfg.Controller, diag.Suggest(cfg.Controller, names))
	}
	return named, nil
}

func runsOurImage(cfg *config.Config) func(workload.Container) bool {
	return func(c workload.Container) bool {
		return cfg.Image != "" && image.Split(c.Image()).Repository == image.Split(cfg.Image).Repository
	}
}

// MainContainer tells a workload's own container from its sidecars, by what the config says of it.
func MainContainer(cfg *config.Config, w workload.Workload) workload.Container {
	return w.Main(runsOurImage(cfg), cfg.Watch.Setting().IsIn)
}

// controllerData is what workload/controller.yaml can use.
type controllerData struct{ Name, Image, ServiceAccount, MetricsService, ElectionRole string }

// supplyWorkload gives a service that has only markers its controller. It returns nil if it reported an error.
func supplyWorkload(cfg *config.Config, set *Set, report *diag.Report) *workload.Workload {
	data := controllerData{
		Name:           cfg.Name,
		Image:          image.WithVersion(cmp.Or(cfg.Image, cfg.Name), cfg.Version),
		ServiceAccount: cfg.Name,
		MetricsService: set.ownName(kinds.Service, "-metrics"),
		ElectionRole:   set.ownName(kinds.Role, "-leader-election"),
	}
	if cfg.Image == "" {
		const message = "the sources have no workload and the config no image, so the Deployment runs %s"
		report.Note(noImage.At(cfg.Pos("image"), message, data.Image).Advise("set `image:`"))
	}
	if accounts := set.OfKind(kinds.ServiceAccount); len(accounts) == 1 {
		data.ServiceAccount = accounts[0].Name()
	}
	needed := object.ID{GroupKind: kinds.Deployment, Name: data.Name}
	supplied := supply(cfg, set, "workload/controller.yaml", data, needed, report)
	if supplied == nil {
		return nil
	}
	controller := workload.Workload{Object: supplied}
	if set.Find(kinds.ServiceAccount, "", data.ServiceAccount) == nil {
		set.add(set.NewObject(kinds.ServiceAccount, "", data.ServiceAccount))
	}
	if role := set.Find(kinds.Role, "", data.ElectionRole); role != nil && set.AccountOf(controller) != nil {
		set.bind(role, set.AccountOf(controller))
	}
	return &controller
}

// tidy removes the nulls and empty lists that mean nothing, and that a chart
// value could not tell from an absent field.
func tidy(w workload.Workload) {
	object.Walk(w.Root, func(_ object.Path, n *object.Node) bool {
		var idle []string
		for key, value := range object.Fields(n) {
			isEmpty := (object.IsList(value) || object.IsMap(value)) && len(value.Content) == 0
			if object.IsNull(value) || isEmpty && slices.Contains([]string{"env", "args", "annotations"}, key) {
				idle = append(idle, key)
			}
		}
		for _, key := range idle {
			object.Delete(n, key)
		}
		return true
	})
}
