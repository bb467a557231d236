package object

import (
	"bytes"
	"regexp"
	"strings"
	"unicode"

	"sigs.k8s.io/kustomize/kyaml/yaml"
)

// YAML serialises a tree as one document.
func YAML(n *Node) ([]byte, error) {
	if formOf(n) == bare { // an encoder for each key would be most of a chart's time
		return []byte(n.Value + "\n"), nil
	}
	return (&layout{encode: encode}).document(n)
}

func encode(n *Node) ([]byte, error) {
	var out bytes.Buffer
	encoder := yaml.NewEncoder(&out)
	if err := encoder.Encode(n); err != nil {
		return nil, err
	}
	err := encoder.Close()
	return out.Bytes(), err
}

// Stream serialises trees as documents that each start with ---.
func Stream(docs []*Node) ([]byte, error) {
	var out []byte
	for _, doc := range docs {
		text, err := YAML(doc)
		if err != nil {
			return nil, err
		}
		out = append(append(out, "---\n"...), text...)
	}
	return out, nil
}

// numberLike covers what some YAML 1.1 parser takes for a number or a date.
var numberLike = regexp.MustCompile(
	`^[-+]?(\.?[0-9][-+0-9_.:eE]*|0[xXoObB][0-9a-fA-F_]+)$|^[0-9]{4}-[0-9]+-[0-9]+[Tt ]`)

// styleOf quotes the strings that the encoder would write in a form that
// kubectl, kustomize or Helm reads back as something else.
func styleOf(s string) yaml.Style {
	if _, boolean := oldBooleans[s]; boolean || s == "" || s == "=" || s == "<<" {
		return yaml.DoubleQuotedStyle
	}
	if s[0] <= '9' && numberLike.MatchString(s) {
		return yaml.DoubleQuotedStyle
	}
	// A block scalar loses white space at its edges to whoever trims or
	// re-indents the document, and line breaks other than \n to the parser.
	body := strings.TrimSuffix(s, "\n")
	hasBlankEdge := body == "" || body != strings.TrimSpace(body)
	if hasBlankEdge || strings.ContainsFunc(body, needsEscape) || strings.Contains(s, NoValue) {
		return yaml.DoubleQuotedStyle
	}
	return 0
}

func needsEscape(r rune) bool {
	return r != '\n' && r != '\t' && unicode.IsControl(r) || r == '\u2028' || r == '\u2029' || r == '\ufeff'
}

// NoValue is text that Helm deletes from whatever a template renders. A string
// that holds it is always quoted, so that the chart can escape it.
const NoValue = "<no value>"
