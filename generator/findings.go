package generator

import "github.com/bundle-gen/bundle-gen/generator/internal/diag"

// Finding is one thing that a command has to tell. Its fields are:
//
//   - ID, which lint.ignore takes
//   - Severity: "error", "warning" or "note"
//   - Pos.File and Pos.Line, where they are known
//   - Object, as Kind/name, and Modes, where it is about some
//   - Message, and Remedy if it has one of its own; the method Advice always gives one
//   - Evidence, where Verify has requests or log lines to show
type Finding = diag.Finding

// FindingsOf returns a finding for each problem in an error of this package.
func FindingsOf(err error) []Finding { return diag.FindingsOf(err) }

var findingFormats = map[string]diag.Printer{
	"text":   diag.AsText,
	"json":   diag.AsJSON,
	"github": diag.AsAnnotations,
}

// FormatFindings prints findings as `lint` does. The format is "text", "json" or "github".
func FormatFindings(format string, findings []Finding) ([]byte, error) {
	var report diag.Report
	printer := formatNamed(findingFormats, format, &report)
	if report.Failed() {
		return nil, report.Err()
	}
	return printer(findings), nil
}

var unknownID = diag.NewNote("unknown-id",
	"An entry of `lint.ignore` has an id that does not exist or cannot be ignored. "+
		"For `lint` and `release` that is an error.",
	"correct the id, or remove the entry")

// notesOf is the way out for every command's notes. It returns those that the
// user does not ignore, as lines and as findings.
func notesOf(report *diag.Report) ([]string, []Finding) {
	if !report.Failed() {
		for _, ignore := range report.Ignores() {
			if message, remedy := ignore.Flaw(); message != "" {
				report.Note(unknownID.At(ignore.Pos, "%s", message).Advise("%s", remedy))
			}
		}
	}
	findings := report.Wanted()
	var lines []string
	for _, f := range findings {
		lines = append(lines, f.String())
	}
	return lines, findings
}
