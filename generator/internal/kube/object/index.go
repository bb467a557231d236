package object

import "strings"

// NameIndex narrows down the items that a pattern Kind/name can match, so that
// many patterns need not each be held against every item.
type NameIndex[Item any] struct {
	all    []Item
	byName map[string][]Item
}

// Add enters an item under its name.
func (x *NameIndex[Item]) Add(name string, item Item) {
	if x.byName == nil {
		x.byName = map[string][]Item{}
	}
	x.all = append(x.all, item)
	x.byName[name] = append(x.byName[name], item)
}

// Candidates returns those that may match, in the order in which they were added.
func (x *NameIndex[Item]) Candidates(pattern string) []Item {
	_, name, _ := strings.Cut(pattern, "/")
	if strings.ContainsAny(name, `*?[\`) {
		return x.all
	}
	return x.byName[name]
}
