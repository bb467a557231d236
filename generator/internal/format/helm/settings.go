package helm

import (
	"strconv"

	"github.com/bundle-gen/bundle-gen/generator/internal/bundle"
	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

// setting is the pipelines that read one of the service's own values.
type setting struct {
	*bundle.Tie
	read, items, joined string
}

func (c *chart) settingOf(t *bundle.Tie) setting {
	s := setting{Tie: t, read: reader(t.Keys())}
	s.items = call("include "+c.helper("items"), s.read) + " | fromJsonArray"
	s.joined = c.asText(s.read)
	if t.IsCollection() {
		s.joined = s.items + " | join " + strconv.Quote(t.Separator())
	}
	return s
}

// keyVariable names the variable of the key=value that is the dot.
func (s setting) keyVariable() string {
	return call("print", strconv.Quote(s.Env+"_"), `splitList "=" . | first | upper`)
}

// under puts a value's condition on its flag or variable.
func (c *chart) under(s setting, n *object.Node) *object.Node {
	if s.When == nil {
		return n
	}
	return when(c.holds(s.When, s.Pos), n)
}

// replacement is a value's action, and the texts of the defaults that it stands for.
type replacement struct {
	action   *object.Node
	defaults []string
}

// tieSettings puts actions in the place of the defaults' flags and variables in one container.
func (c *chart) tieSettings(ties []*bundle.Tie) {
	var flags, variables []replacement
	steady := map[string]string{} // the text of each variable that is always there
	for _, t := range ties {
		s := c.settingOf(t)
		if t.Flag != "" {
			flags = append(flags, replacement{c.flagOf(s), t.DefaultArgs()})
		}
		if t.Steady {
			steady[t.Env] = c.mirroredValue(t.Env, s.joined)
		} else if t.Env != "" {
			variables = append(variables, c.variableOf(s))
		}
	}

	c.editAt(c.placeOf(*ties[0].In), nil, func(tree *object.Node, path object.Path) {
		container := object.Get(tree, path...)
		list, index := bundle.FlagPlace(container)
		words := spotsOf(container, nil, "command", "args")
		bundle.Splice(container, runsOf(flags, words), bundle.Spot{List: list, Index: index})

		env := object.Items(container, "env")
		for _, variable := range env {
			if text, ok := steady[object.Text(variable, "name")]; ok {
				object.Set(variable, quoted(text), "value")
			}
		}
		names := spotsOf(container, object.Path{"name"}, "env")
		bundle.Splice(container, runsOf(variables, names), bundle.Spot{List: "env", Index: len(env)})
	})
}

// spotsOf finds the items of a container's lists by their text at a path.
func spotsOf(container *object.Node, key object.Path, lists ...string) map[string][]bundle.Spot {
	spots := map[string][]bundle.Spot{}
	for _, list := range lists {
		for i, item := range object.Items(container, list) {
			text := object.Text(item, key...)
			spots[text] = append(spots[text], bundle.Spot{List: list, Index: i})
		}
	}
	return spots
}

func runsOf(replacements []replacement, spots map[string][]bundle.Spot) []bundle.Run {
	runs := make([]bundle.Run, len(replacements))
	for i, r := range replacements {
		runs[i].Items = []*object.Node{object.Copy(r.action)}
		for _, text := range r.defaults {
			runs[i].Replaces = append(runs[i].Replaces, spots[text]...)
		}
	}
	return runs
}

func (c *chart) flagOf(s setting) *object.Node {
	flag := strconv.Quote(s.Flag + "=")
	arg := when(s.joined, quoted(call("print", flag, c.mirroredValue(s.Flag, s.joined))))
	switch {
	case s.PerKey():
		arg = ranging(s.items, group(object.String(s.Flag), quoted(call("print", `"$("`, s.keyVariable(), `")"`))))
	case s.ViaEnv:
		arg = group(object.String(s.Flag), object.String("$("+s.Env+")"))
	case s.Type == config.BooleanType && !s.Explicit:
		arg = when(s.read, object.String(s.Flag))
	case s.Type == config.BooleanType:
		arg = quoted(call("print", flag, s.joined))
	case s.IsCollection() && s.Join == "":
		arg = ranging(s.items, quoted(call("print", flag, ".")))
	}
	return c.under(s, arg)
}

func (c *chart) variableOf(s setting) replacement {
	variable := object.Map()
	if s.PerKey() {
		object.Set(variable, quoted(s.keyVariable()), "name")
		object.Set(variable, quoted("."), "value")
		variable = ranging(s.items, variable)
	} else {
		object.Set(variable, object.String(s.Env), "name")
		object.Set(variable, quoted(c.mirroredValue(s.Env, s.joined)), "value")
	}
	r := replacement{action: c.under(s, variable)}
	for _, each := range s.Variables() {
		r.defaults = append(r.defaults, each.Name)
	}
	return r
}
