package diag

import (
	"fmt"
	"slices"
)

// Ignore is the user's wish not to be told of the findings with an id.
type Ignore struct {
	ID  string
	Pos Pos
	// Selects limits it to some objects, each given as Kind/name. It is nil for all.
	Selects func(object string) bool
}

// Hides reports whether the wish covers the finding.
func (i Ignore) Hides(f Finding) bool {
	if f.ID != i.ID {
		return false
	}
	kind, _ := kindOf(f.ID)
	return kind.CanBeIgnored() && (i.Selects == nil || i.Selects(f.Object))
}

// Flaw says why the wish can never hide anything, and what to do. Both are empty if it can.
func (i Ignore) Flaw() (message, remedy string) {
	kind, isKnown := kindOf(i.ID)
	switch {
	case !isKnown:
		return fmt.Sprintf("unknown lint rule %q", i.ID), suggestID(i.ID)
	case !kind.CanBeIgnored():
		return fmt.Sprintf("%q cannot be ignored, since it is neither a note nor a lint rule", i.ID), "remove it"
	}
	return "", ""
}

func suggestID(wrong string) string {
	var ids []string
	for _, kind := range Kinds() {
		if kind.CanBeIgnored() {
			ids = append(ids, kind.ID)
		}
	}
	if near := nearest(wrong, ids); near != "" {
		return fmt.Sprintf("did you mean %q?", near)
	}
	return "use the id that the finding or the note has in brackets"
}

// Ignores are all of the user's wishes.
type Ignores []Ignore

// Filter returns the findings that no wish hides.
func (all Ignores) Filter(findings []Finding) []Finding {
	var wanted []Finding
	for _, f := range findings {
		if !slices.ContainsFunc(all, func(i Ignore) bool { return i.Hides(f) }) {
			wanted = append(wanted, f)
		}
	}
	return wanted
}
