package inuse

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

const targetNamespace = "oldObject.metadata.namespace"

// names returns the CEL condition that the referrer names the deleted resource in one reference.
func (g *Guard) names(r Reference) string {
	lists, _ := r.Field.Path().CutAtItems()
	return inSomeItem("params", lists, 1, func(item string) string {
		text := func(field object.FieldPath) string {
			_, inItem := field.Path().CutAtItems()
			return orElse(item, inItem, "''")
		}
		conditions := []string{text(r.Field) + " == oldObject.metadata.name"}
		if r.KindField != "" {
			conditions = append(conditions, text(r.KindField)+" in "+emptyOr(quote(g.Target.Kind)))
		}
		switch {
		case r.NamespaceField == "" && g.Target.Scope == kinds.Cluster:
		case r.NamespaceField == "":
			conditions = append(conditions, g.looksThere(r))
		case g.Target.Scope == kinds.Cluster:
			// This is a twin's original. Whether a twin answers first, a policy cannot see.
			conditions = append(conditions, text(r.NamespaceField)+" in "+emptyOr())
		default:
			conditions = append(conditions, fmt.Sprintf("(%[1]s in %[2]s ? %[3]s : %[1]s == %[4]s)",
				text(r.NamespaceField), emptyOr(), g.looksThere(r), targetNamespace))
		}
		return strings.Join(conditions, " &&\n  ")
	})
}

// looksThere is the condition that a reference without a namespace looks in the deleted resource's.
// Whether an earlier fallback answers first, a policy cannot see.
func (g *Guard) looksThere(r Reference) string {
	if len(r.FallbackNamespaces) > 0 {
		return targetNamespace + " in ['" + strings.Join(r.FallbackNamespaces, "', '") + "']"
	}
	if g.ReadsEachNamespace() {
		return "params.metadata.namespace == " + targetNamespace
	}
	return "false"
}

// inSomeItem returns the condition that one of the items at a path meets another. Without a path, that is the holder.
func inSomeItem(holder string, path object.Path, depth int, condition func(item string) string) string {
	list := slices.Index(path, object.AnyStep)
	if list < 0 {
		return condition(holder)
	}
	item := fmt.Sprintf("item%d", depth)
	return fmt.Sprintf("%s.exists(%s,\n  %s)",
		orElse(holder, path[:list], "[]"), item, inSomeItem(item, path[list+1:], depth+1, condition))
}

var identifier = regexp.MustCompile(`^[A-Za-z_]\w*$`)

// keywords cannot follow a dot.
var keywords = []string{"in", "true", "false", "null"}

// orElse reads a field that may be absent.
func orElse(holder string, path object.Path, fallback string) string {
	if len(path) == 0 {
		return holder
	}
	for _, step := range path {
		switch {
		case object.IsItemStep(step):
			holder += "[?" + step + "]"
		case identifier.MatchString(step) && !slices.Contains(keywords, step):
			holder += ".?" + step
		default:
			holder += "[?" + quote(step) + "]"
		}
	}
	return holder + ".orValue(" + fallback + ")"
}

// emptyOr returns a list of the ways in which a string is empty, and more values. A list's items must have one type.
func emptyOr(values ...string) string {
	return "[dyn(" + strings.Join(append([]string{"''", "null"}, values...), "), dyn(") + ")]"
}

// quote takes kinds, fields and sentences made of those, none of which can hold a quote or a backslash.
func quote(text string) string { return "'" + text + "'" }

func anyOf(conditions []string) string { return strings.Join(conditions, " ||\n") }
