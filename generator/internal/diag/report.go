package diag

import "errors"

// Report gathers errors and notes, so that one run shows all that is wrong.
// A message that was given before is ignored.
type Report struct {
	errs    []error
	notes   []Finding
	seen    map[string]bool
	ignores Ignores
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

// Ignore records what the user does not want to be told. It bears only on Wanted,
// so that no stage decides otherwise because of it.
func (r *Report) Ignore(ignores ...Ignore) { r.ignores = append(r.ignores, ignores...) }

// Ignores returns what the user does not want to be told.
func (r *Report) Ignores() Ignores { return r.ignores }

// Wanted returns the notes that the user does not ignore.
func (r *Report) Wanted() []Finding { return r.ignores.Filter(r.notes) }

// Merge adds all of another report.
func (r *Report) Merge(other *Report) {
	r.MergeQuietly(other)
	r.Note(other.notes...)
}

// MergeQuietly adds another report without its notes, which are some other command's to give.
func (r *Report) MergeQuietly(other *Report) {
	for _, err := range other.errs {
		r.Add(err)
	}
	r.Ignore(other.ignores...)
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
