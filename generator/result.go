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
}

// finish ends a command. Its output counts only if there is no error.
func finish(result Result, report *diag.Report) (Result, error) {
	if report.Failed() {
		result = Result{}
	}
	result.Notes = report.Notes()
	return result, report.Err()
}

// formatNamed returns the way of printing that -o asks for, which defaults to text.
func formatNamed[Print any](formats map[string]Print, name string, report *diag.Report) Print {
	chosen, known := formats[cmp.Or(name, "text")]
	if !known {
		report.Errorf(diag.Pos{}, "unknown output format %q%s", name, diag.Suggest(name, slices.Sorted(maps.Keys(formats))))
	}
	return chosen
}
