package helm

import (
	"cmp"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/format/helm/template"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

// value is the one description of a chart value. values.yaml, the schema and
// the README's table all come from it.
type value struct {
	path        object.Path
	description string
	schema      schema
	initial     *object.Node
	// standard is a standard value's path before renames. pos is set if the config had a say in its path.
	standard object.Path
	pos      diag.Pos
	// isLater is set for a standard value that the charts without a record lacked.
	isLater bool
}

// read returns the pipeline that reads the value.
func (v value) read() pipeline { return reader(v.path) }

func (v value) isFromConfig() bool { return v.pos.File != "" }

// declare adds a standard value, and returns the pipeline that reads it.
func (c *chart) declare(path string, s schema, initial any, description string) pipeline {
	return c.declareAt(strings.Split(path, "."), s, object.From(initial), description).read()
}

// declareAt adds a standard value, and returns it as the config has redefined it.
func (c *chart) declareAt(standard object.Path, s schema, initial *object.Node, description string) value {
	own := c.redefinition(standard)
	v := value{
		description: cmp.Or(own.Description, description),
		schema:      s,
		initial:     cmp.Or(own.Default, initial),
		standard:    standard,
	}
	v.path, v.pos = c.plan.Config.Renamed(standard)
	if own.Enum != nil {
		v.schema.Enum = own.Enum
	}
	if v.initial.Tag != initial.Tag && !object.IsNull(initial) {
		c.report.Errorf(v.pos, "value %s needs a default of the same type as %s", own.Path, object.JSON(initial))
	}
	c.values = append(c.values, v)
	return v
}

// key returns the path that a standard value has in this chart.
func (c *chart) key(standard string) object.Path { return c.pathOf(strings.Split(standard, ".")) }

// pathOf is key for a path whose steps may hold dots, as a workload's name can.
func (c *chart) pathOf(standard object.Path) object.Path {
	return c.plan.Config.PathOf(standard)
}

// read returns the pipeline that reads a standard value.
func (c *chart) read(standard string) pipeline { return reader(c.key(standard)) }

func reader(path object.Path) pipeline { return template.Root.Read("Values").Read(path...) }

// groupOf returns the pipeline that reads the map around a value, and the value's key in it.
func groupOf(path object.Path) (group pipeline, key string) {
	return reader(path.Parent()), path.Last()
}

func dotted(path object.Path) string { return strings.Join(path, ".") }

// valueIndex finds the values by their paths. Its items count them in c.values.
func (c *chart) valueIndex() *pathIndex[int] {
	index := new(pathIndex[int])
	for i, v := range c.values {
		index.add(v.path, i)
	}
	return index
}

// prepare has a helper change the values, before any template reads them.
func (c *chart) prepare(helper string, args ...pipeline) {
	c.preparations = append(c.preparations, c.apply(helper, template.List(args...)))
}

// prepareIf is prepare under a condition.
func (c *chart) prepareIf(condition pipeline, helper string, args ...pipeline) {
	c.preparations = append(c.preparations, "if "+condition)
	c.prepare(helper, args...)
	c.preparations = append(c.preparations, "end")
}

// failIf has the chart refuse its values under a condition.
func (c *chart) failIf(condition pipeline, message string) {
	c.preparations = append(c.preparations, "if "+condition, template.Call("fail", template.Quote(message)), "end")
}

// asText is the pipeline that gives a value of the schema text as a string.
func (c *chart) asText(value pipeline) pipeline { return c.apply("text", value) }
