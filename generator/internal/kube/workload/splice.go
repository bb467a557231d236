package workload

import "github.com/bundle-gen/bundle-gen/generator/internal/kube/object"

// Spot is a place in one of a container's lists.
type Spot struct {
	List  string
	Index int
}

// spotOf returns the place of a word of a command line, whose first inCommand words are the command's.
func spotOf(word, inCommand int) Spot {
	if word < inCommand {
		return Spot{"command", word}
	}
	return Spot{"args", word - inCommand}
}

// Spots returns the places of a use's words. A flag may end command, and have its value in args.
func (u FlagUse) Spots() []Spot {
	spots := make([]Spot, u.Count)
	for i := range spots {
		spots[i] = spotOf(u.Index+i, u.inCommand)
	}
	return spots
}

// FlagSpot returns where a new flag goes: at the end of args, unless a "--"
// ends the program's flags before that.
func (c Container) FlagSpot() Spot {
	return spotOf(c.EndOfFlags(), len(object.Items(c.Node(), "command")))
}

// Run is items that go into a container together.
type Run[Item any] struct {
	Items []Item
	// Replaces are the items that it stands for. It takes the place of the first.
	Replaces []Spot
}

// Splice puts all runs into a container's lists in one pass, since there may be
// thousands. A run that replaces nothing follows the run before it, or else goes
// to start. It returns the lists that changed.
func Splice[Item any](itemsOf func(list string) []Item, runs []Run[Item], start Spot) map[string][]Item {
	inserted := map[Spot][]Item{}
	removed := map[Spot]bool{}
	changed := map[string][]Item{}
	previous := start
	for _, run := range runs {
		at := previous
		if len(run.Replaces) > 0 {
			at = run.Replaces[0]
		}
		for _, spot := range run.Replaces {
			removed[spot] = true
			changed[spot.List] = nil
		}
		if len(run.Items) > 0 {
			inserted[at] = append(inserted[at], run.Items...)
			changed[at.List] = nil
			previous = at
		}
	}

	for list := range changed {
		var items []Item
		old := itemsOf(list)
		for i, item := range old {
			items = append(items, inserted[Spot{list, i}]...)
			if !removed[Spot{list, i}] {
				items = append(items, item)
			}
		}
		changed[list] = append(items, inserted[Spot{list, len(old)}]...)
	}
	return changed
}
