package diff

import (
	"slices"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

// CompareValues compares two charts by their values.schema.json, which is nil
// for a service without a chart.
func (r *Report) CompareValues(before, after []byte) {
	old, _ := object.FromJSON(before)
	next, _ := object.FromJSON(after)
	if old != nil && next == nil {
		r.breaks("the chart", "keep output.helm on", "it is no longer generated")
		return
	}
	r.compareLevel(nil, old, next)
}

func (r *Report) compareLevel(path object.Path, old, next *object.Node) {
	for key, before := range object.Fields(old, "properties") {
		subject, after := "chart value "+strings.Join(path.At(key), "."), object.Get(next, "properties", key)
		from, to := strings.Join(typesOf(before), " or "), strings.Join(typesOf(after), " or ")
		lostChoices := slices.DeleteFunc(object.Texts(before, "enum"), func(s string) bool { return slices.Contains(object.Texts(after, "enum"), s) })
		switch {
		case after == nil:
			r.breaks(subject, "keep it; a value that only moved breaks values files too", "it is removed")
		case from != to && strings.Replace(from, "integer", "number", 1) != to:
			r.breaks(subject, "keep it, and give the new type a new path", "it took %s, and now takes %s", from, to)
		case object.Get(after, "enum") != nil && (len(lostChoices) > 0 || object.Get(before, "enum") == nil):
			r.breaks(subject, "keep the choices that it had", "it now takes only %s", strings.Join(object.Texts(after, "enum"), ", "))
		case object.Get(after, "properties") != nil:
			r.compareLevel(path.At(key), before, after)
		}
	}
}

func typesOf(schema *object.Node) []string {
	return append(object.Texts(schema, "type"), strings.Fields(object.Text(schema, "type"))...)
}
