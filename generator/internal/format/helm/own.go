package helm

import (
	"cmp"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/bundle"
	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/format/helm/template"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/stored"
)

// addOwnValues declares the config's values. The Bundle holds their defaults
// already; here those give way to actions.
func (c *chart) addOwnValues() {
	own := c.plan.Values
	forms := map[*bundle.OwnValue]bundle.FieldForm{}
	for _, field := range own.Fields {
		forms[field.OwnValue] = field.Form
	}
	for _, v := range own.All {
		if v.Renames == "" {
			c.values = append(c.values, value{
				path:        v.Keys(),
				description: cmp.Or(v.Description, effect(v.Value)),
				schema:      schemaOf(v.Value, forms[v]),
				initial:     v.Default,
				pos:         v.Pos,
			})
		}
	}
	for _, field := range own.Fields {
		c.tieOwnField(field)
	}
	c.refuseTwoChoices(own.Fields)
	for _, settings := range own.Settings {
		c.tieSettings(settings)
	}
}

func effect(v config.Value) string {
	switch {
	case v.Flag+v.Env != "":
		return "Sets " + cmp.Or(v.Flag, v.Env) + "."
	case v.Field != nil:
		return "Sets " + v.Field.Path + " of " + v.Field.Object + "."
	case v.Enables != nil:
		return "Installs " + strings.Join(v.Enables, " and ") + "."
	}
	return "One of the service's own settings."
}

func schemaOf(v config.Value, form bundle.FieldForm) schema {
	becomesText := v.Field == nil || v.Flag+v.Env != "" || form != bundle.AsIs
	switch {
	case v.Enum != nil:
		return schema{Type: str.Type, Enum: v.Enum}
	case v.Type == config.StringType:
		return text
	case v.Type == config.NumberType: // --set gives a fraction as a string
		return schema{Type: types{"number", "string"}, Pattern: `^-?[0-9]+(\.[0-9]+)?$`}
	case v.Type == config.ListType && becomesText:
		return texts
	case v.Type == config.ListType:
		return schema{Type: types{"array"}}
	case v.Type == config.MapType && becomesText:
		return textMap
	case v.Type == config.MapType:
		return anyMap
	}
	return schema{Type: types{string(v.Type)}}
}

// ownCollection is the field of a map or list that one of the service's own values sets.
type ownCollection struct {
	tied
	// holder is the nearest slot at or above the field, and keys lead on from there.
	holder *template.Slot
	keys   object.Path
}

func (c *chart) tieOwnField(field bundle.ValueField) {
	e := c.plan.EntryOf(field.Object)
	t := tied{
		name:     field.Path,
		path:     c.claim(place{e, field.Target}, field.Keys()),
		read:     reader(field.Keys()),
		initial:  field.Default,
		expected: field.Written,
		write:    func(value pipeline) template.Node { return c.writeOwn(field, value) },
	}
	if field.Form != bundle.AsText && field.Type != config.StringType && stored.OmitsEmpty(field.Object.Root, field.At) {
		t.isSet = t.read
		if stored.IsEmpty(field.Written) { // the plan leaves it out
			t.expected = nil
		}
	}
	if field.Waits {
		t.isSet, t.expected = c.hasChosen(field), nil
	}
	if field.Form == bundle.AsIs && !c.isCustomResource(e) {
		c.yieldChoices(t.read, field.Default)
	}

	c.edit(e, func(d *draft) {
		d.noteRivals(field.Target, t)
		holder, keys := d.nearest(field.Target)
		switch {
		case holder == nil:
		case field.IsCollection() && field.Form != bundle.AsText:
			d.collections = append(d.collections, ownCollection{t, holder, keys})
		default:
			holder.Set(c.overPlanned(d, t, holder.At(keys...).Node()), keys...)
		}
	})
}

// nearest returns the slot of a field, or else the one in which it can be made, with the keys
// that lead on from there. It returns nil if a scope's patch has removed what held the field.
func (d *draft) nearest(field object.Field) (*template.Slot, object.Path) {
	path, found := field.In(d.variant.Tree)
	if !found {
		return nil, nil
	}
	switch parent := path.Parent(); {
	case d.At(path...) != nil:
		return d.At(path...), nil
	case d.At(parent...).IsMap():
		return d.At(parent...), object.Path{path.Last()}
	case stored.OmitsEmpty(d.variant.Tree, parent) && d.At(parent.Parent()...).IsMap():
		// The map went with its last key.
		return d.At(parent.Parent()...), object.Path{parent.Last(), path.Last()}
	}
	return nil, nil
}

// addOwnCollections puts in the values that stand for a map or a list. They come last, so
// that all which other values and patches put into such a field is there for them to build on.
func (c *chart) addOwnCollections() {
	for _, e := range c.entries {
		c.edit(e, func(d *draft) {
			for _, each := range d.collections {
				each.holder.Set(c.overPlanned(d, each.tied, each.holder.At(each.keys...).Node()), each.keys...)
			}
		})
	}
}

// writeOwn gives the field of one of the service's own values.
func (c *chart) writeOwn(field bundle.ValueField, value pipeline) template.Node {
	switch {
	case field.Form == bundle.AsText || field.Type == config.StringType:
		return template.Text{Pipeline: c.joined(field.Value, value)}
	case field.Form == bundle.AsTextMap:
		return template.Block{Pipeline: c.apply("stringMap", value).Then("default", template.Quote("{}"))}
	case field.Type == config.NumberType:
		return template.Inline{Pipeline: template.Call("float64", value).Then("toJson")}
	case field.IsCollection():
		return asYAML(c, value)
	}
	return asJSON(c, value)
}

// items gives a list's items, or a map's key=value, as strings.
func (c *chart) items(value pipeline) pipeline { return c.apply("items", value).Then("fromJsonArray") }

// joined gives a value as one text.
func (c *chart) joined(v config.Value, value pipeline) pipeline {
	if v.IsCollection() {
		return c.items(value).Then("join", template.Quote(v.Separator()))
	}
	return c.asText(value)
}
