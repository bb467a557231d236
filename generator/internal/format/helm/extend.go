package helm

import (
	"slices"

	"github.com/bundle-gen/bundle-gen/generator/internal/format/helm/template"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

// extendList lets a list value add items to a list of a place, which may lack it.
func (c *chart) extendList(p place, key string, value, items pipeline) {
	c.addToList(p, key, value, func() template.Node { return template.Block{Pipeline: items} })
}

// appendWhen has such a list end in one more item while a condition holds.
func (c *chart) appendWhen(p place, key string, condition pipeline, item *object.Node) {
	c.addToList(p, key, condition, func() template.Node { return template.NewList(template.Data{Node: item}) })
}

// addToList takes a function that gives the new items as a list, anew for each draft.
func (c *chart) addToList(p place, key string, condition pipeline, items func() template.Node) {
	c.editAt(p, func(_ *draft, holder *template.Slot) {
		list := holder.At(key)
		more := template.When(condition, template.AsItems(items()))
		switch data := list.Data(); {
		case list == nil || data != nil && object.IsNull(data):
			holder.Set(template.When(condition, items()), key)
		case data != nil && len(data.Content) == 0:
			list.Set(template.Either(condition, items(), list.Value))
		case isConditional(list.Value):
			list.Set(template.NewList(template.AsItems(list.Value), more))
		default:
			list.Append(more)
		}
	})
}

// isConditional reports whether a node depends on a condition, as one does that a chart's patch may remove.
func isConditional(n template.Node) bool {
	_, is := n.(*template.If)
	return is
}

// extendMap adds the maps that the pipelines give to a map of strings, which may
// be absent. The keys that it has already win, and so do those that are to stay out.
func (c *chart) extendMap(d *draft, path object.Path, maps []pipeline, out ...string) {
	m := d.At(path...)
	if m == nil {
		m = d.Set(template.NewMap(), path...)
	}
	c.extendSlot(d, m, maps, out...)
}

func (c *chart) extendSlot(d *draft, m *template.Slot, maps []pipeline, out ...string) {
	maps = slices.Concat(d.takeExtensions(m), maps)
	maps = slices.DeleteFunc(maps, func(p pipeline) bool { return p == "" })
	m.Value = template.WithConditionInside(m.Value) // a patch that removes the map does not remove what is added
	taken := slices.Clone(out)
	for _, field := range m.Fields() {
		taken = append(taken, field.Key.Value)
	}

	hasOwn := len(taken) > len(out)
	slices.Sort(taken)
	taken = slices.Compact(taken)
	more := c.mergeMaps(maps, taken)
	isReleaseLabels := slices.Equal(maps, c.releaseLabels()) // these are never empty
	if isReleaseLabels {
		more = c.apply("objectLabels", withExceptions("root", template.Root, taken))
	}
	switch {
	case isReleaseLabels && hasOwn:
		m.Append(template.Splice{Pipeline: more})
	case isReleaseLabels:
		m.Set(template.Block{Pipeline: more})
	case hasOwn:
		m.Append(template.With{Pipeline: more, Body: template.Splice{Pipeline: template.Dot}})
	default:
		m.Set(template.With{Pipeline: more, Body: template.Block{Pipeline: template.Dot}})
	}
}

// mergeMaps is the pipeline that writes maps as one of strings, less some keys.
func (c *chart) mergeMaps(maps []pipeline, except []string) pipeline {
	if len(maps) == 1 && len(except) == 0 {
		return c.apply("stringMap", maps[0])
	}
	return c.apply("mergeMaps", withExceptions("maps", template.List(maps...), except))
}

// withExceptions returns a helper's dict: one argument, and the keys to leave out, if there are any.
func withExceptions(name string, argument pipeline, except []string) pipeline {
	args := []pipeline{template.Quote(name), argument}
	if len(except) > 0 {
		args = append(args, template.Quote("except"), template.List(template.QuoteAll(except...)...))
	}
	return template.Call("dict", args...)
}
