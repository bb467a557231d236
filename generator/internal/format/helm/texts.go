package helm

import (
	"slices"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/vet"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/workload"
	"github.com/bundle-gen/bundle-gen/generator/internal/plan"
)

// checkTexts refuses the texts that would not survive toYaml, through which the chart passes
// much of a pod. Its failure is silent: the pod would start without any of its variables.
func (c *chart) checkTexts() {
	for _, e := range c.entries {
		if w, isWorkload := workload.Of(e.Object.Root); isWorkload {
			c.checkPodTexts(e, w.PodPath().Parent())
		}
	}
	for _, v := range c.plan.Values.All {
		if v.IsCollection() {
			for _, found := range garbled(v.Default) {
				c.refuseText(v.Pos, "the default of "+v.Path, found)
			}
		}
	}
	for i, p := range c.plan.Config.Chart.Patches {
		for _, found := range garbled(p.Patch) {
			if slices.Contains(found.Path, "env") {
				c.refuseText(c.plan.Config.Pos(config.Item("chart.patches", i)), vet.Dotted(found.Path), found)
			}
		}
	}
}

func (c *chart) checkPodTexts(e *plan.Entry, pod object.Path) {
	for _, tree := range e.Trees() {
		for _, found := range garbled(object.Get(tree, pod...)) {
			path := pod.At(found.Path...)
			c.refuseText(e.Object.PosOf(path...), e.Object.ID().String()+": "+vet.Dotted(path), found)
		}
	}
}

func (c *chart) refuseText(pos diag.Pos, what string, found object.Found) {
	c.report.Errorf(pos, "%s contains the character %+q, which Helm's toYaml garbles; remove it", what, found.Rune)
}

// garbled returns the characters that toYaml and nindent do not keep. Arguments pass through neither.
func garbled(tree *object.Node) []object.Found {
	found := object.FindRunes(tree, object.BreaksInJSON)
	// In a block of several lines these start a line too, which nindent does not indent.
	for _, separator := range object.FindRunes(tree, func(r rune) bool { return r == '\u2028' || r == '\u2029' }) {
		if strings.Contains(object.Text(tree, separator.Path...), "\n") {
			found = append(found, separator)
		}
	}
	return slices.DeleteFunc(found, func(f object.Found) bool {
		return slices.Contains(f.Path, "args") || slices.Contains(f.Path, "command")
	})
}
