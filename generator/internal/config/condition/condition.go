// Package condition is the config's `when:`. It takes an expression over the
// service's values and the number of watched namespaces, and gives a tree that
// bundle-gen can evaluate and that a chart can repeat.
package condition

import (
	"cmp"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"regexp"
	"strconv"

	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

// Condition is one of three things: &&, || or ! over Operands; a subject
// compared with Number or Text; or, without Op, a subject that must be set.
type Condition struct {
	Op       token.Token
	Operands []*Condition
	// Value is the subject's path. If it is nil, the subject is the number of
	// watched namespaces, which is 0 in cluster scope.
	Value object.Path
	// Number is nil in a comparison with Text.
	Number *float64
	Text   string
}

// dotted matches a key after a dot, and quoted text, whose dots mean nothing.
var dotted = regexp.MustCompile(`"(\\.|[^"])*"|\.[A-Za-z_][\w-]*`)

// indexed turns .key into ["key"], since a key may hold a dash or be a keyword of Go's.
func indexed(match string) string {
	if match[0] == '"' {
		return match
	}
	return "[" + strconv.Quote(match[1:]) + "]"
}

// Parse reads a condition.
func Parse(text string) (*Condition, error) {
	var c *Condition
	expression, err := parser.ParseExpr(dotted.ReplaceAllStringFunc(text, indexed))
	if err == nil {
		c, err = convert(expression)
	}
	if err != nil {
		return nil, fmt.Errorf(`invalid condition %q: %w; write it like values.cache && (watched > 1 || values.mode == "full")`, text, err)
	}
	return c, nil
}

func convert(e ast.Expr) (*Condition, error) {
	switch e := ast.Unparen(e).(type) {
	case *ast.UnaryExpr:
		if e.Op == token.NOT {
			return join(e.Op, e.X)
		}
	case *ast.BinaryExpr:
		if e.Op == token.LAND || e.Op == token.LOR {
			return join(e.Op, e.X, e.Y)
		}
		return comparison(e)
	}
	return subject(e)
}

func join(op token.Token, operands ...ast.Expr) (*Condition, error) {
	c := &Condition{Op: op}
	for _, e := range operands {
		operand, err := convert(e)
		if err != nil {
			return nil, err
		}
		c.Operands = append(c.Operands, operand)
	}
	return c, nil
}

func comparison(e *ast.BinaryExpr) (*Condition, error) {
	if e.Op.Precedence() != token.EQL.Precedence() {
		return nil, fmt.Errorf("%s is no operator here", e.Op)
	}
	c, err := subject(e.X)
	if err != nil {
		return nil, err
	}
	literal := types.ExprString(e.Y)
	if number, err := strconv.ParseFloat(literal, 64); err == nil {
		c.Op, c.Number = e.Op, &number
		return c, nil
	}
	c.Op = e.Op
	if c.Text, err = strconv.Unquote(literal); err != nil || c.Value == nil || e.Op != token.EQL && e.Op != token.NEQ {
		return nil, errors.New("compare with a number, or a value with quoted text by == or !=; a boolean stands alone")
	}
	return c, nil
}

func subject(e ast.Expr) (*Condition, error) {
	path := pathOf(e)
	switch {
	case len(path) == 1 && path[0] == "watched":
		return &Condition{}, nil
	case len(path) > 1 && path[0] == "values":
		return &Condition{Value: path[1:]}, nil
	}
	return nil, fmt.Errorf("%s is neither watched nor values.PATH", types.ExprString(e))
}

func pathOf(e ast.Expr) object.Path {
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		return object.Path{e.Name}
	case *ast.IndexExpr:
		if key, err := strconv.Unquote(types.ExprString(e.Index)); err == nil {
			return pathOf(e.X).At(key)
		}
	}
	return object.Path{""}
}

// Subjects returns the conditions at the leaves. A nil condition has none.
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

// Values returns the value at a path, or nil.
type Values func(object.Path) *object.Node

// Holds evaluates the condition. A nil condition holds.
func (c *Condition) Holds(values Values, watched int) bool {
	switch {
	case c == nil:
		return true
	case c.Op == token.NOT:
		return !c.Operands[0].Holds(values, watched)
	case c.Op == token.LAND:
		return c.Operands[0].Holds(values, watched) && c.Operands[1].Holds(values, watched)
	case c.Op == token.LOR:
		return c.Operands[0].Holds(values, watched) || c.Operands[1].Holds(values, watched)
	}
	n := object.From(watched)
	if c.Value != nil {
		n = values(c.Value)
	}
	if object.IsNull(n) {
		n = object.String("")
	}
	if c.Op == token.ILLEGAL {
		return len(n.Content) > 0 || n.Value != "" && n.Value != "false" && n.Value != "0"
	}
	order := cmp.Compare(n.Value, c.Text)
	if c.Number != nil {
		number, _ := strconv.ParseFloat(n.Value, 64) // as in a chart, true counts as 1, and other text as 0
		if n.Value == "true" && !object.IsString(n) {
			number = 1
		}
		order = cmp.Compare(number, *c.Number)
	}
	return map[token.Token]bool{
		token.EQL: order == 0, token.NEQ: order != 0, token.LSS: order < 0, token.LEQ: order <= 0, token.GTR: order > 0, token.GEQ: order >= 0,
	}[c.Op]
}
