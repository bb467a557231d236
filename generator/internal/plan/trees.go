package plan

import (
	"slices"

	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

// Trees returns the entry's object as each case has it, and each tree once.
func (e *Entry) Trees() []*object.Node {
	var trees []*object.Node
	for _, v := range e.Variants {
		if v != nil && !slices.Contains(trees, v.Tree) {
			trees = append(trees, v.Tree)
		}
	}
	return trees
}
