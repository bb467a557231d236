package explain

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// The shapes of a flowchart's nodes. Each takes the label.
const (
	subjectShape = "([%s])"
	bindingShape = "[%s]"
	roleShape    = "[[%s]]"
)

type node struct{ namespace, label, shape string }

// flowchart holds each node and each edge once.
type flowchart struct {
	nodes []node
	edges []string
}

// asMermaid draws subjects, bindings and roles, each in a box for its namespace.
func asMermaid(e *Explanation) ([]byte, error) { //nolint:unparam // it is one of Formats
	var chart flowchart
	for _, g := range e.grants {
		subject := chart.add(g.Subject.Namespace, g.Subject.Kind+" "+g.Subject.Name, subjectShape)
		binding := chart.add(g.Namespace(), g.Binding.ID().Kind+" "+g.Binding.Name(), bindingShape)
		role := chart.add(g.Ref.Namespace, g.Ref.Kind+" "+g.Ref.Name, roleShape)
		chart.connect(subject, binding)
		chart.connect(binding, role)
	}
	return chart.text(), nil
}

// add returns the node's number.
func (c *flowchart) add(namespace, label, shape string) int {
	n := node{namespace: namespace, label: label, shape: shape}
	if i := slices.Index(c.nodes, n); i >= 0 {
		return i
	}
	c.nodes = append(c.nodes, n)
	return len(c.nodes) - 1
}

func (c *flowchart) connect(from, to int) {
	if edge := fmt.Sprintf("n%d --> n%d", from, to); !slices.Contains(c.edges, edge) {
		c.edges = append(c.edges, edge)
	}
}

func (c *flowchart) text() []byte {
	boxes := map[string][]string{}
	for i, n := range c.nodes {
		line := fmt.Sprintf("n%d"+n.shape, i, quoted(n.label))
		boxes[n.namespace] = append(boxes[n.namespace], line)
	}
	out := []byte("flowchart LR\n")
	for i, namespace := range slices.Sorted(maps.Keys(boxes)) {
		title := "namespace " + namespace
		if namespace == "" {
			title = "cluster-wide"
		}
		out = fmt.Appendf(out, "  subgraph s%d[%s]\n", i, quoted(title))
		for _, line := range boxes[namespace] {
			out = fmt.Appendf(out, "    %s\n", line)
		}
		out = append(out, "  end\n"...)
	}
	for _, edge := range c.edges {
		out = fmt.Appendf(out, "  %s\n", edge)
	}
	return out
}

var mermaidEscaper = strings.NewReplacer("#", "#35;", `"`, "#quot;", "<", "#lt;", ">", "#gt;", "`", "#96;", "\n", " ")

func quoted(text string) string { return `"` + mermaidEscaper.Replace(text) + `"` }
