package helm

import (
	"encoding/json"
	"slices"

	"github.com/bundle-gen/bundle-gen/generator/internal/format"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

// schema is the part of JSON Schema that the values need.
type schema struct {
	Dialect              string             `json:"$schema,omitempty"`
	Comment              string             `json:"$comment,omitempty"`
	Ref                  string             `json:"$ref,omitempty"`
	Description          string             `json:"description,omitempty"`
	Type                 types              `json:"type,omitempty"`
	Enum                 []string           `json:"enum,omitempty"`
	Pattern              string             `json:"pattern,omitempty"`
	Minimum              *int               `json:"minimum,omitempty"`
	Maximum              *int               `json:"maximum,omitempty"`
	Items                *schema            `json:"items,omitempty"`
	Properties           map[string]*schema `json:"properties,omitempty"`
	MinProperties        int                `json:"minProperties,omitempty"`
	Required             []string           `json:"required,omitempty"`
	AdditionalProperties json.RawMessage    `json:"additionalProperties,omitempty"`
	If                   *schema            `json:"if,omitempty"`
	Then                 *schema            `json:"then,omitempty"`
	Else                 *schema            `json:"else,omitempty"`
}

type types []string

// MarshalJSON writes a single type without a list around it.
func (t types) MarshalJSON() ([]byte, error) {
	if len(t) == 1 {
		return json.Marshal(t[0])
	}
	return json.Marshal([]string(t))
}

var (
	boolean = schema{Type: types{"boolean"}}
	str     = schema{Type: types{"string"}}
	// text is a string that --set may have turned into a number or a boolean.
	// Fractions are refused: 1.10 has lost its zero before the chart sees it.
	text    = schema{Type: types{"string", "integer", "boolean"}}
	texts   = schema{Type: types{"array"}, Items: &text}
	textMap = schema{
		Type:                 types{"object"},
		AdditionalProperties: json.RawMessage(`{"type": ["string", "integer", "boolean", "null"]}`),
	}
	anyMap  = schema{Type: types{"object"}}
	objects = schema{Type: types{"array"}, Items: &anyMap}
	count   = schema{Type: types{"integer", "null"}, Minimum: new(0)}
	amount  = schema{Type: types{"integer", "string", "null"}, Pattern: `^[0-9]+%$`}
)

// closedMap, as a schema's AdditionalProperties, refuses the keys that it does not list.
var closedMap = json.RawMessage("false")

// reuseAdvice stands as the name of a missing value, since a schema has no
// other way to say something.
const reuseAdvice = "(if --reuse-values carried these over from an earlier chart, use --reset-then-reuse-values)"

func (c *chart) schemaText() ([]byte, error) {
	root := &schema{Dialect: "http://json-schema.org/draft-07/schema#", Comment: format.Notice}
	required := new(schema)
	for _, v := range c.values {
		root.insert(v.path, v.leaf())
		// The templates read through the groups. And Helm deletes a value that
		// is set to null, which would turn a switch off.
		if object.Equal(v.initial, object.Bool(true)) {
			required.require(v.path)
		} else {
			required.require(v.path.Parent())
		}
	}
	// Helm hands these to a chart that is another's dependency.
	root.insert(object.Path{"global"}, &schema{Type: types{"object"}})
	root.Properties["global"].AdditionalProperties = nil
	root.insert(object.Path{"enabled"}, &schema{Type: types{"boolean"}})
	if c.older.openSchema {
		root.open()
	}

	// With this chart's record, the values are this chart's, and must be whole. Without it they are
	// an earlier chart's, under --reuse-values, and may lack some, which the templates fill in.
	// If they do not fit otherwise, Helm names a missing key whose name is the advice.
	root.If = new(schema)
	root.If.require(object.Path{recordKey, c.record.Checksum})
	root.Then = required
	root.Else = &schema{If: root.reference(), Else: &schema{Required: []string{reuseAdvice}}}

	return object.IndentedJSON(object.From(root))
}

// leaf returns a value's schema. Under --reuse-values, Helm leaves in a null
// that the user set to remove a default, so that must be allowed.
func (v value) leaf() *schema {
	leaf := v.schema
	leaf.Description = v.description
	isCollection := slices.Contains(leaf.Type, "object") || slices.Contains(leaf.Type, "array")
	isPlainStandard := v.standard != nil && leaf.Enum == nil && !slices.Equal(leaf.Type, boolean.Type)
	if (isCollection || isPlainStandard) && !slices.Contains(leaf.Type, "null") {
		leaf.Type = slices.Concat(leaf.Type, types{"null"})
	}
	return &leaf
}

// insert adds a leaf below closed objects.
func (s *schema) insert(path object.Path, leaf *schema) {
	if s.Properties == nil {
		s.Type = types{"object"}
		s.Properties = map[string]*schema{}
		s.AdditionalProperties = closedMap
	}
	key := path[0]
	switch {
	case len(path) > 1:
		if s.Properties[key] == nil {
			s.Properties[key] = new(schema)
		}
		s.Properties[key].insert(path[1:], leaf)
	case s.Properties[key] == nil:
		s.Properties[key] = leaf
	}
}

// require asks for every key along the path.
func (s *schema) require(path object.Path) {
	if len(path) == 0 {
		return
	}
	key := path[0]
	if !slices.Contains(s.Required, key) {
		s.Required = append(s.Required, key)
	}
	if len(path) == 1 {
		return
	}
	if s.Properties == nil {
		s.Properties = map[string]*schema{}
	}
	if s.Properties[key] == nil {
		s.Properties[key] = new(schema)
	}
	s.Properties[key].require(path[1:])
}

// reference returns a schema that accepts what the root's properties do.
func (s *schema) reference() *schema {
	same := &schema{Properties: map[string]*schema{}, AdditionalProperties: s.AdditionalProperties}
	for key := range s.Properties {
		same.Properties[key] = &schema{Ref: "#/properties/" + key}
	}
	return same
}
