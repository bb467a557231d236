package verify

import (
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
)

// leastFailures tells a reconcile that keeps failing from one that lost a race.
// Retries start after 5 ms, so the first gets there within the wait for quiet.
const leastFailures = 5

// lastingError returns the last error of reconciles that kept failing, or "".
func (o *observation) lastingError() string {
	var failures []string
	for _, line := range o.log {
		if isFailedReconcile(line) {
			failures = append(failures, line)
		}
	}
	if len(failures) < leastFailures {
		return ""
	}
	return printable(gist(failures[len(failures)-1]))
}

// isFailedReconcile recognises controller-runtime's line. A conflict is gone at the next try.
func isFailedReconcile(line string) bool {
	isConflict := strings.Contains(line, "the object has been modified") || strings.Contains(line, "already exists")
	return strings.Contains(line, "Reconciler error") && !isConflict
}

// shallowPasses returns a note if a mode passed although its reconciles kept failing.
// One is enough, since the modes' errors mostly differ only in a namespace.
func shallowPasses(modes []Mode) []diag.Finding {
	for _, m := range modes {
		if m.ReconcileError != "" {
			return []diag.Finding{failing.At(diag.Pos{},
				"reconciles kept failing, so the pass covers only what ran before this error: %s", m.ReconcileError)}
		}
	}
	return nil
}
