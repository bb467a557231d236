package bundle

import (
	"cmp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/image"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

// Container is one container of a workload.
type Container struct {
	Workload *object.Object
	Path     object.Path
}

// Node returns the container's tree.
func (c Container) Node() *object.Node { return object.Get(c.Workload.Root, c.Path...) }

// Name returns the container's name.
func (c Container) Name() string { return object.Text(c.Node(), "name") }

// Image returns the container's image.
func (c Container) Image() string { return object.Text(c.Node(), "image") }

// Containers returns a workload's containers, then its init containers.
func Containers(workload *object.Object) []Container {
	var containers []Container
	pod := kinds.PodSpec(workload.ID().GroupKind)
	for _, list := range []string{"containers", "initContainers"} {
		for i := range object.Items(workload.Root, pod.At(list)...) {
			containers = append(containers, Container{workload, pod.At(list).Index(i)})
		}
	}
	return containers
}

// Workloads returns the objects that run pods.
func Workloads(objects []*object.Object) []*object.Object {
	return slices.DeleteFunc(slices.Clone(objects), func(o *object.Object) bool { return kinds.PodSpec(o.ID().GroupKind) == nil })
}

// PodLabels returns the labels of a workload's pods.
func PodLabels(workload *object.Object) map[string]string {
	return object.As[map[string]string](workload.Root, kinds.PodMetadata(workload.ID().GroupKind).At("labels")...)
}

// SelectorOf returns labels that select a workload's pods.
func SelectorOf(workload *object.Object) map[string]string {
	if selector := object.As[map[string]string](workload.Root, "spec", "selector", "matchLabels"); len(selector) > 0 {
		return selector
	}
	return PodLabels(workload)
}

// Selects reports whether the labels that an object asks for at the path select
// something with the given labels in the namespace.
func Selects(o *object.Object, path object.Path, namespace string, set labels.Set) bool {
	selector := object.As[labels.Set](o.Root, path...)
	return len(selector) > 0 && o.Namespace() == namespace && selector.AsSelector().Matches(set)
}

// SelectedBy returns the workloads whose pods a Service selects.
func (b *Bundle) SelectedBy(service *object.Object) []*object.Object {
	return slices.DeleteFunc(Workloads(b.Objects), func(o *object.Object) bool {
		return !Selects(service, object.Path{"spec", "selector"}, o.Namespace(), PodLabels(o))
	})
}

// Candidates returns the workloads that could be a controller, each once.
func Candidates(objects []*object.Object) []*object.Object {
	found := (&Bundle{Objects: objects}).OfKind(kinds.Deployment, kinds.StatefulSet, kinds.DaemonSet)
	slices.SortStableFunc(found, func(x, y *object.Object) int { return x.ID().Compare(y.ID()) })
	return slices.CompactFunc(found, func(x, y *object.Object) bool { return x.ID() == y.ID() })
}

// Narrow applies the tests in turn, passing over one that no item meets.
func Narrow[T any](items []T, tests ...func(T) bool) []T {
	for _, test := range tests {
		if passed := slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !test(item) }); len(passed) > 0 {
			items = passed
		}
	}
	return items
}

func (b *builder) findController() {
	cfg := b.Config
	candidates := Candidates(b.Objects)
	var names []string
	for _, o := range candidates {
		names = append(names, o.Name())
	}
	if cfg.Controller != "" {
		candidates = slices.DeleteFunc(candidates, func(o *object.Object) bool {
			return cfg.Controller != o.Name() && !strings.EqualFold(cfg.Controller, o.ID().Kind+"/"+o.Name())
		})
		if len(candidates) == 0 {
			b.report.Errorf(cfg.Pos("controller"), "the sources have no Deployment, StatefulSet or DaemonSet %q%s", cfg.Controller, diag.Suggest(cfg.Controller, names))
			return
		}
	}
	candidates = Narrow(candidates,
		func(o *object.Object) bool { return slices.ContainsFunc(Containers(o), b.runsOurImage) },
		func(o *object.Object) bool { return slices.ContainsFunc(Containers(o), b.hasWatchSetting) },
		func(o *object.Object) bool { return o.Name() == cfg.Name })
	switch {
	case len(candidates) == 1:
		b.Controller = b.mainContainer(candidates[0])
	case len(candidates) > 1:
		var ids []string
		for _, o := range candidates {
			ids = append(ids, o.ID().Kind+"/"+o.Name())
		}
		b.report.Errorf(cfg.Pos("controller"), "several workloads could be the controller: %s; name the main one, such as `controller: %s`", strings.Join(ids, ", "), candidates[0].Name())
	case b.marked == nil && len(b.Catalog.Customs) == 0:
		b.report.Errorf(cfg.Pos("sources"), "the sources hold no workload (Deployment, StatefulSet or DaemonSet) and no CRD; list the operator's whole install, such as config/default or a release's YAML")
	}
}

func (b *builder) runsOurImage(c Container) bool {
	return b.Config.Image != "" && image.Split(c.Image()).Repository == image.Split(b.Config.Image).Repository
}

func (b *builder) mainContainer(workload *object.Object) *Container {
	return MainContainer(workload, b.runsOurImage, b.hasWatchSetting)
}

// MainContainer tells a workload's own container from its sidecars. The hints
// count for more than a container's name.
func MainContainer(workload *object.Object, hints ...func(Container) bool) *Container {
	declared := object.Text(workload.Root, kinds.PodMetadata(workload.ID().GroupKind).At("annotations", "kubectl.kubernetes.io/default-container")...)
	tests := slices.Concat([]func(Container) bool{
		func(c Container) bool { return slices.Contains(c.Path, "containers") },
		func(c Container) bool { return c.Name() == declared },
	}, hints, []func(Container) bool{
		func(c Container) bool {
			return slices.Contains([]string{"manager", "controller", "operator", workload.Name()}, c.Name())
		},
		func(c Container) bool { return !strings.Contains(c.Name(), "proxy") },
	})
	return &Narrow(Containers(workload), tests...)[0]
}

// supplyWorkload gives a service that has only markers its controller.
func (b *builder) supplyWorkload() {
	if b.Controller != nil || b.marked == nil {
		return
	}
	cfg := b.Config
	data := struct{ Name, Image, ServiceAccount, MetricsService, ElectionRole string }{
		Name:           cfg.Name,
		Image:          image.WithVersion(cmp.Or(cfg.Image, cfg.Name), cfg.Version),
		ServiceAccount: cfg.Name,
		MetricsService: b.ownName(kinds.Service, "-metrics"),
		ElectionRole:   b.ownName(kinds.Role, "-leader-election"),
	}
	if cfg.Image == "" {
		b.report.Notef(cfg.Pos("image"), "the sources have no workload and the config no image, so the Deployment runs %s; set `image:`", data.Image)
	}
	if accounts := b.OfKind(kinds.ServiceAccount); len(accounts) == 1 {
		data.ServiceAccount = accounts[0].Name()
	}
	supplied := b.addFromTemplate("workload/controller.yaml", data, object.ID{GroupKind: kinds.Deployment, Name: data.Name})
	if supplied == nil {
		return
	}
	b.Controller = b.mainContainer(supplied[0])
	if b.Find(kinds.ServiceAccount, "", data.ServiceAccount) == nil {
		b.add(b.NewObject(kinds.ServiceAccount, "", data.ServiceAccount))
	}
	if role := b.Find(kinds.Role, "", data.ElectionRole); role != nil && b.AccountOf(supplied[0]) != nil {
		b.bindToController(role)
	}
}

// tidyWorkloads removes the nulls and empty lists that mean nothing, and that a
// chart value could not tell from an absent field.
func (b *builder) tidyWorkloads() {
	for _, workload := range Workloads(b.Objects) {
		object.Walk(workload.Root, func(_ object.Path, n *object.Node) bool {
			var idle []string
			for key, value := range object.Fields(n) {
				empty := (object.IsList(value) || object.IsMap(value)) && len(value.Content) == 0
				if object.IsNull(value) || empty && slices.Contains([]string{"env", "args", "annotations"}, key) {
					idle = append(idle, key)
				}
			}
			for _, key := range idle {
				object.Delete(n, key)
			}
			return true
		})
	}
}
