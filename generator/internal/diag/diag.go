// Package diag collects what the stages have to tell the user: errors, which
// stop a run, and notes, which do not. Both carry a place in the user's files.
package diag

import (
	"errors"
	"fmt"
	"strconv"
)

// Pos is a place in a file. Line is 0 where only the file is known.
type Pos struct {
	File string
	Line int
	// Via names what the place brings in, if the matter lies in that.
	Via string
}

func (p Pos) String() string {
	text := p.File
	if p.Line != 0 {
		text += ":" + strconv.Itoa(p.Line)
	}
	if p.Via != "" {
		text += ": " + p.Via
	}
	return text
}

// Errorf returns an error that starts with the place, if there is one.
func Errorf(pos Pos, format string, args ...any) error {
	err := fmt.Errorf(format, args...)
	if pos.File == "" {
		return err
	}
	return &Placed{pos, err}
}

// Placed is an error that has a place.
type Placed struct {
	Pos   Pos
	Cause error
}

func (p *Placed) Error() string { return p.Pos.String() + ": " + p.Cause.Error() }

func (p *Placed) Unwrap() error { return p.Cause }

// Report gathers errors and notes, so that one run shows all that is wrong.
// A message that was given before is ignored.
type Report struct {
	errs  []error
	notes []string
	seen  map[string]bool
}

// Add records err, unless it is nil.
func (r *Report) Add(err error) {
	if err != nil && r.first(err.Error()) {
		r.errs = append(r.errs, err)
	}
}

// Errorf records an error.
func (r *Report) Errorf(pos Pos, format string, args ...any) {
	r.Add(Errorf(pos, format, args...))
}

// Notef records a note.
func (r *Report) Notef(pos Pos, format string, args ...any) {
	if note := Errorf(pos, format, args...).Error(); r.first(note) {
		r.notes = append(r.notes, note)
	}
}

// Merge adds another report's errors and notes.
func (r *Report) Merge(other *Report) {
	for _, err := range other.errs {
		r.Add(err)
	}
	r.NoteAll(other.notes)
}

// NoteAll records notes that have their places already.
func (r *Report) NoteAll(notes []string) {
	for _, note := range notes {
		r.Notef(Pos{}, "%s", note)
	}
}

// Err joins the errors, one a line. It is nil if there are none.
func (r *Report) Err() error { return errors.Join(r.errs...) }

// Errors returns the errors in the order given.
func (r *Report) Errors() []error { return r.errs }

// Failed reports whether there is an error.
func (r *Report) Failed() bool { return len(r.errs) > 0 }

// Notes returns the notes in the order given.
func (r *Report) Notes() []string { return r.notes }

func (r *Report) first(message string) bool {
	if r.seen[message] {
		return false
	}
	if r.seen == nil {
		r.seen = map[string]bool{}
	}
	r.seen[message] = true
	return true
}
