package condition

import (
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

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
	const example = `values.cache && (watched > 1 || values.mode == "full")`
	if text == "" { // YAML takes an unquoted !word for a tag
		return nil, errors.New("the condition is empty; if it starts with !, put it in quotes")
	}
	expression, err := parser.ParseExpr(dotted.ReplaceAllStringFunc(text, indexed))
	if err != nil { // the parser's words and columns are those of Go, and of another text
		return nil, fmt.Errorf("invalid condition %q: %s; write it like %s", text, syntaxCause(text), example)
	}
	c, err := convert(expression)
	if err != nil {
		return nil, fmt.Errorf("invalid condition %q: %w; write it like %s", text, err, example)
	}
	return c, nil
}

func syntaxCause(text string) string {
	switch {
	case strings.Count(text, "(") != strings.Count(text, ")"):
		return "its brackets do not pair up"
	case strings.Count(text, `"`)%2 == 1:
		return "a quote is not closed"
	}
	return "an operator is misspelt, or lacks an operand"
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
		return nil, fmt.Errorf("%s is not an operator here", e.Op)
	}
	c, err := subject(e.X)
	if err != nil {
		return nil, err
	}
	c.Op = e.Op
	literal := types.ExprString(e.Y)
	// ParseFloat also takes the words Inf and NaN, which a chart has no way to write.
	if number, err := strconv.ParseFloat(literal, 64); err == nil && !math.IsInf(number, 0) && !math.IsNaN(number) {
		c.Number = &number
		return c, nil
	}
	c.Text, err = strconv.Unquote(literal)
	if err != nil || c.Value == nil || e.Op != token.EQL && e.Op != token.NEQ {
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
		return IsSet(path[1:]), nil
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
