package valueuse

import (
	"maps"
	"slices"
	"strings"
	"text/template/parse"
)

// term is what an expression stands for, as far as that matters here.
type term struct {
	// inValues is set for the values, or for what lies at path below them.
	inValues bool
	path     []string
	// literal is set for a string that is written out, which can be a key.
	literal *string
}

// scope is what the dot and the variables stand for.
type scope struct {
	dot       term
	variables map[string]term
}

// inner returns the scope of a block, whose variables end with it.
func (sc scope) inner() scope { return scope{dot: sc.dot, variables: maps.Clone(sc.variables)} }

// AddHelm adds what a text with Helm's actions reads.
func (s *Set) AddHelm(text string) {
	for _, tree := range s.parseAll(text, "{{", "}}") {
		s.list(tree.Root, scope{variables: map[string]term{}})
	}
}

func (s *Set) list(list *parse.ListNode, sc scope) {
	if list == nil {
		return
	}
	for _, node := range list.Nodes {
		switch n := node.(type) {
		case *parse.ActionNode:
			result := s.pipe(n.Pipe, sc)
			if len(n.Pipe.Decl) == 0 {
				s.consume(result) // it is printed
			}
		case *parse.TemplateNode:
			s.called = append(s.called, n.Name)
			s.consume(s.pipe(n.Pipe, sc))
		case *parse.IfNode:
			s.branch(&n.BranchNode, sc.inner())
		case *parse.WithNode:
			s.branch(&n.BranchNode, sc.inner())
		case *parse.RangeNode:
			s.branch(&n.BranchNode, sc.inner())
		}
	}
}

func (s *Set) branch(n *parse.BranchNode, sc scope) {
	subject := s.pipe(n.Pipe, sc)
	body := sc.inner()
	switch n.NodeType {
	case parse.NodeWith:
		body.dot = subject
	case parse.NodeRange:
		s.consume(subject)
		body.dot = term{}
	}
	s.list(n.List, body)
	s.list(n.ElseList, sc)
}

func (s *Set) pipe(pipe *parse.PipeNode, sc scope) term {
	if pipe == nil {
		return term{}
	}
	var piped []term
	for _, command := range pipe.Cmds {
		piped = []term{s.command(command, piped, sc)}
	}
	result := piped[0]
	for _, variable := range pipe.Decl {
		if pipe.IsAssign {
			s.consume(result) // which assignment holds later on is not known
			continue
		}
		// A variable is no literal, since it can be assigned again.
		sc.variables[variable.Ident[0]] = term{inValues: result.inValues, path: result.path}
	}
	return result
}

func (s *Set) command(command *parse.CommandNode, piped []term, sc scope) term {
	var args []term
	for _, arg := range command.Args[1:] {
		args = append(args, s.operand(arg, sc))
	}
	args = append(args, piped...)
	if function, ok := command.Args[0].(*parse.IdentifierNode); ok {
		return s.call(function.Ident, args)
	}
	result := s.operand(command.Args[0], sc)
	if len(args) > 0 && result.inValues { // a method of the values, such as .Values.Table
		s.AddAll()
	}
	s.consume(args...)
	return result
}

// call follows the functions that look up a key. Any other can read all of its arguments.
func (s *Set) call(function string, args []term) term {
	last := len(args) - 1
	switch {
	case (function == "index" || function == "get") && len(args) >= 2: // index MAP KEY...
		return s.lookUp(args[0], args[1:])
	case function == "hasKey" && len(args) == 2:
		s.lookUp(args[0], args[1:])
		return term{}
	case function == "dig" && len(args) >= 3: // dig KEY... DEFAULT MAP
		s.consume(args[last-1])
		return s.lookUp(args[last], args[:last-1])
	case function == "include" && len(args) > 0 && args[0].literal != nil:
		s.called = append(s.called, *args[0].literal)
	case function == "tpl" && len(args) > 0:
		if text := args[0].literal; text != nil {
			s.AddHelm(*text)
		} else {
			s.AddAll() // the user's text can read any value
		}
	}
	s.consume(args...)
	return term{}
}

func (s *Set) lookUp(from term, keys []term) term {
	s.consume(keys...)
	for _, key := range keys {
		if key.literal == nil {
			s.consume(from)
			return term{}
		}
		from = s.step(from, *key.literal)
	}
	return from
}

func (s *Set) operand(node parse.Node, sc scope) term {
	switch n := node.(type) {
	case *parse.StringNode:
		return term{literal: &n.Text}
	case *parse.DotNode:
		return sc.dot
	case *parse.FieldNode:
		return s.step(sc.dot, n.Ident...)
	case *parse.VariableNode:
		return s.step(sc.variables[n.Ident[0]], n.Ident[1:]...)
	case *parse.ChainNode:
		return s.step(s.operand(n.Node, sc), n.Field...)
	case *parse.PipeNode:
		return s.pipe(n, sc)
	}
	return term{}
}

// step returns what lies at the keys below a term. Helpers get the root context under
// all sorts of names, so the key Values of anything else counts as the chart's.
func (s *Set) step(from term, keys ...string) term {
	for _, key := range keys {
		switch {
		case !from.inValues:
			from = term{inValues: key == "Values"}
		case key == "AsMap" && len(from.path) == 0:
			// Helm's method gives the same values.
		case strings.Contains(key, generated):
			s.consume(from)
			from = term{}
		default:
			from.path = append(slices.Clone(from.path), key)
			s.AddPath(from.path)
		}
	}
	return from
}

// consume records that the terms go where they can no longer be followed.
func (s *Set) consume(terms ...term) {
	for _, t := range terms {
		if t.inValues {
			s.addWhole(t.path)
		}
	}
}
