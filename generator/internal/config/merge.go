package config

import (
	"slices"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

// addedLists grow from layer to layer. keyedLists merge their entries by a key.
// Any other list is replaced. docs/fleets.md repeats this.
var (
	addedLists = []string{
		"patches", "files", "templates", "keepNames", "chart.patches", "chart.notes",
		"output.holds", "olm.patches", "olm.omit", "lint.ignore",
	}
	keyedLists = map[string]string{"values": "path", "grants": "name", "twins": "of"}
)

// merge lays one tree over another, and changes neither.
func (p origins) merge(key string, under, over *object.Node) *object.Node {
	switch {
	case object.IsNull(under):
		return over
	case object.IsMap(under) && object.IsMap(over):
		return p.mergeMaps(key, under, over)
	case object.IsMap(under) || object.IsMap(over):
		return over
	case slices.Contains(addedLists, key):
		return object.List(slices.Concat(asItems(under), asItems(over))...)
	case keyedLists[key] != "":
		return p.mergeEntries(key, asItems(under), asItems(over))
	}
	return over
}

func (p origins) mergeMaps(key string, under, over *object.Node) *object.Node {
	merged := object.Map()
	merged.Content = slices.Clone(under.Content)
	p[merged] = p[over]
	for i := 0; i < len(over.Content); i += 2 {
		name := over.Content[i]
		value := over.Content[i+1]
		old := object.Get(merged, name.Value)
		switch {
		case old == nil:
			merged.Content = append(merged.Content, name, value)
		case object.IsNull(value):
			object.Delete(merged, name.Value)
		default:
			at := slices.Index(merged.Content, old)
			merged.Content[at-1] = name // for its place in the later file
			merged.Content[at] = p.merge(strings.TrimPrefix(key+"."+name.Value, "."), old, value)
		}
	}
	return merged
}

// mergeEntries puts a new entry after the one that its layer lists before it, or
// else after its relatives, since the order of values is that of their flags.
func (p origins) mergeEntries(key string, under, over []*object.Node) *object.Node {
	idKey := keyedLists[key]
	merged := slices.Clone(under)
	previous := -1
	for _, entry := range over {
		id := object.Text(entry, idKey)
		// Two entries of one layer do not merge: that is a mistake to report.
		same := slices.IndexFunc(merged, func(old *object.Node) bool {
			return id != "" && object.Text(old, idKey) == id && slices.Contains(under, old)
		})
		if same >= 0 {
			merged[same] = p.merge(key+".*", merged[same], entry)
			previous = same
			continue
		}
		if previous < 0 {
			previous = lastRelative(merged, idKey, id)
		}
		previous++
		merged = slices.Insert(merged, previous, entry)
	}
	return object.List(merged...)
}

// lastRelative returns the index of the last entry whose id has the same first key,
// or else of the last of all.
func lastRelative(entries []*object.Node, idKey, id string) int {
	family, _, _ := strings.Cut(id, ".")
	for i, entry := range slices.Backward(entries) {
		if other, _, _ := strings.Cut(object.Text(entry, idKey), "."); other == family {
			return i
		}
	}
	return len(entries) - 1
}
