package object

import (
	"path"
	"strings"
)

// Selector names objects as users write it: Kind/name, or a name alone. Case does
// not count, and * stands for any text. It names an object in whatever namespace.
type Selector string

func (s Selector) split() (kind, name string) {
	kind, name, hasKind := strings.Cut(strings.ToLower(string(s)), "/")
	if !hasKind {
		return "*", kind
	}
	return kind, name
}

// Matches reports whether the selector names the object.
func (s Selector) Matches(id ID) bool {
	kind, name := s.split()
	return matchesPattern(kind, id.Kind) && matchesPattern(name, id.Name)
}

func matchesPattern(pattern, text string) bool {
	text = strings.ToLower(text)
	// A pattern that is malformed may still be a role's name, letter for letter.
	matched, err := path.Match(pattern, text)
	return pattern == text || err == nil && matched
}

// Index finds the items that a Selector names, without holding it against each.
type Index[Item any] struct {
	all    []indexed[Item]
	byName map[string][]indexed[Item]
}

type indexed[Item any] struct {
	id   ID
	item Item
}

// IndexOf returns an index of the objects.
func IndexOf(objects []*Object) *Index[*Object] {
	index := new(Index[*Object])
	for _, o := range objects {
		index.Add(o.ID(), o)
	}
	return index
}

// Add enters an item that stands for an object.
func (x *Index[Item]) Add(id ID, item Item) {
	if x.byName == nil {
		x.byName = map[string][]indexed[Item]{}
	}
	entry := indexed[Item]{id, item}
	name := strings.ToLower(id.Name)
	x.all = append(x.all, entry)
	x.byName[name] = append(x.byName[name], entry)
}

// Select returns the items that the selector names, in the order in which they were added.
func (x *Index[Item]) Select(s Selector) []Item {
	_, name := s.split()
	candidates := x.byName[name]
	if strings.ContainsAny(name, `*?[\`) {
		candidates = x.all
	}
	var items []Item
	for _, candidate := range candidates {
		if s.Matches(candidate.id) {
			items = append(items, candidate.item)
		}
	}
	return items
}

// IDs returns each item's identity.
func (x *Index[Item]) IDs() []ID {
	ids := make([]ID, len(x.all))
	for i, entry := range x.all {
		ids[i] = entry.id
	}
	return ids
}

// Labels returns each item's Kind/name, for a suggestion.
func (x *Index[Item]) Labels() []string {
	labels := make([]string, len(x.all))
	for i, entry := range x.all {
		labels[i] = entry.id.Label()
	}
	return labels
}
