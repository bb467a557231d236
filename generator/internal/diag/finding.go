package diag

import (
	"fmt"
	"strings"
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
	// Object is the Kind/name that it is about, or empty. A note's message names it
	// too; any other message goes on from it.
	Object  string
	Message string
	// Remedy is what the user can do about it.
	Remedy string
	// Modes are the install modes that have it. They are empty if all that were looked at do.
	Modes []string
	// Evidence is what was seen, one thing a line. Machines get it as further lines of the message.
	Evidence []string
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

// As returns the finding with another severity than its kind's.
func (f Finding) As(severity Severity) Finding {
	f.Severity = severity
	return f
}

// Advice returns the finding's own remedy, or else its kind's.
func (f Finding) Advice() string {
	if f.Remedy != "" {
		return f.Remedy
	}
	kind, _ := kindOf(f.ID)
	return kind.Remedy
}

// Text returns what the finding says, without its file, its line and its remedy.
func (f Finding) Text() string {
	if f.Severity == Note {
		return joined(f.Pos.Via, f.Message)
	}
	text := joined(f.Object, f.Message)
	if len(f.Modes) > 0 {
		text += " (in " + strings.Join(f.Modes, ", ") + ")"
	}
	return text
}

// withEvidence returns a text, and the finding's evidence on the lines below it.
func (f Finding) withEvidence(text, indent string) string {
	return strings.Join(append([]string{text}, f.Evidence...), "\n"+indent)
}

func joined(subject, text string) string {
	if subject == "" {
		return text
	}
	return subject + ": " + text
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
