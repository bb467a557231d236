package helm

import (
	"strings"
	"testing"
	"text/template"

	"pgregory.net/rapid"
	"sigs.k8s.io/yaml"

	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

// Helm is text/template, less every "<no value>", read as YAML. The end-to-end
// tests hold fewer strings against Helm itself.
func TestAnyStringSurvivesTheEmitter(outer *testing.T) {
	texts := rapid.Map(rapid.SliceOfN(rapid.OneOf(rapid.SampledFrom(fixture.Awkward), rapid.String()), 0, 5), func(pieces []string) string { return strings.Join(pieces, "") })
	fixture.Check(outer, func(t *rapid.T) {
		for range 20 {
			key, text := "k"+texts.Draw(t, "key"), texts.Draw(t, "text")
			tree := object.Map()
			object.Set(tree, object.List(object.String(text), inline("1"), when("true", object.String(text))), "list")
			object.Set(tree, when("true", object.String(text)), "map", key)
			object.Set(tree, inline("2"), "actions", key)
			var out emitter
			out.members(membersOf(tree), 0)

			var rendered strings.Builder
			parsed, err := template.New("").Parse(strings.Join(out.lines, "\n") + "\n")
			fixture.Must(t, err)
			fixture.Must(t, parsed.Execute(&rendered, nil))
			var got any
			fixture.Must(t, yaml.Unmarshal([]byte(strings.TrimSpace(strings.ReplaceAll(rendered.String(), object.NoValue, ""))+"\n"), &got))
			fixture.Equal(t, rendered.String(), got, map[string]any{"list": []any{text, 1.0, text}, "map": map[string]any{key: text}, "actions": map[string]any{key: 2.0}})
		}
	})
}
