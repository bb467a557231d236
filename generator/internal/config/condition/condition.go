// Package condition is the one type of condition: the config's `when:`, and all
// else that decides whether an install has something. It takes an expression
// over the service's values and the number of watched namespaces, and gives a
// tree that bundle-gen can evaluate and that a chart can print.
package condition

import (
	"cmp"
	"go/token"
	"slices"
	"strconv"

	"github.com/bundle-gen/bundle-gen/generator/internal/config/offer"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

// Condition is one of four things: &&, || or ! over Operands; a subject compared
// with Number or Text; without Op, a subject that must be set; or an Option that
// the install must ask for. A nil Condition always holds.
type Condition struct {
	Op       token.Token
	Operands []*Condition
	// Value is the subject's path. If it is nil, the subject is the number of
	// watched namespaces, which is 0 in cluster scope.
	Value object.Path
	// Number is nil in a comparison with Text.
	Number *float64
	Text   string
	Option offer.Option
}

// IsSet returns the condition that a value is set, or true.
func IsSet(value object.Path) *Condition { return &Condition{Value: value} }

// Asks returns the condition that an install asks for an option.
func Asks(option offer.Option) *Condition { return &Condition{Option: option} }

// Any returns the condition that one of the others holds.
func Any(conditions ...*Condition) *Condition {
	if slices.Contains(conditions, nil) {
		return nil
	}
	return &Condition{Op: token.LOR, Operands: conditions}
}

// Subjects returns the conditions at the leaves.
func (c *Condition) Subjects() []*Condition {
	if c == nil {
		return nil
	}
	if c.Operands == nil {
		return []*Condition{c}
	}
	var all []*Condition
	for _, operand := range c.Operands {
		all = append(all, operand.Subjects()...)
	}
	return all
}

// ReadsValues reports whether a chart's user can have a say in the result.
func (c *Condition) ReadsValues() bool {
	return slices.ContainsFunc(c.Subjects(), func(subject *Condition) bool { return subject.Value != nil })
}

// Values returns the value at a path, or nil.
type Values func(object.Path) *object.Node

// HoldsIn evaluates the condition for an install. In the widest one, all holds that values can switch on.
func (c *Condition) HoldsIn(in offer.Install, defaults Values) bool {
	return in.Widest && c.ReadsValues() || c.Holds(defaults, len(in.Watched), in.Options...)
}

// Holds evaluates the condition.
func (c *Condition) Holds(values Values, watched int, options ...offer.Option) bool {
	holds := func(operand *Condition) bool { return operand.Holds(values, watched, options...) }
	fails := func(operand *Condition) bool { return !holds(operand) }
	switch {
	case c == nil:
		return true
	case c.Option != "":
		return slices.Contains(options, c.Option)
	case c.Op == token.NOT:
		return fails(c.Operands[0])
	case c.Op == token.LAND:
		return !slices.ContainsFunc(c.Operands, fails)
	case c.Op == token.LOR:
		return slices.ContainsFunc(c.Operands, holds)
	case c.Value == nil:
		return c.holdsFor(object.From(watched))
	}
	return c.holdsFor(values(c.Value))
}

func (c *Condition) holdsFor(subject *object.Node) bool {
	if object.IsNull(subject) {
		subject = object.String("")
	}
	order := cmp.Compare(subject.Value, c.Text)
	if c.Number != nil {
		order = cmp.Compare(asNumber(subject), *c.Number)
	}
	switch c.Op {
	case token.EQL:
		return order == 0
	case token.NEQ:
		return order != 0
	case token.LSS:
		return order < 0
	case token.LEQ:
		return order <= 0
	case token.GTR:
		return order > 0
	case token.GEQ:
		return order >= 0
	}
	return len(subject.Content) > 0 || !slices.Contains([]string{"", "false", "0"}, subject.Value)
}

// asNumber does as a chart does: true counts as 1, and text that is no number as 0.
func asNumber(n *object.Node) float64 {
	if n.Value == "true" && !object.IsString(n) {
		return 1
	}
	number, _ := strconv.ParseFloat(n.Value, 64)
	return number
}
