package helm

import (
	"bytes"
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"
	"sync"
	"text/template/parse"

	"github.com/Masterminds/sprig/v3"

	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

// parseActions turns a string with actions into a placeholder for its text, or
// for the bare result of its one action.
func (c *chart) parseActions(p *chartPatch, n *object.Node, bare bool) {
	tree := parse.New("patch")
	_, err := tree.Parse(`{{ $namespace := "" }}`+n.Value, "", "", map[string]*parse.Tree{}, helmFunctions())
	var pieces []string
	for i := 1; err == nil && i < len(tree.Root.Nodes); i++ {
		switch node := tree.Root.Nodes[i].(type) {
		case *parse.TextNode:
			pieces = append(pieces, strconv.Quote(string(node.Text)))
		case *parse.ActionNode:
			c.anchor(p, node.Pipe)
			if last := lastWord(node.Pipe); last == "quote" || last == "squote" {
				err = errors.New("the text is quoted for you; remove " + last)
			} else if path, ok := strings.CutPrefix(node.Pipe.String(), "$.Values."); ok && bare && !slices.Contains([]config.ValueType{"", config.MapType}, c.typeAt(strings.Split(path, "."))) {
				err = errors.New(extendKey + " takes a map")
			}
			if pieces = append(pieces, node.Pipe.String()); !bare && !givesText(node.Pipe) {
				pieces[len(pieces)-1] = c.asText(node.Pipe.String())
			}
		default:
			err = errors.New("only plain actions are allowed; use `when:` in place of if")
		}
	}
	switch {
	case err != nil || len(pieces) == 0 || bare && len(pieces) > 1:
		c.report.Errorf(p.pos, "cannot use %q: %w", n.Value, cmp.Or(err, errors.New("it must be one action")))
	case bare:
		*n = *inline(pieces[0])
	case len(pieces) == 1:
		*n = *quoted(pieces[0])
	default:
		*n = *quoted(call("print", pieces...))
	}
}

func lastWord(pipe *parse.PipeNode) string { return pipe.Cmds[len(pipe.Cmds)-1].Args[0].String() }

func givesText(pipe *parse.PipeNode) bool {
	return lastWord(pipe) == "include" || lastWord(pipe) == "$namespace"
}

// helmFunctions are the names that Helm's templates know.
var helmFunctions = sync.OnceValue(func() map[string]any {
	functions := sprig.GenericFuncMap()
	for name := range strings.FieldsSeq(`and call html index slice js len not or print printf println urlquery eq ge gt le lt ne
		include tpl required lookup toToml fromToml toYaml mustToYaml toYamlPretty fromYaml fromYamlArray fromJsonArray`) {
		functions[name] = true
	}
	return functions
})

// checkIncludes reports the helpers that a patch includes, and that the chart lacks.
func (c *chart) checkIncludes() {
	for _, included := range c.includes {
		name, defined := included.path[0], false
		for _, text := range c.Files {
			defined = defined || bytes.Contains(text, []byte("define "+strconv.Quote(name)))
		}
		if !defined && strings.HasPrefix(name, c.name+".") {
			c.report.Errorf(included.pos, "the chart has no helper %s; fullname and appName need `names: release`", name)
		}
	}
}

// anchor makes a pipeline read from the root, since the chart moves the dot, and
// records what it reads.
func (c *chart) anchor(p *chartPatch, pipe *parse.PipeNode) {
	for _, command := range pipe.Cmds {
		for i := range command.Args {
			switch arg := command.Args[i].(type) {
			case *parse.PipeNode:
				c.anchor(p, arg)
			case *parse.ChainNode:
				if inner, ok := arg.Node.(*parse.PipeNode); ok {
					c.anchor(p, inner)
				}
			case *parse.StringNode:
				if i == 1 && command.Args[0].String() == "include" {
					c.includes = append(c.includes, use{object.Path{arg.Text}, p.pos})
				}
			case *parse.DotNode:
				command.Args[i] = &parse.VariableNode{Ident: []string{"$"}}
			case *parse.FieldNode:
				command.Args[i] = &parse.VariableNode{Ident: append([]string{"$"}, arg.Ident...)}
			}
			if variable, ok := command.Args[i].(*parse.VariableNode); ok {
				p.perNamespace = p.perNamespace || variable.Ident[0] == "$namespace"
				if len(variable.Ident) > 2 && variable.Ident[1] == "Values" {
					c.uses = append(c.uses, use{variable.Ident[2:], p.pos})
				}
			}
		}
	}
}
