package explain

import (
	"bytes"
	"cmp"
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/bundle-gen/bundle-gen/generator/internal/format"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

// Formats are the ways of printing an explanation, by the name that -o takes.
var Formats = map[string]func(*Explanation) ([]byte, error){
	"text":     asText,
	"markdown": asMarkdown,
	"mermaid":  asMermaid,
	"json":     func(e *Explanation) ([]byte, error) { return object.IndentedJSON(object.From(e)) },
}

const (
	obstaclesTitle = "What keeps a tenant from installing it"
	noObstacle     = "Nothing keeps a tenant from installing it."
)

func (e *Explanation) title() string {
	return strings.TrimSpace(string(e.Mode) + " install in " + e.Namespace)
}

// table is one subject's rights. A row is the resource, the verbs, the namespaces and the source.
type table struct {
	subject string
	rows    [][]string
}

func (e *Explanation) tables() []table {
	var tables []table
	for i, r := range e.Rights {
		if i == 0 || r.Subject != e.Rights[i-1].Subject {
			tables = append(tables, table{subject: r.Subject})
		}
		verbs := cmp.Or(strings.Join(r.Verbs, ", "), "-")
		namespaces := cmp.Or(strings.Join(r.Namespaces, ", "), "(cluster-wide)")
		last := &tables[len(tables)-1]
		last.rows = append(last.rows, []string{r.what(), verbs, namespaces, r.Source})
	}
	return tables
}

func asText(e *Explanation) ([]byte, error) {
	var out bytes.Buffer
	w := tabwriter.NewWriter(&out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(w, e.title())
	for _, t := range e.tables() {
		fmt.Fprintf(w, "\n%s\n  RESOURCE\tVERBS\tNAMESPACES\tFROM\n", t.subject)
		for _, row := range t.rows {
			fmt.Fprintln(w, "  "+strings.Join(row, "\t"))
		}
	}
	if len(e.Obstacles) == 0 {
		fmt.Fprintln(w, "\n"+noObstacle)
	} else {
		fmt.Fprintln(w, "\n"+obstaclesTitle+":")
	}
	for _, o := range e.Obstacles {
		fmt.Fprintf(w, "  %s: %s\n", o.Object, o.Reason)
	}
	err := w.Flush()
	return out.Bytes(), err
}

func asMarkdown(e *Explanation) ([]byte, error) { //nolint:unparam // it is one of Formats
	out := fmt.Appendf(nil, "## %s\n", e.title())
	head := []string{"Resource", "Verbs", "Namespaces", "From"}
	for _, t := range e.tables() {
		out = fmt.Appendf(out, "\n### %s\n\n%s", format.Markdown(t.subject), format.Table(head, t.rows))
	}
	if len(e.Obstacles) == 0 {
		return fmt.Appendf(out, "\n%s\n", noObstacle), nil
	}
	out = fmt.Appendf(out, "\n### %s\n\n", obstaclesTitle)
	for _, o := range e.Obstacles {
		out = fmt.Appendf(out, "- %s\n", format.Markdown(o.Object+": "+o.Reason))
	}
	return out, nil
}
