package migrate

import (
	"fmt"
	"slices"

	"github.com/bundle-gen/bundle-gen/generator/internal/bundle/twin"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

// Report says who refers to what, and whether a referrer still depends on an original.
func (m *Migration) Report() (text []byte, depends bool) {
	var onOriginals, onTwins, dangling, used, unused []string
	users := map[*object.Object]int{}
	for _, o := range m.resources {
		seen := map[*object.Object]bool{}
		for u := range m.uses(o) {
			line, target := fmt.Sprintf("%s: %s -> ", o.ID(), u.Field), u.twin
			switch {
			case u.twin != nil:
				onTwins = append(onTwins, line+u.twin.ID().String())
			case u.original != nil:
				onOriginals, target = append(onOriginals, line+u.original.ID().String()), u.original
			}
			if u.twin == nil && (u.original == nil || u.wanted.Namespace != "") {
				dangling = append(dangling, line+u.wanted.String())
			}
			if !seen[target] {
				seen[target] = true
				users[target]++
			}
		}
	}
	for _, o := range m.resources {
		kind := o.ID().GroupKind
		if users[o] > 0 {
			used = append(used, fmt.Sprintf("%s (used by %d)", o.ID(), users[o]))
		} else if slices.ContainsFunc(m.bundle.Twins, func(p twin.Pair) bool { return p.Original.GroupKind() == kind || p.Twin.GroupKind() == kind }) {
			unused = append(unused, o.ID().String())
		}
	}
	m.noteAbsentKinds()
	for _, section := range []struct {
		title string
		lines []string
	}{
		{"References to originals", onOriginals}, {"References to twins", onTwins}, {"Dangling references", dangling},
		{"In use, and not to be deleted", used}, {"Not used by anything in the input", unused},
	} {
		if len(section.lines) > 0 {
			text = fmt.Appendf(text, "%s (%d):\n", section.title, len(section.lines))
			for _, line := range section.lines {
				text = fmt.Appendf(text, "  %s\n", line)
			}
			text = append(text, '\n')
		}
	}
	if len(onOriginals) > 0 {
		return append(text, "Some referrers still depend on an original.\n"...), true
	}
	return append(text, "No referrer in the input depends on an original.\n"...), false
}

// noteAbsentKinds warns of a report that may be clean only because its input is not whole.
func (m *Migration) noteAbsentKinds() {
	for _, pair := range m.bundle.Twins {
		wanted := []kinds.Custom{pair.Original}
		for _, r := range pair.References {
			wanted = append(wanted, r.From)
		}
		for _, kind := range wanted {
			if !slices.ContainsFunc(m.resources, func(o *object.Object) bool { return o.Is(kind.GroupKind()) }) {
				m.report.Notef(diag.Pos{}, "the input has no %s; if the cluster has some, add %s to kubectl get -A", kind.Kind, kind.Resource)
			}
		}
	}
}
