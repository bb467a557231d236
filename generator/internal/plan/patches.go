package plan

import (
	"slices"

	"github.com/bundle-gen/bundle-gen/generator/internal/bundle"
	"github.com/bundle-gen/bundle-gen/generator/internal/install"
	"github.com/bundle-gen/bundle-gen/generator/internal/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/patch"
)

// applyScopedPatches applies the user's patches for one scope to the objects as
// that scope has them.
func (p *planner) applyScopedPatches() {
	for _, scoped := range p.ScopedPatches {
		in, matched := WatchingOwn, false
		if scoped.Scope == install.ClusterScope {
			in = ClusterWide
		}
		var ids []object.ID
		for _, e := range p.Entries {
			if e.Variants[in] == nil {
				continue
			}
			id := idOf(e.Variants[in].Tree)
			if ids = append(ids, id); scoped.Matches(id) {
				matched = true
				p.applyScoped(e, scoped)
			}
		}
		if !matched {
			scoped.Unmatched(ids, p.report)
		}
	}
}

func (p *planner) applyScoped(e *Entry, scoped patch.Patch) {
	if scoped.Deletes() {
		if err := p.CheckDeletion(e.Source, scoped); err != nil {
			p.report.Add(err)
			return
		}
	}
	switch {
	case scoped.Deletes() && scoped.Scope == install.ClusterScope:
		e.Variants[ClusterWide] = nil
	case scoped.Deletes():
		e.leaveOut()
	case scoped.Scope == install.NamespaceScope:
		e.edit(func(ed editor) {
			if tree, ok := bundle.Patched(ed.Tree, scoped, p.report); ok {
				ed.Patch, ed.Tree = append(ed.Patch, object.Diff(ed.Tree, tree)...), tree
			}
		})
	default:
		// Every patch starts from cluster scope, so namespace scope first undoes this one.
		if tree, ok := bundle.Patched(e.Object.Root, scoped, p.report); ok {
			undo := object.Diff(tree, e.Object.Root)
			e.edit(func(ed editor) { ed.Patch = slices.Concat(undo, ed.Patch) })
			e.Object = &object.Object{Root: tree, Pos: e.Object.Pos}
			e.Base.Tree, e.Variants[ClusterWide].Tree = tree, tree
		}
	}
}
