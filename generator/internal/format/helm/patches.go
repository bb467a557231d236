package helm

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/config/offer"
	"github.com/bundle-gen/bundle-gen/generator/internal/config/patch"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/vet"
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
	var index object.NameIndex[*plan.Entry]
	var names []string
	for _, e := range c.entries {
		index.Add(e.Object.Name(), e)
		names = append(names, e.Object.ID().Kind+"/"+e.Object.Name())
	}
	for i, entry := range c.plan.Config.Chart.Patches {
		p := &chartPatch{ChartPatch: entry, pos: c.plan.Config.Pos(config.Item("chart.patches", i)), body: object.Copy(entry.Patch)}
		if entry.When != nil {
			p.condition = c.holds(entry.When, p.pos)
		}
		object.Walk(p.body, func(path object.Path, n *object.Node) bool {
			if len(path) > 0 && strings.Contains(path[len(path)-1], "{{") {
				c.report.Errorf(p.pos, "the key %s cannot hold an action; add such pairs with %s", path[len(path)-1], extendKey)
			}
			c.checkDirective(p, path, n)
			if strings.Contains(object.Text(n), "{{") {
				c.parseActions(p, n, path[len(path)-1] == extendKey)
			} else if len(path) > 0 && path[len(path)-1] == extendKey {
				c.report.Errorf(p.pos, "%s takes one action that gives a map, such as '{{ .Values.labels }}'", extendKey)
			}
			return true
		})
		matched := false
		for _, e := range index.Candidates(p.Target) {
			matched = c.patch(e, p) || matched
		}
		if !matched {
			c.report.Errorf(p.pos, "the patch matches nothing: the chart has no %s%s", p.Target, diag.Suggest(p.Target, names))
		}
	}
}

func (c *chart) patch(e *plan.Entry, p *chartPatch) (matched bool) {
	var offered, targeted cases
	for _, in := range c.plan.Cases {
		v := e.Variants[in]
		if v != nil {
			offered |= 1 << in
		}
		if v == nil || p.Scope != "" && (p.Scope == offer.ClusterScope) != (in == plan.ClusterWide) || !object.IDOf(v.Tree).Matches(p.Target) {
			continue
		}
		targeted |= 1 << in
		if p.perNamespace && !v.PerNamespace {
			c.report.Errorf(p.pos, "$namespace is for objects that lie in each watched namespace, and %s does not; narrow the target, or add `scope: namespace`", object.IDOf(e.Object.Root))
		}
		if p.deletesTarget() {
			continue
		}
		vet.Report(&object.Object{Root: v.Tree, Pos: p.place()}, vet.PatchFields(p.Patch, v.Tree), c.report)
		c.edit(e, func(tree *object.Node) {
			if c.editing == in {
				patching{c, p, e}.mergeMap(nil, tree, object.Copy(p.body))
			}
		})
	}
	if targeted != 0 && p.deletesTarget() {
		c.leaveOut(e, p, targeted, offered)
	}
	return targeted != 0
}

// place is the patch's position, in a form that does not give way to an object's lines.
func (p *chartPatch) place() diag.Pos {
	pos := p.pos
	pos.Via = cmp.Or(pos.Via, "the patch")
	return pos
}

func (p *chartPatch) deletesTarget() bool {
	return object.Text(p.body, patch.Directive) == patch.Delete
}

// leaveOut has an object exist only where the patch that deletes it does not hold.
func (c *chart) leaveOut(e *plan.Entry, p *chartPatch, targeted, offered cases) {
	c.report.Add(c.plan.CheckDeletion(e.Source, patch.Patch{Pos: p.pos}))
	var holds []string
	if targeted != offered {
		holds = append(holds, targeted.condition(offered))
	}
	if p.condition != "" {
		holds = append(holds, p.condition)
	}
	if len(holds) == 0 {
		c.guard(e, "false")
		return
	}
	c.guard(e, call("not", allOf(holds...)))
}

// checkDirective refuses the directives that a chart's patch does not have, and those that are out of place.
func (c *chart) checkDirective(p *chartPatch, path object.Path, n *object.Node) {
	if len(path) == 0 || !vet.IsDirective(path[len(path)-1], n) {
		return
	}
	switch key := path[len(path)-1]; {
	case key == extendKey:
	case key != patch.Directive:
		c.report.Errorf(p.pos, "a chart's patch has no %s; use %s, or move the patch to chartOnly.patches", key, patch.Directive)
	case !slices.Contains([]string{patch.Delete, patch.Replace, patch.Merge}, n.Value):
		c.report.Errorf(p.pos, "%s: unknown directive %q; write delete or replace", vet.Dotted(path), n.Value)
	case n.Value == patch.Replace && len(path) == 1:
		c.report.Errorf(p.pos, "a patch cannot replace a whole object; replace its fields")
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

// addExtensions extends the maps that no standard value has extended too. As the last
// to edit the objects, it also takes out the items that patches have removed.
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
			for unreached := range c.extensions {
				const hidden = "%s cannot extend a map in a list's item that is conditional, or that a value sets"
				c.report.Errorf(c.patched[unreached], hidden, extendKey)
			}
			clear(c.extensions)
			c.removeItems(tree)
			c.hoistCreated(tree)
		})
	}
}
