package install

import (
	"github.com/bundle-gen/bundle-gen/generator/internal/config/offer"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/plan"
)

// FromPlan renders one of a service's installs. Unless change is nil, it has the last say on each tree.
func FromPlan(p *plan.Plan, in offer.Install, change func(*object.Node) *object.Node) (*Install, error) {
	instances, err := p.Instances(in)
	if err != nil {
		return nil, err
	}
	r := &Install{Install: in, Catalog: p.Catalog, Setting: p.Config.Watch.Setting(), Twins: p.Twins, home: p.Namespace}
	if !in.Widest && p.HasSwitches() {
		wide := in
		wide.Widest = true
		r.widest = func() (*Install, error) { return FromPlan(p, wide, change) }
	}
	if in.CreateNamespace {
		r.add(p.NamespaceTree(in), p.Namespace, "")
	}
	for _, instance := range instances {
		tree := instance.Tree
		if change != nil {
			tree = change(tree)
		}
		r.add(tree, instance.Object, instance.Variant.Part)
	}
	r.index()
	return r, nil
}

func (r *Install) add(tree *object.Node, source *object.Object, part offer.Part) {
	rendered := &object.Object{Root: tree, Pos: source.Pos}
	r.Objects = append(r.Objects, &Object{Object: rendered, Source: source, Part: part})
}

// AtWidest returns the install with all that the service's values can switch on.
// That is the install itself if they can switch on nothing.
func (r *Install) AtWidest() *Install {
	if r.widest == nil {
		return r
	}
	wide, err := r.widest()
	if err != nil {
		return r
	}
	return wide
}
