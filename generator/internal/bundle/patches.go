package bundle

import (
	"cmp"
	"slices"

	"github.com/bundle-gen/bundle-gen/generator/internal/config/patch"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/vet"
)

// applyPatches applies the patches for both scopes, and keeps the others for the plan.
func (b *builder) applyPatches() {
	patches := patch.Read(b.Config, "patches", b.Config.Patches, b.report)
	var index object.NameIndex[*object.Object]
	for _, o := range b.Objects {
		index.Add(o.Name(), o)
	}
	var queue patch.Queue[*object.Object]
	for _, p := range patches {
		if p.Scope != "" {
			b.ScopedPatches = append(b.ScopedPatches, p)
			continue
		}
		b.applied = append(b.applied, p)
		matched := false
		for _, o := range index.Candidates(p.Target()) {
			if b.byID[o.ID()] != o || !p.Matches(o.ID()) {
				continue
			}
			matched = true
			if p.Deletes() {
				queue.Flush(b.patch) // an earlier patch may have made the object needless
				b.remove(o, p)
			} else {
				queue.Add(o, p)
			}
		}
		if !matched {
			p.Unmatched(b.IDs(), b.report)
		}
	}
	queue.Flush(b.patch)
	if len(patches) == 0 || b.report.Failed() {
		return
	}
	b.Catalog = kinds.NewCatalog(b.Objects, b.Config.ResourceScopes)
	if b.Controller != nil { // a patch may have put a container before it
		b.Controller = b.mainContainer(b.Controller.Workload)
	}
}

func (b *builder) remove(o *object.Object, p patch.Patch) {
	b.report.Add(b.CheckDeletion(o, p))
	delete(b.byID, o.ID())
	b.Objects = slices.DeleteFunc(b.Objects, func(other *object.Object) bool { return other == o })
}

func (b *builder) patch(o *object.Object, patches []patch.Patch) {
	origins := slices.Clone(o.Origins)
	known := map[*object.Node]bool{}
	noteRules := func(p patch.Patch, tree *object.Node) {
		pos := diag.Pos{File: p.Pos.File, Line: p.Pos.Line, Via: cmp.Or(p.Pos.Via, "a patch")}
		for _, rule := range object.Items(tree, "rules") {
			if !known[rule] {
				known[rule] = true
				origins = append(origins, object.Origin{Rule: rule, Pos: pos})
			}
		}
	}
	if tree, ok := patchedSeeing(o.Root, patches, noteRules, b.report); ok {
		o.Root, o.Origins = tree, origins
	}
}

// Patched returns the tree after the patches, and whether it is still a sound object.
func Patched(tree *object.Node, patches []patch.Patch, report *diag.Report) (*object.Node, bool) {
	return patchedSeeing(tree, patches, func(patch.Patch, *object.Node) {}, report)
}

// patchedSeeing checks only the last result, unless there is something to say
// of that. Then it checks each, to name the patch that is the cause.
func patchedSeeing(tree *object.Node, patches []patch.Patch, seen func(patch.Patch, *object.Node), report *diag.Report) (*object.Node, bool) {
	isClean := func(patched *object.Node) bool {
		var trial diag.Report
		checkPatched(tree, patched, patches[0], &trial)
		return !trial.Failed() && len(trial.Notes()) == 0
	}
	if len(patches) > 1 {
		if patched := patch.Series(tree, patches, seen, isClean); patched != nil {
			return patched, true
		}
	}
	for _, p := range patches {
		patched, err := p.Apply(tree)
		if err != nil {
			report.Add(err)
			continue
		}
		checkPatched(tree, patched, p, report)
		if !report.Failed() {
			tree = patched
			seen(p, tree)
		}
	}
	return tree, !report.Failed()
}

func checkPatched(tree, patched *object.Node, p patch.Patch, report *diag.Report) {
	vet.SpellCoreGroup(patched)
	// The sources' own repeats are not this patch's fault, and a later patch may remove them.
	if len(vet.Repeats(tree)) == 0 {
		vet.Report(&object.Object{Root: patched, Pos: p.Pos}, vet.Settle(patched), report)
	}
	recheck(patched, p.Pos, report)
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
