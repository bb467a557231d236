package generator

import (
	"cmp"
	"maps"
	"slices"

	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
)

// Result is what a command prints.
type Result struct {
	Output []byte
	// Failed is set if the command has a finding, and would exit with 1.
	Failed bool
	Notes  []string
	// Findings are the notes with their ids, then the errors and warnings that Output reports.
	Findings []Finding
}

// finish ends a command. Its result counts only if there is no error.
func finish(result Result, report *diag.Report) (Result, error) {
	if report.Failed() {
		result = Result{}
	}
	lines, notes := notesOf(report)
	result.Notes = lines
	result.Findings = append(notes, result.Findings...)
	return result, report.Err()
}

// formatNamed returns the way of printing that -o asks for, which defaults to text.
func formatNamed[Print any](formats map[string]Print, name string, report *diag.Report) Print {
	chosen, known := formats[cmp.Or(name, "text")]
	if !known {
		names := slices.Sorted(maps.Keys(formats))
		report.Errorf(diag.Pos{}, "unknown output format %q%s", name, diag.Suggest(name, names))
	}
	return chosen
}
