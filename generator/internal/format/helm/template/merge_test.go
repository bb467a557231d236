package template

import (
	"fmt"
	"testing"

	"pgregory.net/rapid"

	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

const caseCount = 3

// byNumber tells cases by the dot, which is the number of the one that is rendered. Its
// conditions also hold in the cases that are said to be impossible, so a merge may not rely on those.
var byNumber Telling = func(some, possible Cases) Pipeline {
	var numbers []Pipeline
	for i := range caseCount {
		if (some|^possible)&(1<<i) != 0 {
			numbers = append(numbers, Number(i))
		}
	}
	return Call("has", Root, List(numbers...))
}

// byBits prints the cases that a condition stands for.
var byBits Telling = func(some, _ Cases) Pipeline { return Pipeline(fmt.Sprintf("$in%03b", some)) }

func versionsOf(trees ...Node) []Version {
	var versions []Version
	for i, tree := range trees {
		versions = append(versions, Version{1 << i, tree})
	}
	return versions
}

func TestConditionsStandWhereVersionsDiffer(t *testing.T) {
	for _, c := range []struct {
		name     string
		versions []string
		want     string
	}{
		{"equal versions need none", []string{"{a: 1}", "{a: 1}"}, "a: 1\n"},
		{"only the field that differs has one", []string{"{m: {a: 1, b: 1}}", "{m: {a: 1, b: 2}}"},
			"m:\n  a: 1\n  {{- if $in010 }}\n  b: 2\n  {{- else }}\n  b: 1\n  {{- end }}\n"},
		{"versions that agree share a branch", []string{"{a: 1}", "{a: 2}", "{a: 2}"},
			"{{- if $in110 }}\na: 2\n{{- else }}\na: 1\n{{- end }}\n"},
		{"an added item keeps its place", []string{"{l: [a, c]}", "{l: [a, b, c]}"},
			"l:\n- a\n{{- if $in010 }}\n- b\n{{- end }}\n- c\n"},
		{"items with one name are one", []string{"{l: [{name: a}]}", "{l: [{name: a, value: b}]}"},
			"l:\n- name: a\n  {{- if $in010 }}\n  value: b\n  {{- end }}\n"},
		{"rules for the same resources are one", []string{"{l: [{resources: [a]}]}", "{l: [{resources: [a], verbs: [b]}]}"},
			"l:\n- resources:\n  - a\n  {{- if $in010 }}\n  verbs:\n  - b\n  {{- end }}\n"},
		{"an empty list is chosen whole, or it would be null", []string{"{l: []}", "{l: [a]}"},
			"{{- if $in010 }}\nl:\n- a\n{{- else }}\nl: []\n{{- end }}\n"},
	} {
		t.Run(c.name, func(t *testing.T) {
			var trees []Node
			for _, version := range c.versions {
				trees = append(trees, data(version))
			}
			fixture.Equal(t, "the template", written(t, byBits.Merge(versionsOf(trees...))), c.want)
		})
	}
}

func TestMembersMergeWithAnEmptyVersion(t *testing.T) {
	merged := byNumber.MergeMembers(versionsOf(data("[]"), data("[a]"), data("[b, a]")))
	for i, want := range []string{"null", "[a]", "[b, a]"} {
		fixture.Equal(t, fmt.Sprint("case ", i), rendered(t, merged, i), decoded(want))
	}
}

func TestWhichNodesAreEqual(t *testing.T) {
	for _, c := range []struct {
		name string
		a, b Node
		want bool
	}{
		{"a map equals itself once opened", data("{a: b}"), fields("a", String("b")), true},
		{"conditions with equal bodies are equal", When(".a", data("[b]")), When(".a", NewList(String("b"))), true},
		{"a number is not its text", When(".a", data("1")), When(".a", String("1")), false},
		{"an empty map is no empty list", NewMap(), NewList(), false},
		{"keys count", When(".a", data("{a: 1}")), When(".a", data("{b: 1}")), false},
		{"the order of items counts", data("[a, b]"), NewList(String("b"), String("a")), false},
		{"how a pipeline is written counts", Text{".a"}, Inline{".a"}, false},
		{"the condition counts", When(".a", String("x")), When(".b", String("x")), false},
		{"an else counts", When(".a", String("x")), Either(".a", String("x"), String("x")), false},
	} {
		t.Run(c.name, func(t *testing.T) {
			fixture.Equal(t, "both ways", []bool{Equal(c.a, c.b), Equal(c.b, c.a)}, []bool{c.want, c.want})
		})
	}
}

// drawValue draws from so few keys and scalars that versions have much in common.
func drawValue(t *rapid.T, depth int) any {
	switch kind := rapid.IntRange(0, 4).Draw(t, "kind"); {
	case depth == 0 || kind == 4:
		return rapid.SampledFrom([]any{"a", "1", 1.0, true, nil, "two\nlines\n", "{{ a }}"}).Draw(t, "scalar")
	case kind < 2:
		return drawMap(t, depth)
	}
	list := []any{}
	for range rapid.IntRange(0, 3).Draw(t, "items") {
		list = append(list, drawValue(t, depth-1))
	}
	return list
}

func drawMap(t *rapid.T, depth int) map[string]any {
	m := map[string]any{}
	for _, key := range []string{"name", "resources", "value"} {
		if rapid.Bool().Draw(t, key) {
			m[key] = drawValue(t, depth-1)
		}
	}
	return m
}

// treeOf returns a value in which an action gives each true.
func treeOf(value any) Node {
	root := NewSlot(Data{object.From(value)})
	root.Walk(func(s *Slot) {
		if object.Equal(s.Data(), object.Bool(true)) {
			s.Value = Inline{True}
		}
	})
	return root.Value
}

func TestAMergedTreeGivesBackEachVersion(t *testing.T) {
	fixture.Check(t, func(t *rapid.T) {
		var values []any
		var trees []Node
		for range rapid.IntRange(2, caseCount).Draw(t, "versions") {
			value := map[string]any{"kind": "Thing", "list": []any{drawValue(t, 2), drawValue(t, 2)}, "spec": drawMap(t, 3)}
			values = append(values, value)
			trees = append(trees, treeOf(value))
		}
		merged := byNumber.Merge(versionsOf(trees...))
		for i, want := range values {
			fixture.Equal(t, fmt.Sprintf("case %d of\n%s", i, written(t, merged)), rendered(t, merged, i), want)
			fixture.Equal(t, "the version after the merge", rendered(t, trees[i], i), want)
		}
	})
}
