package valueuse

import (
	"slices"
	"strings"
	"text/template/parse"
)

// generated stands for the output of one of our own actions. Helm's parser takes it
// as a function, as a field and inside a string.
const generated = "generated_"

// AddTemplate adds what one of our templates reads: a text for Helm, with actions in [[ ]].
func (s *Set) AddTemplate(text string) {
	for _, tree := range s.parseAll(text, "[[", "]]") {
		var helm strings.Builder
		s.flatten(tree.Root, &helm)
		s.AddHelm(helm.String())
	}
}

// flatten writes the text that Helm may get, with every branch taken once.
func (s *Set) flatten(list *parse.ListNode, helm *strings.Builder) {
	if list == nil {
		return
	}
	branch := func(n *parse.BranchNode) {
		s.findValueCalls(n.Pipe)
		s.flatten(n.List, helm)
		s.flatten(n.ElseList, helm)
	}
	for _, node := range list.Nodes {
		switch n := node.(type) {
		case *parse.TextNode:
			helm.Write(n.Text)
		case *parse.ActionNode:
			s.findValueCalls(n.Pipe)
			helm.WriteString(outputOf(n.Pipe))
		case *parse.TemplateNode:
			s.findValueCalls(n.Pipe)
			helm.WriteString(generated)
		case *parse.IfNode:
			branch(&n.BranchNode)
		case *parse.WithNode:
			branch(&n.BranchNode)
		case *parse.RangeNode:
			branch(&n.BranchNode)
		}
	}
}

func outputOf(pipe *parse.PipeNode) string {
	if len(pipe.Decl) > 0 {
		return ""
	}
	if text, ok := pipe.Cmds[0].Args[0].(*parse.StringNode); ok && len(pipe.Cmds) == 1 {
		return text.Text
	}
	return generated
}

// findValueCalls adds the values that .Value and .ValueOf are asked for.
func (s *Set) findValueCalls(pipe *parse.PipeNode) {
	if pipe == nil {
		return
	}
	for i, command := range pipe.Cmds {
		for _, arg := range command.Args {
			if inner, ok := arg.(*parse.PipeNode); ok {
				s.findValueCalls(inner)
			}
		}
		if !isValueMethod(command.Args[0]) {
			continue
		}
		// The path is the last argument, which a pipe may hand in.
		args := command.Args
		if i > 0 {
			args = pipe.Cmds[i-1].Args[:1]
		}
		if path, ok := args[len(args)-1].(*parse.StringNode); ok {
			s.addWhole(strings.Split(path.Text, "."))
		} else {
			s.AddAll()
		}
	}
}

func isValueMethod(node parse.Node) bool {
	var steps []string
	switch n := node.(type) {
	case *parse.FieldNode:
		steps = n.Ident
	case *parse.VariableNode:
		steps = n.Ident
	}
	return slices.Contains(steps, "Value") || slices.Contains(steps, "ValueOf")
}
