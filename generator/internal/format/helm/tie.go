package helm

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/plan"
)

// place is a map in an entry's object. A container is found by its name, since a
// patch for one scope may move it.
type place struct {
	entry     *plan.Entry
	path      object.Path
	container string
}

func (p place) in(tree *object.Node) object.Path {
	if p.container == "" {
		return p.path
	}
	return p.path.Index(object.Named(object.Items(tree, p.path...), p.container))
}

// editAt changes the field of a place, in the versions that have the place.
func (c *chart) editAt(p place, field object.Path, change func(tree *object.Node, path object.Path)) {
	c.edit(p.entry, func(tree *object.Node) {
		if at := p.in(tree); object.IsMap(object.Get(tree, at...)) {
			change(tree, at.At(field...))
		}
	})
}

// source returns a field as the default install has it.
func (c *chart) source(p place, field ...string) *object.Node {
	if c.bases[p.entry] == nil {
		c.bases[p.entry] = c.plan.BaseTree(p.entry)
	}
	tree := c.bases[p.entry]
	if n := object.Get(tree, p.in(tree).At(field...)...); !object.IsNull(n) {
		return n
	}
	return nil
}

// shape is how a kind of value is declared and written.
type shape struct {
	schema schema
	// zero is the default where the source lacks the field, which then stays out.
	zero any
	// write gives the field's value; isSet, whether there is one to write.
	write func(c *chart, value string) *object.Node
	isSet func(value string) string
}

func truthy(value string) string { return value }

func notNull(value string) string { return call("not", call("kindIs", `"invalid"`, value)) }

func asYAML(_ *chart, value string) *object.Node { return block(call("toYaml", value)) }

func asJSON(_ *chart, value string) *object.Node { return inline(call("toJson", value)) }

var (
	mapShape     = shape{anyMap, struct{}{}, asYAML, truthy}
	objectsShape = shape{objects, []any{}, asYAML, truthy}
	namesShape   = shape{schema{Type: objects.Type, Items: &schema{Type: types{"object", "string"}}}, []any{}, asYAML, truthy}
	booleanShape = shape{boolean, false, asJSON, truthy}
	countShape   = shape{count, nil, asJSON, notNull}
	amountShape  = shape{schema{Type: types{"integer", "string", "null"}, Pattern: `^[0-9]+%$`}, nil, asJSON, notNull}
	textShape    = shape{text, "", func(c *chart, value string) *object.Node { return quoted(c.asText(value)) }, truthy}
	textsShape   = shape{textMap, struct{}{}, func(c *chart, value string) *object.Node { return block(c.pairs([]string{value}, nil)) }, truthy}
)

func oneOf(choices ...string) shape {
	s := textShape
	s.schema = schema{Type: types{"string"}, Enum: append([]string{""}, choices...)}
	return s
}

// tie declares a value that stands for a field. Its default is the source's.
// It returns the pipeline that reads the value.
func (c *chart) tie(name object.Path, p place, field object.Path, s shape, description string) string {
	source := c.source(p, field...)
	initial := source
	if source == nil {
		initial = object.From(s.zero)
	}
	if c.differsByScope(p, field) {
		description += " Namespace scope has another setting for this, which holds only while the whole value is at its default."
	}
	value := c.declareAt(name, s.schema, initial, description)
	initial = c.values[len(c.values)-1].initial
	c.claim(p, field, name)
	if s.schema.AdditionalProperties == nil && !c.isCustomResource(p.entry) {
		c.yieldChoices(value, initial)
	}
	c.editAt(p, field, func(tree *object.Node, path object.Path) {
		if pos, ok := c.patched[object.Get(tree, path...)]; ok {
			c.report.Errorf(pos, "the patch changes %s, which the value %s sets; change that value's default with `patches:` instead", path.Pointer(), strings.Join(name, "."))
		}
		written := s.write(c, value)
		// An empty field in the source must come out too, for parity.
		if source == nil || len(source.Content) > 0 || !slices.Contains([]string{"", "false"}, source.Value) {
			written = when(s.isSet(value), written)
		}
		object.Set(tree, unlessDefault(value, initial, object.Get(tree, path...), source, written), path...)
	})
	return value
}

// differsByScope reports whether a scope's patch changes the field.
func (c *chart) differsByScope(p place, field object.Path) bool {
	fieldIn := func(tree *object.Node) *object.Node { return object.Get(tree, p.in(tree).At(field...)...) }
	return slices.ContainsFunc(c.plan.Cases, func(in plan.Case) bool {
		v := p.entry.Variants[in]
		return v != nil && !object.Equal(fieldIn(v.Tree), fieldIn(p.entry.Base.Tree))
	})
}

// unlessDefault keeps a field as the plan has it while its value is the default,
// if the plan's is not simply that default: it may hold a link or a scope's patch.
func unlessDefault(value string, initial, planned, source, written *object.Node) *object.Node {
	if object.Equal(planned, source) || object.IsNull(planned) && source == nil {
		return written
	}
	text, _ := json.Marshal(object.As[any](initial)) // as Helm's toJson writes it
	changed := call("ne", call("toJson", value), strconv.Quote(string(text)))
	if planned == nil {
		return when(changed, written)
	}
	return either(when(changed, written), otherwise("", planned))
}

// claim is a field, and the path of the value that sets it.
type claim struct {
	field object.Path
	value string
}

// claim records that a value sets a field.
func (c *chart) claim(p place, field, name object.Path) {
	c.source(p)
	if c.claims[p.entry] == nil {
		c.claims[p.entry] = new(pathIndex[claim])
	}
	path := p.in(c.bases[p.entry]).At(field...)
	c.claims[p.entry].add(path, claim{path, dotted(name)})
}

// extend lets a list value add items to a list, which may be absent.
func (c *chart) extend(p place, field, value, items string) {
	c.editAt(p, object.Path{field}, func(tree *object.Node, path object.Path) {
		switch list := object.Get(tree, path...); {
		case object.IsNull(list):
			object.Set(tree, when(value, block(items)), path...)
		case !object.IsList(list): // one of the service's own values sets it
		case len(list.Content) == 0:
			object.Set(tree, either(when(value, block(items)), otherwise("", list)), path...)
		default:
			list.Content = append(list.Content, when(value, splice(items)))
		}
	})
}

// yieldItems drops each item of a list while a list value has one with its key.
func (c *chart) yieldItems(p place, field, key, value string) {
	c.editAt(p, object.Path{field}, func(tree *object.Node, path object.Path) {
		items := object.Items(tree, path...)
		for i, item := range items {
			if id := pipelineOf(object.Get(item, key)); id != "" {
				replaced := call("include "+c.helper("values.lists"), call("list", value, strconv.Quote(key), id))
				items[i] = when(call("not", replaced), item)
			}
		}
	})
}

// extendMap adds the maps that the pipelines give to a map of strings, which may
// be absent. The keys that it has already win.
func (c *chart) extendMap(tree *object.Node, path object.Path, maps ...string) {
	if existing := object.Get(tree, path...); existing != nil {
		maps = slices.Concat(c.extensions[existing], maps)
		delete(c.extensions, existing)
	}
	var own []string
	for key := range object.Fields(tree, path...) {
		own = append(own, strconv.Quote(key))
	}
	pairs := c.pairs(maps, own)
	if existing := object.Get(tree, path...); len(own) > 0 {
		spliceInto(tree, path, with(pairs, splice(".")))
	} else if existing == nil || !isPlaceholder(existing) {
		object.Set(tree, with(pairs, block(".")), path...)
	}
}

// pairs is the pipeline that writes maps as one of strings, less some keys.
func (c *chart) pairs(maps, less []string) string {
	return call("include "+c.helper("pairs"), call("list", append([]string{call("list", maps...)}, less...)...))
}
