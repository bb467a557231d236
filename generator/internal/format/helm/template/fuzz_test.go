package template

import (
	"strings"
	"testing"
	gotemplate "text/template"
)

// Where the dot is the root, a pipeline gives the same from either.
func FuzzFromDot(f *testing.F) {
	for _, seed := range []string{
		`$.Values.a`, `print $ "$.Values.a \" $" ($.Values).a`, "print `$.a` '$' '\"' $.Values.é_1|len", `index $.Values "a"`,
	} {
		f.Add(seed)
	}
	run := func(p Pipeline) (string, error) {
		parsed, err := gotemplate.New("").Parse("{{ " + string(p) + " }}")
		if err != nil {
			return "", err
		}
		var out strings.Builder
		err = parsed.Execute(&out, map[string]any{"Values": map[string]any{"a": "x", "é_1": 2}})
		return out.String(), err
	}
	f.Fuzz(func(t *testing.T, text string) {
		rewritten := Pipeline(text).fromDot()
		if strings.Contains(text, "}}") || strings.Contains(text, "=") {
			t.Skip("it may be several actions, or a declaration")
		}
		want, err := run(Pipeline(text))
		if got, after := run(rewritten); err == nil && (after != nil || got != want) {
			t.Errorf("%s gives %q, but %s gives %q, %v", text, want, rewritten, got, after)
		}
	})
}
