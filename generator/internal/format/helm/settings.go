package helm

import (
	"slices"
	"strconv"

	"github.com/bundle-gen/bundle-gen/generator/internal/bundle"
	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/object"
)

// setting is the pipelines that read one of the service's own values.
type setting struct {
	bundle.Tie
	read, items, joined string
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

func (c *chart) tieFlag(s setting) {
	flag := strconv.Quote(s.Flag + "=")
	arg := when(s.joined, quoted(call("print", flag, s.joined)))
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
	arg = c.under(s, arg)
	previous := c.lastFlag[s.In.Node()]
	c.lastFlag[s.In.Node()] = arg
	isDefault := func(n *object.Node) bool { return slices.Contains(s.DefaultArgs(), object.Text(n)) }
	c.editAt(c.placeOf(*s.In), nil, func(tree *object.Node, path object.Path) {
		container := object.Get(tree, path...)
		list, at := bundle.FindWord(container, isDefault)
		if list == "" {
			list, at = bundle.FindWord(container, func(n *object.Node) bool { return n == previous })
			at++
		}
		if list == "" {
			list, at = bundle.FlagPlace(container)
		}
		replaceFrom(container, list, at, arg, isDefault)
	})
}

func (c *chart) tieEnv(s setting) {
	isDefault := func(n *object.Node) bool {
		for _, variable := range s.Variables() {
			if object.Text(n, "name") == variable.Name {
				return true
			}
		}
		return false
	}
	if s.Steady {
		c.editAt(c.placeOf(*s.In), object.Path{"env"}, func(tree *object.Node, path object.Path) {
			for _, env := range object.Items(tree, path...) {
				if isDefault(env) {
					object.Set(env, quoted(s.joined), "value")
				}
			}
		})
		return
	}
	variable := object.Map()
	object.Set(variable, object.String(s.Env), "name")
	object.Set(variable, quoted(s.joined), "value")
	if s.PerKey() {
		object.Set(variable, quoted(s.keyVariable()), "name")
		object.Set(variable, quoted("."), "value")
		variable = ranging(s.items, variable)
	}
	variable = c.under(s, variable)
	previous := c.lastEnv[s.In.Node()]
	c.lastEnv[s.In.Node()] = variable
	c.editAt(c.placeOf(*s.In), nil, func(tree *object.Node, path object.Path) {
		env := object.Items(tree, path.At("env")...)
		at := slices.IndexFunc(env, isDefault)
		if i := slices.Index(env, previous); at < 0 && i >= 0 {
			at = i + 1
		} else if at < 0 {
			at = len(env)
		}
		replaceFrom(object.Get(tree, path...), "env", at, variable, isDefault)
	})
}

// replaceFrom puts n into a container's list, in place of the items that it stands for.
func replaceFrom(container *object.Node, list string, at int, n *object.Node, replaced func(*object.Node) bool) {
	items := object.Items(container, list)
	object.Set(container, object.List(slices.Concat(items[:at], []*object.Node{n}, slices.DeleteFunc(slices.Clone(items[at:]), replaced))...), list)
}
