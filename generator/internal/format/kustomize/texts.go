package kustomize

import (
	"slices"
	"strconv"
	"strings"

	"sigs.k8s.io/kustomize/api/types"

	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/vet"
	"github.com/bundle-gen/bundle-gen/generator/internal/plan"
)

var garbledText = diag.NewNote("kustomize-text", "An object contains a string that kustomize fails on or changes.",
	"change the string, or set `output: {kustomize: false}`")

// tabbedTexts returns the paths of the texts of several lines that start with a tab. Whenever
// kustomize rebuilds such a text, it writes a block that its own parser refuses.
func tabbedTexts(tree *object.Node) []object.Path {
	var paths []object.Path
	object.Walk(tree, func(path object.Path, n *object.Node) bool {
		if text := object.Text(n); strings.HasPrefix(text, "\t") && strings.Contains(text, "\n") {
			paths = append(paths, slices.Clone(path))
		}
		return true
	})
	return paths
}

// sparingTexts returns an instance's JSON patch, after which kustomize rebuilds the whole object.
// The patch empties each tabbed text, and a replacement, which rebuilds nothing, puts it back.
func (o *overlay) sparingTexts(instance plan.Instance) object.Patch {
	patch := slices.Clone(instance.Patch)
	for _, path := range tabbedTexts(instance.Tree) {
		patch = append(patch, object.Put(instance.Tree, path, object.String("")))
		field := &types.TargetSelector{
			Select:     &types.Selector{ResId: resID(object.IDOf(instance.Tree))},
			FieldPaths: []string{fieldPath(instance.Tree, path)},
		}
		o.k.Replacements = append(o.k.Replacements, types.ReplacementField{Replacement: types.Replacement{
			SourceValue: new(object.Text(instance.Tree, path...)),
			Targets:     []*types.TargetSelector{field},
		}})
	}
	return patch
}

// warnOfTexts names the texts that kustomize cannot carry, however they are written.
// They are no error, since the other formats can.
func warnOfTexts(p *plan.Plan, report *diag.Report) {
	const message = "%s: %s %s, so kustomize fails on it or changes it"
	for _, e := range p.Entries {
		for _, tree := range e.Trees() {
			warn := func(path object.Path, cause string) {
				report.Note(garbledText.At(e.Object.PosOf(path...), message, e.Object.ID(), vet.Dotted(path), cause).
					On(e.Object.ID().Label()).
					Advise("remove that, or set `output: {kustomize: false}`"))
			}
			for _, found := range object.FindRunes(tree, object.BreaksInJSON) {
				warn(found.Path, "contains the character "+strconv.QuoteRuneToASCII(found.Rune))
			}
			// Kustomize rebuilds the annotations of every object.
			annotations := object.Path{"metadata", "annotations"}
			for _, path := range tabbedTexts(object.Get(tree, annotations...)) {
				warn(annotations.At(path...), "has several lines and starts with a tab")
			}
		}
	}
}
