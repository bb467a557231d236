// Package valueuse finds out which of a chart's values something can read. It takes
// the text of templates, and gives the set of the values that they use.
//
// Where it cannot tell, a value counts as read. So it does for a template that does
// not parse: whatever runs that has better words for the mistake.
package valueuse

import (
	"strings"
	"text/template/parse"
)

// Set holds the uses of values. The zero Set is empty.
type Set struct {
	// reached holds the paths that something steps to or through, joined by dots.
	reached map[string]bool
	// whole holds the paths that are read with all below them. "" is all values.
	whole map[string]bool
	// called holds the names of the templates that Helm's actions call.
	called []string
}

// Reads reports whether something reads the value, a part of it, or the whole of a map above it.
func (s *Set) Reads(path []string) bool {
	for length := range path {
		if s.whole[strings.Join(path[:length], ".")] {
			return true
		}
	}
	return s.reached[strings.Join(path, ".")]
}

// AddPath records a use of the value at the path, but not of those below it.
func (s *Set) AddPath(path []string) {
	if s.reached == nil {
		s.reached = map[string]bool{}
	}
	for last := range path {
		s.reached[strings.Join(path[:last+1], ".")] = true
	}
}

// AddAll records a use that can read any value.
func (s *Set) AddAll() { s.addWhole(nil) }

func (s *Set) addWhole(path []string) {
	if s.whole == nil {
		s.whole = map[string]bool{}
	}
	s.AddPath(path)
	s.whole[strings.Join(path, ".")] = true
}

// parseAll returns a text's templates: its own, and those that it defines.
func (s *Set) parseAll(text, left, right string) map[string]*parse.Tree {
	trees := map[string]*parse.Tree{}
	tree := parse.New("")
	tree.Mode = parse.SkipFuncCheck
	if _, err := tree.Parse(text, left, right, trees); err != nil {
		s.AddAll()
		return nil
	}
	return trees
}
