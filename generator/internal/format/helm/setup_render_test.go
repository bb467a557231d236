package helm_test

import (
	"errors"
	"strings"
	"testing"
	"text/template"

	"github.com/Masterminds/sprig/v3"
	"sigs.k8s.io/yaml"

	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

// renderer returns a function that executes the chart's templates with the members of a user's
// values, as the release it in ops. It stands in for Helm, which takes too long to start for each row of a table.
func (c chart) renderer(t *testing.T) func(t *testing.T, members string) fixture.Install {
	t.Helper()
	try := c.trier(t)
	return func(t *testing.T, members string) fixture.Install {
		t.Helper()
		install, err := try(t, members)
		fixture.Must(t, err)
		return install
	}
}

// trier is renderer for values that the chart may refuse.
func (c chart) trier(t *testing.T) func(t *testing.T, members string) (fixture.Install, error) {
	t.Helper()
	all := template.New("chart").Option("missingkey=zero").Funcs(sprig.TxtFuncMap())
	include := func(name string, data any) (string, error) {
		var out strings.Builder
		err := all.ExecuteTemplate(&out, name, data)
		return out.String(), err
	}
	all.Funcs(helmFunctions).Funcs(template.FuncMap{"include": include})
	for path, text := range c {
		if strings.HasPrefix(path, "templates/") {
			_, err := all.New(path).Parse(text)
			fixture.Must(t, err)
		}
	}
	return func(t *testing.T, members string) (fixture.Install, error) {
		t.Helper()
		root := map[string]any{
			"Values":       c.values(t, members),
			"Release":      map[string]any{"Name": "it", "Namespace": "ops", "Service": "Helm"},
			"Chart":        map[string]any{"Name": "app", "Version": "1.2.3", "AppVersion": "v1.2.3"},
			"Template":     map[string]any{"BasePath": "templates"},
			"Capabilities": map[string]any{"APIVersions": noCluster{}},
		}
		var stream strings.Builder
		for path := range c {
			if strings.HasPrefix(path, "templates/") && strings.HasSuffix(path, ".yaml") {
				text, err := include(path, root)
				if err != nil {
					return nil, err
				}
				stream.WriteString("---\n" + text + "\n")
			}
		}
		return fixture.Parse(t, []byte(stream.String())), nil
	}
}

// noCluster has the one API version by which the chart knows `helm template`.
type noCluster []string

func (noCluster) Has(version string) bool { return version == "apps/v1beta1" }

// helmFunctions are those that Helm adds to sprig's.
var helmFunctions = template.FuncMap{
	"toYaml": func(value any) (string, error) {
		text, err := yaml.Marshal(value)
		return strings.TrimSuffix(string(text), "\n"), err
	},
	"fromYaml":      fromYAML[map[string]any],
	"fromYamlArray": fromYAML[[]any],
	"fromJsonArray": fromYAML[[]any],
	"lookup":        func(_, _, _, _ string) map[string]any { return map[string]any{} },
	"required": func(message string, value any) (any, error) {
		if value == nil || value == "" {
			return nil, errors.New(message)
		}
		return value, nil
	},
}

func fromYAML[Value any](text string) (Value, error) {
	var value Value
	err := yaml.Unmarshal([]byte(text), &value)
	return value, err
}
