package helm

import (
	"cmp"
	"slices"

	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/config/patch"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/format/helm/cases"
	"github.com/bundle-gen/bundle-gen/generator/internal/format/helm/template"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/stored"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/vet"
	"github.com/bundle-gen/bundle-gen/generator/internal/plan"
)

// extendKey adds a value's pairs to a map of strings.
const extendKey = "$extend"

// chartPatch is an entry of chart.patches.
type chartPatch struct {
	config.ChartPatch
	pos diag.Pos
	// condition is empty for a patch that always holds.
	condition pipeline
	// texts and maps are what each string with actions gives: as a field's text, and after extendKey.
	texts, maps map[string]pipeline
	// perNamespace is set if an action reads $namespace.
	perNamespace bool
}

// patchMarks is what chart.patches have done to a draft.
type patchMarks struct {
	// patched has the patch behind each slot that one changed.
	patched map[*template.Slot]diag.Pos
	// extensions are the pipelines that they add to maps of strings.
	extensions []extension
	// removedWhen has the conditions under which they take a list's item out.
	removedWhen map[*template.Slot][]pipeline
	// created has the maps and lists that they add under a condition.
	created map[*template.Slot]bool
}

type extension struct {
	into  *template.Slot
	pairs pipeline
}

// takeExtensions returns those of a map, which are then the caller's to add.
func (m *patchMarks) takeExtensions(into *template.Slot) []pipeline {
	var taken []pipeline
	m.extensions = slices.DeleteFunc(m.extensions, func(x extension) bool {
		if x.into == into {
			taken = append(taken, x.pairs)
		}
		return x.into == into
	})
	return taken
}

// addPatches applies chart.patches, to each object as each scope has it.
func (c *chart) addPatches() {
	var names object.Index[*plan.Entry]
	byCase := map[plan.Case]*object.Index[*plan.Entry]{}
	for _, in := range c.plan.Cases {
		byCase[in] = new(object.Index[*plan.Entry])
	}
	for _, e := range c.entries {
		names.Add(e.Object.ID(), e)
		for _, in := range c.casesOf(e) {
			byCase[in].Add(e.Variants[in].ID(), e)
		}
	}

	patches := map[*plan.Entry][]targeting{}
	for i, written := range c.plan.Config.Chart.Patches {
		p := c.readPatch(written, c.plan.Config.Pos(config.Item("chart.patches", i)))
		targets := map[*plan.Entry][]plan.Case{}
		for _, in := range c.plan.Cases {
			for _, e := range byCase[in].Select(object.Selector(p.Target)) {
				if p.Scope == "" || p.Scope == in.Scope() {
					targets[e] = append(targets[e], in)
				}
			}
		}
		if len(targets) == 0 {
			const nothing = "the patch matches nothing: the chart has no %s%s"
			c.report.Errorf(p.pos, nothing, p.Target, diag.Suggest(p.Target, names.Labels()))
		}
		for e, targeted := range targets {
			patches[e] = append(patches[e], targeting{p, targeted})
		}
	}

	altered := plan.Altered{}
	for _, e := range c.entries {
		if len(patches[e]) == 0 {
			continue
		}
		c.patch(e, patches[e])
		if plan.Confines(e.Object.ID().GroupKind) {
			altered[e] = c.alterationOf(e, patches[e])
		}
	}
	if !c.report.Failed() {
		c.plan.CheckAltered(altered, c.report)
	}
}

// targeting is a patch, and the cases in which it names an entry.
type targeting struct {
	*chartPatch
	cases []plan.Case
}

func (c *chart) patch(e *plan.Entry, patches []targeting) {
	for _, p := range patches {
		for _, in := range p.cases {
			c.checkTarget(e, e.Variants[in], p.chartPatch)
		}
		if p.deletesTarget() {
			c.leaveOut(e, p)
		}
	}
	c.edit(e, func(d *draft) {
		for _, p := range patches {
			if slices.Contains(p.cases, d.in) && !p.deletesTarget() {
				patching{p.chartPatch, d, &c.objects[e].claims, c.report}.apply()
			}
		}
		isExtended := func(s *template.Slot) bool {
			return slices.ContainsFunc(d.extensions, func(x extension) bool { return x.into == s })
		}
		d.Normalise(stored.Form(template.Outline(d.Value)), isExtended)
	})
}

func (c *chart) checkTarget(e *plan.Entry, v *plan.Variant, p *chartPatch) {
	if p.perNamespace && !v.PerNamespace {
		const once = "$namespace is for objects that are in each watched namespace, and %s is not; " +
			"narrow the target, or add `scope: namespace`"
		c.report.Errorf(p.pos, once, e.Object.ID())
	}
	if !p.deletesTarget() {
		pos := p.pos
		pos.Via = cmp.Or(pos.Via, "the patch") // so that it does not give way to the object's lines
		vet.Report(&object.Object{Root: v.Tree, Pos: pos}, vet.PatchFields(p.Patch, v.Tree), c.report)
	}
}

// alterationOf returns an entry as it would be if every condition of its patches held, for the plan to check.
func (c *chart) alterationOf(e *plan.Entry, patches []targeting) *plan.Alteration {
	altered := &plan.Alteration{Pos: patches[len(patches)-1].pos}
	for _, in := range c.casesOf(e) {
		d := newDraft(e, in)
		for _, p := range patches {
			switch {
			case !slices.Contains(p.cases, in):
			case p.deletesTarget():
				// Under a condition, the user may well bring their own.
				altered.Deleted[in] = altered.Deleted[in] || p.condition == ""
			default:
				// Its actions stay text, and its faults are reported when the template is made.
				always := &chartPatch{ChartPatch: p.ChartPatch, pos: p.pos}
				patching{always, d, new(pathIndex[claim]), new(diag.Report)}.apply()
			}
		}
		// What an action gives is known only when the chart is rendered, and is checked then.
		for pinned := range d.pins {
			if holdsActions(pinned) {
				pinned.Set(template.Data{Node: pinned.Source})
			}
		}
		altered.Trees[in] = template.Outline(d.Value)
	}
	return altered
}

func holdsActions(slot *template.Slot) bool {
	found := false
	slot.Walk(func(s *template.Slot) { found = found || hasAction(s.Text()) })
	return found
}

func (p *chartPatch) deletesTarget() bool {
	return object.Text(p.Patch, patch.Directive) == patch.Delete
}

// leaveOut has an object exist only where the patch that deletes it does not hold.
func (c *chart) leaveOut(e *plan.Entry, p targeting) {
	c.report.Add(c.plan.CheckDeletion(e.Source, p.pos))
	var holds []pipeline
	if targeted, offered := cases.Of(p.cases...), cases.Of(c.casesOf(e)...); targeted != offered {
		holds = append(holds, cases.Tell(targeted, offered))
	}
	if p.condition != "" {
		holds = append(holds, p.condition)
	}
	if len(holds) == 0 {
		c.guard(e, template.False)
	} else {
		c.guard(e, template.Not(template.All(holds...)))
	}
}

// refusePatched reports a patch that changes the field of a standard value, which would overwrite it.
func (c *chart) refusePatched(d *draft, field *template.Slot, t tied) {
	if pos, isPatched := d.patched[field]; isPatched {
		const claimed = "the patch changes %s, which the value %s sets; change that value's default with `patches:` instead"
		c.report.Errorf(pos, claimed, t.path.Pointer(), t.name)
	}
}

// addExtensions extends the maps that no standard value has extended too. As the last
// to edit them, it also settles when the maps and lists that patches added exist.
func (c *chart) addExtensions() {
	for _, e := range c.entries {
		c.edit(e, func(d *draft) {
			for len(d.extensions) > 0 {
				c.extendSlot(d, d.extensions[0].into, nil)
			}
			for slot := range d.created {
				d.hoistCreated(slot)
			}
		})
	}
}

// hoistCreated has a map that a patch added exist only while something in it does, at any depth.
// The writer does so for one level, and would leave the map above that null.
func (d *draft) hoistCreated(slot *template.Slot) {
	for _, field := range slot.Fields() {
		if d.created[field] {
			d.hoistCreated(field)
			field.Value = template.Hoist(field.Value)
		}
	}
}
