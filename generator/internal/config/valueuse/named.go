package valueuse

import (
	"maps"
	"slices"
	"strings"
	"text/template/parse"
)

// Helpers are the templates that a chart defines, by their names.
type Helpers map[string]*parse.Tree

// Define adds those of a text with Helm's actions.
func (h Helpers) Define(text string) {
	maps.Copy(h, new(Set).parseAll(text, "{{", "}}"))
	delete(h, "") // the text's own
}

// Forget removes the helpers that a text calls, so that their values are no longer named.
func (h Helpers) Forget(text string) {
	var s Set
	s.AddHelm(text)
	for _, name := range s.called {
		delete(h, name)
	}
}

// ValuesOf returns the dotted paths of the values that a text names, itself or in the helpers that it calls.
// Unlike Set, it has only what is spelt out, and a map only if none of its keys is.
func (h Helpers) ValuesOf(text string) []string {
	var s Set
	if own := s.parseAll(text, "{{", "}}")[""]; own != nil {
		s.list(own.Root, scope{variables: map[string]term{}})
	}
	seen := map[string]bool{}
	for i := 0; i < len(s.called); i++ {
		name := s.called[i]
		if h[name] != nil && !seen[name] {
			seen[name] = true
			s.list(h[name].Root, scope{variables: map[string]term{}})
		}
	}

	reached := slices.Sorted(maps.Keys(s.reached))
	return slices.DeleteFunc(slices.Clone(reached), func(path string) bool {
		return slices.ContainsFunc(reached, func(other string) bool { return strings.HasPrefix(other, path+".") })
	})
}
