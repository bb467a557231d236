// Package lint finds what is broken or too wide in an install. It takes rendered
// installs, and gives findings with a rule, a place and a remedy.
//
// A rule is a function with a call of define above it, in any file of this package.
package lint

import (
	"cmp"
	"slices"

	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/install"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

// Input is what one run checks.
type Input struct {
	Installs []*install.Install
	// Configs, Samples and Sizes are a service's. Plain YAML has none.
	Configs []*config.Config
	Samples []*object.Object
	Sizes   []Size
	// Kept has an entry for each of the installs that a kept chart gave.
	Kept map[*install.Install]Kept
}

// Formats returns the ways of printing findings, by the name that -o takes.
func Formats() map[string]diag.Printer {
	var checked []diag.Kind
	for _, r := range orderedRules() {
		checked = append(checked, r.kind)
	}
	return map[string]diag.Printer{
		"text":   diag.AsText,
		"json":   diag.AsJSON,
		"sarif":  diag.AsSARIF(checked),
		"github": diag.AsAnnotations,
	}
}

// Run returns the findings of every rule, in the order of their places.
func Run(in Input) []diag.Finding {
	var found []diag.Finding
	for _, r := range orderedRules() {
		found = append(found, r.run(&in)...)
	}
	slices.SortStableFunc(found, func(a, b diag.Finding) int {
		return cmp.Or(cmp.Compare(a.Pos.File, b.Pos.File), cmp.Compare(a.Pos.Line, b.Pos.Line))
	})
	return found
}

// Fails reports whether the findings are reason for exit code 1.
func Fails(findings []diag.Finding, strict bool) bool {
	return slices.ContainsFunc(findings, func(f diag.Finding) bool { return strict || f.Severity == diag.Error })
}

var unusedIgnore = diag.NewNote("unused-ignore", "An entry of `lint.ignore` for a lint rule matches no finding.",
	"remove the entry")

// Unused returns a note for each wish to ignore a rule that hides none of the findings.
// A wish to ignore a note may be for another command.
func Unused(ignores diag.Ignores, found []diag.Finding) []diag.Finding {
	var notes []diag.Finding
	for _, ignore := range ignores {
		isForRule := slices.ContainsFunc(rules, func(r rule) bool { return r.kind.ID == ignore.ID })
		if isForRule && !slices.ContainsFunc(found, ignore.Hides) {
			notes = append(notes,
				unusedIgnore.At(ignore.Pos, "lint.ignore: this entry matches no finding").Advise("remove it"))
		}
	}
	return notes
}
