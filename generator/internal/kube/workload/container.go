package workload

import (
	"path"
	"slices"

	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

// Container is one container of a workload, in one version of it.
type Container struct {
	Workload Workload
	Path     object.Path
}

// Node returns the container's tree.
func (c Container) Node() *object.Node { return object.Get(c.Workload.Root, c.Path...) }

// Name returns the container's name.
func (c Container) Name() string { return object.Text(c.Node(), "name") }

// Image returns the container's image.
func (c Container) Image() string { return object.Text(c.Node(), "image") }

// IsInit reports whether it is an init container.
func (c Container) IsInit() bool { return c.Path.Parent().Last() == "initContainers" }

// In returns the container as another version of its workload has it, and whether that has it.
func (c Container) In(root *object.Node) (Container, bool) {
	return Workload{&object.Object{Root: root, Pos: c.Workload.Pos}}.Container(c.Name())
}

// Mount is a volume where a container has it.
type Mount struct {
	Volume Volume
	// Folder is the mount's path in the container, without a / at its end.
	Folder string
}

// Mounts returns the container's mounts of volumes that the pod has.
func (c Container) Mounts() []Mount {
	var mounts []Mount
	volumes := c.Workload.Volumes()
	for _, n := range object.Items(c.Node(), "volumeMounts") {
		i := slices.IndexFunc(volumes, func(v Volume) bool { return v.Name == object.Text(n, "name") })
		if i >= 0 {
			mounts = append(mounts, Mount{volumes[i], path.Clean(object.Text(n, "mountPath"))})
		}
	}
	return mounts
}
