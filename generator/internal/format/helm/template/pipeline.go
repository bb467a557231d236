package template

import (
	"go/token"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Pipeline is an expression in the language of Helm's templates.
type Pipeline string

// Pipelines that need no arguments.
const (
	Root  Pipeline = "$"
	Dot   Pipeline = "."
	True  Pipeline = "true"
	False Pipeline = "false"
)

// Quote returns the pipeline that gives a literal text.
func Quote(text string) Pipeline { return Pipeline(strconv.Quote(text)) }

// QuoteAll is Quote for each text.
func QuoteAll(texts ...string) []Pipeline {
	quoted := make([]Pipeline, len(texts))
	for i, text := range texts {
		quoted[i] = Quote(text)
	}
	return quoted
}

// Number returns the pipeline that gives a whole number.
func Number(n int) Pipeline { return Pipeline(strconv.Itoa(n)) }

// Call returns a call of a function.
func Call(function string, args ...Pipeline) Pipeline {
	var call strings.Builder
	call.WriteString(function)
	for _, arg := range args {
		call.WriteString(" " + string(arg.AsOperand()))
	}
	return Pipeline(call.String())
}

// Then returns the pipeline whose result is the last argument of a call.
func (p Pipeline) Then(function string, args ...Pipeline) Pipeline {
	return p + " | " + Call(function, args...)
}

// indexed matches a value that Read has put in parentheses.
var indexed = regexp.MustCompile(`^\(index [^()]*\)$`)

// AsOperand returns the pipeline in parentheses, if it needs them as an argument.
func (p Pipeline) AsOperand() Pipeline {
	if !strings.Contains(string(p), " ") || indexed.MatchString(string(p)) {
		return p
	}
	if _, err := strconv.Unquote(string(p)); err == nil {
		return p
	}
	return "(" + p + ")"
}

var identifier = regexp.MustCompile(`^[A-Za-z_]\w*$`)

// Read returns the pipeline that reads keys of a map, one below the other.
func (p Pipeline) Read(keys ...string) Pipeline {
	if slices.ContainsFunc(keys, func(key string) bool { return !identifier.MatchString(key) }) {
		return "(" + Call("index", append([]Pipeline{p}, QuoteAll(keys...)...)...) + ")"
	}
	for _, key := range keys {
		p += Pipeline("." + key)
	}
	return p
}

// List returns the pipeline that gives a list.
func List(items ...Pipeline) Pipeline { return Call("list", items...) }

// Not returns the opposite of a condition.
func Not(condition Pipeline) Pipeline { return Call("not", condition) }

// All returns the condition that all of the conditions hold.
func All(conditions ...Pipeline) Pipeline { return combine("and", conditions) }

// Any returns the condition that one of the conditions holds.
func Any(conditions ...Pipeline) Pipeline { return combine("or", conditions) }

// Join returns the pipeline that gives the texts of the others as one.
func Join(texts ...Pipeline) Pipeline { return combine("print", texts) }

func combine(function string, args []Pipeline) Pipeline {
	if len(args) == 1 {
		return args[0]
	}
	return Call(function, args...)
}

// IsNull returns the condition that a value is null or missing.
func IsNull(value Pipeline) Pipeline { return Call("kindIs", Quote("invalid"), value) }

var operators = map[token.Token]string{
	token.LAND: "and",
	token.LOR:  "or",
	token.NOT:  "not",
	token.EQL:  "eq",
	token.NEQ:  "ne",
	token.LSS:  "lt",
	token.LEQ:  "le",
	token.GTR:  "gt",
	token.GEQ:  "ge",
}

// Operate returns the condition that an operator makes of its operands.
func Operate(op token.Token, operands ...Pipeline) Pipeline { return Call(operators[op], operands...) }

// CompareNumber compares a value with a number. A template compares only numbers of one type.
func CompareNumber(op token.Token, value Pipeline, number float64) Pipeline {
	text := strconv.FormatFloat(number, 'f', -1, 64)
	if !strings.Contains(text, ".") {
		text += ".0"
	}
	return Operate(op, Call("float64", value), Pipeline(text))
}
