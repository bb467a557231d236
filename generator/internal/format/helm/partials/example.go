package partials

import (
	"slices"

	"github.com/bundle-gen/bundle-gen/generator/internal/config/offer"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/rbac"
	"github.com/bundle-gen/bundle-gen/generator/internal/plan"
)

// example is an install that stands for all in its case, and tells which roles are the controller's there.
type example struct {
	offer.Install
	in plan.Case
	// grants are the controller's.
	grants  rbac.Grants
	entryOf map[*object.Object]*plan.Entry
	// held has the entries through which the controller holds a right.
	held map[*plan.Entry]bool
}

// accountOf returns the name of the controller's account. Sources without a workload
// may tell it by having only one. It is "" if they do not.
func accountOf(p *plan.Plan) string {
	if p.Controller != nil {
		return p.Controller.Workload.AccountName()
	}
	if accounts := p.OfKind(kinds.ServiceAccount); len(accounts) == 1 {
		return accounts[0].Name()
	}
	return ""
}

// examplesOf returns one for each case that is offered.
func examplesOf(p *plan.Plan) ([]*example, error) {
	var examples []*example
	for _, each := range p.Cases {
		isIn := func(mode offer.Mode) bool { return plan.CaseOf(mode) == each }
		install, err := p.Offer.Resolve(p.Offer.Example(p.Offer.Modes[slices.IndexFunc(p.Offer.Modes, isIn)]))
		if err != nil {
			return nil, err
		}
		instances, err := p.Instances(install)
		if err != nil {
			return nil, err
		}
		x := &example{Install: install, in: each}
		x.findHeld(instances, rbac.Account(install.Namespace, accountOf(p)), p.Catalog)
		examples = append(examples, x)
	}
	return examples, nil
}

func (x *example) findHeld(instances []plan.Instance, account rbac.Subject, catalog *kinds.Catalog) {
	x.entryOf = map[*object.Object]*plan.Entry{}
	x.held = map[*plan.Entry]bool{}
	var objects []*object.Object
	for _, instance := range instances {
		o := &object.Object{Root: instance.Tree}
		objects = append(objects, o)
		x.entryOf[o] = instance.Entry
	}
	asIs := func(o *object.Object) *object.Object { return o }
	x.grants = rbac.NewGraph(objects).Grants(catalog, asIs).To(account)

	var roles []*object.Object
	for _, g := range x.grants {
		x.held[x.entryOf[g.Binding]] = true
		if g.Role != nil {
			roles = append(roles, g.Role)
		}
	}
	for i := 0; i < len(roles); i++ {
		x.held[x.entryOf[roles[i]]] = true
		for _, o := range objects {
			if o.Is(kinds.ClusterRole) && rbac.Gathers(roles[i], o) && !slices.Contains(roles, o) {
				roles = append(roles, o)
			}
		}
	}
}
