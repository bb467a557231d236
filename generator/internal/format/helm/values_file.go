package helm

import (
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/format"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

func (c *chart) valuesText() ([]byte, error) {
	var file valuesFile
	file.WriteString(format.Comment(format.Notice + "\nSet your own values with Helm's --values or --set."))
	var index pathIndex[value]
	for _, v := range c.inSections() {
		index.add(v.path, v)
	}
	err := file.writeLevel(&index, 0)
	return []byte(file.String()), err
}

// valuesFile is values.yaml, as far as it is written.
type valuesFile struct {
	strings.Builder
	heading string
}

// startKey goes before a key of the top level. That lies in the section of its first value.
func (f *valuesFile) startKey(first value) {
	if heading := sections[positionOf(first).section].heading; heading != f.heading {
		f.heading = heading
		f.WriteString("\n# === " + heading + " ===\n")
	}
	f.WriteString("\n")
}

// writeLevel writes a group of values.
func (f *valuesFile) writeLevel(group *pathIndex[value], depth int) error {
	indent := strings.Repeat("  ", depth)
	for _, key := range group.keys {
		child := group.children[key]
		if depth == 0 {
			f.startKey(child.overlapping(nil)[0])
		}
		if len(child.items) == 0 {
			name, err := object.YAML(object.String(key))
			if err != nil {
				return err
			}
			f.WriteString(indent + strings.TrimSpace(string(name)) + ":\n")
			if err := f.writeLevel(child, depth+1); err != nil {
				return err
			}
			continue
		}
		v := child.items[0]
		field := object.Map()
		object.Set(field, v.initial, key)
		yaml, err := object.YAML(field)
		if err != nil {
			return err
		}
		for line := range strings.Lines(format.Comment(wrap(v.description, 78-len(indent))) + string(yaml)) {
			f.WriteString(indent + line)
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
	for i, v := range c.inSections() {
		initial := "`" + string(object.JSON(v.initial)) + "`"
		if len(initial) > 60 || strings.Count(initial, "`") > 2 {
			initial = "see values.yaml"
		}
		rows[i] = row{dotted(v.path), cell.Replace(initial), cell.Replace(format.Printable(v.description))}
	}
	return rows
}
