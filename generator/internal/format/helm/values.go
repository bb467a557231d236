package helm

import (
	"cmp"
	"encoding/json"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/format"
	"github.com/bundle-gen/bundle-gen/generator/internal/object"
)

// value is the one description of a chart value. values.yaml, the schema and
// the README's table all come from it.
type value struct {
	path        object.Path
	description string
	schema      schema
	initial     *object.Node
	// standard is a standard value's path before renames. pos is set if the config had a say in its path.
	standard object.Path
	pos      diag.Pos
}

// schema is the part of JSON Schema that the values need.
type schema struct {
	Dialect              string             `json:"$schema,omitempty"`
	Comment              string             `json:"$comment,omitempty"`
	Description          string             `json:"description,omitempty"`
	Type                 types              `json:"type,omitempty"`
	Enum                 []string           `json:"enum,omitempty"`
	Pattern              string             `json:"pattern,omitempty"`
	Minimum              *int               `json:"minimum,omitempty"`
	Maximum              *int               `json:"maximum,omitempty"`
	Items                *schema            `json:"items,omitempty"`
	Properties           map[string]*schema `json:"properties,omitempty"`
	Required             []string           `json:"required,omitempty"`
	AdditionalProperties json.RawMessage    `json:"additionalProperties,omitempty"`
}

type types []string

// MarshalJSON writes a single type without a list around it.
func (t types) MarshalJSON() ([]byte, error) {
	if len(t) == 1 {
		return object.JSON(object.String(t[0])), nil
	}
	return object.JSON(object.From([]string(t))), nil
}

var (
	boolean = schema{Type: types{"boolean"}}
	str     = schema{Type: types{"string"}}
	// text is a string that --set may have turned into a number or a boolean.
	// Fractions are refused: 1.10 has lost its zero before the chart sees it.
	text    = schema{Type: types{"string", "integer", "boolean"}}
	texts   = schema{Type: types{"array"}, Items: &text}
	textMap = schema{Type: types{"object"}, AdditionalProperties: json.RawMessage(`{"type": ["string", "integer", "boolean", "null"]}`)}
	anyMap  = schema{Type: types{"object"}}
	objects = schema{Type: types{"array"}, Items: &anyMap}
	count   = schema{Type: types{"integer", "null"}, Minimum: new(0)}
)

// declare adds a standard value, and returns the pipeline that reads it.
func (c *chart) declare(path string, s schema, initial any, description string) string {
	return c.declareAt(strings.Split(path, "."), s, object.From(initial), description)
}

func (c *chart) declareAt(standard object.Path, s schema, initial *object.Node, description string) string {
	path, pos := c.renamed(standard)
	own := c.redefinition(standard)
	if own.Enum != nil {
		s.Enum = own.Enum
	}
	if own.Default != nil && initial.Tag != own.Default.Tag && !object.IsNull(initial) {
		c.report.Errorf(pos, "value %s needs a default of the same type as %s", own.Path, object.JSON(initial))
	}
	c.values = append(c.values, value{path, cmp.Or(own.Description, description), s, cmp.Or(own.Default, initial), standard, pos})
	return reader(path)
}

// key returns the path that a standard value has in this chart.
func (c *chart) key(standard string) object.Path {
	path, _ := c.renamed(strings.Split(standard, "."))
	return path
}

// read returns the pipeline that reads a standard value.
func (c *chart) read(standard string) string { return reader(c.key(standard)) }

var identifier = regexp.MustCompile(`^[A-Za-z_]\w*$`)

func reader(path object.Path) string {
	if !slices.ContainsFunc(path, func(key string) bool { return !identifier.MatchString(key) }) {
		return "$.Values." + strings.Join(path, ".")
	}
	pipeline := "index $.Values"
	for _, key := range path {
		pipeline += " " + strconv.Quote(key)
	}
	return "(" + pipeline + ")"
}

// asText is the pipeline that gives a value of the schema text as a string.
func (c *chart) asText(pipeline string) string { return call("include "+c.helper("text"), pipeline) }

func (c *chart) writeValues() {
	root := &schema{Dialect: "http://json-schema.org/draft-07/schema#", Comment: format.Notice}
	for _, v := range c.values {
		leaf := v.schema
		leaf.Description = v.description
		// Helm deletes a value that is set to null, which would turn a switch off.
		if parent := root.insert(v.path, &leaf); object.Equal(v.initial, object.Bool(true)) {
			parent.Required = append(parent.Required, v.path[len(v.path)-1])
		}
	}
	// Helm hands these to a chart that is another's dependency.
	root.insert(object.Path{"global"}, &schema{Type: types{"object"}})
	root.Properties["global"].AdditionalProperties = nil
	root.insert(object.Path{"enabled"}, &schema{Type: types{"boolean"}})
	if c.plan.Config.Chart.OpenSchema {
		root.open()
	}
	data, err := object.IndentedJSON(object.From(root))
	c.Add("values.schema.json", data, err)

	var out strings.Builder
	out.WriteString(format.Comment(format.Notice))
	err = writeLevel(&out, c.values, 0)
	c.Add("values.yaml", []byte(out.String()), err)
}

// insert adds a leaf below closed objects, and returns its parent. The objects are required, since the
// templates read through them.
func (s *schema) insert(path object.Path, leaf *schema) *schema {
	if s.Properties == nil {
		s.Type, s.Properties, s.AdditionalProperties = types{"object"}, map[string]*schema{}, json.RawMessage("false")
	}
	key := path[0]
	if len(path) == 1 {
		if s.Properties[key] == nil {
			s.Properties[key] = leaf
		}
		return s
	}
	if s.Properties[key] == nil {
		s.Properties[key] = new(schema)
		s.Required = append(s.Required, key)
	}
	return s.Properties[key].insert(path[1:], leaf)
}

// open lets a schema take keys that it does not know, and any text.
func (s *schema) open() {
	s.AdditionalProperties = nil
	if slices.Equal(s.Type, str.Type) || slices.Equal(s.Type, text.Type) {
		s.Pattern = ""
	}
	for _, property := range s.Properties {
		property.open()
	}
}

// writeLevel writes the values that share their first `depth` keys, in the
// order in which they were declared.
func writeLevel(out *strings.Builder, values []value, depth int) error {
	indent := strings.Repeat("  ", depth)
	for values = slices.Clone(values); len(values) > 0; {
		first := values[0]
		key := first.path[depth]
		if depth == 0 {
			out.WriteString("\n")
		}
		var group []value
		values = slices.DeleteFunc(values, func(v value) bool {
			if v.path[depth] == key {
				group = append(group, v)
			}
			return v.path[depth] == key
		})
		if len(first.path) > depth+1 {
			name, _ := object.YAML(object.String(key))
			out.WriteString(indent + strings.TrimSpace(string(name)) + ":\n")
			if err := writeLevel(out, group, depth+1); err != nil {
				return err
			}
			continue
		}
		field := object.Map()
		object.Set(field, first.initial, key)
		yaml, err := object.YAML(field)
		if err != nil {
			return err
		}
		for line := range strings.Lines(format.Comment(wrap(first.description, 78-len(indent))) + string(yaml)) {
			out.WriteString(indent + line)
		}
	}
	return nil
}

func wrap(paragraph string, width int) string {
	var lines []string
	for word := range strings.FieldsSeq(paragraph) {
		if last := len(lines) - 1; last >= 0 && len(lines[last])+1+len(word) <= width {
			lines[last] += " " + word
		} else {
			lines = append(lines, word)
		}
	}
	return strings.Join(lines, "\n")
}

// row is a line of the README's table.
type row struct{ Path, Default, Description string }

func (c *chart) rows() []row {
	cell := strings.NewReplacer("|", `\|`, "\n", " ")
	rows := make([]row, len(c.values))
	for i, v := range c.values {
		initial := "`" + string(object.JSON(v.initial)) + "`"
		if len(initial) > 60 || strings.Count(initial, "`") > 2 {
			initial = "see values.yaml"
		}
		rows[i] = row{strings.Join(v.path, "."), cell.Replace(initial), cell.Replace(v.description)}
	}
	return rows
}
