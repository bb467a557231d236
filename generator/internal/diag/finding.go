package diag

import (
	"cmp"
	"fmt"
	"slices"
)

// Severity says how much a finding matters.
type Severity string

// The severities.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
	Note    Severity = "note"
)

// Finding is one thing to tell the user.
type Finding struct {
	// ID is that of its Kind.
	ID       string
	Severity Severity
	Pos      Pos
	// Object is the Kind/name that it is about, or empty.
	Object  string
	Message string
	// Remedy is what the user can do about it.
	Remedy string
}

// On returns the finding as one about an object, given as Kind/name.
func (f Finding) On(object string) Finding {
	f.Object = object
	return f
}

// Advise returns the finding with a remedy.
func (f Finding) Advise(format string, args ...any) Finding {
	f.Remedy = fmt.Sprintf(format, args...)
	return f
}

// String returns the finding as one line: its place, its message and its remedy.
func (f Finding) String() string {
	text := f.Message
	if f.Remedy != "" {
		text += "; " + f.Remedy
	}
	if f.Pos.File == "" {
		return text
	}
	return f.Pos.String() + ": " + text
}

// Kind is what the findings with one id have in common.
type Kind struct {
	ID       string
	Severity Severity
	// Summary is one sentence on when it is found.
	Summary string
	// Remedy is that of a finding which has none of its own.
	Remedy string
}

var kinds []Kind

// Define enters a kind into the list of all. It is for a package's variables,
// so that a kind stands beside the code that finds it.
func Define(kind Kind) Kind {
	kinds = append(kinds, kind)
	return kind
}

// NewNote defines a kind of note.
func NewNote(id, summary, remedy string) Kind {
	return Define(Kind{ID: id, Severity: Note, Summary: summary, Remedy: remedy})
}

// Kinds returns every kind that was defined, in the order of their ids.
func Kinds() []Kind {
	return slices.SortedFunc(slices.Values(kinds), func(a, b Kind) int { return cmp.Compare(a.ID, b.ID) })
}

// At returns a finding of this kind.
func (k Kind) At(pos Pos, format string, args ...any) Finding {
	return Finding{ID: k.ID, Severity: k.Severity, Pos: pos, Message: fmt.Sprintf(format, args...)}
}
