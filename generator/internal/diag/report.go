package diag

import "errors"

// Report gathers errors and notes, so that one run shows all that is wrong.
// A message that was given before is ignored.
type Report struct {
	errs  []error
	notes []Finding
	seen  map[string]bool
}

// Add records err, unless it is nil.
func (r *Report) Add(err error) {
	if err != nil && r.isNew(err.Error()) {
		r.errs = append(r.errs, err)
	}
}

// Errorf records an error.
func (r *Report) Errorf(pos Pos, format string, args ...any) {
	r.Add(Errorf(pos, format, args...))
}

// Note records findings that do not stop the run.
func (r *Report) Note(findings ...Finding) {
	for _, f := range findings {
		if r.isNew(f.String()) {
			r.notes = append(r.notes, f)
		}
	}
}

// Notef records a note without an id.
func (r *Report) Notef(pos Pos, format string, args ...any) {
	r.Note(Finding{Severity: Note, Pos: pos, Message: Errorf(Pos{}, format, args...).Error()})
}

// Merge adds another report's errors and notes.
func (r *Report) Merge(other *Report) {
	for _, err := range other.errs {
		r.Add(err)
	}
	r.Note(other.notes...)
}

// Err joins the errors, one a line. It is nil if there are none.
func (r *Report) Err() error { return errors.Join(r.errs...) }

// Errors returns the errors in the order given.
func (r *Report) Errors() []error { return r.errs }

// Failed reports whether there is an error.
func (r *Report) Failed() bool { return len(r.errs) > 0 }

// IsEmpty reports whether there is neither an error nor a note.
func (r *Report) IsEmpty() bool { return len(r.errs) == 0 && len(r.notes) == 0 }

// Findings returns the notes in the order given.
func (r *Report) Findings() []Finding { return r.notes }

// Notes returns each note as a line of text.
func (r *Report) Notes() []string {
	var lines []string
	for _, f := range r.notes {
		lines = append(lines, f.String())
	}
	return lines
}

func (r *Report) isNew(message string) bool {
	if r.seen[message] {
		return false
	}
	if r.seen == nil {
		r.seen = map[string]bool{}
	}
	r.seen[message] = true
	return true
}
