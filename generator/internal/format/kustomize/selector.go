package kustomize

import (
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/types"

	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/plan"
)

// mark returns the sighting's plan.CaseAnnotation, or "".
func (s *sighting) mark() string {
	return object.Text(s.Tree, "metadata", "annotations", plan.CaseAnnotation)
}

// selectorFor returns a selector that finds the sighting's object, and finds it in no install
// where it lacks the field: kustomize fails on a missing field. It returns false if there is none.
func selectorFor(s *sighting, field followed, all []*sighting) (types.TargetSelector, bool) {
	lacking := slices.DeleteFunc(slices.Clone(all), func(other *sighting) bool {
		return slices.ContainsFunc(other.fields, field.equal)
	})
	id := s.baseID
	if len(lacking) > 0 && s.Suffixed {
		id = s.id
	}
	selector := types.TargetSelector{Select: &types.Selector{ResId: resID(id)}}
	for _, other := range lacking {
		switch {
		case !other.answersTo(id):
		case s.mark() == "" && other.mark() != "":
			selector.Select.AnnotationSelector = "!" + plan.CaseAnnotation
		case s.mark() != other.mark():
			selector.Select.AnnotationSelector = plan.CaseAnnotation + "=" + s.mark()
		case s.Suffixed && !s.answersTo(other.id):
			isRejected := func(r *types.Selector) bool { return r.ResId == resID(other.id) }
			if !slices.ContainsFunc(selector.Reject, isRejected) {
				selector.Reject = append(selector.Reject, &types.Selector{ResId: resID(other.id)})
			}
		default:
			return selector, false
		}
	}
	return selector, true
}

// namedLists are those that a user's strategic merge patch may reorder.
var namedLists = []string{"containers", "initContainers", "env", "volumes", "webhooks"}

// fieldPath spells a path as replacements want it.
func fieldPath(tree *object.Node, path object.Path) string {
	steps := make([]string, len(path))
	for i, step := range path {
		name := object.Text(tree, path[:i+1].At("name")...)
		parent := path[:i]
		switch {
		case name != "" && slices.Contains(namedLists, parent.Last()) && object.IsList(object.Get(tree, parent...)):
			step = "[name=^" + name + "$]"
		case strings.Contains(step, "."):
			step = "[" + step + "]"
		}
		steps[i] = step
	}
	return strings.Join(steps, ".")
}
