package markers

import (
	"testing"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"sigs.k8s.io/yaml"

	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

func TestSchemaTreeIsThatOfItsJSON(t *testing.T) {
	schemas := map[string]apiextensionsv1.JSONSchemaProps{"a character cut in two": {Description: "€"[:2]}}
	for name, text := range map[string]string{
		"empty":            `{}`,
		"texts to quote":   `{description: "yes", format: "1.0", type: string}`,
		"rare fields":      `{type: number, minimum: 0.5, default: 1, enum: [1, 2], x-kubernetes-validations: [{rule: "self > 0"}]}`,
		"order of fields":  `{properties: {z: {}, name: {type: string}, kind: {}, metadata: {}, apiVersion: {}, "0": {}}, required: [z, name]}`,
		"empty lists":      `{properties: {}, required: [], enum: []}`,
		"list of maps":     `{items: {additionalProperties: {items: {type: string}, nullable: true}}}`,
		"tuple":            `{items: [{type: string}, {type: integer}]}`,
		"any other field":  `{additionalProperties: true}`,
		"no other field":   `{additionalProperties: false}`,
		"one of two types": `{anyOf: [{type: integer}, {type: string}], x-kubernetes-int-or-string: true}`,
	} {
		var schema apiextensionsv1.JSONSchemaProps
		if err := yaml.UnmarshalStrict([]byte(text), &schema); err != nil {
			t.Fatal(name, err)
		}
		schemas[name] = schema
	}
	for name, schema := range schemas {
		if got, want := schemaTree(schema), object.From(schema); !object.Equal(got, want) {
			t.Errorf("%s: got %s, want %s", name, object.JSON(got), object.JSON(want))
		}
	}
}

func TestSchemaTreeDropsADefaultOfNull(t *testing.T) {
	schema := apiextensionsv1.JSONSchemaProps{Type: "string", Default: &apiextensionsv1.JSON{Raw: []byte("null")}}
	if got := string(object.JSON(schemaTree(schema))); got != `{"type":"string"}` {
		t.Errorf("got %s", got)
	}
}
