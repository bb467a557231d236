package partials

import (
	"go/token"
	"slices"

	"github.com/bundle-gen/bundle-gen/generator/internal/config/condition"
	"github.com/bundle-gen/bundle-gen/generator/internal/format/helm/template"
)

// holds prints the condition that all of the given ones hold. A partial reads no values, so
// those count at their defaults, and only the number of watched namespaces is left open.
func (p *partial) holds(conditions ...*condition.Condition) pipeline {
	var printed []pipeline
	for _, when := range conditions {
		printed = append(printed, p.print(when))
	}
	return all(printed...)
}

func (p *partial) print(when *condition.Condition) pipeline {
	countsNamespaces := func(subject *condition.Condition) bool { return subject.Value == nil && subject.Option == "" }
	switch {
	case !slices.ContainsFunc(when.Subjects(), countsNamespaces):
		if when.Holds(p.plan.Config.DefaultAt, 0) {
			return template.True
		}
		return template.False
	case when.Operands != nil:
		var operands []pipeline
		for _, operand := range when.Operands {
			operands = append(operands, p.print(operand))
		}
		return template.Operate(when.Op, operands...)
	}
	count := in.Read("watched").Then("compact").Then("len")
	switch {
	case when.Number != nil:
		return template.CompareNumber(when.Op, count, *when.Number)
	case when.Op != token.ILLEGAL:
		return template.Operate(when.Op, count.Then("toString"), template.Quote(when.Text))
	}
	return count
}

// all is template.All without what is known to hold.
func all(conditions ...pipeline) pipeline {
	conditions = slices.DeleteFunc(conditions, func(c pipeline) bool { return c == template.True })
	switch {
	case slices.Contains(conditions, template.False):
		return template.False
	case len(conditions) == 0:
		return template.True
	}
	return template.All(conditions...)
}
