package bundle

import (
	"slices"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/config/patch"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

// markUses are the marks that must stay, since something selects by them or reads them.
type markUses struct{ onPods, anywhere map[mark]bool }

func usedMarks(cfg *config.Config, set *Set, marks map[mark]bool, scoped []patch.Patch, report *diag.Report) markUses {
	used := markUses{onPods: map[mark]bool{}, anywhere: map[mark]bool{}}
	if len(marks) == 0 {
		return used
	}
	for _, o := range set.Objects {
		if o.Is(kinds.CRD) {
			continue
		}
		where := used.anywhere
		if selectsPods(o.ID().GroupKind) {
			where = used.onPods
		}
		findUses(marks, o.Root, where)
		findSpelledSelectors(marks, o.Root, used.anywhere)
	}
	for _, p := range cfg.Chart.Patches {
		findUses(marks, p.Patch, used.anywhere)
	}
	// These patches are still to come, and fail if what they replace or remove is gone.
	later := slices.Clone(scoped)
	if cfg.OLM != nil {
		later = append(later, patch.Read(cfg, "olm.patches", cfg.OLM.Patches, report)...)
	}
	for _, p := range later {
		findUses(marks, p.Body(), used.anywhere)
	}
	return used
}

func selectsPods(kind object.GroupKind) bool {
	return kinds.PodSpec(kind) != nil || kind == kinds.Service || kind == kinds.Budget || kind == kinds.NetworkPolicy
}

// findUses records the marks that a tree has in a selector, or whose key it names in a text.
func findUses(marks map[mark]bool, tree *object.Node, used map[mark]bool) {
	object.Walk(tree, func(path object.Path, n *object.Node) bool {
		if !object.IsString(n) || len(path) == 0 {
			return true
		}
		selects := slices.ContainsFunc(path, func(step string) bool {
			return strings.Contains(strings.ToLower(step), "selector") || step == "matchLabels"
		})
		if m := (mark{path.Last(), n.Value}); selects && marks[m] {
			used[m] = true
		}
		for m := range marks {
			if namesKey(n.Value, m.key) {
				used[m] = true
			}
		}
		return true
	})
}

// findSpelledSelectors records the marks that a text has as key=value. A program
// that is handed such a selector may hold it against any kind.
func findSpelledSelectors(marks map[mark]bool, tree *object.Node, used map[mark]bool) {
	object.Walk(tree, func(_ object.Path, n *object.Node) bool {
		if text := object.Text(n); strings.Contains(text, "=") {
			for m := range marks {
				used[m] = used[m] || strings.Contains(text, m.key+"="+m.value)
			}
		}
		return true
	})
}

// namesKey reports whether a text names a label: in a selector's expression or text,
// in the downward API, or in a JSON pointer.
func namesKey(text, key string) bool {
	return text == key ||
		strings.Contains(text, key+"=") ||
		strings.Contains(text, "['"+key+"']") ||
		strings.HasSuffix(text, object.Path{key}.Pointer()) && strings.Contains(text, "/metadata/")
}

// isPatchedIn reports whether a patch sets the mark in an object's metadata, so that it is meant there.
func isPatchedIn(patches []patch.Patch, o *object.Object, metadata object.Path, m mark) bool {
	for _, p := range patches {
		for _, field := range []string{"labels", "annotations"} {
			if p.Sets(metadata.At(field, m.key)) && p.Matches(o.ID()) {
				return true
			}
		}
	}
	return false
}
