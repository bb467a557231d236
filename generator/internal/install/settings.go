package install

import (
	"slices"

	"github.com/bundle-gen/bundle-gen/generator/internal/config/offer"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/workload"
)

// Environment returns a container's variables as its kubelet would set them.
func (r *Install) Environment(c workload.Container) workload.Environment {
	return c.Environment(r.ConfigMaps(c.Workload.Namespace()))
}

// Watches returns what a workload is told to watch, which is empty for
// everything, and whether it has a setting for that.
func (r *Install) Watches(o *Object) (list workload.Text, told bool) {
	return r.Setting.Read(o.Workload(), r.ConfigMaps(o.Namespace()))
}

// ConfigMaps finds the install's in a namespace.
func (r *Install) ConfigMaps(namespace string) workload.ConfigMaps {
	return func(name string) *object.Object {
		if found := r.Find(kinds.ConfigMap, namespace, name); found != nil {
			return found.Object
		}
		return nil
	}
}

// Confined reports whether the install is meant to keep to some namespaces.
func (r *Install) Confined() bool {
	if r.Mode != "" {
		return r.Mode != offer.AllNamespaces
	}
	return slices.ContainsFunc(r.Workloads(), func(o *Object) bool {
		list, _ := r.Watches(o)
		return list.Value != ""
	})
}
