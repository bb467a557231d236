package helm

import (
	"bytes"
	"errors"
	"maps"
	"slices"
	"strings"
	"sync"
	"text/template/parse"

	"github.com/Masterminds/sprig/v3"

	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/config/patch"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/format/helm/cases"
	"github.com/bundle-gen/bundle-gen/generator/internal/format/helm/template"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/vet"
)

// inclusion is a helper that the config includes at a place.
type inclusion struct {
	name string
	pos  diag.Pos
}

func hasAction(text string) bool { return strings.Contains(text, "{{") }

// readPatch checks a patch, and parses its actions.
func (c *chart) readPatch(written config.ChartPatch, pos diag.Pos) *chartPatch {
	p := &chartPatch{ChartPatch: written, pos: pos, texts: map[string]pipeline{}, maps: map[string]pipeline{}}
	if written.When != nil {
		p.condition = c.holds(written.When, pos)
	}
	object.Walk(written.Patch, func(path object.Path, n *object.Node) bool {
		key, isAction := path.Last(), hasAction(object.Text(n))
		if hasAction(key) {
			c.report.Errorf(pos, "the key %s cannot contain an action; add such pairs with %s", key, extendKey)
		}
		c.checkDirective(p, path, n)
		var err error
		switch {
		case key == extendKey && !isAction:
			c.report.Errorf(pos, "%s takes one action that gives a map, such as '{{ .Values.labels }}'", extendKey)
		case key == extendKey:
			p.maps[n.Value], err = c.parseMap(p, n.Value)
		case isAction:
			p.texts[n.Value], err = c.parseText(p, n.Value)
		}
		if err != nil {
			c.report.Errorf(pos, "cannot use %q: %w", n.Value, err)
		}
		return true
	})
	return p
}

// checkDirective refuses the directives that a chart's patch does not have, and those that are out of place.
func (c *chart) checkDirective(p *chartPatch, path object.Path, n *object.Node) {
	switch key := path.Last(); {
	case !vet.IsDirective(key, n) || key == extendKey:
	case key != patch.Directive:
		c.report.Errorf(p.pos, "a chart's patch has no %s; use %s, or move the patch to chartOnly.patches",
			key, patch.Directive)
	case !slices.Contains([]string{patch.Delete, patch.Replace, patch.Merge}, n.Value):
		c.report.Errorf(p.pos, "%s: unknown directive %q; write delete or replace", vet.Dotted(path), n.Value)
	case n.Value == patch.Replace && len(path) == 1:
		c.report.Errorf(p.pos, "a patch cannot replace a whole object; replace its fields")
	}
}

var errNoAction = errors.New("it must be one action")

// parseText returns the pipeline that gives the text of a string with actions.
func (c *chart) parseText(p *chartPatch, text string) (pipeline, error) {
	nodes, err := c.parseActions(p, text)
	if err != nil {
		return "", err
	}
	var pieces []pipeline
	for _, node := range nodes {
		action, isAction := node.(*parse.ActionNode)
		switch {
		case !isAction:
			pieces = append(pieces, template.Quote(node.String()))
		case slices.Contains([]string{"include", string(cases.ThisNamespace)}, lastWord(action.Pipe)):
			// These give text already.
			pieces = append(pieces, pipeline(action.Pipe.String()))
		default:
			pieces = append(pieces, c.asText(pipeline(action.Pipe.String())))
		}
	}
	return template.Join(pieces...), nil
}

// parseMap returns the pipeline of a string that is one action, which gives a map.
func (c *chart) parseMap(p *chartPatch, text string) (pipeline, error) {
	nodes, err := c.parseActions(p, text)
	if err != nil {
		return "", err
	}
	action, isAction := nodes[0].(*parse.ActionNode)
	if !isAction || len(nodes) > 1 {
		return "", errNoAction
	}
	path, isValue := strings.CutPrefix(action.Pipe.String(), "$.Values.")
	if known := c.typeAt(strings.Split(path, ".")); isValue && known != "" && known != config.MapType {
		return "", errors.New(extendKey + " takes a map")
	}
	return pipeline(action.Pipe.String()), nil
}

// parseActions returns the texts and the plain actions of a string, which is not empty of both.
func (c *chart) parseActions(p *chartPatch, text string) ([]parse.Node, error) {
	const declaration = `{{ ` + string(cases.ThisNamespace) + ` := "" }}`
	tree, err := parse.New("patch").Parse(declaration+text, "", "", map[string]*parse.Tree{}, helmFunctions())
	if err != nil {
		return nil, err
	}
	nodes := tree.Root.Nodes[1:]
	if len(nodes) == 0 {
		return nil, errNoAction
	}
	for _, node := range nodes {
		switch node := node.(type) {
		case *parse.TextNode:
		case *parse.ActionNode:
			c.anchor(p, node.Pipe)
			if last := lastWord(node.Pipe); last == "quote" || last == "squote" {
				return nil, errors.New("the text is quoted for you; remove " + last)
			}
		default:
			return nil, errors.New("only plain actions are allowed; use `when:` in place of if")
		}
	}
	return nodes, nil
}

// lastWord returns the function that gives a pipeline's result.
func lastWord(pipe *parse.PipeNode) string { return pipe.Cmds[len(pipe.Cmds)-1].Args[0].String() }

// helmFunctions are the names that Helm's templates know.
var helmFunctions = sync.OnceValue(func() map[string]any {
	const ofGo = "and call html index slice js len not or print printf println urlquery eq ge gt le lt ne"
	const ofHelm = "include tpl required lookup toToml fromToml " +
		"toYaml mustToYaml toYamlPretty fromYaml fromYamlArray fromJsonArray"
	functions := sprig.GenericFuncMap()
	for name := range strings.FieldsSeq(ofGo + " " + ofHelm) {
		functions[name] = true
	}
	return functions
})

// anchor makes a pipeline read from the root, since the chart moves the dot, and records what it reads.
func (c *chart) anchor(p *chartPatch, pipe *parse.PipeNode) {
	for _, command := range pipe.Cmds {
		for i, arg := range command.Args {
			command.Args[i] = c.anchored(p, arg)
		}
		if len(command.Args) < 2 || command.Args[0].String() != "include" {
			continue
		}
		if name, isLiteral := command.Args[1].(*parse.StringNode); isLiteral {
			c.includes = append(c.includes, inclusion{name.Text, p.pos})
		}
	}
}

func (c *chart) anchored(p *chartPatch, arg parse.Node) parse.Node {
	root := []string{string(template.Root)}
	switch arg := arg.(type) {
	case *parse.PipeNode:
		c.anchor(p, arg)
	case *parse.ChainNode:
		arg.Node = c.anchored(p, arg.Node)
	case *parse.DotNode:
		return &parse.VariableNode{Ident: root}
	case *parse.FieldNode:
		return c.anchored(p, &parse.VariableNode{Ident: append(root, arg.Ident...)})
	case *parse.VariableNode:
		p.perNamespace = p.perNamespace || arg.Ident[0] == string(cases.ThisNamespace)
		if len(arg.Ident) > 2 && arg.Ident[1] == "Values" {
			c.reads = append(c.reads, read{arg.Ident[2:], p.pos})
		}
	}
	return arg
}

// checkIncludes reports the helpers that a patch includes, and that the chart lacks.
func (c *chart) checkIncludes() {
	definesNothing := func(text []byte) bool { return !bytes.Contains(text, []byte(`define "`)) }
	files := slices.DeleteFunc(slices.Collect(maps.Values(c.Files)), definesNothing)
	for _, included := range c.includes {
		defines := func(text []byte) bool { return bytes.Contains(text, []byte("define "+template.Quote(included.name))) }
		if strings.HasPrefix(included.name, c.name+".") && !slices.ContainsFunc(files, defines) {
			c.report.Errorf(included.pos, "the chart has no helper %s; fullname and appName need `names: release`",
				included.name)
		}
	}
}
