package generator_test

import (
	"bytes"
	"path/filepath"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"sigs.k8s.io/yaml"

	"github.com/bundle-gen/bundle-gen/generator"
	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

func TestTheSchemaAgreesWithTheConfig(t *testing.T) {
	dir := fixture.Folder(t, map[string]string{"install.yaml": stream(controller, account)})
	_, err := generator.Init(t.Context(), dir, generator.InitOptions{})
	fixture.Must(t, err)
	first, _, _ := strings.Cut(fixture.Read(t, dir, "bundle-gen.yaml"), "\n")
	schema, err := jsonschema.NewCompiler().Compile(filepath.Join(dir, strings.TrimPrefix(first, "# yaml-language-server: $schema=")))
	fixture.Must(t, err)
	generate(t, dir)
	validate := func(config string) error {
		text, err := yaml.YAMLToJSON([]byte(config))
		fixture.Must(t, err)
		value, err := jsonschema.UnmarshalJSON(bytes.NewReader(text))
		fixture.Must(t, err)
		return schema.Validate(value)
	}

	fixture.Must(t, validate(baseConfig+shopTwin+"managementPolicies: {supported: [['*'], []]}\noutput: {helm: false}"))
	for _, each := range append([]string{"preset"}, fixture.Services...) {
		service := fixture.Service(t, each)
		merged, err := generator.Config(t.Context(), service, generator.ConfigOptions{Chart: true})
		fixture.Must(t, err)
		fixture.Must(t, validate(fixture.Read(t, service, "bundle-gen.yaml")))
		fixture.Must(t, validate(string(merged.YAML)))
	}
	for _, lines := range []string{"wacth: {}", "watch: W", "watch: {ownNamespace: maybe}", "installModes: [All]", "crds: {placement: x}", "chartOnly: {name: a}", "values: [{pth: a}]"} {
		if failsCleanly(t, service(t, lines), "bundle-gen.yaml:4"); validate(baseConfig+lines) == nil {
			t.Errorf("the schema accepts %s", lines)
		}
	}
	if validate("name: a") == nil {
		t.Error("the schema accepts a config without sources")
	}
}
