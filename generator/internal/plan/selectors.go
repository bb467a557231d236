package plan

import (
	"cmp"
	"maps"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/bundle-gen/bundle-gen/generator/internal/bundle"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/workload"
)

type label struct{ key, value string }

// population is the bundle's pods, or its Services, and those of their labels
// whose value changes when the install is renamed.
type population struct {
	members []labels.Set
	changed map[label]bool
}

// selectorLabels keeps two renamed installs in one namespace from selecting
// each other's pods and Services.
type selectorLabels struct{ pods, services population }

// selector is a field that selects members of a population.
type selector struct {
	path object.Path
	// plain is set for a Service's, which is just a map of labels.
	plain bool
	spec  metav1.LabelSelector
	of    *population
	// matched are the members that it selects.
	matched []labels.Set
}

// preferredLabels name the application, so they are the natural ones to change.
var preferredLabels = []string{"app.kubernetes.io/name", "app", "k8s-app", "name", "control-plane"}

func chooseSelectorLabels(b *bundle.Bundle) *selectorLabels {
	s := &selectorLabels{
		pods:     population{changed: map[label]bool{}},
		services: population{changed: map[label]bool{}},
	}
	var workloads []*object.Object
	for _, w := range b.Workloads() {
		workloads = append(workloads, w.Object)
		s.pods.members = append(s.pods.members, w.PodLabels())
	}
	for _, service := range b.OfKind(kinds.Service) {
		s.services.members = append(s.services.members, service.Labels())
	}
	// A workload's selector is immutable, so its choice rests on nothing but
	// that selector. The others make do with those choices where they can.
	for _, o := range slices.Concat(workloads, b.Objects) {
		for _, sel := range s.find(o.Root) {
			own := sel.labels()
			changes := slices.ContainsFunc(own, func(l label) bool { return sel.of.changed[l] })
			_, canBorrow := sel.borrow()
			needsOwnLabel := !changes && (!canBorrow || workload.Is(o.ID().GroupKind))
			if needsOwnLabel && sel.isMain() && len(own) > 0 {
				sel.of.changed[own[0]] = true
			}
		}
	}
	return s
}

var selectorFields = []string{"selector", "podSelector", "labelSelector"}

// find returns an object's selectors that select something in the bundle.
func (s *selectorLabels) find(tree *object.Node) []selector {
	kind := object.IDOf(tree).GroupKind
	if kind == kinds.CRD {
		return nil
	}
	var found []selector
	object.Walk(tree, func(path object.Path, n *object.Node) bool {
		if !slices.Contains(selectorFields, path.Last()) || !object.IsMap(n) {
			return true
		}
		if sel := s.read(kind, path, n); len(sel.matched) > 0 {
			found = append(found, sel)
		}
		return false
	})
	return found
}

// read returns a selector with what it selects. A custom resource may mean
// something else by such a field, which then selects nothing.
func (s *selectorLabels) read(kind object.GroupKind, path object.Path, n *object.Node) selector {
	sel := selector{path: slices.Clone(path), plain: kind == kinds.Service, of: &s.pods}
	if kind == kinds.ServiceMonitor {
		sel.of = &s.services
	}
	if sel.plain {
		sel.spec.MatchLabels = object.TextMap(n)
	} else if object.Decode(n, &sel.spec) != nil {
		return sel
	}
	if matcher, err := metav1.LabelSelectorAsSelector(&sel.spec); err == nil && !matcher.Empty() {
		sel.matched = slices.DeleteFunc(slices.Clone(sel.of.members), func(m labels.Set) bool { return !matcher.Matches(m) })
	}
	return sel
}

// isMain tells what an object is for from the selectors that it merely
// mentions, which may be meant for other pods too.
func (s selector) isMain() bool { return len(s.path) == 2 && s.path[0] == "spec" }

// labels returns the labels that the selector asks for, best to change first.
func (s selector) labels() []label {
	var own []label
	for key, value := range s.spec.MatchLabels {
		own = append(own, label{key, value})
	}
	for _, e := range s.spec.MatchExpressions {
		if value := s.matched[0][e.Key]; e.Operator == metav1.LabelSelectorOpIn {
			own = append(own, label{e.Key, value})
		}
	}
	rank := func(l label) int {
		if i := slices.Index(preferredLabels, l.key); i >= 0 {
			return i
		}
		return len(preferredLabels)
	}
	slices.SortFunc(own, func(a, b label) int { return cmp.Or(cmp.Compare(rank(a), rank(b)), cmp.Compare(a.key, b.key)) })
	return own
}

// borrow returns a changing label that all selected members have.
func (s selector) borrow() (label, bool) {
	for _, key := range slices.Sorted(maps.Keys(s.matched[0])) {
		l := label{key, s.matched[0][key]}
		if s.of.changed[l] && !slices.ContainsFunc(s.matched, func(m labels.Set) bool { return m[key] != l.value }) {
			return l, true
		}
	}
	return label{}, false
}

// link links the labels that change, wherever a tree has them or selects by them.
func (s *selectorLabels) link(l *linker) {
	if w, isWorkload := workload.Of(l.tree); isWorkload {
		l.linkLabels(w.PodMetadataPath().At("labels"), &s.pods)
	}
	if l.id.GroupKind == kinds.Service {
		l.linkLabels(object.Path{"metadata", "labels"}, &s.services)
	}
	for _, sel := range s.find(l.tree) {
		l.linkSelector(sel)
	}
}

// linkLabels reports whether one of the labels at the path changes.
func (l *linker) linkLabels(path object.Path, of *population) (changes bool) {
	for key, value := range object.Fields(l.tree, path...) {
		if of.changed[label{key, value.Value}] {
			changes = l.add(path.At(key), native, Piece{Kind: SelectorValue, Value: value.Value})
		}
	}
	return changes
}

func (l *linker) linkSelector(sel selector) {
	matchLabels := sel.path
	if !sel.plain {
		matchLabels = sel.path.At("matchLabels")
	}
	changes := l.linkLabels(matchLabels, sel.of)
	for i, term := range sel.spec.MatchExpressions {
		values := sel.path.At("matchExpressions").Index(i).At("values")
		for j, value := range term.Values {
			if sel.of.changed[label{term.Key, value}] {
				l.add(values.Index(j), native, Piece{Kind: SelectorValue, Value: value})
				changes = changes || term.Operator == metav1.LabelSelectorOpIn
			}
		}
	}
	if borrowed, ok := sel.borrow(); ok && !changes && sel.isMain() && !workload.Is(l.id.GroupKind) {
		text := Text{{Kind: SelectorValue, Value: borrowed.value}}
		l.links = append(l.links, Link{Path: matchLabels.At(borrowed.key), Text: text, Native: true, OnlyRenamed: true})
	}
}
