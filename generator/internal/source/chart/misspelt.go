package chart

import (
	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

var misspeltValue = diag.NewNote("misspelt-value",
	"A value is not in the chart's values.yaml, and one with almost the same name is.",
	"correct the value's name")

// Misspelt returns a note for each value that looks like a slip. Helm takes any key, and charts
// read many that they do not list, so only a near miss counts.
func (c *Chart) Misspelt(layers []config.Values) []diag.Finding {
	defaults, _ := object.ParseLoosely("", c.Files["values.yaml"]) // Helm says what is wrong with it
	if len(defaults) == 0 {
		return nil
	}
	var notes []diag.Finding
	for _, layer := range layers {
		object.Walk(layer.Root, func(path object.Path, n *object.Node) bool {
			if object.Get(defaults[0], path...) != nil {
				return object.IsMap(n)
			}
			for known := range object.Fields(defaults[0], path.Parent()...) {
				if len(known) > 4 && diag.Distance(path.Last(), known) <= len(known)/8+1 {
					note := misspeltValue.At(layer.Pos, "%s has no value %s", c.Path, path.Dotted())
					notes = append(notes, note.Advise("did you mean %s?", path.Parent().At(known).Dotted()))
					break
				}
			}
			return false
		})
	}
	return notes
}
