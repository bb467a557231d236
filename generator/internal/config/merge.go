package config

import (
	"slices"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

// addedLists grow from layer to layer. keyedLists merge their entries by a key.
// Any other list is replaced. docs/fleets.md repeats this.
var (
	addedLists = []string{"patches", "files", "templates", "keepNames", "chart.patches", "chart.notes", "output.holds", "olm.patches", "olm.omit", "lint.ignore"}
	keyedLists = map[string]string{"values": "path", "grants": "name", "twins": "of"}
)

// merge lays one tree over another, and changes neither.
func (p origins) merge(key string, under, over *object.Node) *object.Node {
	lists := !object.IsMap(under) && !object.IsMap(over)
	switch {
	case object.IsNull(under):
		return over
	case lists && slices.Contains(addedLists, key):
		return object.List(slices.Concat(asItems(under), asItems(over))...)
	case lists && keyedLists[key] != "":
		return p.mergeEntries(key, asItems(under), asItems(over))
	case !object.IsMap(under) || !object.IsMap(over):
		return over
	}
	merged := object.Map()
	merged.Content, p[merged] = slices.Clone(under.Content), p[over]
	for i := 0; i < len(over.Content); i += 2 {
		name, value := over.Content[i], over.Content[i+1]
		old := object.Get(merged, name.Value)
		switch at := slices.Index(merged.Content, old); {
		case old == nil:
			merged.Content = append(merged.Content, name, value)
		case object.IsNull(value):
			object.Delete(merged, name.Value)
		default:
			merged.Content[at-1], merged.Content[at] = name, p.merge(strings.TrimPrefix(key+"."+name.Value, "."), old, value)
		}
	}
	return merged
}

// mergeEntries puts a new entry after the one that its layer lists before it, or
// else after its relatives, since the order of values is that of their flags.
func (p origins) mergeEntries(key string, under, over []*object.Node) *object.Node {
	id := func(entry *object.Node) string { return object.Text(entry, keyedLists[key]) }
	family := func(entry *object.Node) string { first, _, _ := strings.Cut(id(entry), "."); return first }
	merged, last := slices.Clone(under), -1
	for _, entry := range over {
		if i := slices.IndexFunc(merged, func(e *object.Node) bool { return id(e) == id(entry) && slices.Contains(under, e) }); i >= 0 && id(entry) != "" {
			merged[i], last = p.merge(key+".*", merged[i], entry), i
			continue
		}
		if last < 0 {
			last = len(merged) - 1
			for i, other := range merged {
				if family(other) == family(entry) {
					last = i
				}
			}
		}
		last++
		merged = slices.Insert(merged, last, entry)
	}
	return object.List(merged...)
}
