package template

import (
	"slices"
	"strconv"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

// Cases is a set of the cases in which a template is rendered, one bit for each.
type Cases uint

// Version is what some cases have in one place.
type Version struct {
	Cases Cases
	Node  Node
}

// Union returns the cases that have one of the versions.
func Union(versions []Version) Cases {
	var all Cases
	for _, v := range versions {
		all |= v.Cases
	}
	return all
}

// Telling returns the condition that tells some cases from the other possible ones.
type Telling func(some, possible Cases) Pipeline

// Merge makes one tree of an object's versions, with conditions at the deepest places where they differ.
func (tell Telling) Merge(versions []Version) Node { return tell.choose(versions, Union(versions)) }

// MergeMembers is Merge for maps or lists that are written without a key, so that any of them may be empty.
func (tell Telling) MergeMembers(versions []Version) Node {
	containers := make([]*Container, len(versions))
	for i, v := range versions {
		containers[i], _ = asContainer(v.Node)
	}
	return tell.mergeSlots(versions, containers)
}

// choose returns what stands in a place that is reached in the possible cases.
func (tell Telling) choose(versions []Version, possible Cases) Node {
	distinct := distinctOf(versions)
	if containers, areAlike := containersOf(distinct); len(distinct) > 1 && areAlike {
		distinct = []Version{{Union(distinct), tell.mergeSlots(distinct, containers)}}
	}
	if distinct[0].Cases == possible {
		return distinct[0].Node
	}
	choice := new(If)
	for _, v := range slices.Backward(distinct) { // the later cases read best first
		if v.Cases == possible {
			choice.Else = v.Node
		} else {
			choice.Branches = append(choice.Branches, Branch{tell(v.Cases, possible), v.Node})
		}
		possible &^= v.Cases
	}
	return choice
}

func distinctOf(versions []Version) []Version {
	var distinct []Version
	for _, v := range versions {
		if i := slices.IndexFunc(distinct, func(d Version) bool { return Equal(d.Node, v.Node) }); i >= 0 {
			distinct[i].Cases |= v.Cases
		} else {
			distinct = append(distinct, v)
		}
	}
	return distinct
}

// containersOf returns the versions' containers, and whether all are maps or all are lists, with something in each.
func containersOf(versions []Version) ([]*Container, bool) {
	if len(versions) < 2 {
		return nil, false
	}
	var containers []*Container
	for _, v := range versions {
		c, isContainer := asContainer(v.Node)
		if !isContainer || len(c.Slots) == 0 || len(containers) > 0 && c.IsMap != containers[0].IsMap {
			return nil, false
		}
		containers = append(containers, c)
	}
	return containers, true
}

// member is one field or item, through a container's versions.
type member struct {
	identity string
	key      *object.Node
	versions []Version
}

func (tell Telling) mergeSlots(versions []Version, containers []*Container) Node {
	var members []*member
	for i, c := range containers {
		next := 0 // a list's items must stay in each version's order
		for _, s := range c.Slots {
			from := next
			if c.IsMap {
				from = 0
			}
			id := identityOf(s)
			at := slices.IndexFunc(members[from:], func(m *member) bool { return m.identity == id })
			if at >= 0 {
				at += from
			} else {
				at = next
				members = slices.Insert(members, at, &member{identity: id, key: s.Key})
			}
			members[at].versions = append(members[at].versions, Version{versions[i].Cases, s.Value})
			next = at + 1
		}
	}
	merged := &Container{IsMap: containers[0].IsMap, Guarded: containers[0].Guarded}
	for _, m := range members {
		merged.Slots = append(merged.Slots, &Slot{Key: m.key, Value: tell.choose(m.versions, Union(versions))})
	}
	return merged
}

// identityOf tells which slots of two versions are the same member.
func identityOf(s *Slot) string {
	if s.Key != nil {
		return strconv.Quote(s.Key.Value)
	}
	if item, isContainer := asContainer(s.Value); isContainer {
		for _, key := range []string{"name", "resources"} { // a rule has no name
			if field := item.find(func(field *Slot) bool { return field.Key != nil && field.Key.Value == key }); field != nil {
				return key + fingerprint(field.Value)
			}
		}
	}
	return fingerprint(s.Value)
}

// Equal reports whether two nodes give the same template.
func Equal(a, b Node) bool {
	x, isData := a.(Data)
	y, isDataToo := b.(Data)
	if isData && isDataToo {
		return object.Equal(x.Node, y.Node)
	}
	c, isContainer := asContainer(a)
	d, isContainerToo := asContainer(b)
	if !isContainer || !isContainerToo {
		return !isContainer && !isContainerToo && fingerprint(a) == fingerprint(b)
	}
	return c.IsMap == d.IsMap && slices.EqualFunc(c.Slots, d.Slots, func(s, t *Slot) bool {
		return object.Equal(s.Key, t.Key) && Equal(s.Value, t.Value)
	})
}

// fingerprint returns a text that only equal nodes share.
func fingerprint(n Node) string {
	var text strings.Builder
	writeFingerprint(&text, n)
	return text.String()
}

func writeFingerprint(text *strings.Builder, n Node) {
	if c, isContainer := asContainer(n); isContainer {
		n = c
	}
	open := func(kind string, detail Pipeline) { text.WriteString(kind + strconv.Quote(string(detail)) + "(") }
	slots := func(slots []*Slot) {
		for _, s := range slots {
			text.WriteString(strconv.Quote(object.Text(s.Key)))
			writeFingerprint(text, s.Value)
		}
	}
	switch n := n.(type) {
	case Data:
		open(n.Tag, Pipeline(n.Value))
	case *Container:
		open("map="+strconv.FormatBool(n.IsMap), "")
		slots(n.Slots)
	case Group:
		open("group", "")
		slots(n.Slots)
	case Text:
		open("text", n.Pipeline)
	case Inline:
		open("inline", n.Pipeline)
	case Block:
		open("block", n.Pipeline)
	case Splice:
		open("splice", n.Pipeline)
	case With:
		open("with", n.Pipeline)
		writeFingerprint(text, n.Body)
	case Range:
		open("range", n.Pipeline)
		writeFingerprint(text, n.Body)
	case *If:
		for _, b := range n.Branches {
			open("if", b.Condition)
			writeFingerprint(text, b.Body)
		}
		writeFingerprint(text, n.Else)
	}
	text.WriteString(")")
}
