package helm

import (
	"encoding/json"
	"slices"

	"github.com/bundle-gen/bundle-gen/generator/internal/format/helm/template"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/vet"
)

// tied is a value that stands for a field.
type tied struct {
	// name is the value's path, and path the field's.
	name string
	path object.Path
	read pipeline
	// initial is the value's default, and expected is the field as that gives it, or nil.
	initial, expected *object.Node
	// write gives the field's value. Unless isSet is empty, the field exists only while that holds.
	write func(value pipeline) template.Node
	isSet pipeline
}

// isAsExpected reports whether a draft has the field just as the value's default gives it.
func (t tied) isAsExpected(planned template.Node) bool {
	data, isData := template.AsData(planned)
	if planned == nil || isData && object.IsNull(data) {
		return object.IsNull(t.expected)
	}
	return isData && object.Equal(data, t.expected)
}

// overPlanned returns what stands in a value's field, where the draft has planned, which may be nil.
// That differs from the value's default where it holds a link, a scope's patch or another value.
// What the user changes in the value then applies on top of it.
func (c *chart) overPlanned(d *draft, t tied, planned template.Node) template.Node {
	written := t.write(t.read)
	if t.isSet != "" {
		written = template.When(t.isSet, written)
	}
	switch {
	case t.isAsExpected(planned):
		return written
	case t.composesWith(planned):
		return template.With{Pipeline: c.composed(d, t, planned), Body: t.write(template.Dot)}
	}
	c.ownsDefault(d, t.read)
	return template.Either(isChanged(t.read, t.initial), written, planned)
}

// composesWith reports whether both are maps or lists, whose members can come from either.
func (t tied) composesWith(planned template.Node) bool {
	if planned == nil || !object.IsMap(t.initial) && !object.IsList(t.initial) {
		return false
	}
	if t.expected != nil && t.expected.Kind != t.initial.Kind { // the field holds the value as text
		return false
	}
	data, isData := template.AsData(planned)
	return !isData || len(data.Content) > 0
}

// composed is the pipeline that gives what is planned, with the user's changes to the value's default.
func (c *chart) composed(d *draft, t tied, planned template.Node) pipeline {
	own := c.ownsDefault(d, t.read)
	own.composedIn = withScope(own.composedIn, d.in.Scope())
	for _, found := range garbled(template.Outline(planned)) {
		c.refuseText(d.entry.Object.Pos, d.variant.ID().String()+": "+vet.Dotted(t.path.At(found.Path...)), found)
	}
	sides := template.NewSlot(template.NewMap())
	sides.Set(template.Data{Node: t.initial}, "default")
	sides.Set(planned, "planned")
	both := c.defineIn(d, "field."+c.objects[d.entry].stem+"."+t.name, sides.Value,
		"The value's default, and the field in this install. What you change in the value applies on top of the field.")
	return c.apply("compose.field", template.List(t.read, both)).Then("fromJson").AsOperand().Read("value")
}

func (c *chart) useComposeHelpers() {
	const file = "templates/_gen-compose.tpl"
	if !slices.Contains(c.templates, file) {
		c.templates = append(c.templates, file)
	}
}

// isChanged is the condition that a value is not its default.
func isChanged(value pipeline, initial *object.Node) pipeline {
	return template.Call("ne", template.Call("toJson", value), template.Quote(helmJSON(initial)))
}

// helmJSON returns a default as Helm's toJson writes it.
func helmJSON(n *object.Node) string {
	var value any
	if err := object.Decode(n, &value); err != nil {
		return string(object.JSON(n)) // a number too large for Helm, which then counts as changed
	}
	text, _ := json.Marshal(value) // what came from JSON goes back into it
	return string(text)
}
