package helm

import (
	"slices"

	"github.com/bundle-gen/bundle-gen/generator/internal/config/patch"
	"github.com/bundle-gen/bundle-gen/generator/internal/format/helm/template"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/vet"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/workload"
)

// mergeList merges the items that have a name, and adds the others at the end.
func (p patching) mergeList(path object.Path, list *template.Slot, from *object.Node) {
	p.draft.patched[list] = p.pos
	if slices.ContainsFunc(from.Content, patch.ReplacesList) {
		p.replaceList(path, list, slices.DeleteFunc(from.Content, patch.ReplacesList))
		return
	}
	added := map[*template.Slot]bool{}
	for _, item := range from.Content {
		i := p.namesake(list.Items(), item)
		// Two of the patch's own items can have one name, as two mounts of a volume do.
		isNew := i < 0 || added[list.Items()[i]] && p.clash(path, list.Items(), item) == ""
		switch {
		case object.Text(item, patch.Directive) == patch.Delete:
			p.deleteItems(path, list, item)
		case isNew:
			slot := p.newItem(path, list.Items(), item)
			added[slot] = true
			list.Open().Slots = append(list.Items(), slot)
		default:
			p.mergeItem(path.Index(i), list.Items()[i], item)
		}
	}
}

// namesake returns the index of the item that has the name of the patch's wherever the patch holds, or -1.
func (p patching) namesake(items []*template.Slot, item *object.Node) int {
	name := object.Text(item, "name")
	return slices.IndexFunc(items, func(old *template.Slot) bool {
		if name == "" || object.Text(old.Source, "name") != name {
			return false
		}
		removedWhen := p.draft.removedWhen[old]
		isAddedWhen := isConditional(old.Value) && len(removedWhen) == 0
		return !isAddedWhen && !slices.Contains(removedWhen, p.condition)
	})
}

// clash returns the key that an item would share with one that the list has wherever the patch holds, or "".
func (p patching) clash(path object.Path, items []*template.Slot, item *object.Node) string {
	var others []*object.Node
	for _, old := range items {
		conditional, isConditional := old.Value.(*template.If)
		if old.Source != nil && (!isConditional || conditional.Branches[0].Condition == p.condition) {
			others = append(others, old.Source)
		}
	}
	return vet.Clash(p.draft.variant.Tree, path, others, item)
}

func (p patching) mergeItem(path object.Path, old *template.Slot, item *object.Node) {
	if takeDirective(item) == patch.Replace {
		spellOutReplacing(old, item)
	}
	object.Delete(item, "name")
	p.mergeMap(path, old, item)
}

// newItem returns the slot for an item that is to join the others.
func (p patching) newItem(path object.Path, others []*template.Slot, item *object.Node) *template.Slot {
	// A mistyped name would add a container.
	if slices.Contains(workload.ContainerLists, path.Last()) && object.Get(item, "image") == nil {
		const noImage = "the patch adds the container %q without an image; give it one, or correct its name"
		p.errorf(noImage, object.Text(item, "name"))
	}
	if key := p.clash(path, others, item); key != "" {
		const twice = "the patch gives %s a second entry with the %s, and Kubernetes takes only one; " +
			"give the item the first one's name, or remove that one with `$patch: delete`"
		p.errorf(twice, vet.Dotted(path), key)
	}
	return &template.Slot{Value: p.instead(p.added(path.Index(len(others)), item), nil), Source: item}
}

// replaceList leaves only the patch's items, and the settings that a patch under
// `patches:` could not remove either, since they are applied after it.
func (p patching) replaceList(path object.Path, list *template.Slot, items []*object.Node) {
	isDeletion := func(item *object.Node) bool { return object.Text(item, patch.Directive) == patch.Delete }
	items = slices.DeleteFunc(items, isDeletion)
	old := slices.Clone(list.Items())
	staying, items := p.replaceInPlace(path, old, items)

	// The settings at the list's end stay there. The others keep their place too,
	// since the list must be as it was while the patch's condition is false.
	isSetting := func(s *template.Slot) bool { return p.draft.pins[s] != unpinned && !staying[s] }
	end := len(old)
	for end > 0 && isSetting(old[end-1]) {
		end--
	}
	for _, s := range old {
		if !isSetting(s) && !staying[s] {
			p.removeItem(list, s)
		}
	}

	tail := old[end:]
	head := slices.Clone(list.Items()[:len(list.Items())-len(tail)])
	for _, item := range items {
		if i := p.namesake(list.Items(), item); i < 0 || staying[list.Items()[i]] { // else a setting has its name
			head = append(head, p.newItem(path, head, item))
		}
	}
	list.Open().Slots = slices.Concat(head, tail)
}

// replaceInPlace has items stay in their slots, which values may set, for as long as
// that keeps the patch's order. It returns those slots, and the items that are left.
func (p patching) replaceInPlace(
	path object.Path, old []*template.Slot, items []*object.Node,
) (map[*template.Slot]bool, []*object.Node) {
	staying := map[*template.Slot]bool{}
	last := -1
	for ; len(items) > 0; items = items[1:] {
		i := p.namesake(old, items[0])
		isNextInOrder := i >= 0 && i > last
		if !isNextInOrder || p.draft.pins[old[i]] == pinnedByScope {
			break
		}
		object.Set(items[0], object.String(patch.Replace), patch.Directive)
		p.mergeItem(path.Index(i), old[i], items[0])
		staying[old[i]] = true
		last = i
	}
	return staying, items
}
