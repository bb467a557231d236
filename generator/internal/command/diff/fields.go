package diff

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

// NameFields has the report say in which fields an object differs. Between two charts that
// is what their user wants to know; a service's maintainer has made the change, and knows.
func (r *Report) NameFields() { r.namesFields = true }

// changedFields lists the first few, or is empty if the report names none.
func (r *Report) changedFields(old, next *object.Node) string {
	if !r.namesFields {
		return ""
	}
	const shown = 4
	fields := differences("", old, next)
	text := strings.Join(fields[:min(len(fields), shown)], ", ")
	if len(fields) > shown {
		text += fmt.Sprintf(" and %d more", len(fields)-shown)
	}
	return text
}

func differences(path string, old, next *object.Node) []string {
	if object.Equal(old, next) {
		return nil
	}
	var fields []string
	switch {
	case old == nil:
		fields = []string{path + " (added" + keysOf(path, next) + ")"}
	case next == nil:
		fields = []string{path + " (removed" + keysOf(path, old) + ")"}
	case object.IsMap(old) && object.IsMap(next):
		var keys []string
		for _, side := range []*object.Node{old, next} {
			for key := range object.Fields(side) {
				keys = append(keys, key)
			}
		}
		for _, key := range slices.Compact(slices.Sorted(slices.Values(keys))) {
			below := strings.TrimPrefix(path+"."+key, ".")
			fields = append(fields, differences(below, object.Get(old, key), object.Get(next, key))...)
		}
	case haveSameNames(old, next):
		for i, item := range old.Content {
			fields = append(fields, differences(path+"["+object.Text(item, "name")+"]", item, next.Content[i])...)
		}
	default:
		fields = []string{path + itemsChanged(old, next)}
	}
	return fields
}

// itemsChanged names what a list of named items, such as webhooks, gains and loses. It is empty for any other field.
func itemsChanged(old, next *object.Node) string {
	var parts []string
	if added := namesOnlyIn(next, old); len(added) > 0 {
		parts = append(parts, "added: "+strings.Join(added, ", "))
	}
	if removed := namesOnlyIn(old, next); len(removed) > 0 {
		parts = append(parts, "removed: "+strings.Join(removed, ", "))
	}
	if len(parts) == 0 {
		return ""
	}
	return " (" + strings.Join(parts, "; ") + ")"
}

func namesOnlyIn(list, other *object.Node) []string {
	var names []string
	for _, item := range object.Items(list) {
		if name := object.Text(item, "name"); name != "" && object.NamedItem(object.Items(other), name) == nil {
			names = append(names, name)
		}
	}
	return names
}

// keysOf names the keys of a map of labels or annotations, since one of them may switch something on.
// It is empty for any other field.
func keysOf(path string, field *object.Node) string {
	if !strings.HasSuffix(path, ".labels") && !strings.HasSuffix(path, ".annotations") {
		return ""
	}
	keys := slices.Sorted(maps.Keys(object.TextMap(field)))
	if len(keys) == 0 {
		return ""
	}
	return ": " + strings.Join(keys, ", ")
}

// haveSameNames reports whether two lists hold the same named items, such as containers.
func haveSameNames(old, next *object.Node) bool {
	return object.IsList(old) && object.IsList(next) && slices.EqualFunc(old.Content, next.Content,
		func(a, b *object.Node) bool {
			return object.Text(a, "name") != "" && object.Text(a, "name") == object.Text(b, "name")
		})
}
