package template

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// Pipelines read from $, so that they hold wherever they come to stand. This file
// turns them into what people write, once their place is known.

// rewrite returns the pipeline with each field and variable replaced, such as $.Values.a. Strings stay.
func (p Pipeline) rewrite(replace func(operand Pipeline) Pipeline) Pipeline {
	var out strings.Builder
	for rest := string(p); rest != ""; {
		next := strings.IndexAny(rest, "$\"`'")
		if next < 0 {
			out.WriteString(rest)
			break
		}
		out.WriteString(rest[:next])
		rest = rest[next:]

		word, err := strconv.QuotedPrefix(rest)
		if err == nil {
			out.WriteString(word)
		} else {
			word = rest[:len(rest)-len(strings.TrimLeftFunc(rest[1:], isInOperand))]
			out.WriteString(string(replace(Pipeline(word))))
		}
		rest = rest[len(word):]
	}
	return Pipeline(out.String())
}

func isInOperand(r rune) bool {
	return r == '.' || r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r)
}

// fromDot returns the pipeline for a place where the dot is the root.
func (p Pipeline) fromDot() Pipeline {
	return p.rewrite(func(operand Pipeline) Pipeline {
		if operand == Root {
			return Dot
		}
		if field, isOfRoot := strings.CutPrefix(string(operand), "$."); isOfRoot {
			return Pipeline("." + field)
		}
		return operand
	})
}

// asWith returns `with VALUE` for an `if VALUE` around one action that writes the value.
func asWith(n *If) (With, bool) {
	value := n.Branches[0].Condition
	if !n.isPlain() || !strings.HasPrefix(string(value), "$.") || strings.Contains(string(value), " ") {
		return With{}, false
	}
	isWritten := false
	toDot := func(p Pipeline) Pipeline {
		return p.rewrite(func(operand Pipeline) Pipeline {
			if operand != value {
				return operand
			}
			isWritten = true
			return Dot
		})
	}
	var body Node
	switch n := n.Branches[0].Body.(type) {
	case Text:
		body = Text{toDot(n.Pipeline)}
	case Inline:
		body = Inline{toDot(n.Pipeline)}
	case Block:
		body = Block{toDot(n.Pipeline)}
	case Splice:
		body = Splice{toDot(n.Pipeline)}
	}
	return With{value, body}, isWritten
}

// nesting has an item for each action that is open, which says whether it moved the dot.
type nesting []bool

func (n nesting) isDotRoot() bool { return !slices.Contains(n, true) }

// after returns the nesting that follows an action.
func (n nesting) after(keyword string) nesting {
	switch word, _, _ := strings.Cut(keyword, " "); word {
	case "if":
		return append(n, false)
	case "with", "range":
		return append(n, true)
	case "end":
		return n[:len(n)-1]
	}
	return n
}
