package vet

import (
	"maps"
	"slices"

	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

// subjectGroups has the apiGroup of each kind of subject.
var subjectGroups = map[string]string{"ServiceAccount": "", "User": kinds.RBACGroup, "Group": kinds.RBACGroup}

// referringFields name a kind, in the kinds that we know.
var referringFields = []object.Path{{"spec", "scaleTargetRef"}, {"spec", "issuerRef"}, {"spec", "paramKind"}}

// References finds the misspelt kinds and groups by which an object refers to others.
func References(root *object.Node) []Problem {
	kind := object.IDOf(root).GroupKind
	if kinds.IsBinding(kind) {
		return bindingReferences(root)
	}
	if kinds.Spellings[kind.Group] == nil {
		return nil
	}
	var problems []Problem
	for _, field := range referringFields {
		written := object.Text(root, field.At("kind")...)
		if _, meant := homeOf(object.GroupKind{Kind: written}); meant != "" && meant != written {
			const unknown = "unknown kind %q in %s; did you mean %q?"
			problems = append(problems, certain(field.At("kind"), unknown, written, field.Dotted(), meant))
		}
	}
	return problems
}

func bindingReferences(root *object.Node) []Problem {
	var problems []Problem
	if group := object.Text(root, "roleRef", "apiGroup"); group != "" && group != kinds.RBACGroup {
		at := object.Path{"roleRef", "apiGroup"}
		problems = append(problems, certain(at, "the apiGroup of roleRef is %s, not %q", kinds.RBACGroup, group))
	}
	for i, subject := range object.Items(root, "subjects") {
		problems = append(problems, subjectProblems(object.Path{"subjects"}.Index(i), subject)...)
	}
	return problems
}

func subjectProblems(at object.Path, subject *object.Node) []Problem {
	kind, group := object.Text(subject, "kind"), object.Text(subject, "apiGroup")
	switch right, known := subjectGroups[kind]; {
	case !known:
		advice := diag.Suggest(kind, slices.Sorted(maps.Keys(subjectGroups)))
		return []Problem{certain(at.At("kind"), "unknown kind of subject %q%s", kind, advice)}
	case group != "" && group != right:
		return []Problem{certain(at.At("apiGroup"),
			"the apiGroup of a subject of the kind %s is %q, not %q", kind, right, group)}
	}
	return nil
}
