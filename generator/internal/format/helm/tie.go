package helm

import (
	"cmp"
	"slices"

	"github.com/bundle-gen/bundle-gen/generator/internal/format/helm/template"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/plan"
)

// place is a map in an entry's object, wherever a patch for one scope has moved it.
type place struct {
	entry *plan.Entry
	field object.Field
}

// placeAt returns the place that lies at a path of the entry's source, or of our own object.
func placeAt(e *plan.Entry, path ...string) place {
	return place{e, object.FieldAt(cmp.Or(e.Source, e.Object).Root, path)}
}

// editAt changes a place, in the versions that have it.
func (c *chart) editAt(p place, change func(d *draft, holder *template.Slot)) {
	c.edit(p.entry, func(d *draft) {
		if holder := d.find(p.field); holder.IsMap() {
			change(d, holder)
		}
	})
}

// in returns a field of the place as a tree has it, or nil.
func (p place) in(tree *object.Node, keys ...string) *object.Node {
	path, found := p.field.In(tree)
	if n := object.Get(tree, path.At(keys...)...); found && !object.IsNull(n) {
		return n
	}
	return nil
}

// source returns a field as the default install has it, or nil.
func (c *chart) source(p place, keys ...string) *object.Node { return p.in(c.base(p.entry), keys...) }

// differsByScope reports whether a scope's patch changes a field.
func (c *chart) differsByScope(p place, key string) bool {
	return slices.ContainsFunc(c.casesOf(p.entry), func(in plan.Case) bool {
		return !object.Equal(p.in(p.entry.Variants[in].Tree, key), p.in(p.entry.Base.Tree, key))
	})
}

// shape is how a kind of value is declared and written.
type shape struct {
	schema schema
	// zero is the default where the source lacks the field, which then stays out.
	zero any
	// write gives the field's value; isSet, whether there is one to write.
	write func(c *chart, value pipeline) template.Node
	isSet func(value pipeline) pipeline
}

func truthy(value pipeline) pipeline { return value }

func notNull(value pipeline) pipeline { return template.Not(template.IsNull(value)) }

func asYAML(_ *chart, value pipeline) template.Node {
	return template.Block{Pipeline: template.Call("toYaml", value)}
}

func asJSON(_ *chart, value pipeline) template.Node {
	return template.Inline{Pipeline: template.Call("toJson", value)}
}

func asString(c *chart, value pipeline) template.Node {
	return template.Text{Pipeline: c.asText(value)}
}

func asStrings(c *chart, value pipeline) template.Node {
	return template.Block{Pipeline: c.apply("stringMap", value)}
}

var (
	mapShape     = shape{schema: anyMap, zero: struct{}{}, write: asYAML, isSet: truthy}
	objectsShape = shape{schema: objects, zero: []any{}, write: asYAML, isSet: truthy}
	booleanShape = shape{schema: boolean, zero: false, write: asJSON, isSet: truthy}
	countShape   = shape{schema: count, write: asJSON, isSet: notNull}
	amountShape  = shape{schema: amount, write: asJSON, isSet: notNull}
	textShape    = shape{schema: text, zero: "", write: asString, isSet: truthy}
	textsShape   = shape{schema: textMap, zero: struct{}{}, write: asStrings, isSet: truthy}
)

func oneOf(choices ...string) shape {
	s := textShape
	s.write = func(_ *chart, value pipeline) template.Node { return template.Text{Pipeline: value} }
	s.schema = schema{Type: types{"string"}, Enum: append([]string{""}, choices...)}
	return s
}

// fieldValue is a standard value that stands for one field.
type fieldValue struct {
	// name is the value's, and key the field's.
	name, key   string
	shape       shape
	description string
}

// tie declares values below a prefix that each stand for a field of a place, and have the
// source's as their default. It returns the pipeline that reads the last one.
func (c *chart) tie(prefix object.Path, p place, values ...fieldValue) pipeline {
	var read pipeline
	for _, v := range values {
		t := c.declareField(prefix, p, v)
		c.editAt(p, func(d *draft, holder *template.Slot) {
			c.refusePatched(d, holder.At(v.key), t)
			holder.Set(c.overPlanned(d, t, holder.At(v.key).Node()), v.key)
		})
		read = t.read
	}
	return read
}

// declareField declares a value that stands for a field, without putting it there.
func (c *chart) declareField(prefix object.Path, p place, v fieldValue) tied {
	c.claim(p, prefix.At(v.name), v.key)
	return c.declareUnclaimed(prefix, p, v)
}

// declareUnclaimed is declareField for a field that the config's values may set too.
func (c *chart) declareUnclaimed(prefix object.Path, p place, v fieldValue) tied {
	holder, _ := p.field.In(c.base(p.entry))
	name, source := prefix.At(v.name), c.source(p, v.key)
	description := v.description
	if c.differsByScope(p, v.key) {
		description += " Namespace scope has a setting of its own for this, and what you change applies on top of that." +
			" What equals the default counts as unchanged."
	}
	declared := c.declareAt(name, v.shape.schema, cmp.Or(source, object.From(v.shape.zero)), description)
	t := tied{
		name:     dotted(name),
		path:     holder.At(v.key),
		read:     reader(declared.path),
		initial:  declared.initial,
		expected: source,
		write:    func(value pipeline) template.Node { return v.shape.write(c, value) },
	}
	// An empty field in the source must come out too, for parity.
	isWrittenEmpty := source != nil && len(source.Content) == 0 && slices.Contains([]string{"", "false"}, source.Value)
	if !isWrittenEmpty {
		t.isSet = v.shape.isSet(t.read)
	}
	// Only Kubernetes' own fields exclude each other, not the free keys of a map such as nodeSelector.
	hasFreeKeys := v.shape.schema.AdditionalProperties != nil
	if !hasFreeKeys && !c.isCustomResource(p.entry) {
		c.yieldChoices(t.read, t.initial)
	}
	return t
}

// claim is a field, and the path of the value that sets it.
type claim struct {
	path  object.Path
	value string
}

// claim records that a value sets a field, and returns where the default install has that.
func (c *chart) claim(p place, name object.Path, keys ...string) object.Path {
	path, found := p.field.In(c.base(p.entry))
	path = path.At(keys...)
	if found {
		c.objects[p.entry].claims.add(path, claim{path, dotted(name)})
	}
	return path
}
