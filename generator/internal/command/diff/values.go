package diff

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

var (
	chartDropped = define("chart-dropped", diag.Error, "The chart is no longer generated.", "keep output.helm on")
	valueRemoved = define("value-removed", diag.Error, "A chart value is gone.",
		"keep it; a value that only moved breaks values files too")
	valueNarrowed = define("value-narrowed", diag.Error, "A chart value has another type, or fewer choices.",
		"keep the choices that it had")
	valueIgnored = define("value-ignored", diag.Error, "A value in the files of `--values` no longer has any effect.",
		"have the new chart read it, or tell its users what takes its place")
)

// IgnoresValue reports a user's value that only the old chart heeds. pos is where it is set.
func (r *Report) IgnoresValue(path object.Path, pos diag.Pos) {
	r.breaks(valueIgnored.At(pos, "it no longer does anything").On("chart value " + strings.Join(path, ".")))
}

// CompareValues compares two charts by their values.schema.json, which is nil
// for a service without a chart. pos is the new config.
func (r *Report) CompareValues(before, after []byte, pos diag.Pos) {
	old, _ := object.FromJSON(before)
	next, _ := object.FromJSON(after)
	if old != nil && next == nil {
		r.breaks(chartDropped.At(pos, "it is no longer generated").On("the chart"))
		return
	}
	r.compareLevel(nil, old, next, pos)
}

func (r *Report) compareLevel(path object.Path, old, next *object.Node, pos diag.Pos) {
	for key, before := range object.Fields(old, "properties") {
		subject := "chart value " + strings.Join(path.At(key), ".")
		after := object.Get(next, "properties", key)
		from, to := typeOf(before), typeOf(after)
		switch {
		case after == nil:
			r.breaks(valueRemoved.At(pos, "it is removed").On(subject))
		case from != to && strings.Replace(from, "integer", "number", 1) != to:
			r.breaks(valueNarrowed.At(pos, "it took %s, and now takes %s", from, to).On(subject).
				Advise("keep it, and give the new type a new path"))
		case losesChoices(before, after):
			choices := strings.Join(object.Texts(after, "enum"), ", ")
			r.breaks(valueNarrowed.At(pos, "it now takes only %s", choices).On(subject))
		case object.Get(after, "properties") != nil:
			r.compareLevel(path.At(key), before, after, pos)
		}
	}
}

// typeOf reads a schema's type, which is a word or a list of them.
func typeOf(schema *object.Node) string {
	return cmp.Or(object.Text(schema, "type"), strings.Join(object.Texts(schema, "type"), " or "))
}

func losesChoices(before, after *object.Node) bool {
	if object.Get(after, "enum") == nil {
		return false
	}
	left := object.Texts(after, "enum")
	isLost := func(choice string) bool { return !slices.Contains(left, choice) }
	return object.Get(before, "enum") == nil || slices.ContainsFunc(object.Texts(before, "enum"), isLost)
}
