package helm

import (
	"go/token"
	"slices"

	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/config/condition"
	"github.com/bundle-gen/bundle-gen/generator/internal/config/offer"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/format/helm/template"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/plan"
)

// optionSwitches are the values by which an install asks for an option.
var optionSwitches = map[offer.Option]string{
	offer.AggregatedRoles: "rbac.aggregatedRoles",
	offer.InstallerRole:   "rbac.installerRole",
}

// read is a path of values that the config reads at a place.
type read struct {
	path object.Path
	pos  diag.Pos
}

// holds prints a condition, which the config has at pos, as a pipeline.
func (c *chart) holds(when *condition.Condition, pos diag.Pos) pipeline {
	switch {
	case when == nil:
		return template.True
	case when.Option != "":
		return c.read(optionSwitches[when.Option])
	case when.Operands == nil:
		return c.compare(when, pos)
	}
	var operands []pipeline
	for _, operand := range when.Operands {
		operands = append(operands, c.holds(operand, pos))
	}
	if when.Op == token.LOR {
		return template.Any(slices.Compact(operands)...)
	}
	return template.Operate(when.Op, operands...)
}

func (c *chart) compare(when *condition.Condition, pos diag.Pos) pipeline {
	subject := c.watched().Then("compact").Then("len")
	if when.Value != nil {
		subject = c.readOwn(when.Value)
		c.reads = append(c.reads, read{when.Value, pos})
	}
	switch {
	case when.Number != nil:
		return template.CompareNumber(when.Op, subject, *when.Number)
	case when.Op != token.ILLEGAL:
		return template.Operate(when.Op, c.asText(subject), template.Quote(when.Text))
	case c.typeAt(when.Value) == config.BooleanType:
		return subject
	}
	return c.apply("isSet", subject)
}

// readOwn reads a value, or a key of a map that a user may have set to null.
func (c *chart) readOwn(path object.Path) pipeline {
	if c.typeAt(path.Parent()) == config.MapType {
		return keyOf(reader(path.Parent()), path.Last())
	}
	return reader(path)
}

// keyOf reads a key of a map that may be null.
func keyOf(value pipeline, key string) pipeline {
	return template.Call("get", template.Call("default", "dict", value), template.Quote(key))
}

func (c *chart) typeAt(path object.Path) config.ValueType {
	if v := c.plan.Config.OwnValue(path); v != nil {
		return v.Type
	}
	return ""
}

// addConditions puts the plan's conditions on the objects, and on the rules of grants.
func (c *chart) addConditions() {
	for _, e := range c.entries {
		for _, when := range e.When {
			if when.Option != offer.ChartOnly { // each of those has a value of its own
				c.guard(e, c.holds(when, diag.Pos{}))
			}
		}
		if e.Conditional != nil && kinds.IsRole(e.Object.ID().GroupKind) {
			c.addConditionalRules(e)
		}
	}
}

func (c *chart) addConditionalRules(role *plan.Entry) {
	var rules []template.Node
	for _, r := range role.Conditional.Rules {
		var rule template.Node = template.Data{Node: object.From(r.Plain())}
		holds := c.holds(r.When, diag.Pos{})
		if r.When != nil && !slices.Contains(c.objects[role].guards, holds) {
			rule = template.When(holds, rule)
		}
		rules = append(rules, rule)
	}
	c.edit(role, func(d *draft) {
		list := template.NewList(rules...)
		list.Guarded = true // the role exists only while one of them does
		d.Set(list, "rules")
	})
}

// checkReads reports the config's conditions and actions that read no value.
func (c *chart) checkReads() {
	var paths []string
	for _, v := range c.values {
		paths = append(paths, dotted(v.path))
	}
	index := c.valueIndex()
	for _, r := range c.reads {
		if len(index.overlapping(r.path)) == 0 && r.path[0] != "global" {
			c.report.Errorf(r.pos, "the chart has no value %s%s", dotted(r.path), diag.Suggest(dotted(r.path), paths))
		}
	}
}
