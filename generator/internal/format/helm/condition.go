package helm

import (
	"go/token"
	"slices"
	"strconv"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/config/condition"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

var operators = map[token.Token]string{
	token.LAND: "and", token.LOR: "or", token.NOT: "not",
	token.EQL: "eq", token.NEQ: "ne", token.LSS: "lt", token.LEQ: "le", token.GTR: "gt", token.GEQ: "ge",
}

// use is a path of values that the config reads at a place.
type use struct {
	path object.Path
	pos  diag.Pos
}

// holds is the pipeline that gives what Condition.Holds does.
func (c *chart) holds(when *condition.Condition, pos diag.Pos) string {
	if when == nil {
		return "true"
	}
	if when.Operands != nil {
		var operands []string
		for _, operand := range when.Operands {
			operands = append(operands, c.holds(operand, pos))
		}
		return call(operators[when.Op], operands...)
	}
	subject := c.include("watched") + ` | splitList "," | compact | len`
	if when.Value != nil {
		subject, c.uses = c.readOwn(when.Value), append(c.uses, use{when.Value, pos})
	}
	switch {
	case when.Number != nil:
		number := strconv.FormatFloat(*when.Number, 'f', -1, 64)
		if !strings.Contains(number, ".") {
			number += ".0"
		}
		return call(operators[when.Op], call("float64", subject), number)
	case when.Op != token.ILLEGAL:
		return call(operators[when.Op], c.asText(subject), strconv.Quote(when.Text))
	case c.typeAt(when.Value) == config.BooleanType:
		return subject
	}
	return call("include "+c.helper("isSet"), subject)
}

// readOwn reads a value, or a key of a map that a user may have set to null.
func (c *chart) readOwn(path object.Path) string {
	if last := len(path) - 1; c.typeAt(path[:last]) == config.MapType {
		return call("get", call("default", "dict", reader(path[:last])), strconv.Quote(path[last]))
	}
	return reader(path)
}

func (c *chart) typeAt(path object.Path) config.ValueType {
	if v := c.plan.Config.OwnValue(path); v != nil {
		return v.Type
	}
	return ""
}

// anyRule is the condition that one of a grant's rules holds.
func (c *chart) anyRule(rules []config.Rule) string {
	var conditions []string
	for _, r := range rules {
		conditions = append(conditions, c.holds(r.When, diag.Pos{}))
	}
	if slices.Contains(conditions, "true") {
		return "true"
	}
	return anyOf(slices.Compact(conditions)...)
}

// addGrants puts the conditions on the roles of the config's grants.
func (c *chart) addGrants() {
	for _, e := range c.entries {
		if e.Conditional == nil {
			continue
		}
		exists := c.anyRule(e.Conditional.Rules)
		if exists != "true" {
			c.guard(e, exists)
		}
		if !kinds.IsRole(e.Object.ID().GroupKind) {
			continue
		}
		list := object.List()
		for _, r := range e.Conditional.Rules {
			rule := object.From(r.Plain())
			if holds := c.holds(r.When, diag.Pos{}); holds != "true" && holds != exists {
				rule = when(holds, rule)
			}
			list.Content = append(list.Content, rule)
		}
		c.edit(e, func(tree *object.Node) { object.Set(tree, placeholder(tagHoisted, "", list), "rules") })
	}
}

// checkUses reports the config's conditions and actions that read no value.
func (c *chart) checkUses(report *diag.Report) {
	var paths []string
	for _, v := range c.values {
		paths = append(paths, strings.Join(v.path, "."))
	}
	index := c.valueIndex()
	for _, u := range c.uses {
		known := len(index.overlapping(u.path)) > 0
		if path := strings.Join(u.path, "."); !known && u.path[0] != "global" {
			report.Errorf(u.pos, "the chart has no value %s%s", path, diag.Suggest(path, paths))
		}
	}
}
