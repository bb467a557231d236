package template

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

// anyText draws a text whose pieces mean something to YAML or to a template, or are any characters at all.
var anyText = rapid.Custom(func(t *rapid.T) string {
	awkward := rapid.SampledFrom(fixture.Awkward)
	piece := rapid.OneOf(awkward, awkward, awkward, rapid.StringN(1, 2, -1))
	return strings.Join(rapid.SliceOfN(piece, 1, 6).Draw(t, "pieces"), "")
})

// checkLiteral puts a text in each place for which the writer has a way of its own.
func checkLiteral(t fixture.T, text string) {
	t.Helper()
	type m = map[string]any
	action := Inline{"1"}
	for _, c := range []struct {
		place string
		tree  Node
		want  any
	}{
		{"as the last value", fields("k", String(text)), m{"k": text}},
		{"as a value before an action", fields("k", String(text), "z", When(False, action)), m{"k": text}},
		{"as a value under a condition", fields("a", fields("k", When(True, String(text)))), m{"a": m{"k": text}}},
		{"as an item", fields("k", NewList(String(text), action)), m{"k": []any{text, 1.0}}},
		{"beside a dash", NewList(fields("k", String(text), "z", action)), []any{m{"k": text, "z": 1.0}}},
		{"beside two dashes", NewList(NewList(String(text), action)), []any{[]any{text, 1.0}}},
		{"as the key of data", fields(text, String("v")), m{text: "v"}},
		{"as the key of an action", fields(text, action), m{text: 1.0}},
		{"as the key of a list with an action", fields(text, NewList(action)), m{text: []any{1.0}}},
		{"as the key of a map beside a dash", NewList(fields(text, fields("k", action))), []any{m{text: m{"k": 1.0}}}},
	} {
		fixture.Equal(t, "the text "+c.place, rendered(t, c.tree, nil), c.want)
	}
}

func TestEachAwkwardTextStaysLiteral(t *testing.T) {
	for _, text := range fixture.Awkward {
		checkLiteral(t, text)
	}
}

func TestTextsAtTheEdgesStayLiteral(t *testing.T) {
	for name, text := range map[string]string{
		"three braces in a row":                      "{{{ .a }}}",
		"an action that trims, on a line of its own": "a\n{{- end }}\nb",
		"lines that end in one line break":           "a\n\n  b\n",
		"a line that starts a document":              "a\n---\nb",
		"what Helm deletes, inside itself":           "<no <no value>value>",
		"what Helm deletes, after a backslash":       `\<no value>`,
		"lines with a character that YAML forbids":   "a\nb\x7f",
		"lines with a line break of Unicode's":       "a\nb\u0085c\u2028d",
		"more words than fit a line":                 strings.Repeat("word ", 40) + "end",
		"as much as YAML allows before a colon":      strings.Repeat("k", 1024),
		"more than YAML allows before a colon":       strings.Repeat("k", 1025),
	} {
		t.Run(name, func(t *testing.T) { checkLiteral(t, text) })
	}
}

func TestAnyTextStaysLiteral(t *testing.T) {
	fixture.Check(t, func(t *rapid.T) { checkLiteral(t, anyText.Draw(t, "text")) })
}

func TestAnyTextComesOutOfAQuotedPipeline(t *testing.T) {
	fixture.Check(t, func(t *rapid.T) {
		text := anyText.Filter(func(s string) bool { return !strings.Contains(s, object.NoValue) }).Draw(t, "text")
		joined := Text{Join(TextOf(String(text)), Quote("!"))}
		fixture.Equal(t, "the item", rendered(t, NewList(joined), nil), []any{text + "!"})
	})
}
