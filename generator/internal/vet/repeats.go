package vet

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/bundle-gen/bundle-gen/generator/internal/object"
)

// secondKeys are the fields that identify an item together with its list's merge key,
// each with its default. Only server-side apply knows them.
var secondKeys = map[string]struct{ field, standard string }{
	"ports":                     {"protocol", "TCP"},
	"topologySpreadConstraints": {"whenUnsatisfiable", ""},
}

// namedLists need distinct names, though they do not merge by them.
var namedLists = []string{"ports", "versions", "volumeClaimTemplates"}

// identities returns what an item of a list may share with no other.
func identities(list place, item *object.Node) []string {
	var ids []string
	key := object.Get(item, list.mergeKey)
	if list.mergeKey != "" && !object.IsNull(key) && key.Kind == yaml.ScalarNode {
		id := list.mergeKey + " " + string(object.JSON(key))
		if second, ok := secondKeys[list.key()]; ok {
			id += " and " + second.field + " " + cmp.Or(object.Text(item, second.field), second.standard)
		}
		ids = append(ids, id)
	}
	name := cmp.Or(object.Get(item, "name"), object.Get(item, "metadata", "name"))
	if slices.Contains(namedLists, list.key()) && object.Text(name) != "" {
		ids = append(ids, "name "+string(object.JSON(name)))
	}
	if list.key() == "finalizers" && object.IsString(item) {
		ids = append(ids, "value "+string(object.JSON(item)))
	}
	return ids
}

// repeat is an item that has an earlier one's identity.
type repeat struct {
	earlier, later int
	id             string
}

func repeatsIn(list place) []repeat {
	if !list.is(reflect.Slice) {
		return nil
	}
	var repeats []repeat
	latest := map[string]int{}
	for i, item := range object.Items(list.node) {
		found := false
		for _, id := range identities(list, item) {
			if earlier, seen := latest[id]; seen && !found {
				repeats = append(repeats, repeat{earlier, i, id})
				found = true
			}
			latest[id] = i
		}
	}
	return repeats
}

// Repeats finds the items of keyed lists that server-side apply refuses as duplicates.
func Repeats(root *object.Node) []Problem {
	const twice = "%s has two entries with the %s, and Kubernetes takes only one; remove or change one of them"
	var problems []Problem
	walk(top(root, root), func(at place) {
		for _, r := range repeatsIn(at) {
			problems = append(problems, certain(at.path.Index(r.later), twice, Dotted(at.path), r.id))
		}
		if at.typ == reflect.TypeFor[corev1.PodSpec]() {
			problems = append(problems, sharedContainerNames(at)...)
		}
	})
	return problems
}

// Clash returns what an item would share with one of the others, in the list at a path
// of an object, or "" if it may join them.
func Clash(root *object.Node, path object.Path, others []*object.Node, item *object.Node) string {
	list := top(root, root)
	for _, step := range path {
		list = list.child(step, nil)
	}
	list.node = object.List(append(slices.Clip(others), item)...)
	for _, r := range repeatsIn(list) {
		if r.later == len(others) {
			return r.id
		}
	}
	return ""
}

func sharedContainerNames(pod place) []Problem {
	var problems []Problem
	for i, container := range object.Items(pod.node, "initContainers") {
		name := object.Text(container, "name")
		if object.Named(object.Items(pod.node, "containers"), name) >= 0 {
			const shared = "a container and an init container are both named %q; rename one of them"
			problems = append(problems, certain(pod.path.At("initContainers").Index(i), shared, name))
		}
	}
	return problems
}

// Settle removes the repeats whose meaning is plain: the copy of an item, and a variable
// that a later one overrides. It returns notes on the latter, and the repeats that are left.
func Settle(root *object.Node) []Problem {
	var notes []Problem
	walk(top(root, root), func(at place) {
		// Copies go first, so that no variable is dropped in favour of one.
		dropRepeats(at, func(r repeat) int {
			if object.Equal(at.node.Content[r.earlier], at.node.Content[r.later]) && !readsVariables(at, r.later) {
				return r.later
			}
			return -1
		})
		if at.key() != "env" {
			return
		}
		dropRepeats(at, func(r repeat) int {
			name := object.Text(at.node.Content[r.later], "name")
			readsIt := func(n *object.Node) bool { return strings.Contains(object.Text(n, "value"), "$("+name+")") }
			if slices.ContainsFunc(at.node.Content[r.earlier+1:r.later+1], readsIt) {
				return -1
			}
			const overridden = "%s sets %s twice, so only the later value is kept, as in a running pod; remove the other"
			notes = append(notes, doubtful(at.path, overridden, Dotted(at.path), name))
			return r.earlier
		})
	})
	return append(notes, Repeats(root)...)
}

// readsVariables reports whether an item is a variable whose value depends on where it stands.
func readsVariables(list place, i int) bool {
	return strings.Contains(object.Text(list.node.Content[i], "value"), "$(")
}

// dropRepeats removes the item that choose picks of each repeat, or none for -1.
func dropRepeats(list place, choose func(repeat) int) {
	dropped := map[*object.Node]bool{}
	for _, r := range repeatsIn(list) {
		if i := choose(r); i >= 0 {
			dropped[list.node.Content[i]] = true
		}
	}
	if len(dropped) > 0 {
		list.node.Content = slices.DeleteFunc(list.node.Content, func(item *object.Node) bool { return dropped[item] })
	}
}
