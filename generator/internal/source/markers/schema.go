package markers

import (
	"reflect"
	"unicode/utf8"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

// schemaTree gives what object.From gives. It takes the few fields that make up most of a schema
// across itself, since the way through JSON reads the text again at each level of lists and maps.
func schemaTree(schema apiextensionsv1.JSONSchemaProps) *object.Node {
	tree := object.Map()
	moveText := func(key string, text *string) {
		if *text != "" && utf8.ValidString(*text) { // maxDescLen can cut a character in two
			object.Set(tree, object.String(*text), key)
			*text = ""
		}
	}
	moveText("description", &schema.Description)
	moveText("format", &schema.Format)
	moveText("type", &schema.Type)
	for name, property := range schema.Properties {
		object.Set(tree, schemaTree(property), "properties", name)
	}
	schema.Properties = nil
	for _, name := range schema.Required {
		object.Append(tree, object.Path{"required"}, object.String(name))
	}
	schema.Required = nil
	if items := schema.Items; items != nil && items.Schema != nil {
		object.Set(tree, schemaTree(*items.Schema), "items")
		schema.Items = nil
	}
	if others := schema.AdditionalProperties; others != nil && others.Schema != nil {
		object.Set(tree, schemaTree(*others.Schema), "additionalProperties")
		schema.AdditionalProperties = nil
	}
	if reflect.ValueOf(&schema).Elem().IsZero() {
		return tree
	}
	for key, value := range object.Fields(object.From(schema)) {
		if !object.IsNull(value) { // as controller-gen, which drops a default of null
			object.Set(tree, value, key)
		}
	}
	return tree
}
