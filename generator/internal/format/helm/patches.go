package helm

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"
	"text/template/parse"

	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/install"
	"github.com/bundle-gen/bundle-gen/generator/internal/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/plan"
)

// extendKey adds a value's pairs to a map of strings.
const extendKey = "$extend"

// chartPatch is an entry of chart.patches, with placeholders for its actions.
type chartPatch struct {
	config.ChartPatch
	pos       diag.Pos
	body      *object.Node
	condition string
	// perNamespace is set if an action reads $namespace.
	perNamespace bool
}

// addPatches applies chart.patches, to each object as each scope has it.
func (c *chart) addPatches() {
	for i, entry := range c.plan.Config.Chart.Patches {
		p := &chartPatch{ChartPatch: entry, pos: c.plan.Config.Pos(config.Item("chart.patches", i)), body: object.Copy(entry.Patch)}
		if entry.When != nil {
			p.condition = c.holds(entry.When, p.pos)
		}
		object.Walk(p.body, func(path object.Path, n *object.Node) bool {
			if strings.Contains(object.Text(n), "{{") {
				c.parseActions(p, n, path[len(path)-1] == extendKey)
			} else if len(path) > 0 && path[len(path)-1] == extendKey {
				c.report.Errorf(p.pos, "%s takes one action that gives a map, such as '{{ .Values.labels }}'", extendKey)
			}
			return true
		})
		var names []string
		matched := false
		for _, e := range c.entries {
			names = append(names, e.Object.ID().Kind+"/"+e.Object.Name())
			matched = c.patch(e, p) || matched
		}
		if !matched {
			c.report.Errorf(p.pos, "the patch matches nothing: the chart has no %s%s", p.Target, diag.Suggest(p.Target, names))
		}
	}
}

func (c *chart) patch(e *plan.Entry, p *chartPatch) (matched bool) {
	for _, in := range c.plan.Cases {
		v := e.Variants[in]
		if v == nil || p.Scope != "" && (p.Scope == install.ClusterScope) != (in == plan.ClusterWide) || !object.IDOf(v.Tree).Matches(p.Target) {
			continue
		}
		if matched = true; p.perNamespace && !v.PerNamespace {
			c.report.Errorf(p.pos, "$namespace is for objects that lie in each watched namespace, and %s does not; narrow the target, or add `scope: namespace`", object.IDOf(e.Object.Root))
		}
		c.edit(e, func(tree *object.Node) {
			if c.editing == in {
				c.mergeInto(tree, object.Copy(p.body), p)
			}
		})
	}
	return matched
}

// mergeInto merges maps by key, and lists by their items' names.
func (c *chart) mergeInto(into, from *object.Node, p *chartPatch) {
	for _, item := range object.Items(from) {
		if i := object.Named(into.Content, object.Text(item, "name")); i >= 0 && object.Text(item, "name") != "" {
			object.Delete(item, "name")
			c.mergeInto(into.Content[i], item, p)
		} else {
			into.Content = append(into.Content, p.instead(item, nil))
		}
	}
	for key, value := range object.Fields(from) {
		old := object.Get(into, key)
		if len(value.Content) > 0 && object.IsNull(old) {
			old = &object.Node{Kind: value.Kind, Tag: value.Tag}
			object.Set(into, old, key)
		}
		switch {
		case key == extendKey && p.condition != "":
			c.extensions[into] = append(c.extensions[into], call("and", p.condition, value.Value)+" | default dict")
		case key == extendKey:
			c.extensions[into] = append(c.extensions[into], value.Value)
		case len(value.Content) > 0 && old.Kind == value.Kind:
			c.mergeInto(old, value, p)
		case !object.IsNull(value):
			object.Set(into, p.instead(value, old), key)
		case p.condition == "":
			object.Delete(into, key)
		case old != nil:
			object.Set(into, when(call("not", p.condition), old), key)
		}
	}
}

// instead returns what stands where the patch puts n, and old was.
func (p *chartPatch) instead(n, old *object.Node) *object.Node {
	switch {
	case p.condition == "":
		return n
	case old == nil:
		return when(p.condition, n)
	}
	return either(when(p.condition, n), otherwise("", old))
}

// addExtensions extends the maps that no standard value has extended too.
func (c *chart) addExtensions() {
	for _, e := range c.entries {
		c.edit(e, func(tree *object.Node) {
			var paths []object.Path
			object.Walk(tree, func(path object.Path, n *object.Node) bool {
				if c.extensions[n] != nil {
					paths = append(paths, slices.Clone(path))
				}
				return len(c.extensions) > 0
			})
			for _, path := range paths {
				c.extendMap(tree, path)
			}
		})
	}
}

// parseActions turns a string with actions into a placeholder for its text, or
// for the bare result of its one action.
func (c *chart) parseActions(p *chartPatch, n *object.Node, bare bool) {
	tree := parse.New("patch")
	tree.Mode = parse.SkipFuncCheck
	_, err := tree.Parse(`{{ $namespace := "" }}`+n.Value, "", "", map[string]*parse.Tree{})
	var pieces []string
	for i := 1; err == nil && i < len(tree.Root.Nodes); i++ {
		switch node := tree.Root.Nodes[i].(type) {
		case *parse.TextNode:
			pieces = append(pieces, strconv.Quote(string(node.Text)))
		case *parse.ActionNode:
			c.anchor(p, node.Pipe)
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

func givesText(pipe *parse.PipeNode) bool {
	last := pipe.Cmds[len(pipe.Cmds)-1].Args[0].String()
	return last == "include" || last == "$namespace"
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
