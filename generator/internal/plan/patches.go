package plan

import (
	"slices"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/bundle"
	"github.com/bundle-gen/bundle-gen/generator/internal/config/offer"
	"github.com/bundle-gen/bundle-gen/generator/internal/config/patch"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/vet"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/workload"
)

var overriddenPatch = diag.NewNote("patch-overridden",
	"A patch changes the watch setting, which the scope decides.",
	"take the watch setting out of the patch")

// applyScopedPatches applies the user's patches for one scope to the objects as
// that scope has them. Then it confines what they changed, and checks the rights.
func applyScopedPatches(b *bundle.Bundle, entries *table, cases []Case, notes, report *diag.Report) {
	if len(b.ScopedPatches) == 0 {
		return
	}
	before := rightsOf(b, entries.all, plannedTree)
	lastPatch := map[*Entry]diag.Pos{}
	apply := func(in Case, change func(*Entry, []patch.Patch)) {
		targets := bundle.Targets[*Entry]{
			Index: indexOf(entries.all, in),
			Patch: func(e *Entry, patches []patch.Patch) {
				lastPatch[e] = patches[len(patches)-1].Pos
				change(e, patches)
			},
			Delete: func(e *Entry, p patch.Patch) {
				lastPatch[e] = p.Pos
				report.Add(b.CheckDeletion(e.Source, p.Pos))
				e.deleteIn(p.Scope)
			},
		}
		isOther := func(p patch.Patch) bool { return p.Scope != in.Scope() }
		targets.Apply(slices.DeleteFunc(slices.Clone(b.ScopedPatches), isOther), report)
	}
	apply(ClusterWide, func(e *Entry, patches []patch.Patch) { patchClusterScope(b, e, patches, report) })
	apply(WatchingOwn, func(e *Entry, patches []patch.Patch) { patchNamespaceScope(b, e, patches, notes, report) })

	if !report.Failed() {
		after := rightsOf(b, entries.all, plannedTree)
		reportBreaches(after.breachesSince(before, cases), entries.all, lastPatch, report)
	}
}

func indexOf(entries []*Entry, in Case) *object.Index[*Entry] {
	index := new(object.Index[*Entry])
	for _, e := range entries {
		if v := e.Variants[in]; v != nil {
			index.Add(v.ID(), e)
		}
	}
	return index
}

func (e *Entry) deleteIn(scope offer.Scope) {
	if scope == offer.ClusterScope {
		e.Variants[ClusterWide] = nil
	} else {
		e.leaveOut()
	}
}

func patchClusterScope(b *bundle.Bundle, e *Entry, patches []patch.Patch, report *diag.Report) {
	patched, ok := bundle.Patched(e.Object, patches, report)
	if !ok {
		return
	}
	b.Unhook(patched)
	if w, isWorkload := workload.Of(patched.Root); isWorkload {
		asPatched := object.Copy(patched.Root)
		b.ClearWatch(w)
		if !object.Equal(asPatched, patched.Root) {
			report.Note(overriddenNote(patches[len(patches)-1].Pos, w.ID(), offer.ClusterScope))
		}
	}
	// Every variant's changes start from cluster scope, so namespace scope first undoes these.
	var undo []change
	for _, op := range object.Diff(patched.Root, e.Object.Root) {
		undo = append(undo, change{Op: op})
	}
	for _, c := range namespaceCases {
		if v := e.Variants[c]; v != nil {
			v.changes = slices.Concat(undo, v.changes)
		}
	}
	e.Object = patched
	e.Base.Tree = patched.Root
	e.Variants[ClusterWide].Tree = patched.Root
}

func patchNamespaceScope(b *bundle.Bundle, e *Entry, patches []patch.Patch, notes, report *diag.Report) {
	pos := patches[len(patches)-1].Pos
	origins := e.Object.Origins
	for _, c := range namespaceCases {
		v := e.Variants[c]
		if v == nil {
			return
		}
		before := v.Tree
		scoped := &object.Object{Root: before, Pos: e.Object.Pos, Origins: e.Object.Origins}
		patched, ok := bundle.Patched(scoped, patches, report)
		if !ok {
			return
		}
		b.Unhook(patched)
		origins = patched.Origins
		v.Tree = patched.Root

		overrides, isNeeded := confine(b, e, v, c, notes)
		if !isNeeded {
			e.leaveOut()
			return
		}
		// What the patch only dropped comes back in silence, since a replaced list drops it unawares.
		undoes := func(made object.Change) bool { return made.Op.Op != "add" }
		if len(v.Watchers) > 0 && slices.ContainsFunc(overrides, undoes) {
			notes.Note(overriddenNote(pos, v.ID(), offer.NamespaceScope))
		}
		report.Add(checkConfined(b, e, v, pos))
		v.changes = append(v.changes, v.changesFrom(before)...)
	}
	e.Object = &object.Object{Root: e.Object.Root, Pos: e.Object.Pos, Origins: origins}
}

func overriddenNote(patch diag.Pos, id object.ID, scope offer.Scope) diag.Finding {
	const message = "the patch changes what %s is told to watch; %s scope decides that, so it is put back"
	return overriddenPatch.At(patch, message, id, scope).
		On(id.Label()).
		Advise("take it out of the patch, and give the install its watched namespaces")
}

// confine gives scope the last word on a variant that the user has changed. It
// returns what it had to change, and whether the object still has a use.
func confine(b *bundle.Bundle, e *Entry, v *Variant, in Case, notes *diag.Report) ([]object.Change, bool) {
	v.holes, v.pins = nil, nil
	ed := newEditor(v, in)
	isNeeded := true
	if v.PerNamespace {
		ed.markHole(namespacePath, Piece{Kind: ThisNamespace})
	}
	switch kind := v.ID().GroupKind; {
	case workload.Is(kind):
		ed.confineWorkload(b, workload.Workload{Object: e.Source})
	case IsAdmission(kind):
		isNeeded = ed.confineAdmission(b.Catalog, e.Object, notes)
	case kind == kinds.Role:
		ed.confineRole(b.Catalog, e.Object, notes)
	}
	return ed.Changes, isNeeded
}

// checkConfined refuses what confine cannot put right.
func checkConfined(b *bundle.Bundle, e *Entry, v *Variant, patch diag.Pos) error {
	if err := checkTold(b, e, v, patch); err != nil {
		return err
	}
	holes := v.holeLinks()
	var err error
	object.Walk(v.Tree, func(path object.Path, n *object.Node) bool {
		if slices.ContainsFunc(holes, func(h Link) bool { return slices.Equal(h.Path, path) }) {
			return false
		}
		if strings.Contains(object.Text(n), standInNamespace) {
			const copied = "the patch copies the watched namespaces to %s, where they would be hard-coded; " +
				"leave what namespace scope sets as it is, or refer to the watch variable as $(NAME)"
			err = diag.Errorf(patch, copied, vet.Dotted(path))
		}
		return true
	})
	return err
}

// checkTold refuses a workload whose programs would not get what namespace scope tells them.
func checkTold(b *bundle.Bundle, e *Entry, v *Variant, patch diag.Pos) error {
	if b.Controller != nil && e.Source == b.Controller.Workload.Object {
		controller, found := b.Controller.In(v.Tree)
		if !found {
			const gone = "the patch removes the controller's container %q, " +
				"which namespace scope tells what to watch; keep its name"
			return diag.Errorf(patch, gone, b.Controller.Name())
		}
		if len(b.Config.NamespaceScope.Args) > 0 && controller.RunsShellLine() {
			return bundle.ShellError(controller, patch, "with the patch, namespaceScope.args")
		}
	}
	for _, w := range v.Watchers {
		isToldByFlag := len(w.Flags) > 0 && bundle.WatcherOf(b.Config.Watch.Setting(), w.Container).Flag != ""
		if isToldByFlag && w.RunsShellLine() {
			return bundle.ShellError(w.Container, patch, "with the patch, watch.flag")
		}
	}
	return nil
}
