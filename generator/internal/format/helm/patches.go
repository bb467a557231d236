package helm

import (
	"slices"
	"strings"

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
			if len(path) > 0 && strings.Contains(path[len(path)-1], "{{") {
				c.report.Errorf(p.pos, "the key %s cannot hold an action; add such pairs with %s", path[len(path)-1], extendKey)
			}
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
	c.patched[into] = p.pos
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
			c.checkContainers(key, old, value, p)
			c.mergeInto(old, value, p)
		case !object.IsNull(value):
			if value.Tag == tagInline && old != nil && !isPlaceholder(old) && !object.IsString(old) {
				c.report.Errorf(p.pos, "an action gives text, and %s is none; use a value with `field`", key)
			}
			object.Set(into, p.instead(value, old), key)
			c.patched[object.Get(into, key)] = p.pos
		case p.condition == "":
			object.Delete(into, key)
		case old != nil:
			object.Set(into, when(call("not", p.condition), old), key)
		}
	}
}

// checkContainers catches a mistyped name, which would add a container.
func (c *chart) checkContainers(key string, old, patched *object.Node, p *chartPatch) {
	for _, item := range object.Items(patched) {
		if name := object.Text(item, "name"); strings.HasSuffix(key, "ontainers") && object.Named(old.Content, name) < 0 && object.Get(item, "image") == nil {
			c.report.Errorf(p.pos, "the patch adds the container %q without an image; give it one, or correct its name", name)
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
