// Package vet finds what a lenient reader would misread. It takes an object's
// tree, and gives the places that the API server reads otherwise than their author meant.
package vet

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

// The kinds of note that a doubtful problem becomes.
var (
	unknownField = diag.NewNote("unknown-field", "An object has a field that its kind lacks.",
		"correct or remove the field; one that is newer than bundle-gen is fine")
	doubtfulType = diag.NewNote("doubtful-type", "A kind, an apiVersion or an install mode looks misspelt.",
		"check its spelling")
	strayDirective = diag.NewNote("stray-directive", "A resource has a field that looks like a patch's directive.",
		"remove the field, unless the resource is meant to contain a patch")
	repeatedItem = diag.NewNote("repeated-item",
		"A list has two items with the same key, and only one of them is kept.",
		"remove one of the two from the sources")
)

// Problem is a mistake at a path of an object.
type Problem struct {
	Path object.Path
	// Text is what is wrong, and after a semicolon what to do.
	Text string
	// Doubtful is set where the object may be right after all, so that it gets only a note.
	Doubtful bool
	// Unknown is set for a field that the object's type lacks, and that may be newer than the type.
	Unknown bool

	// note is the kind that a doubtful problem is reported as.
	note diag.Kind
}

func certain(path object.Path, format string, args ...any) Problem {
	return Problem{Path: slices.Clone(path), Text: fmt.Sprintf(format, args...)}
}

func doubtful(note diag.Kind, path object.Path, format string, args ...any) Problem {
	problem := certain(path, format, args...)
	problem.Doubtful = true
	problem.note = note
	return problem
}

// Report records an object's problems at their lines, and reports whether none is an error.
func Report(o *object.Object, problems []Problem, report *diag.Report) bool {
	sound := true
	for _, problem := range problems {
		pos := o.PosOf(problem.Path...)
		id := o.ID()
		id.Namespace = "" // in a plan, it may be a hole
		if problem.Doubtful {
			message, advice, _ := strings.Cut(problem.Text, "; ")
			report.Note(problem.note.At(pos, "%s: %s", id, message).On(id.Label()).Advise("%s", advice))
			continue
		}
		report.Errorf(pos, "%s: %s", id, problem.Text)
		sound = false
	}
	return sound
}

// Dotted is Path.Dotted.
func Dotted(path object.Path) string { return path.Dotted() }
