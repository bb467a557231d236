package object

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strconv"

	"sigs.k8s.io/kustomize/kyaml/yaml"
)

// JSON serialises a tree compactly, keeping the order of its keys.
func JSON(n *Node) []byte {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	var write func(n *Node)
	write = func(n *Node) {
		switch {
		case IsNull(n):
			out.WriteString("null")
		case IsString(n) && countEscapes(n.Value) == 0:
			out.WriteByte('"')
			out.WriteString(n.Value)
			out.WriteByte('"')
		case IsString(n):
			_ = encoder.Encode(n.Value) // a string always encodes
			out.Truncate(out.Len() - 1)
		case n.Kind == yaml.ScalarNode:
			out.WriteString(n.Value)
		default:
			brackets := "[]"
			if IsMap(n) {
				brackets = "{}"
			}
			out.WriteByte(brackets[0])
			for i, child := range n.Content {
				if IsMap(n) && i%2 == 1 {
					out.WriteByte(':')
				} else if i > 0 {
					out.WriteByte(',')
				}
				write(child)
			}
			out.WriteByte(brackets[1])
		}
	}
	write(n)
	return out.Bytes()
}

// countEscapes counts the bytes that JSON may not take as they are.
func countEscapes(text string) (count int) {
	for _, c := range []byte(text) {
		if c < ' ' || c > '~' || c == '"' || c == '\\' {
			count++
		}
	}
	return count
}

// MostJSON is a length that the tree's JSON does not exceed. It takes much less time than JSON.
func MostJSON(n *Node) int {
	const longestEscape = len(`\u0000`)
	const frame = len("null,") // quotes and brackets take less
	size := frame + len(n.Value) + (longestEscape-1)*countEscapes(n.Value)
	for _, child := range n.Content {
		size += MostJSON(child)
	}
	return size
}

// IndentedJSON serialises a tree as a file for people to read.
func IndentedJSON(n *Node) ([]byte, error) {
	var out bytes.Buffer
	err := json.Indent(&out, JSON(n), "", "  ")
	return append(out.Bytes(), '\n'), err
}

// FromJSON reads one JSON value into a canonical tree.
func FromJSON(data []byte) (*Node, error) {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	var value any
	if err := decoder.Decode(&value); err != nil {
		return nil, err
	}
	return fromValue(value), nil
}

func fromValue(value any) *Node {
	switch v := value.(type) {
	case map[string]any:
		fields := make([]field, 0, len(v))
		for key, child := range v {
			fields = append(fields, field{String(key), fromValue(child)})
		}
		return mapOf(fields)
	case []any:
		list := List()
		for _, item := range v {
			list.Content = append(list.Content, fromValue(item))
		}
		return list
	case string:
		return String(v)
	case bool:
		return Bool(v)
	case json.Number:
		return fromNumber(string(v))
	}
	return scalar(yaml.NodeTagNull, "null")
}

// fromNumber reads a number as YAML does: an integer fits 64 bits, and -0 is 0.
func fromNumber(text string) *Node {
	if whole, err := strconv.ParseInt(text, 10, 64); err == nil {
		return scalar(yaml.NodeTagInt, strconv.FormatInt(whole, 10))
	}
	if _, err := strconv.ParseUint(text, 10, 64); err == nil {
		return scalar(yaml.NodeTagInt, text)
	}
	return scalar(yaml.NodeTagFloat, text)
}

// From turns a typed value into a tree. It panics on a type that has no JSON
// form, which is a fault in the caller and never in the user's input.
func From(value any) *Node {
	data, err := json.Marshal(value)
	if err != nil {
		panic(fmt.Sprintf("object.From(%T): %v", value, err))
	}
	n, _ := FromJSON(data) // what Marshal wrote always parses
	return n
}

// Decode fills a typed value from a tree. It ignores fields that the type lacks.
func Decode(n *Node, into any) error { return json.Unmarshal(JSON(n), into) }
