package helm

import (
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/format"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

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
			name, err := object.YAML(object.String(key))
			if err != nil {
				return err
			}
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
		rows[i] = row{dotted(v.path), cell.Replace(initial), cell.Replace(format.Printable(v.description))}
	}
	return rows
}
