package diag

import (
	"cmp"
	"fmt"
	"slices"
)

// Kind is what the findings with one id have in common.
type Kind struct {
	ID       string
	Family   Family
	Severity Severity
	// Summary is one sentence on when it is found.
	Summary string
	// Details are further sentences for docs/findings.md: exceptions, and when the severity differs.
	Details string
	// Remedy is the cure in docs/findings.md, and that of a finding which has none of its own.
	Remedy string
}

// Family says where a kind is documented, and whether the user can ignore it.
type Family int

// The families.
const (
	// Notes come with any command, and never bear on its exit code.
	Notes Family = iota
	// LintRules are what `lint` looks for.
	LintRules
	// Changes are what `diff` finds between two installs.
	Changes
	// Failures are why a command did not do its work, or why a check did not pass.
	Failures
	// Trials are what `verify` finds when it runs the controller.
	Trials
)

// CanBeIgnored reports whether the user may hide the kind's findings.
func (k Kind) CanBeIgnored() bool { return k.Family != Changes && k.Family != Failures }

var kinds []Kind

// Define enters a kind into the list of all. It is for a package's variables,
// so that a kind stands beside the code that finds it.
func Define(kind Kind) Kind {
	kinds = append(kinds, kind)
	return kind
}

// NewNote defines a kind of note. A note's line of text has only its own remedy, from Advise,
// so this one never repeats what the message says.
func NewNote(id, summary, remedy string) Kind {
	return Define(Kind{ID: id, Family: Notes, Severity: Note, Summary: summary, Remedy: remedy})
}

// Kinds returns every kind that was defined, in the order of their ids.
func Kinds() []Kind {
	return slices.SortedFunc(slices.Values(kinds), func(a, b Kind) int { return cmp.Compare(a.ID, b.ID) })
}

func kindOf(id string) (Kind, bool) {
	for _, kind := range kinds {
		if kind.ID == id {
			return kind, true
		}
	}
	return Kind{}, false
}

// At returns a finding of this kind.
func (k Kind) At(pos Pos, format string, args ...any) Finding {
	return Finding{ID: k.ID, Severity: k.Severity, Pos: pos, Message: fmt.Sprintf(format, args...)}
}
