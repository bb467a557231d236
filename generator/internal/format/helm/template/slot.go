package template

import (
	"slices"
	"strconv"

	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

// Slot is a place in a template: a map's field, a list's item, or the whole object.
// It stays the same while actions come to stand in it or around it. The methods
// that read accept nil.
type Slot struct {
	// Key is nil but for a map's field. A map's splices have none, and come last.
	Key   *object.Node
	Value Node
	// Source is the data that the slot was made from, or nil.
	Source *object.Node
}

// NewSlot returns a slot for a list's item, or for a whole object.
func NewSlot(n Node) *Slot {
	data, _ := n.(Data)
	return &Slot{Value: n, Source: data.Node}
}

// Open returns the slot's map or list, to be changed, or nil if it holds something
// else. It looks inside the conditions under which the slot exists.
func (s *Slot) Open() *Container {
	if s == nil {
		return nil
	}
	body := s.body()
	c, isContainer := asContainer(*body)
	if !isContainer {
		return nil
	}
	*body = c
	return c
}

// body returns where the slot has its value, inside the conditions under which it exists.
func (s *Slot) body() *Node {
	body := &s.Value
	for {
		conditional, isConditional := (*body).(*If)
		if !isConditional || !conditional.isPlain() {
			return body
		}
		body = &conditional.Branches[0].Body
	}
}

// Inner returns a slot to read, with what this one holds inside the conditions under which it exists.
func (s *Slot) Inner() *Slot {
	if s == nil {
		return nil
	}
	return s.holding(*s.body())
}

// SetInner replaces that, and leaves the conditions.
func (s *Slot) SetInner(n Node) { *s.body() = n }

// Items returns the slots of a list.
func (s *Slot) Items() []*Slot {
	if c := s.Open(); c != nil && !c.IsMap {
		return c.Slots
	}
	return nil
}

// Fields returns those of a map, without its splices.
func (s *Slot) Fields() []*Slot {
	if c := s.Open(); c != nil && c.IsMap {
		return slices.DeleteFunc(slices.Clone(c.Slots), func(field *Slot) bool { return field.Key == nil })
	}
	return nil
}

// IsMap reports whether the slot holds a map.
func (s *Slot) IsMap() bool {
	c := s.Open()
	return c != nil && c.IsMap
}

// IsList reports whether the slot holds a list.
func (s *Slot) IsList() bool {
	c := s.Open()
	return c != nil && !c.IsMap
}

// Node returns the slot's Value, or nil.
func (s *Slot) Node() Node {
	if s == nil {
		return nil
	}
	return s.Value
}

// Data returns what the slot holds, or nil if there is an action in it.
func (s *Slot) Data() *object.Node {
	data, _ := AsData(s.Node())
	return data
}

// Text returns the slot's literal string, or "".
func (s *Slot) Text() string {
	data, _ := s.Node().(Data)
	return object.Text(data.Node)
}

// At returns the slot at a path, or nil. An index counts a list's items as its
// Source has them, whatever has been added or removed since.
func (s *Slot) At(path ...string) *Slot {
	for _, step := range path {
		s = s.child(step)
	}
	return s
}

func (s *Slot) child(step string) *Slot {
	c := s.Open()
	switch {
	case c == nil:
		return nil
	case c.IsMap:
		return c.find(func(field *Slot) bool { return field.Key != nil && field.Key.Value == step })
	}
	source := object.Get(s.Source, step)
	if source == nil {
		return nil
	}
	return c.find(func(item *Slot) bool { return item.Source == source })
}

func (c *Container) find(isWanted func(*Slot) bool) *Slot {
	if i := slices.IndexFunc(c.Slots, isWanted); i >= 0 {
		return c.Slots[i]
	}
	return nil
}

// Set puts a node at the path, creating maps on the way, and returns its slot.
func (s *Slot) Set(n Node, path ...string) *Slot {
	if len(path) == 0 {
		s.Value = n
		return s
	}
	if child := s.child(path[0]); child != nil {
		return child.Set(n, path[1:]...)
	}
	if !s.IsMap() {
		s.Value = NewMap()
	}
	field := &Slot{Key: object.String(path[0])}
	target := field.Set(n, path[1:]...)

	// The fields stay in the order that they have in data.
	c := s.Open()
	at := slices.IndexFunc(c.Slots, func(other *Slot) bool {
		return other.Key == nil || object.CompareKeys(other.key(), field.key()) >= 0
	})
	if at < 0 {
		at = len(c.Slots)
	}
	c.Slots = slices.Insert(c.Slots, at, field)
	return target
}

func (s *Slot) key() object.Key {
	data, _ := s.Value.(Data)
	_, isContainer := s.Value.(*Container)
	return object.Key{Name: s.Key.Value, HoldsMore: isContainer || object.IsMap(data.Node) || object.IsList(data.Node)}
}

// Delete removes the slot at the path, if it is there.
func (s *Slot) Delete(path ...string) {
	parent := s.At(object.Path(path).Parent()...)
	parent.Remove(parent.At(object.Path(path).Last()))
}

// Remove takes one of its own fields or items out of the slot.
func (s *Slot) Remove(child *Slot) {
	if c := s.Open(); c != nil && child != nil {
		c.Slots = slices.DeleteFunc(c.Slots, func(other *Slot) bool { return other == child })
	}
}

// Append adds items to the slot's list, or splices to its map.
func (s *Slot) Append(nodes ...Node) {
	c := s.Open()
	c.Slots = append(c.Slots, slotsFor(nodes)...)
}

// Guard has the slot exist only while a condition holds.
func (s *Slot) Guard(condition Pipeline) { s.Value = When(condition, s.Value) }

// Walk visits the slot and all below it, parents first.
func (s *Slot) Walk(visit func(*Slot)) {
	visit(s)
	if c := s.Open(); c != nil {
		for _, child := range c.Slots {
			child.Walk(visit)
		}
	}
}

// Normalise gives the data in a slot the form that it has in a normalised Outline of the slot.
// A field that this lacks is removed. Actions stay, and so do the slots that isKept names.
func (s *Slot) Normalise(normalised *object.Node, isKept func(*Slot) bool) {
	if data, isData := s.Value.(Data); isData {
		if !object.Equal(data.Node, normalised) {
			s.Value = Data{normalised}
		}
		return
	}
	c, isContainer := s.Value.(*Container)
	if !isContainer {
		return
	}
	for i, child := range slices.Clone(c.Slots) {
		step := strconv.Itoa(i)
		if child.Key != nil {
			step = child.Key.Value
		}
		switch form := object.Get(normalised, step); {
		case form != nil:
			child.Normalise(form, isKept)
		case IsData(child.Value) && !isKept(child):
			s.Remove(child)
		}
	}
}
