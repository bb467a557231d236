package bundle

import (
	"cmp"
	"slices"

	"github.com/bundle-gen/bundle-gen/generator/internal/config/patch"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/vet"
)

// splitByScope divides the user's patches into those for both scopes, and those for one.
func splitByScope(patches []patch.Patch) (both, scoped []patch.Patch) {
	for _, p := range patches {
		if p.Scope == "" {
			both = append(both, p)
		} else {
			scoped = append(scoped, p)
		}
	}
	return both, scoped
}

// applyPatches applies the patches for both scopes.
func applyPatches(set *Set, patches []patch.Patch, needed essentials, report *diag.Report) {
	if len(patches) == 0 {
		return
	}
	targets := Targets[*object.Object]{
		Index: object.IndexOf(set.Objects),
		Patch: func(o *object.Object, patches []patch.Patch) {
			if patched, ok := Patched(o, patches, report); ok {
				*o = *patched
			}
		},
		Delete: func(o *object.Object, p patch.Patch) {
			report.Add(needed.checkDeletion(o, p.Pos))
			set.remove(o.ID())
		},
	}
	targets.Apply(patches, report)
	if !report.Failed() {
		set.readCRDs()
	}
}

// Targets are the objects that patches may name, and what to do with those that they do.
type Targets[Target comparable] struct {
	Index *object.Index[Target]
	// Patch gets a target's patches together, as far as no deletion stands between them.
	Patch  func(Target, []patch.Patch)
	Delete func(Target, patch.Patch)
}

// Apply hands out the patches, and reports those that name nothing.
func (t Targets[Target]) Apply(patches []patch.Patch, report *diag.Report) {
	var queue patch.Queue[Target]
	deleted := map[Target]bool{}
	for _, p := range patches {
		named := t.Index.Select(object.Selector(p.Target()))
		named = slices.DeleteFunc(named, func(target Target) bool { return deleted[target] })
		if len(named) == 0 {
			p.Unmatched(t.Index.IDs(), report)
		}
		for _, target := range named {
			if !p.Deletes() {
				queue.Add(target, p)
				continue
			}
			queue.Flush(t.Patch) // an earlier patch may have made the object needless
			t.Delete(target, p)
			deleted[target] = true
		}
	}
	queue.Flush(t.Patch)
}

// Patched returns an object after the patches, and whether it is still a sound
// one. What they leave alone keeps its line, and a rule that they add gets theirs.
func Patched(o *object.Object, patches []patch.Patch, report *diag.Report) (*object.Object, bool) {
	patched := &object.Object{Pos: o.Pos, Origins: slices.Clone(o.Origins)}
	known := map[*object.Node]bool{}
	noteRules := func(p patch.Patch, tree *object.Node) {
		pos := p.Pos
		pos.Via = cmp.Or(pos.Via, "a patch")
		for _, rule := range object.Items(tree, "rules") {
			if !known[rule] {
				known[rule] = true
				patched.Origins = append(patched.Origins, object.Origin{Rule: rule, Pos: pos})
			}
		}
	}
	patched.Root = applyInTurn(o.Root, patches, noteRules, report)
	object.KeepLines(o.Root, patched.Root)
	return patched, !report.Failed()
}

// applyInTurn checks only the last result, unless there is something to say
// of that. Then it checks each, to name the patch that is the cause.
func applyInTurn(
	tree *object.Node, patches []patch.Patch, seen func(patch.Patch, *object.Node), report *diag.Report,
) *object.Node {
	isClean := func(patched *object.Node) bool {
		var trial diag.Report
		checkPatched(tree, patched, patches[0], &trial)
		return trial.IsEmpty()
	}
	if len(patches) > 1 {
		if patched := patch.Series(tree, patches, seen, isClean); patched != nil {
			return patched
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
	return tree
}

func checkPatched(tree, patched *object.Node, p patch.Patch, report *diag.Report) {
	vet.SpellCoreGroup(patched)
	// What was wrong before is not this patch's fault, and a later patch may mend it.
	result := p.Result(patched)
	if len(vet.Repeats(tree)) == 0 {
		vet.Report(result, vet.Settle(patched), report)
	}
	vet.Report(result, vet.Choose(tree, patched), report)
	vet.Changed(result, report)
	if len(vet.Images(tree)) == 0 {
		vet.Report(result, vet.Images(patched), report)
	}
}
