package helm

import (
	"slices"

	"github.com/bundle-gen/bundle-gen/generator/internal/format/helm/template"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/vet"
)

// removeField removes a map's field, which may be nil, while the patch's condition holds.
func (p patching) removeField(path object.Path, from, field *template.Slot) {
	if field == nil {
		return
	}
	p.checkClaims(path, field)
	if p.condition == "" {
		from.Remove(field)
	} else {
		field.Guard(template.Not(p.condition))
	}
}

// checkClaims refuses to remove what a standard value would put back.
func (p patching) checkClaims(path object.Path, field *template.Slot) {
	for _, claim := range p.claims.overlapping(path) {
		if claim.path.StartsWith(path) && field.At(claim.path[len(path):]...).Data() != nil {
			const claimed = "the patch removes %s, which the value %s sets; change that value's default with `patches:` instead"
			p.errorf(claimed, claim.path.Pointer(), claim.value)
		}
	}
}

// deleteItems removes the items that have the name of the patch's, or else all of its fields.
func (p patching) deleteItems(path object.Path, list *template.Slot, item *object.Node) {
	takeDirective(item)
	if name := object.Get(item, "name"); name != nil {
		item = object.Map()
		object.Set(item, name, "name")
	}
	if len(item.Content) == 0 || !template.IsData(p.added(path, item)) {
		const unnamed = "%s: an item that deletes needs the name or the fields of its target, without actions"
		p.errorf(unnamed, vet.Dotted(path))
		return
	}
	for _, old := range slices.Clone(list.Items()) {
		// A name that follows the release is an action by now, and text in the source.
		if !hasFields(old.Source, item) && !hasFields(template.Outline(old.Inner().Value), item) {
			continue
		}
		p.removeItem(list, old)
	}
}

func hasFields(n, fields *object.Node) bool {
	for key, value := range object.Fields(fields) {
		if !object.Equal(object.Get(n, key), value) {
			return false
		}
	}
	return true
}

// removeItem takes an item out of its list while the patch's condition holds.
func (p patching) removeItem(list, item *template.Slot) {
	if p.condition == "" {
		list.Remove(item)
		return
	}
	if len(p.draft.removedWhen[item]) > 0 { // one condition stands for all that remove it
		item.Value = item.Value.(*template.If).Branches[0].Body
	}
	p.draft.removedWhen[item] = append(p.draft.removedWhen[item], p.condition)
	item.Guard(template.Not(template.Any(p.draft.removedWhen[item]...)))
}
