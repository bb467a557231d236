package helm

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/format"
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
}

// declare adds a standard value, and returns the pipeline that reads it.
func (c *chart) declare(path string, s schema, initial any, description string) string {
	return c.declareAt(strings.Split(path, "."), s, object.From(initial), description)
}

func (c *chart) declareAt(standard object.Path, s schema, initial *object.Node, description string) string {
	path, pos := c.renamed(standard)
	own := c.redefinition(standard)
	if own.Enum != nil {
		s.Enum = own.Enum
	}
	if own.Default != nil && initial.Tag != own.Default.Tag && !object.IsNull(initial) {
		c.report.Errorf(pos, "value %s needs a default of the same type as %s", own.Path, object.JSON(initial))
	}
	c.values = append(c.values, value{path, cmp.Or(own.Description, description), s, cmp.Or(own.Default, initial), standard, pos})
	return reader(path)
}

// key returns the path that a standard value has in this chart.
func (c *chart) key(standard string) object.Path { return c.pathOf(strings.Split(standard, ".")) }

// pathOf is key for a path whose steps may hold dots, as a workload's name can.
func (c *chart) pathOf(standard object.Path) object.Path {
	path, _ := c.renamed(standard)
	return path
}

// read returns the pipeline that reads a standard value.
func (c *chart) read(standard string) string { return reader(c.key(standard)) }

var identifier = regexp.MustCompile(`^[A-Za-z_]\w*$`)

func reader(path object.Path) string { return readerFrom("$", path) }

// readerFrom reads a value where the root context is not $.
func readerFrom(root string, path object.Path) string {
	values := root + ".Values"
	if !slices.ContainsFunc(path, func(key string) bool { return !identifier.MatchString(key) }) {
		return strings.Join(append([]string{values}, path...), ".")
	}
	pipeline := "index " + values
	for _, key := range path {
		pipeline += " " + strconv.Quote(key)
	}
	return "(" + pipeline + ")"
}

// groupOf returns the pipeline that reads the map around a value, and the value's key in it.
func groupOf(path object.Path) (group, key string) {
	last := len(path) - 1
	return reader(path[:last]), path[last]
}

// prepare has a helper change the values, before any template reads them.
func (c *chart) prepare(helper string, args ...string) {
	c.preparations = append(c.preparations, call("include "+c.helper(helper), call("list", args...)))
}

// asText is the pipeline that gives a value of the schema text as a string.
func (c *chart) asText(pipeline string) string { return call("include "+c.helper("text"), pipeline) }

func (c *chart) writeValues() {
	var out strings.Builder
	out.WriteString(format.Comment(format.Notice))
	err := c.writeLevel(&out, c.valueIndex(), 0)
	c.Add("values.yaml", []byte(out.String()), err)
}

// writeLevel writes a group of values, in the order in which they were declared.
func (c *chart) writeLevel(out *strings.Builder, group *pathIndex[int], depth int) error {
	indent := strings.Repeat("  ", depth)
	for _, key := range group.keys {
		if depth == 0 {
			out.WriteString("\n")
		}
		child := group.children[key]
		if len(child.items) == 0 {
			name, _ := object.YAML(object.String(key))
			out.WriteString(indent + strings.TrimSpace(string(name)) + ":\n")
			if err := c.writeLevel(out, child, depth+1); err != nil {
				return err
			}
			continue
		}
		v := c.values[child.items[0]]
		field := object.Map()
		object.Set(field, v.initial, key)
		yaml, err := object.YAML(field)
		if err != nil {
			return err
		}
		for line := range strings.Lines(format.Comment(wrap(v.description, 78-len(indent))) + string(yaml)) {
			out.WriteString(indent + line)
		}
	}
	return nil
}

func wrap(paragraph string, width int) string {
	var lines []string
	for word := range strings.FieldsSeq(paragraph) {
		if last := len(lines) - 1; last >= 0 && len(lines[last])+1+len(word) <= width {
			lines[last] += " " + word
		} else {
			lines = append(lines, word)
		}
	}
	return strings.Join(lines, "\n")
}

// row is a line of the README's table.
type row struct{ Path, Default, Description string }

func (c *chart) rows() []row {
	cell := strings.NewReplacer("|", `\|`, "\n", " ")
	rows := make([]row, len(c.values))
	for i, v := range c.values {
		initial := "`" + string(object.JSON(v.initial)) + "`"
		if len(initial) > 60 || strings.Count(initial, "`") > 2 {
			initial = "see values.yaml"
		}
		rows[i] = row{strings.Join(v.path, "."), cell.Replace(initial), cell.Replace(format.Printable(v.description))}
	}
	return rows
}
