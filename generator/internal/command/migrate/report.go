package migrate

import (
	"fmt"
	"slices"

	"github.com/bundle-gen/bundle-gen/generator/internal/bundle/twin"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

var absentKind = diag.NewNote("absent-kind", "The input of migrate has no resource of a kind that it needs.",
	"if the cluster has resources of that kind, add it to `kubectl get -A`")

// usage is who refers to what. Each line is one reference.
type usage struct {
	onOriginals, onTwins, dangling []string
	// isHalfway is set if a reference names a twin that is missing, while its original is there.
	isHalfway bool
	// referrers counts the resources that refer to each.
	referrers map[*object.Object]int
}

// Report says who refers to what, and whether a referrer still depends on an original.
func (m *Migration) Report() (text []byte, depends bool) {
	all := usage{referrers: map[*object.Object]int{}}
	for _, o := range m.resources {
		all.add(o, m.uses(o))
	}
	var used, unused []string
	for _, o := range m.resources {
		if count := all.referrers[o]; count > 0 {
			used = append(used, fmt.Sprintf("%s (used by %d)", o.ID(), count))
		} else if m.isPaired(o) {
			unused = append(unused, o.ID().String())
		}
	}
	m.noteAbsentKinds()

	text = appendSection(text, "References to originals", all.onOriginals)
	text = appendSection(text, "References to twins", all.onTwins)
	text = appendSection(text, "Dangling references", all.dangling)
	text = appendSection(text, "In use, and not to be deleted", used)
	text = appendSection(text, "Not used by anything in the input", unused)
	if len(all.onOriginals) > 0 {
		return append(text, "Some referrers still depend on an original.\n"...), true
	}
	if all.isHalfway {
		return append(text, "Some referrers name a twin that is missing; create it before you delete its original.\n"...), true
	}
	return append(text, "No referrer in the input depends on an original.\n"...), false
}

func (all *usage) add(referrer *object.Object, uses []use) {
	targets := map[*object.Object]bool{}
	for _, u := range uses {
		line := fmt.Sprintf("%s: %s -> ", referrer.ID(), u.Field)
		switch {
		case u.twin != nil:
			all.onTwins = append(all.onTwins, line+u.twin.ID().String())
			targets[u.twin] = true
		case u.original != nil && u.wanted.Namespace == "": // one that names a namespace means a twin
			all.onOriginals = append(all.onOriginals, line+u.original.ID().String())
			targets[u.original] = true
		default:
			all.dangling = append(all.dangling, line+u.wanted.String())
			all.isHalfway = all.isHalfway || u.original != nil
		}
	}
	delete(targets, referrer) // a resource that names itself does not keep itself in use
	for target := range targets {
		all.referrers[target]++
	}
}

// isPaired reports whether a resource is an original or a twin.
func (m *Migration) isPaired(o *object.Object) bool {
	return slices.ContainsFunc(m.bundle.Twins, func(p twin.Pair) bool {
		return o.Is(p.Original.GroupKind()) || o.Is(p.Twin.GroupKind())
	})
}

func appendSection(text []byte, title string, lines []string) []byte {
	if len(lines) == 0 {
		return text
	}
	text = fmt.Appendf(text, "%s (%d):\n", title, len(lines))
	for _, line := range lines {
		text = fmt.Appendf(text, "  %s\n", line)
	}
	return append(text, '\n')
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
				note := absentKind.At(diag.Pos{}, "the input has no %s", kind.Kind)
				m.report.Note(note.Advise("if the cluster has some, add %s to kubectl get -A", kind.Resource))
			}
		}
	}
}
