package template

import "slices"

// Hoist makes a map or list whose members are all conditional exist only when one
// of them does. It would otherwise be left null. Any other node stays as it is.
// It looks at one level: a member that is a map, a list or a Group counts as always there.
func Hoist(n Node) Node {
	c, isContainer := n.(*Container)
	if !isContainer || c.Guarded || len(c.Slots) == 0 {
		return n
	}
	var all []Pipeline
	isListed := map[Pipeline]bool{}
	allPlain := true
	for _, s := range c.Slots {
		conditions := conditionsOf(s.Value)
		if len(conditions) == 0 {
			return n
		}
		for _, condition := range conditions {
			if !isListed[condition] {
				isListed[condition] = true
				all = append(all, condition)
			}
		}
		conditional, isConditional := s.Value.(*If)
		allPlain = allPlain && isConditional && conditional.isPlain()
	}
	if len(all) > 1 || !allPlain {
		return When(Any(all...), &Container{IsMap: c.IsMap, Slots: c.Slots, Guarded: true})
	}

	// One condition for all need not stand again inside.
	inner := &Container{IsMap: c.IsMap}
	for _, s := range c.Slots {
		inner.Slots = append(inner.Slots, s.holding(s.Value.(*If).Branches[0].Body))
	}
	return When(all[0], inner)
}

// conditionsOf returns those of which one must hold for a node to exist, or none if it always does.
func conditionsOf(n Node) []Pipeline {
	switch n := n.(type) {
	case With:
		return []Pipeline{n.Pipeline}
	case Range:
		return []Pipeline{n.Pipeline}
	case *If:
		return n.conditions()
	}
	return nil
}

// conditions returns, for each branch, the condition under which it gives anything. A body
// may have conditions of its own, and then hides the later branches even while it gives nothing.
func (n *If) conditions() []Pipeline {
	var conditions, notHidden []Pipeline
	for _, b := range n.Branches {
		gives := append(slices.Clone(notHidden), b.Condition)
		if inner := conditionsOf(b.Body); len(inner) > 0 {
			gives = append(gives, Any(inner...))
			notHidden = append(notHidden, Not(b.Condition))
		}
		conditions = append(conditions, All(gives...))
	}
	if n.Else == nil {
		return conditions
	}
	elseGives := notHidden
	if inner := conditionsOf(n.Else); len(inner) > 0 {
		elseGives = append(elseGives, Any(inner...))
	}
	if len(elseGives) == 0 {
		return nil
	}
	return append(conditions, All(elseGives...))
}

// holding returns a slot like this one, with another value.
func (s *Slot) holding(n Node) *Slot { return &Slot{Key: s.Key, Value: n, Source: s.Source} }

// WithConditionInside undoes Hoist for a map under one condition: it returns a map that
// always exists, with the condition on each field. Any other node stays as it is.
func WithConditionInside(n Node) Node {
	conditional, isConditional := n.(*If)
	if !isConditional || !conditional.isPlain() {
		return n
	}
	branch := conditional.Branches[0]
	c, isContainer := asContainer(WithConditionInside(branch.Body))
	if !isContainer {
		return n
	}
	for _, s := range c.Slots {
		s.Guard(branch.Condition)
	}
	return c
}
