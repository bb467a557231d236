package verify

import (
	"slices"
	"strings"
	"testing"

	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

func TestAPassWhoseReconcilesFailSaysSo(t *testing.T) {
	const structured = `{"msg":"Reconciler error","error":"no vault","stacktrace":"main.go:1"}`
	for _, each := range []struct {
		name, line     string
		times          int
		requests       []string
		outcome, cause string
	}{
		{"many", structured, 5, nil, "passed, but reconciles fail", "Reconciler error: no vault"},
		{"a few", structured, 4, nil, "passed", ""},
		{"conflicts", "Reconciler error: the object has been modified", 9, nil, "passed", ""},
		{"other errors", "ERROR no vault", 9, nil, "passed", ""},
		{"a mode that failed has its own finding", structured, 9, []string{"!list pods -"}, "failed", ""},
	} {
		t.Run(each.name, func(t *testing.T) {
			j := judgeOf(t, "", nil)
			o := observed(t, j, all, each.requests...)
			o.log = slices.Repeat([]string{each.line}, each.times)
			result := j.result([]*observation{o}, false)
			var cause string
			for _, note := range shallowPasses(result.Modes) {
				_, cause, _ = strings.Cut(note.Message, "before this error: ")
			}
			fixture.Equal(t, "the note's cause", cause, each.cause)
			fixture.Equal(t, "the outcome", result.Modes[0].outcome(), each.outcome)
			fixture.Equal(t, "whether it fails", result.Failed(), each.outcome == "failed")
			fixture.Equal(t, "whether the JSON says so", strings.Contains(string(asJSON(result)), "reconcileError"), each.cause != "")
		})
	}
}
