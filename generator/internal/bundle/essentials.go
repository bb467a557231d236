package bundle

import (
	"slices"

	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/workload"
)

// essentials tells the objects that no patch may delete and no value may switch off.
type essentials func(*object.Object) bool

// essentials are the controller, the workloads' accounts, the default
// configuration with its CRD, and the certificate handling that we supplied.
func (c completed) essentials(set *Set) essentials {
	var fixed []*object.Object
	if c.controller != nil {
		fixed = append(fixed, c.controller.Object)
	}
	if c.defaultConfig != nil {
		fixed = append(fixed, c.defaultConfig, set.CRDOf(c.defaultConfig.ID().GroupKind))
	}
	if c.serving != nil {
		fixed = append(fixed, c.serving.Issuer, c.serving.Certificate)
	}
	return func(o *object.Object) bool {
		// A patch may have given a workload another account by now.
		runsAs := func(w workload.Workload) bool { return set.AccountOf(w) == o }
		return slices.Contains(fixed, o) || o.Is(kinds.ServiceAccount) && slices.ContainsFunc(set.Workloads(), runsAs)
	}
}

func (isEssential essentials) checkDeletion(o *object.Object, patch diag.Pos) error {
	if o != nil && isEssential(o) {
		return diag.Errorf(patch, "the patch deletes %s, which the install cannot do without", o.ID())
	}
	return nil
}
