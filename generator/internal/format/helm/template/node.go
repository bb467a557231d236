// Package template is a Helm template of one Kubernetes object, as a typed tree.
// It takes the object's data and the actions that are to stand in it, and gives
// the template's text. All data is written as literal text, which Helm cannot
// take for an action. It knows nothing of bundle-gen's values.
package template

import (
	"slices"

	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

// Node is what stands in one place of a template.
type Node interface{ isNode() }

// Data is a part of the object that holds no action. It is shared with the plan, so it is never changed.
type Data struct{ *object.Node }

// Container is a map or a list that may hold actions.
type Container struct {
	IsMap bool
	Slots []*Slot
	// Guarded is set if something else sees to it that one of the slots exists.
	Guarded bool
}

// Text is a string that a pipeline gives.
type Text struct{ Pipeline }

// Inline is a value that a pipeline gives as YAML on one line.
type Inline struct{ Pipeline }

// Block is a value that a pipeline gives as lines of YAML.
type Block struct{ Pipeline }

// Splice is the lines of YAML that a pipeline adds to the list or map around it.
type Splice struct{ Pipeline }

// If is the body of the first branch whose condition holds, or else Else. Where
// that is nil, the field or item does not exist.
type If struct {
	Branches []Branch
	Else     Node
}

// Branch is a condition, and what stands while it holds.
type Branch struct {
	Condition Pipeline
	Body      Node
}

// With is a field or item that exists if the pipeline gives anything, which is then the dot in Body.
type With struct {
	Pipeline
	Body Node
}

// Range is a list's item that stands once for each value of the pipeline.
type Range struct {
	Pipeline
	Body Node
}

// Group is several items of a list, in one place.
type Group struct{ Slots []*Slot }

func (Data) isNode()       {}
func (*Container) isNode() {}
func (Text) isNode()       {}
func (Inline) isNode()     {}
func (Block) isNode()      {}
func (Splice) isNode()     {}
func (*If) isNode()        {}
func (With) isNode()       {}
func (Range) isNode()      {}
func (Group) isNode()      {}

// String returns a literal string.
func String(s string) Data { return Data{object.String(s)} }

// NewMap returns an empty map.
func NewMap() *Container { return &Container{IsMap: true} }

// NewList returns a list of the items.
func NewList(items ...Node) *Container { return &Container{Slots: slotsFor(items)} }

// NewGroup returns the items as one.
func NewGroup(items ...Node) Group { return Group{slotsFor(items)} }

func slotsFor(items []Node) []*Slot {
	slots := make([]*Slot, len(items))
	for i, item := range items {
		slots[i] = NewSlot(item)
	}
	return slots
}

// When returns a field's value or a list's item that exists under a condition.
func When(condition Pipeline, body Node) *If { return Either(condition, body, nil) }

// Either returns one node under a condition, and otherwise another, which may be nil.
func Either(condition Pipeline, body, otherwise Node) *If {
	return &If{Branches: []Branch{{condition, body}}, Else: otherwise}
}

// isPlain reports whether the node is one body under one condition.
func (n *If) isPlain() bool { return len(n.Branches) == 1 && n.Else == nil }

// AsData returns what a node holds, and whether that is all data.
func AsData(n Node) (*object.Node, bool) {
	switch n := n.(type) {
	case Data:
		return n.Node, true
	case *Container:
		if IsData(n) {
			return Outline(n), true
		}
	}
	return nil, false
}

// IsData reports whether a node holds no action.
func IsData(n Node) bool {
	switch n := n.(type) {
	case Data:
		return true
	case *Container:
		return !slices.ContainsFunc(n.Slots, func(s *Slot) bool { return !IsData(s.Value) })
	}
	return false
}

// Outline returns a node as data, with a string in the place of each action, and without a map's splices.
func Outline(n Node) *object.Node {
	switch n := n.(type) {
	case Data:
		return n.Node
	case *Container:
		outline := object.List()
		if n.IsMap {
			outline = object.Map()
		}
		for _, s := range n.Slots {
			switch {
			case s.Key != nil:
				outline.Content = append(outline.Content, s.Key, Outline(s.Value))
			case !n.IsMap:
				outline.Content = append(outline.Content, Outline(s.Value))
			}
		}
		return outline
	}
	return object.String("an action")
}

// TextOf returns the pipeline that gives a string's text, whether that is literal or an action.
// It is empty for any other node.
func TextOf(n Node) Pipeline {
	switch n := n.(type) {
	case Data:
		if object.IsString(n.Node) {
			return Quote(n.Value)
		}
	case Text:
		return n.Pipeline
	}
	return ""
}

// asContainer returns a map or a list with its slots, and whether the node is one.
func asContainer(n Node) (*Container, bool) {
	switch n := n.(type) {
	case *Container:
		return n, true
	case Data:
		c := &Container{IsMap: object.IsMap(n.Node)}
		for i := 0; c.IsMap && i < len(n.Content); i += 2 {
			c.Slots = append(c.Slots, &Slot{Key: n.Content[i], Value: Data{n.Content[i+1]}, Source: n.Content[i+1]})
		}
		for _, item := range object.Items(n.Node) {
			c.Slots = append(c.Slots, NewSlot(Data{item}))
		}
		return c, c.IsMap || object.IsList(n.Node)
	}
	return nil, false
}

// AsItems returns a node that gives a list as one that gives its items, to stand in another list.
func AsItems(n Node) Node {
	switch n := n.(type) {
	case Block:
		return Splice(n)
	case With:
		return With{n.Pipeline, AsItems(n.Body)}
	case *If:
		items := new(If)
		for _, b := range n.Branches {
			items.Branches = append(items.Branches, Branch{b.Condition, AsItems(b.Body)})
		}
		if n.Else != nil {
			items.Else = AsItems(n.Else)
		}
		return items
	}
	if list, isContainer := asContainer(n); isContainer && !list.IsMap {
		return Group{list.Slots}
	}
	return Group{}
}
