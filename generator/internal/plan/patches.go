package plan

import (
	"slices"

	"github.com/bundle-gen/bundle-gen/generator/internal/bundle"
	"github.com/bundle-gen/bundle-gen/generator/internal/config/offer"
	"github.com/bundle-gen/bundle-gen/generator/internal/config/patch"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

// applyScopedPatches applies the user's patches for one scope to the objects as
// that scope has them.
func (p *planner) applyScopedPatches() {
	p.applyPatchesOf(offer.ClusterScope, ClusterWide, p.patchClusterScope)
	p.applyPatchesOf(offer.NamespaceScope, WatchingOwn, p.patchNamespaceScope)
}

// applyPatchesOf finds the targets of a scope's patches in one of its cases.
func (p *planner) applyPatchesOf(scope offer.Scope, in Case, apply func(*Entry, []patch.Patch)) {
	var index object.NameIndex[*Entry]
	var ids []object.ID
	for _, e := range p.Entries {
		if v := e.Variants[in]; v != nil {
			index.Add(idOf(v.Tree).Name, e)
			ids = append(ids, idOf(v.Tree))
		}
	}
	var queue patch.Queue[*Entry]
	for _, scoped := range p.ScopedPatches {
		if scoped.Scope != scope {
			continue
		}
		matched := false
		for _, e := range index.Candidates(scoped.Target()) {
			if e.Variants[in] == nil || !scoped.Matches(idOf(e.Variants[in].Tree)) {
				continue
			}
			matched = true
			if scoped.Deletes() {
				queue.Flush(apply)
				p.deleteInScope(e, scoped)
			} else {
				queue.Add(e, scoped)
			}
		}
		if !matched {
			scoped.Unmatched(ids, p.report)
		}
	}
	queue.Flush(apply)
}

func (p *planner) deleteInScope(e *Entry, scoped patch.Patch) {
	switch err := p.CheckDeletion(e.Source, scoped); {
	case err != nil:
		p.report.Add(err)
	case scoped.Scope == offer.ClusterScope:
		e.Variants[ClusterWide] = nil
	default:
		e.leaveOut()
	}
}

func (p *planner) patchNamespaceScope(e *Entry, patches []patch.Patch) {
	e.edit(func(ed editor) {
		if tree, ok := bundle.Patched(ed.Tree, patches, p.report); ok {
			ed.Patch, ed.Tree = append(ed.Patch, object.Diff(ed.Tree, tree)...), tree
		}
	})
}

func (p *planner) patchClusterScope(e *Entry, patches []patch.Patch) {
	tree, ok := bundle.Patched(e.Object.Root, patches, p.report)
	if !ok {
		return
	}
	// Every patch starts from cluster scope, so namespace scope first undoes these.
	undo := object.Diff(tree, e.Object.Root)
	e.edit(func(ed editor) { ed.Patch = slices.Concat(undo, ed.Patch) })
	e.Object = &object.Object{Root: tree, Pos: e.Object.Pos}
	e.Base.Tree, e.Variants[ClusterWide].Tree = tree, tree
}
