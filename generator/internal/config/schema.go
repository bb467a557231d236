package config

import (
	"reflect"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/config/condition"
	"github.com/bundle-gen/bundle-gen/generator/internal/config/offer"
	"github.com/bundle-gen/bundle-gen/generator/internal/config/policy"
	"github.com/bundle-gen/bundle-gen/generator/internal/config/reference"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

// SchemaFile is the copy of the schema that `init` writes beside the config.
const SchemaFile = ".bundle-gen.schema.json"

// schema is as much of JSON Schema as the config needs.
type schema struct {
	Version              string             `json:"$schema,omitempty"`
	Title                string             `json:"title,omitempty"`
	Description          string             `json:"description,omitempty"`
	Type                 []string           `json:"type,omitempty"`
	Enum                 []*string          `json:"enum,omitempty"`
	Items                *schema            `json:"items,omitempty"`
	Properties           map[string]*schema `json:"properties,omitempty"`
	AdditionalProperties any                `json:"additionalProperties,omitempty"` // a schema, or false
	Required             []string           `json:"required,omitempty"`
	AnyOf                []*schema          `json:"anyOf,omitempty"`
}

func enum[Word ~string](words ...Word) *schema {
	s := &schema{}
	for _, word := range words {
		s.Enum = append(s.Enum, new(string(word)))
	}
	s.Enum = append(s.Enum, nil)
	return s
}

// Schema returns the JSON Schema of bundle-gen.yaml. It takes the forms that the
// decoder does; what one key means for another is left to the config's checks.
func Schema() ([]byte, error) {
	root := schemaOf(reflect.TypeFor[Config]())
	for _, key := range outputKeys {
		root.Properties["output"].Properties[string(key)] = schemaOf(reflect.TypeFor[Folder]())
	}
	root.Properties[chartOnlyKey] = chartOnlySchema(root)
	root.Properties["apiVersion"] = enum(APIVersion)
	root.Properties["preset"] = enum(Presets()...)
	root.describe("", descriptions())
	root.Version = "http://json-schema.org/draft-07/schema#"
	root.Title = FileName
	root.Type = []string{"object"}
	root.AnyOf = []*schema{
		{Required: []string{"apiVersion", "name", "sources"}},
		{Required: []string{"extends"}},
		{Required: []string{"preset", "name"}},
		{
			Required:   []string{"apiVersion", "sources"},
			Properties: map[string]*schema{"sources": {Required: []string{"olm"}}},
		},
	}
	return object.IndentedJSON(object.From(root))
}

// descriptions returns each key's description by its path.
func descriptions() map[string]string {
	byPath := map[string]string{}
	for _, section := range reference.Sections() {
		for _, key := range section.Keys {
			byPath[key.Path] = key.Description()
		}
	}
	return byPath
}

// describe gives a description to each key below the schema, which is that of the path.
func (s *schema) describe(path string, byPath map[string]string) {
	if path == chartOnlyKey {
		return // it shares the schemas of the top-level keys
	}
	for key, property := range s.Properties {
		below := strings.TrimPrefix(path+"."+key, ".")
		property.Description = byPath[below]
		property.describe(below, byPath)
	}
	if s.Items != nil {
		s.Items.describe(path+"[]", byPath)
	}
	if entries, isMap := s.AdditionalProperties.(*schema); isMap {
		entries.describe(path+".*", byPath)
	}
}

func schemaOf(t reflect.Type) *schema {
	switch reflect.Zero(t).Interface().(type) {
	case *object.Node:
		return &schema{}
	case *condition.Condition, Folder:
		return &schema{Type: []string{"string", "boolean", "null"}}
	case offer.Mode:
		return enum(offer.Modes...)
	case offer.Scope:
		return enum(offer.ClusterScope, offer.NamespaceScope)
	case kinds.Scope:
		return enum(kinds.Cluster, kinds.Namespaced)
	case policy.Action:
		return enum(policy.Actions...)
	case Certificates:
		return enum(certificateChoices...)
	case Naming:
		return enum(namings...)
	case Placement:
		return enum(placements...)
	case Reach:
		return enum(reaches...)
	case Tier:
		return enum(tiers...)
	case ValueType:
		return enum(valueTypes...)
	}
	switch t.Kind() {
	case reflect.Pointer:
		return schemaOf(t.Elem())
	case reflect.Struct:
		s := &schema{Type: []string{"object", "null"}, Properties: map[string]*schema{}, AdditionalProperties: false}
		for _, field := range keyedFields(t) {
			s.Properties[field.key] = schemaOf(field.Type)
		}
		if isChartKey(t) {
			s.Type = append(s.Type, "string")
		}
		return s
	case reflect.Map:
		return &schema{Type: []string{"object", "null"}, AdditionalProperties: schemaOf(t.Elem())}
	case reflect.Slice:
		item := schemaOf(t.Elem())
		if item.Properties != nil {
			return &schema{Type: []string{"array", "null"}, Items: item}
		}
		return &schema{AnyOf: []*schema{{Type: []string{"array"}, Items: item}, item}} // one item needs no brackets
	case reflect.Bool:
		return &schema{Type: []string{"boolean", "null"}}
	case reflect.Int:
		return &schema{Type: []string{"integer", "null"}}
	}
	return &schema{Type: []string{"string", "number", "boolean", "null"}} // a scalar keeps its text
}
