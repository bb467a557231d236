package install

import (
	"slices"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/kube/image"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/rbac"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/workload"
)

// Counterpart finds the sources' controller in an install that a chart gave, where
// any of its names may be another. The workload is nil if the install has none.
func (r *Install) Counterpart(main workload.Container) (*Object, workload.Container) {
	hasName := func(c workload.Container) bool { return c.Name() == main.Name() }
	hasImage := func(c workload.Container) bool {
		return image.Split(c.Image()).Repository == image.Split(main.Image()).Repository
	}
	with := func(test func(workload.Container) bool) func(*Object) bool {
		return func(o *Object) bool { return slices.ContainsFunc(o.Workload().Containers(), test) }
	}
	name := main.Workload.Name()
	lastWord := name[strings.LastIndex(name, "-")+1:]

	candidates := slices.DeleteFunc(r.OfKind(kinds.Deployment, kinds.StatefulSet, kinds.DaemonSet),
		func(o *Object) bool { return len(o.Workload().Containers()) == 0 })
	candidates = object.Narrow(candidates,
		func(o *Object) bool { return o.Name() == name },
		with(hasImage),
		r.WatchesOwnKinds,
		with(hasName),
		func(o *Object) bool { return strings.HasSuffix(o.Name(), lastWord) })
	if len(candidates) == 0 {
		return nil, workload.Container{}
	}
	w := candidates[0].Workload()
	if c, has := w.Container(main.Name()); has {
		return candidates[0], c
	}
	return candidates[0], w.Main(hasImage)
}

// WatchesOwnKinds reports whether a workload may watch one of the install's custom resources, anywhere.
func (r *Install) WatchesOwnKinds(o *Object) bool {
	return slices.ContainsFunc(r.GrantsTo(o.Account()), func(g rbac.Grant) bool {
		return slices.ContainsFunc(r.Catalog.Customs, func(c kinds.Custom) bool {
			return rbac.Allows(g.Rules, rbac.New(c.Group, c.Plural, "watch"))
		})
	})
}
