// Package workload gives types to the objects that run pods. It takes an object,
// and gives its pod, its containers, and their arguments, variables and mounts.
// The types are views: what they change, they change in the object's tree.
package workload

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

// Workload is an object that runs pods.
type Workload struct{ *object.Object }

// Is reports whether the objects of a kind run pods.
func Is(kind object.GroupKind) bool { return kinds.PodSpec(kind) != nil }

// Of returns the workload that a tree holds, and whether it is one.
func Of(root *object.Node) (Workload, bool) {
	return Workload{&object.Object{Root: root}}, Is(object.IDOf(root).GroupKind)
}

// All returns those of the objects that run pods.
func All(objects []*object.Object) []Workload {
	var all []Workload
	for _, o := range objects {
		if Is(o.ID().GroupKind) {
			all = append(all, Workload{o})
		}
	}
	return all
}

// PodPath returns where the pod's spec lies.
func (w Workload) PodPath() object.Path { return kinds.PodSpec(w.ID().GroupKind) }

// PodMetadataPath returns where the pod's metadata lies.
func (w Workload) PodMetadataPath() object.Path { return kinds.PodMetadata(w.ID().GroupKind) }

// Pod returns the pod's spec.
func (w Workload) Pod() *object.Node { return object.Get(w.Root, w.PodPath()...) }

// PodLabels returns the labels of its pods.
func (w Workload) PodLabels() map[string]string {
	return object.TextMap(w.Root, w.PodMetadataPath().At("labels")...)
}

// PodAnnotations returns the annotations of its pods.
func (w Workload) PodAnnotations() map[string]string {
	return object.TextMap(w.Root, w.PodMetadataPath().At("annotations")...)
}

// Selector returns labels that select its pods.
func (w Workload) Selector() map[string]string {
	if selector := object.TextMap(w.Root, "spec", "selector", "matchLabels"); len(selector) > 0 {
		return selector
	}
	return w.PodLabels()
}

// IsSelectedBy reports whether the labels that an object asks for at the path select the pods.
func (w Workload) IsSelectedBy(o *object.Object, path ...string) bool {
	return o.Namespace() == w.Namespace() && object.Selects(object.TextMap(o.Root, path...), w.PodLabels())
}

// AccountName returns the name of the ServiceAccount that it runs as.
func (w Workload) AccountName() string {
	pod := w.Pod()
	return cmp.Or(object.Text(pod, "serviceAccountName"), object.Text(pod, "serviceAccount"), "default")
}

// ContainerLists are the fields of a pod that hold containers.
var ContainerLists = []string{"containers", "initContainers"}

// Containers returns its containers, then its init containers.
func (w Workload) Containers() []Container {
	var containers []Container
	pod := w.PodPath()
	for _, key := range ContainerLists {
		list := pod.At(key)
		for i := range object.Items(w.Root, list...) {
			containers = append(containers, Container{w, list.Index(i)})
		}
	}
	return containers
}

// Container returns the container with the name, and whether there is one.
func (w Workload) Container(name string) (Container, bool) {
	for _, c := range w.Containers() {
		if c.Name() == name {
			return c, true
		}
	}
	return Container{}, false
}

// Main tells the workload's own container from its sidecars. The hints count for
// more than a container's name.
func (w Workload) Main(hints ...func(Container) bool) Container {
	declared := w.PodAnnotations()["kubectl.kubernetes.io/default-container"]
	usualNames := []string{"manager", "controller", "operator", w.Name()}

	candidates := object.Narrow(w.Containers(),
		func(c Container) bool { return !c.IsInit() },
		func(c Container) bool { return c.Name() == declared })
	candidates = object.Narrow(candidates, hints...)
	candidates = object.Narrow(candidates,
		func(c Container) bool { return slices.Contains(usualNames, c.Name()) },
		func(c Container) bool { return !strings.Contains(c.Name(), "proxy") })
	return candidates[0]
}

// Volume is one of a pod's volumes.
type Volume struct {
	Path object.Path
	Name string
	// Secret is the name of the Secret that it holds, or "".
	Secret string
}

// Volumes returns the pod's volumes.
func (w Workload) Volumes() []Volume {
	var volumes []Volume
	list := w.PodPath().At("volumes")
	for i, n := range object.Items(w.Root, list...) {
		volumes = append(volumes, Volume{list.Index(i), object.Text(n, "name"), object.Text(n, "secret", "secretName")})
	}
	return volumes
}
