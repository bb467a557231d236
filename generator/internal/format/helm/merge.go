package helm

import (
	"slices"

	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/plan"
)

// cases is a set of the plan's cases.
type cases uint

const (
	inCluster cases = 1 << plan.ClusterWide
	inOwn     cases = 1 << plan.WatchingOwn
	inOthers  cases = 1 << plan.WatchingOthers
)

// Variables that a template defines if it uses them.
const (
	namespaced = "$namespaced"
	watchesOwn = "$watchesOwn"
)

// conditions are in the order of their length.
var conditions = []struct {
	holds cases
	text  string
}{
	{inOwn | inOthers, namespaced},
	{inOwn, watchesOwn},
	{inCluster, "not " + namespaced},
	{inCluster | inOthers, "not " + watchesOwn},
	{inOthers, "and " + namespaced + " (not " + watchesOwn + ")"},
	{inCluster | inOwn, "or (not " + namespaced + ") " + watchesOwn},
}

// condition tells the set from the other possible cases.
func (set cases) condition(possible cases) string {
	for _, c := range conditions {
		if c.holds&possible == set {
			return c.text
		}
	}
	return "true"
}

// version is what some cases have in one place of a tree.
type version struct {
	cases cases
	node  *object.Node
}

func union(versions []version) (all cases) {
	for _, v := range versions {
		all |= v.cases
	}
	return all
}

// merge makes one tree of an object's versions, with conditions at the deepest
// places where they differ.
func merge(versions []version) *object.Node {
	return choose(versions, union(versions))[0]
}

// choose returns what stands in one place: a node, or the branches of an if.
// The place is reached in the possible cases.
func choose(versions []version, possible cases) []*object.Node {
	var distinct []version
	for _, v := range versions {
		if i := slices.IndexFunc(distinct, func(d version) bool { return object.Equal(d.node, v.node) }); i >= 0 {
			distinct[i].cases |= v.cases
		} else {
			distinct = append(distinct, v)
		}
	}
	if len(distinct) > 1 && definesAlike(distinct) {
		distinct = []version{{union(distinct), mergeDefined(distinct)}}
	}
	differs := func(v version) bool { return v.node.Kind != distinct[0].node.Kind || len(v.node.Content) == 0 }
	if len(distinct) > 1 && !isPlaceholder(distinct[0].node) && !slices.ContainsFunc(distinct, differs) {
		distinct = []version{{union(distinct), mergeMembers(distinct)}}
	}
	if distinct[0].cases == possible {
		return []*object.Node{distinct[0].node}
	}
	var branches []*object.Node
	for _, v := range slices.Backward(distinct) { // namespace scope reads best first
		switch {
		case len(branches) == 0:
			branches = append(branches, when(v.cases.condition(possible), v.node))
		case v.cases == possible:
			branches = append(branches, otherwise("", v.node))
		default:
			branches = append(branches, otherwise(v.cases.condition(possible), v.node))
		}
		possible &^= v.cases
	}
	return branches
}

// definesAlike reports whether the versions differ only in a list that they define.
func definesAlike(versions []version) bool {
	return !slices.ContainsFunc(versions, func(v version) bool {
		return v.node.Tag != tagWhen || v.node.Value != versions[0].node.Value || v.node.Content[0].Tag != tagDefine
	})
}

func mergeDefined(versions []version) *object.Node {
	merged, lists := object.Copy(versions[0].node), slices.Clone(versions)
	for i, v := range versions {
		lists[i].node = v.node.Content[0].Content[0]
	}
	merged.Content[0].Content[0] = mergeMembers(lists)
	return merged
}

// slot is one member of a container, through its versions.
type slot struct {
	id       string
	key      *object.Node
	versions []version
}

func mergeMembers(versions []version) *object.Node {
	var slots []*slot
	for _, v := range versions {
		next := 0 // a list's items must stay in each version's order
		for _, m := range membersOf(v.node) {
			id, from := identity(m), next
			if m.key != nil {
				from = 0
			}
			at := slices.IndexFunc(slots[from:], func(s *slot) bool { return s.id == id })
			if at < 0 {
				at = next - from
				slots = slices.Insert(slots, next, &slot{id: id, key: m.key})
			}
			s := slots[from+at]
			s.versions = append(s.versions, version{v.cases, m.value})
			next = from + at + 1
		}
	}
	var members []member
	for _, s := range slots {
		for _, n := range choose(s.versions, union(versions)) {
			members = append(members, member{s.key, n})
		}
	}
	return containerOf(members)
}

// identity tells which members of two versions are the same one.
func identity(m member) string {
	if m.key != nil {
		return m.key.Value
	}
	if name := object.Get(m.value, "name"); name != nil && name.Value != "" {
		return name.Value
	}
	if resources := object.Get(m.value, "resources"); resources != nil { // a rule
		return fingerprint(resources)
	}
	return fingerprint(m.value)
}

func fingerprint(n *object.Node) string {
	text := n.Tag + n.Value + "("
	for _, child := range n.Content {
		text += fingerprint(child)
	}
	return text + ")"
}
