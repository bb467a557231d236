package bundle

import (
	"cmp"
	"slices"

	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/patch"
	"github.com/bundle-gen/bundle-gen/generator/internal/vet"
)

// applyPatches applies the patches for both scopes, and keeps the others for the plan.
func (b *builder) applyPatches() {
	patches := patch.Read(b.Config, "patches", b.Config.Patches, b.report)
	for _, p := range patches {
		if p.Scope != "" {
			b.ScopedPatches = append(b.ScopedPatches, p)
			continue
		}
		b.applied = append(b.applied, p)
		targets := slices.DeleteFunc(slices.Clone(b.Objects), func(o *object.Object) bool { return !p.Matches(o.ID()) })
		if len(targets) == 0 {
			p.Unmatched(b.IDs(), b.report)
		}
		for _, o := range targets {
			b.patch(o, p)
		}
	}
	if len(patches) == 0 || b.report.Failed() {
		return
	}
	b.Catalog = kinds.NewCatalog(b.Objects, b.Config.ResourceScopes)
	if b.Controller != nil { // a patch may have put a container before it
		b.Controller = b.mainContainer(b.Controller.Workload)
	}
}

func (b *builder) patch(o *object.Object, p patch.Patch) {
	if p.Deletes() {
		b.report.Add(b.CheckDeletion(o, p))
		delete(b.byID, o.ID())
		b.Objects = slices.DeleteFunc(b.Objects, func(other *object.Object) bool { return other == o })
		return
	}
	if tree, ok := Patched(o.Root, p, b.report); ok {
		o.Root, o.Origins = tree, slices.Concat(o.Origins, OriginsOf(&object.Object{Root: tree, Pos: diag.Pos{File: p.Pos.File, Line: p.Pos.Line, Via: cmp.Or(p.Pos.Via, "a patch")}}))
	}
}

// Patched returns the patched tree, and whether it is still a sound object.
func Patched(tree *object.Node, p patch.Patch, report *diag.Report) (*object.Node, bool) {
	patched, err := p.Apply(tree)
	if err != nil {
		report.Add(err)
		return nil, false
	}
	vet.SpellCoreGroup(patched)
	// The sources' own repeats are not this patch's fault, and a later patch may remove them.
	if len(vet.Repeats(tree)) == 0 {
		vet.Report(&object.Object{Root: patched, Pos: p.Pos}, vet.Settle(patched), report)
	}
	recheck(patched, p.Pos, report)
	return patched, !report.Failed()
}

// CheckDeletion returns an error if the patch may not delete the object.
func (b *Bundle) CheckDeletion(o *object.Object, p patch.Patch) error {
	if o != nil && b.essential(o) {
		return diag.Errorf(p.Pos, "the patch deletes %s, which the install cannot do without", o.ID())
	}
	return nil
}

// essential reports whether the object is a workload's account, the controller,
// the default configuration or its CRD, or part of the certificate handling that we supplied.
func (b *Bundle) essential(o *object.Object) bool {
	runsAs := func(w *object.Object) bool { return b.AccountOf(w) == o }
	return o.Is(kinds.ServiceAccount) && slices.ContainsFunc(Workloads(b.Objects), runsAs) ||
		b.DefaultConfig != nil && (o == b.DefaultConfig || o == b.CRDOf(b.DefaultConfig.ID().GroupKind)) ||
		b.Controller != nil && o == b.Controller.Workload || b.Serving != nil && (o == b.Serving.Issuer || o == b.Serving.Certificate)
}

// IDs lists the objects.
func (b *Bundle) IDs() []object.ID {
	ids := make([]object.ID, len(b.Objects))
	for i, o := range b.Objects {
		ids[i] = o.ID()
	}
	return ids
}
