package object

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
)

// ErrTemplate marks YAML that holds template actions.
var ErrTemplate = errors.New("this is a template, not YAML")

// Parse reads the documents of a YAML or JSON file as kubectl would read them,
// into canonical trees. It leaves out empty documents.
func Parse(file string, data []byte) ([]*Node, error) { return parse(canonicaliser{file: file}, data) }

// ParseLoosely is Parse for what Helm reads, where the later of two equal keys wins.
func ParseLoosely(file string, data []byte) ([]*Node, error) {
	return parse(canonicaliser{file: file, loose: true}, data)
}

// ParseVerbatim is Parse for files of settings: scalars keep the text that the
// user wrote (1.10 stays 1.10), and maps keep their order.
func ParseVerbatim(file string, data []byte) ([]*Node, error) {
	return parse(canonicaliser{file: file, verbatim: true}, data)
}

// UTF8 decodes a text by its byte-order mark, and drops the marks of files that were joined.
func UTF8(file string, data []byte) ([]byte, error) {
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return nil, diag.Errorf(diag.Pos{File: file}, "cannot read the text: %v; save it as UTF-8", err)
	}
	return bytes.ReplaceAll(data, []byte("\n\ufeff"), []byte("\n")), nil
}

func parse(c canonicaliser, data []byte) ([]*Node, error) {
	file := c.file
	data, err := UTF8(file, data)
	if err != nil {
		return nil, err
	}
	if err := checkDensity(file, data); err != nil {
		return nil, err
	}
	decoder := yaml.NewDecoder(bytes.NewReader(data))
	var docs []*Node
	for {
		var doc Node
		err := decoder.Decode(&doc)
		if errors.Is(err, io.EOF) {
			return docs, nil
		}
		if err != nil {
			if json.Valid(data) { // JSON has escapes that YAML lacks
				return c.fromJSON(data)
			}
			return nil, syntaxError(file, data, err)
		}
		n, err := c.node(doc.Content[0], 0)
		if err != nil {
			return nil, err
		}
		if !IsNull(n) {
			docs = append(docs, n)
		}
	}
}

func (c *canonicaliser) fromJSON(data []byte) ([]*Node, error) {
	n, err := FromJSON(data)
	if err != nil {
		return nil, err
	}
	n, err = c.node(n, 0)
	if err != nil {
		return nil, err
	}
	return []*Node{n}, nil
}

// Canonical returns a tree from ParseVerbatim as Parse would have read it.
func Canonical(file string, n *Node) (*Node, error) { return (&canonicaliser{file: file}).node(n, 0) }

var (
	errorLine      = regexp.MustCompile(`^yaml: (?:line (\d+): )?`)
	templateAction = regexp.MustCompile(
		`\{\{-?\s*(\.Values|\.Release|\.Chart|\$|(if|with|range|include|template|define|end)\b)`)
)

func syntaxError(file string, data []byte, err error) error {
	if strings.Contains(err.Error(), "exceeded max depth") {
		return diag.Errorf(diag.Pos{File: file}, "its nesting is %w of %d levels; flatten it", ErrLimit, maxDepth)
	}
	if at := templateAction.FindIndex(data); at != nil {
		line := 1 + bytes.Count(data[:at[0]], []byte("\n"))
		return diag.Errorf(diag.Pos{File: file, Line: line}, "%w (%v)", ErrTemplate, err)
	}
	pos := diag.Pos{File: file, Line: 1}
	cause := err.Error()
	if m := errorLine.FindStringSubmatch(cause); m != nil {
		cause = cause[len(m[0]):]
		if line, err := strconv.Atoi(m[1]); err == nil {
			pos.Line = line
		}
	}
	advice := "check the indentation and quoting on and after this line"
	if bytes.Contains(data, []byte("\n\t")) || bytes.Contains(data, []byte("\u00a0")) {
		advice += ", and use plain spaces, not tabs or no-break spaces"
	}
	if bytes.Contains(data, []byte(": [[")) || bytes.Contains(data, []byte(": !")) {
		advice += ", and quote a string that starts with [[ or !"
	}
	if bytes.Contains(data, []byte("[].")) {
		advice += "; between { and }, a field with [] needs quotes"
	}
	if bytes.HasPrefix(data, []byte("```")) || bytes.Contains(data, []byte("\n```")) {
		advice += ", and remove the ``` lines of a code fence"
	}
	return diag.Errorf(pos, "broken YAML: %s; %s", cause, advice)
}

type canonicaliser struct {
	file                        string
	verbatim, loose             bool
	depth, aliased, aliasedSize int
}

func (c *canonicaliser) errorf(n *Node, format string, args ...any) error {
	return diag.Errorf(diag.Pos{File: c.file, Line: n.Line}, format, args...)
}

// node returns the canonical form of n, which lies below `aliases` aliases.
func (c *canonicaliser) node(n *Node, aliases int) (out *Node, err error) {
	defer func() { c.depth-- }()
	if err := c.enter(n, aliases > 0); err != nil {
		return nil, err
	}
	switch n.Kind {
	case yaml.AliasNode:
		return c.node(n.Alias, aliases+1)
	case yaml.MappingNode:
		out, err = c.mapping(n, aliases)
	case yaml.SequenceNode:
		out = List(make([]*Node, len(n.Content))...)
		for i := 0; i < len(n.Content) && err == nil; i++ {
			out.Content[i], err = c.node(n.Content[i], aliases)
		}
	default:
		out, err = c.scalar(n)
	}
	if err != nil {
		return nil, err
	}
	out.Line = n.Line
	return out, nil
}

func (c *canonicaliser) mapping(n *Node, aliases int) (*Node, error) {
	fields := make([]field, 0, len(n.Content)/2)
	lines := make(map[string]int, len(n.Content)/2)
	var merged []*Node
	for i := 0; i < len(n.Content); i += 2 {
		key := n.Content[i]
		if key.Kind == yaml.AliasNode {
			key = key.Alias
		}
		if key.Kind == yaml.MappingNode && key.Style == yaml.FlowStyle { // how {{ x }} parses
			if c.verbatim {
				return nil, c.errorf(key, "a string that starts with {{ needs quotes")
			}
			return nil, c.errorf(key, "%w", ErrTemplate)
		}
		if key.Kind != yaml.ScalarNode {
			return nil, c.errorf(key, "a key must be a string")
		}
		value, err := c.node(n.Content[i+1], aliases)
		if err != nil {
			return nil, err
		}
		if key.Tag == yaml.MergeTag {
			merged = append(merged, value)
			merged = append(merged, Items(value)...)
			continue
		}
		if line, twice := lines[key.Value]; twice && c.loose {
			fields = slices.DeleteFunc(fields, func(f field) bool { return f.key.Value == key.Value })
		} else if twice {
			return nil, c.errorf(key,
				"key %q is already set on line %d; remove one, or put --- between two objects", key.Value, line)
		}
		lines[key.Value] = key.Line
		name := String(key.Value)
		name.Line = key.Line
		fields = append(fields, field{name, value})
	}
	for _, m := range merged {
		for i := 0; IsMap(m) && i < len(m.Content); i += 2 {
			if _, set := lines[m.Content[i].Value]; !set {
				lines[m.Content[i].Value] = m.Line
				fields = append(fields, field{m.Content[i], m.Content[i+1]})
			}
		}
	}
	if !c.verbatim {
		return mapOf(fields), nil
	}
	m := Map()
	for _, f := range fields {
		m.Content = append(m.Content, f.key, f.value)
	}
	return m, nil
}

func (c *canonicaliser) scalar(n *Node) (*Node, error) {
	tag := n.ShortTag()
	if b, ok := oldBooleans[n.Value]; ok && n.Style == 0 && !c.verbatim {
		return Bool(b), nil
	}
	switch tag {
	case yaml.NodeTagNull:
		return scalar(tag, "null"), nil
	case yaml.NodeTagBool, yaml.NodeTagInt, yaml.NodeTagFloat:
		if c.verbatim {
			return scalar(tag, n.Value), nil
		}
		var value any
		if err := n.Decode(&value); err != nil {
			return nil, c.errorf(n, "%q is not a %s", n.Value, tag)
		}
		text, err := json.Marshal(value)
		if err != nil {
			return nil, c.errorf(n, "%s is not a number that Kubernetes can store; quote it if it is text", n.Value)
		}
		return FromJSON(text)
	case "!!binary":
		var text string
		if err := n.Decode(&text); err != nil {
			return nil, c.errorf(n, "broken !!binary value: %w", err)
		}
		return String(text), nil
	}
	return String(n.Value), nil
}

// oldBooleans are the words that kubectl and Helm, which read YAML 1.1, take
// for booleans when they stand unquoted.
var oldBooleans = map[string]bool{
	"y": true, "Y": true, "yes": true, "Yes": true, "YES": true, "on": true, "On": true, "ON": true,
	"n": false, "N": false, "no": false, "No": false, "NO": false, "off": false, "Off": false, "OFF": false,
}
