package compat

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"sigs.k8s.io/yaml"

	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

func compile(t *testing.T, text string) *jsonschema.Schema {
	t.Helper()
	document, err := jsonschema.UnmarshalJSON(strings.NewReader(text))
	fixture.Must(t, err)
	compiler := jsonschema.NewCompiler()
	fixture.Must(t, compiler.AddResource("schema.json", document))
	schema, err := compiler.Compile("schema.json")
	fixture.Must(t, err)
	return schema
}

func validate(t *testing.T, what string, schema *jsonschema.Schema, text string) {
	t.Helper()
	data, err := yaml.YAMLToJSON([]byte(text))
	fixture.Must(t, err)
	value, err := jsonschema.UnmarshalJSON(bytes.NewReader(data))
	fixture.Must(t, err)
	if err := schema.Validate(value); err != nil {
		t.Errorf("today's schema refuses %s: %v", what, err)
	}
}

// addKeys records every key of a schema, with the types or the choices that it takes.
func addKeys(found facts, path string, schema *jsonschema.Schema) {
	if schema.Ref != nil {
		addKeys(found, path, schema.Ref)
		return
	}
	alternatives := slices.Concat(schema.AnyOf, schema.OneOf)
	switch {
	case schema.Enum != nil:
		for _, choice := range schema.Enum.Values {
			found.add(path, fmt.Sprintf("%#v", choice))
		}
	case schema.Types != nil:
		for _, name := range schema.Types.ToStrings() {
			found.add(path, name)
		}
	case len(alternatives) > 0:
		for _, alternative := range alternatives {
			addKeys(found, path, alternative)
		}
	default:
		found.add(path, anything)
	}

	for key, property := range schema.Properties {
		addKeys(found, path+"."+key, property)
	}
	if items, ok := schema.Items.(*jsonschema.Schema); ok {
		addKeys(found, path+"[]", items)
	}
	switch others := schema.AdditionalProperties.(type) {
	case *jsonschema.Schema:
		addKeys(found, path+".*", others)
	case nil:
		if slices.Contains(found[path], "object") {
			found.add(path+".*", anything)
		}
	}
}

func keysOf(schema *jsonschema.Schema) facts {
	found := facts{}
	addKeys(found, "$", schema)
	return found
}

func TestConfigKeys(t *testing.T) {
	t.Parallel()
	schema := compile(t, run(t, ".", "schema"))
	keeps(t, "config.txt", keysOf(schema))
	for _, name := range services {
		validate(t, "the config of "+name, schema, fixture.Read(t, "testdata", "services", name, "bundle-gen.yaml"))
	}
}
