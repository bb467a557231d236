package object

import "slices"

// Narrow picks the likeliest of several objects, or of their parts. It applies
// the tests in turn, and passes over one that no item meets.
func Narrow[Item any](items []Item, tests ...func(Item) bool) []Item {
	for _, test := range tests {
		passed := slices.DeleteFunc(slices.Clone(items), func(item Item) bool { return !test(item) })
		if len(passed) > 0 {
			items = passed
		}
	}
	return items
}
