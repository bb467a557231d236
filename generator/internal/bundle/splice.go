package bundle

import "github.com/bundle-gen/bundle-gen/generator/internal/kube/object"

// Spot is a place in one of a container's lists.
type Spot struct {
	List  string
	Index int
}

// Run is items that go into a container together.
type Run struct {
	Items []*object.Node
	// Replaces are the items that it stands for. It takes the place of the first.
	Replaces []Spot
}

// Splice puts all runs into a container in one pass, since there may be thousands.
// A run that replaces nothing follows the run before it, or else goes to start.
func Splice(container *object.Node, runs []Run, start Spot) {
	inserted := map[Spot][]*object.Node{}
	removed := map[Spot]bool{}
	changed := map[string]bool{}
	previous := start
	for _, run := range runs {
		at := previous
		if len(run.Replaces) > 0 {
			at = run.Replaces[0]
		}
		for _, spot := range run.Replaces {
			removed[spot], changed[spot.List] = true, true
		}
		if len(run.Items) > 0 {
			inserted[at] = append(inserted[at], run.Items...)
			changed[at.List] = true
			previous = at
		}
	}

	for list := range changed {
		var items []*object.Node
		old := object.Items(container, list)
		for i, item := range old {
			items = append(items, inserted[Spot{list, i}]...)
			if !removed[Spot{list, i}] {
				items = append(items, item)
			}
		}
		items = append(items, inserted[Spot{list, len(old)}]...)
		if len(items) == 0 {
			object.Delete(container, list)
		} else {
			object.Set(container, object.List(items...), list)
		}
	}
}
