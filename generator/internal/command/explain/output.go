package explain

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/bundle-gen/bundle-gen/generator/internal/format"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

// Formats are the ways of printing an explanation, by the name that -o takes.
var Formats = map[string]func(*Explanation) ([]byte, error){
	"text": asText, "markdown": asMarkdown, "mermaid": asMermaid,
	"json": func(e *Explanation) ([]byte, error) { return object.IndentedJSON(object.From(e)) },
}

const (
	obstaclesTitle = "What keeps a tenant from installing it"
	noObstacle     = "Nothing keeps a tenant from installing it."
)

func (e *Explanation) title() string {
	return strings.TrimSpace(string(e.Mode) + " install in " + e.Namespace)
}

// tables calls visit with each subject's rows: resource, verbs, namespaces and source.
func (e *Explanation) tables(visit func(subject string, rows [][]string)) {
	var rows [][]string
	for i, r := range e.Rights {
		rows = append(rows, []string{r.what(), cmp.Or(strings.Join(r.Verbs, ", "), "-"), cmp.Or(strings.Join(r.Namespaces, ", "), "(cluster-wide)"), r.Source})
		if i+1 == len(e.Rights) || e.Rights[i+1].Subject != r.Subject {
			visit(r.Subject, rows)
			rows = nil
		}
	}
}

func asText(e *Explanation) ([]byte, error) {
	var out bytes.Buffer
	w := tabwriter.NewWriter(&out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(w, e.title())
	e.tables(func(subject string, rows [][]string) {
		fmt.Fprintf(w, "\n%s\n  RESOURCE\tVERBS\tNAMESPACES\tFROM\n", subject)
		for _, row := range rows {
			fmt.Fprintln(w, "  "+strings.Join(row, "\t"))
		}
	})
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
	e.tables(func(subject string, rows [][]string) {
		out = fmt.Appendf(out, "\n### %s\n\n%s", format.Markdown(subject), format.Table([]string{"Resource", "Verbs", "Namespaces", "From"}, rows))
	})
	if len(e.Obstacles) == 0 {
		return fmt.Appendf(out, "\n%s\n", noObstacle), nil
	}
	out = fmt.Appendf(out, "\n### %s\n\n", obstaclesTitle)
	for _, o := range e.Obstacles {
		out = fmt.Appendf(out, "- %s\n", format.Markdown(o.Object+": "+o.Reason))
	}
	return out, nil
}

// asMermaid draws subjects, bindings and roles, each in a box for its namespace.
func asMermaid(e *Explanation) ([]byte, error) { //nolint:unparam // it is one of Formats
	type node struct{ namespace, label, shape string }
	var nodes []node
	id := func(n node) string {
		if !slices.Contains(nodes, n) {
			nodes = append(nodes, n)
		}
		return fmt.Sprint("n", slices.Index(nodes, n))
	}
	var edges, namespaces []string
	for _, g := range e.grants {
		role := node{g.Namespace(), strings.Replace(g.Ref.Label(), "/", " ", 1), "[[%s]]"}
		if strings.HasPrefix(g.Ref.Label(), "Cluster") {
			role.namespace = ""
		}
		subject := id(node{g.Subject.Namespace, g.Subject.Kind + " " + g.Subject.Name, "([%s])"})
		binding := id(node{g.Namespace(), g.Binding.ID().Kind + " " + g.Binding.Name(), "[%s]"})
		for _, edge := range []string{subject + " --> " + binding, binding + " --> " + id(role)} {
			if !slices.Contains(edges, edge) {
				edges = append(edges, edge)
			}
		}
	}
	for _, n := range nodes {
		namespaces = append(namespaces, n.namespace)
	}
	escaper := strings.NewReplacer("#", "#35;", `"`, "#quot;", "<", "#lt;", ">", "#gt;", "`", "#96;", "\n", " ")
	quoted := func(text string) string { return `"` + escaper.Replace(text) + `"` }
	out := []byte("flowchart LR\n")
	for i, namespace := range slices.Compact(slices.Sorted(slices.Values(namespaces))) {
		title := "namespace " + namespace
		if namespace == "" {
			title = "cluster-wide"
		}
		out = fmt.Appendf(out, "  subgraph s%d[%s]\n", i, quoted(title))
		for _, n := range nodes {
			if n.namespace == namespace {
				out = fmt.Appendf(out, "    %s"+n.shape+"\n", id(n), quoted(n.label))
			}
		}
		out = append(out, "  end\n"...)
	}
	for _, edge := range edges {
		out = fmt.Appendf(out, "  %s\n", edge)
	}
	return out, nil
}
