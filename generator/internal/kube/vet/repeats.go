package vet

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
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

// walkOutsideSchemas leaves out a CRD's schemas, which are large and have no keyed lists.
func walkOutsideSchemas(root *object.Node, visit func(place)) {
	start := top(root, root)
	start.skipped = reflect.TypeFor[apiextensionsv1.CustomResourceValidation]()
	walk(start, visit)
}

// Repeats finds the items of keyed lists that server-side apply refuses as duplicates.
func Repeats(root *object.Node) []Problem {
	const twice = "%s has two entries with the %s, and Kubernetes takes only one; remove or change one of them"
	var problems []Problem
	walkOutsideSchemas(root, func(at place) {
		for _, r := range repeatsIn(at) {
			problems = append(problems, certain(at.path.Index(r.later), twice, at.path.Dotted(), r.id))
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
	// Spelling out an identity is costly, and only a look-alike can share one.
	if key := object.Get(item, list.mergeKey); key != nil && !slices.Contains(namedLists, list.key()) {
		others = slices.DeleteFunc(slices.Clone(others), func(other *object.Node) bool {
			return !object.Equal(object.Get(other, list.mergeKey), key)
		})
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
// that a later one overrides. It returns notes on those, and the repeats that are left.
func Settle(root *object.Node) []Problem {
	// A client-side patch can remove an item only by its key, which takes both away.
	const settled = "%s has two entries with the %s, so the bundles keep only the one that counts; " +
		"upgrade an install that has both twice, since Helm and client-side apply at first remove both"
	var notes []Problem
	walkOutsideSchemas(root, func(at place) {
		// Copies go first: the first of two equal variables stays, since others may read it.
		for _, r := range slices.Concat(dropRepeats(at, theCopy), dropRepeats(at, theOverridden)) {
			notes = append(notes, doubtful(repeatedItem, at.path, settled, at.path.Dotted(), r.id))
		}
	})
	return append(notes, Repeats(root)...)
}

// theCopy returns the later item of a repeat if it says nothing new, else nil.
func theCopy(list place, r repeat) *object.Node {
	earlier, later := list.node.Content[r.earlier], list.node.Content[r.later]
	dependsOnItsPlace := strings.Contains(object.Text(later, "value"), "$(")
	if !object.Equal(earlier, later) || dependsOnItsPlace {
		return nil
	}
	return later
}

// theOverridden returns the earlier variable of a repeat if nothing reads it, else nil.
func theOverridden(list place, r repeat) *object.Node {
	earlier := list.node.Content[r.earlier]
	readsIt := func(variable *object.Node) bool {
		return strings.Contains(object.Text(variable, "value"), "$("+object.Text(earlier, "name")+")")
	}
	if list.key() != "env" || slices.ContainsFunc(list.node.Content[r.earlier+1:r.later+1], readsIt) {
		return nil
	}
	return earlier
}

// dropRepeats removes the item that choose picks of each repeat, and returns the repeats that this settles.
func dropRepeats(list place, choose func(place, repeat) *object.Node) []repeat {
	var settled []repeat
	dropped := map[*object.Node]bool{}
	for _, r := range repeatsIn(list) {
		if item := choose(list, r); item != nil {
			dropped[item] = true
			settled = append(settled, r)
		}
	}
	if len(settled) > 0 {
		list.node.Content = slices.DeleteFunc(list.node.Content, func(item *object.Node) bool { return dropped[item] })
	}
	return settled
}
