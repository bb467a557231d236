package verify

import (
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
)

// leastFailures tells a reconcile that keeps failing from one that lost a race.
// Retries start after 5 ms, so the first gets there within the wait for quiet.
const leastFailures = 5

// shallowPasses returns a note if a mode passed although its reconciles kept failing. There is a mode for each
// observation.
func (j *judge) shallowPasses(observations []*observation, modes []Mode) []diag.Finding {
	for i, o := range observations {
		var failures []string
		for _, line := range o.log {
			if isFailedReconcile(line) {
				failures = append(failures, line)
			}
		}
		if modes[i].Passed && len(failures) >= leastFailures {
			return []diag.Finding{failing.At(diag.Pos{},
				"reconciles kept failing, so the pass covers only what comes before this: %s",
				reconcileError(failures[len(failures)-1]))}
		}
	}
	return nil
}

// isFailedReconcile recognises controller-runtime's line. A conflict is gone at the next try.
func isFailedReconcile(line string) bool {
	isConflict := strings.Contains(line, "the object has been modified") || strings.Contains(line, "already exists")
	return strings.Contains(line, "Reconciler error") && !isConflict
}

// reconcileError drops what the loggers for people put before the error: the time, and the resource in several forms.
func reconcileError(line string) string {
	text := gist(line)
	for _, field := range []string{`"error": `, ` err=`, ` error=`} {
		if _, cause, found := strings.Cut(text, field); found {
			return printable(strings.TrimSuffix(cause, "}"))
		}
	}
	return printable(text)
}
