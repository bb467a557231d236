package helm

import (
	"github.com/bundle-gen/bundle-gen/generator/internal/config/patch"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/format/helm/template"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/vet"
)

// patching is one of chart.patches at work on a draft.
type patching struct {
	*chartPatch
	draft  *draft
	claims *pathIndex[claim]
	report *diag.Report
}

func (p patching) errorf(format string, args ...any) { p.report.Errorf(p.pos, format, args...) }

func (p patching) apply() {
	if marks := &p.draft.patchMarks; marks.patched == nil {
		marks.patched = map[*template.Slot]diag.Pos{}
		marks.removedWhen = map[*template.Slot][]pipeline{}
		marks.created = map[*template.Slot]bool{}
	}
	p.mergeMap(nil, p.draft.Slot, object.Copy(p.Patch))
}

// takeDirective removes a map's directive, and returns its value or "".
func takeDirective(n *object.Node) string {
	directive := object.Text(n, patch.Directive)
	if directive != "" {
		object.Delete(n, patch.Directive)
	}
	return directive
}

func (p patching) merge(path object.Path, into *template.Slot, from *object.Node) {
	if object.IsMap(from) {
		p.mergeMap(path, into, from)
	} else {
		p.mergeList(path, into, from)
	}
}

// mergeMap merges by key.
func (p patching) mergeMap(path object.Path, into *template.Slot, from *object.Node) {
	p.draft.patched[into] = p.pos
	if takeDirective(from) == patch.Replace {
		spellOutReplacing(into, from)
	}
	for key, value := range object.Fields(from) {
		old := into.At(key)
		hasMembers := len(value.Content) > 0
		switch {
		case key == extendKey:
			p.extend(into, p.maps[value.Value])
		case object.IsNull(value) || object.Text(value, patch.Directive) == patch.Delete:
			p.removeField(path.At(key), into, old)
		case hasMembers && (old == nil || old.Data() != nil && object.IsNull(old.Data())):
			p.create(path.At(key), into, value)
		case hasMembers && !isConditional(old.Value) && old.Open() != nil && old.IsMap() == object.IsMap(value):
			p.merge(path.At(key), old, value)
			if old.IsList() && len(old.Items()) == 0 {
				into.Remove(old) // the API server would drop an empty list, which then shows as drift
			}
		default:
			p.overwrite(path.At(key), into, value)
		}
	}
}

func (p patching) extend(into *template.Slot, pairs pipeline) {
	if p.condition != "" {
		pairs = template.Call("and", p.condition, pairs).Then("default", "dict")
	}
	p.draft.extensions = append(p.draft.extensions, extension{into, pairs})
}

// create adds a map or list that the object lacks.
func (p patching) create(path object.Path, into *template.Slot, from *object.Node) {
	fresh := into.Set(&template.Container{IsMap: object.IsMap(from)}, path.Last())
	p.draft.created[fresh] = p.condition != ""
	p.merge(path, fresh, from)
	if fresh.IsList() && len(fresh.Items()) == 0 { // it only deleted from a list that is not there
		into.Remove(fresh)
	}
}

// overwrite gives a field the patch's value, whatever it had.
func (p patching) overwrite(path object.Path, into *template.Slot, from *object.Node) {
	old := into.At(path.Last())
	_, isAction := p.texts[object.Text(from)]
	if data := old.Data(); isAction && data != nil && !object.IsString(data) {
		p.errorf("an action gives a string, and %s is not one; use a value with `field`", path.Last())
	}
	field := into.Set(p.instead(p.added(path, from), old.Node()), path.Last())
	p.draft.patched[field] = p.pos
}

// instead returns what stands where the patch puts n, and old was, which may be nil.
func (p patching) instead(n, old template.Node) template.Node {
	if p.condition == "" {
		return n
	}
	return template.Either(p.condition, n, old)
}

// spellOutReplacing turns a map that replaces another into one that merges to the same result.
// The slots then stay where the values look for them, also under a condition.
func spellOutReplacing(into *template.Slot, from *object.Node) {
	for _, value := range object.Fields(from) {
		if object.IsMap(value) && len(value.Content) > 0 && object.Get(value, patch.Directive) == nil {
			object.Set(value, object.String(patch.Replace), patch.Directive)
		}
		if object.IsList(value) && len(value.Content) > 0 {
			directive := object.Map()
			object.Set(directive, object.String(patch.Replace), patch.Directive)
			value.Content = append(value.Content, directive)
		}
	}
	for _, field := range into.Fields() {
		if object.Get(from, field.Key.Value) == nil {
			object.Set(from, object.From(nil), field.Key.Value)
		}
	}
}

// added returns a part of the patch that merges with nothing, with its actions in and its directives carried out.
func (p patching) added(path object.Path, from *object.Node) template.Node {
	if action, isAction := p.texts[object.Text(from)]; isAction {
		return template.Text{Pipeline: action}
	}
	fresh := template.NewSlot(template.Data{Node: from})
	if !holdsDirective(from) {
		fresh.Walk(func(s *template.Slot) {
			if action, isAction := p.texts[s.Text()]; isAction {
				s.Set(template.Text{Pipeline: action})
			}
		})
		return fresh.Value
	}
	always := *p.chartPatch
	always.condition = "" // the caller puts the whole under it
	p.chartPatch = &always
	fresh.Value = &template.Container{IsMap: object.IsMap(from)}
	p.merge(path, fresh, from)
	return fresh.Value
}

func holdsDirective(n *object.Node) bool {
	found := false
	object.Walk(n, func(at object.Path, child *object.Node) bool {
		found = found || vet.IsDirective(at.Last(), child)
		return !found
	})
	return found
}
