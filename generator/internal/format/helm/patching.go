package helm

import (
	"slices"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/config/patch"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/vet"
	"github.com/bundle-gen/bundle-gen/generator/internal/plan"
)

// patching is one of chart.patches at work on one version of an object.
type patching struct {
	chart *chart
	*chartPatch
	entry *plan.Entry
}

func (p patching) errorf(format string, args ...any) { p.chart.report.Errorf(p.pos, format, args...) }

// takeDirective removes a map's directive, and returns its value or "".
func takeDirective(n *object.Node) string {
	directive := object.Text(n, patch.Directive)
	if directive != "" {
		object.Delete(n, patch.Directive)
	}
	return directive
}

// mergeMap merges by key.
func (p patching) mergeMap(path object.Path, into, from *object.Node) {
	p.chart.patched[into] = p.pos
	if takeDirective(from) == patch.Replace {
		spellOutReplacing(into, from)
	}
	for key, value := range object.Fields(from) {
		old := object.Get(into, key)
		switch {
		case key == extendKey && p.condition != "":
			p.extend(into, call("and", p.condition, value.Value)+" | default dict")
		case key == extendKey:
			p.extend(into, value.Value)
		case object.IsNull(value) || object.Text(value, patch.Directive) == patch.Delete:
			p.removeField(path, into, key)
		case len(value.Content) > 0 && object.IsNull(old):
			fresh := &object.Node{Kind: value.Kind, Tag: value.Tag}
			p.chart.created[fresh] = p.condition != ""
			p.merge(path.At(key), fresh, value)
			if object.IsMap(fresh) || len(fresh.Content) > 0 { // else it only deleted from a list that is not there
				object.Set(into, fresh, key)
			}
		case len(value.Content) > 0 && old.Kind == value.Kind:
			p.merge(path.At(key), old, value)
		default:
			if value.Tag == tagInline && old != nil && !isPlaceholder(old) && !object.IsString(old) {
				p.errorf("an action gives text, and %s is none; use a value with `field`", key)
			}
			object.Set(into, p.instead(p.added(path.At(key), value), old), key)
			p.chart.patched[object.Get(into, key)] = p.pos
		}
	}
}

func (p patching) merge(path object.Path, into, from *object.Node) {
	if object.IsMap(from) {
		p.mergeMap(path, into, from)
	} else {
		p.mergeList(path, into, from)
	}
}

func (p patching) extend(into *object.Node, pipeline string) {
	p.chart.extensions[into] = append(p.chart.extensions[into], pipeline)
}

// spellOutReplacing turns a map that replaces another into one that merges to the same result.
// The nodes then stay where the values look for them, also under a condition.
func spellOutReplacing(into, from *object.Node) {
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
	for key := range object.Fields(into) {
		if object.Get(from, key) == nil {
			object.Set(from, object.From(nil), key)
		}
	}
}

// added returns a part of the patch that merges with nothing, with its directives carried out.
func (p patching) added(path object.Path, n *object.Node) *object.Node {
	holdsDirective := false
	object.Walk(n, func(at object.Path, child *object.Node) bool {
		holdsDirective = holdsDirective || len(at) > 0 && vet.IsDirective(at[len(at)-1], child)
		return true
	})
	if !holdsDirective {
		return n
	}
	always := *p.chartPatch
	always.condition = "" // the caller puts the whole under it
	fresh := &object.Node{Kind: n.Kind, Tag: n.Tag}
	patching{p.chart, &always, p.entry}.merge(path, fresh, n)
	return fresh
}

// mergeList merges the items that have a name, and adds the others at the end.
func (p patching) mergeList(path object.Path, into, from *object.Node) {
	p.chart.patched[into] = p.pos
	if slices.ContainsFunc(from.Content, patch.ReplacesList) {
		p.replaceList(path, into, slices.DeleteFunc(from.Content, patch.ReplacesList))
		return
	}
	had := len(into.Content)
	for _, item := range from.Content {
		switch i := p.namesake(into, item); {
		case object.Text(item, patch.Directive) == patch.Delete:
			p.deleteItem(path, into, item)
		case i < 0, i >= had && p.clash(path, into, item) == "": // two mounts can have one name
			p.addItem(path, into, item)
		default:
			p.mergeItem(path.Index(i), into.Content[i], item)
		}
	}
}

// clash returns the key that an item would share with one that the list has wherever the patch holds, or "".
func (p patching) clash(path object.Path, list, item *object.Node) string {
	var others []*object.Node
	for _, old := range list.Content {
		switch {
		case len(p.chart.removed[old]) > 0:
		case old.Tag == tagWhen && old.Value == "if "+p.condition:
			others = append(others, old.Content[0])
		default:
			others = append(others, old)
		}
	}
	return vet.Clash(p.entry.Variants[p.chart.editing].Tree, path, others, item)
}

// namesake returns the index of the list's item that has the name of the patch's, or -1.
func (p patching) namesake(list, item *object.Node) int {
	name := object.Text(item, "name")
	return slices.IndexFunc(list.Content, func(old *object.Node) bool {
		return name != "" && object.Text(old, "name") == name && !p.isRemoved(old)
	})
}

func (p patching) mergeItem(path object.Path, old, item *object.Node) {
	if takeDirective(item) == patch.Replace {
		spellOutReplacing(old, item)
	}
	object.Delete(item, "name")
	p.mergeMap(path, old, item)
}

func (p patching) addItem(path object.Path, list, item *object.Node) {
	// A mistyped name would add a container.
	if strings.HasSuffix(path[len(path)-1], "ontainers") && object.Get(item, "image") == nil {
		const noImage = "the patch adds the container %q without an image; give it one, or correct its name"
		p.errorf(noImage, object.Text(item, "name"))
	}
	if key := p.clash(path, list, item); key != "" {
		const twice = "the patch gives %s a second entry with the %s, and Kubernetes takes only one; " +
			"give the item the first one's name, or remove that one with `$patch: delete`"
		p.errorf(twice, vet.Dotted(path), key)
	}
	list.Content = append(list.Content, p.instead(p.added(path.Index(len(list.Content)), item), nil))
}

// replaceList leaves only the patch's items, and the settings that a patch under
// `patches:` could not remove either, since they are added after it.
func (p patching) replaceList(path object.Path, list *object.Node, items []*object.Node) {
	items = slices.DeleteFunc(items, func(item *object.Node) bool {
		return object.Text(item, patch.Directive) == patch.Delete
	})
	// An item stays in its node, which values may set, for as long as that keeps the patch's order.
	staying, last := map[*object.Node]bool{}, -1
	for len(items) > 0 {
		i := p.namesake(list, items[0])
		if i <= last || p.isScopes(path, list.Content[i]) {
			break
		}
		object.Set(items[0], object.String(patch.Replace), patch.Directive)
		p.mergeItem(path.Index(i), list.Content[i], items[0])
		staying[list.Content[i]] = true
		items, last = items[1:], i
	}
	// The settings at the list's end stay there. The others keep their place too,
	// since the list must be as it was while the patch's condition is false.
	end := 0
	for i, old := range list.Content {
		isSetting := p.isScopes(path, old) || p.isValues(path, old)
		if !isSetting && !staying[old] {
			p.removeItem(old)
		}
		if !isSetting || staying[old] {
			end = i + 1
		}
	}
	rest := object.List(slices.Clone(list.Content[:end])...)
	for _, item := range items {
		if i := p.namesake(list, item); i < 0 || staying[list.Content[i]] { // else a setting has its name
			p.addItem(path, rest, item)
		}
	}
	list.Content = append(rest.Content, list.Content[end:]...)
}

// hoistCreated has a map that a patch added exist only while something in it does, at any depth.
// The emitter does so for one level, and would leave the map above that null.
func (c *chart) hoistCreated(n *object.Node) {
	if len(c.created) == 0 {
		return
	}
	for i, child := range n.Content {
		c.hoistCreated(child)
		if c.created[n] && c.created[child] {
			n.Content[i] = hoist(child)
		}
	}
}
