// Package vet finds what a lenient reader would misread. It takes an object's
// tree, and gives the places that the API server reads otherwise than their author meant.
package vet

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

// Problem is a mistake at a path of an object.
type Problem struct {
	Path object.Path
	Text string
	// Doubtful is set where the object may be right after all, so that it gets only a note.
	Doubtful bool
	// Unknown is set for a field that the object's type lacks, and that may be newer than the type.
	Unknown bool
}

func certain(path object.Path, format string, args ...any) Problem {
	return Problem{Path: slices.Clone(path), Text: fmt.Sprintf(format, args...)}
}

func doubtful(path object.Path, format string, args ...any) Problem {
	problem := certain(path, format, args...)
	problem.Doubtful = true
	return problem
}

// Report records an object's problems at their lines, and reports whether none is an error.
func Report(o *object.Object, problems []Problem, report *diag.Report) bool {
	sound := true
	for _, problem := range problems {
		pos, id := o.PosOf(problem.Path...), o.ID()
		id.Namespace = "" // in a plan, it may be a hole
		if problem.Doubtful {
			report.Notef(pos, "%s: %s", id, problem.Text)
			continue
		}
		report.Errorf(pos, "%s: %s", id, problem.Text)
		sound = false
	}
	return sound
}

// Dotted writes a path as people read it: spec.ports[0].name.
func Dotted(path object.Path) string {
	var text strings.Builder
	for _, step := range path {
		if _, err := strconv.Atoi(step); err == nil {
			text.WriteString("[" + step + "]")
		} else {
			text.WriteString("." + step)
		}
	}
	return strings.TrimPrefix(text.String(), ".")
}
