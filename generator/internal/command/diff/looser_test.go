package diff

import (
	"strings"
	"testing"

	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

func TestAChangeThatOnlyAllowsMoreBreaksNothing(t *testing.T) {
	const (
		breaks  = "schema-changed"
		butOLM  = "schema-loosened"
		nothing = ""
		rules   = "x-kubernetes-validations: "
	)
	for _, c := range []struct{ old, next, want string }{
		{"type: string, maxLength: 3", "type: string, maxLength: 9", nothing},
		{"type: string, maxLength: 3", "type: string", nothing},
		{"type: string, maxLength: 3", "type: string, maxLength: 2", breaks},
		{"type: string", "type: string, minLength: 2", breaks},
		{"type: integer, minimum: 3", "type: integer, minimum: 1", nothing},
		{"type: integer, maximum: 3, exclusiveMaximum: true", "type: integer, maximum: 3", butOLM},
		{"type: integer, maximum: 3", "type: integer, maximum: 3, exclusiveMaximum: true", breaks},
		{"type: integer, multipleOf: 2", "type: integer", butOLM},
		{"type: integer, format: int32", "type: integer, format: int64", butOLM},
		{"type: integer, format: int64", "type: integer, format: int32", breaks},
		{"type: string, enum: [a]", "type: string, enum: [b, a]", nothing},
		{"type: string, enum: [a]", "type: string", butOLM},
		{"type: string, enum: [a, b]", "type: string, enum: [a, c]", breaks},
		{"type: string", "type: string, enum: [a]", breaks},
		{"type: string, pattern: a", "type: string", butOLM},
		{"type: string, pattern: a", "type: string, pattern: b", breaks},
		{"type: string, " + rules + "[{rule: a}, {rule: b}]", "type: string, " + rules + "[{rule: b, message: m}]", butOLM},
		{"type: string, " + rules + "[{rule: a}]", "type: string, " + rules + "[{rule: b}]", breaks},
		{"type: string, pattern: a, maxLength: 3", "type: string, maxLength: 2", breaks},
		{"type: array, items: {type: string, pattern: a}", "type: array, items: {type: string}", butOLM},
		{"type: object, additionalProperties: {type: string, format: uri}", "type: object, additionalProperties: {type: string}", butOLM},
		{"type: integer, multipleOf: 4", "type: integer, multipleOf: 2", butOLM},
		{"type: integer, multipleOf: 2", "type: integer, multipleOf: 4", breaks},
		{"type: string", "type: string, minLength: 0", butOLM},
		{"type: array, items: {type: string}", "type: array, items: {type: string}, x-kubernetes-list-type: atomic", butOLM},
		{"type: array, items: {type: string}", "type: array, items: {type: string}, x-kubernetes-list-type: set", breaks},
		{"type: object", "type: object, x-kubernetes-preserve-unknown-fields: true", butOLM},
		{"type: object, x-kubernetes-preserve-unknown-fields: true", "type: object", breaks},
		{"type: string, anyOf: [{pattern: a}]", "type: string, anyOf: [{pattern: a}, {pattern: b}]", butOLM},
		{"type: string, anyOf: [{pattern: a}, {pattern: b}]", "type: string, anyOf: [{pattern: a}]", breaks},
		{"type: string, not: {maxLength: 3}", "type: string, not: {maxLength: 9}", breaks},
	} {
		with := func(schema string) string { return strings.Replace(released, "{type: integer}", "{"+schema+"}", 1) }
		r := New()
		r.Compare(installOf(t, with(c.old)), installOf(t, with(c.next)))
		found := map[string]bool{}
		for _, line := range lines(r) {
			id, _, _ := strings.Cut(line, ":")
			found[id] = true
		}
		what := c.old + " -> " + c.next
		fixture.Equal(t, what+": it breaks", len(r.Breaking) > 0, c.want == breaks)
		fixture.Equal(t, what+": only OLM refuses", found[butOLM], c.want == butOLM)
	}
}
