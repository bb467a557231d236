package object

import (
	"strconv"

	yamlv2 "go.yaml.in/yaml/v2"
	"sigs.k8s.io/kustomize/kyaml/yaml"
)

// SortedYAML serialises a tree as controller-gen and kubectl do: with sorted keys
// and folded lines. ok is false for a tree that their encoder would garble.
func SortedYAML(n *Node) (text []byte, ok bool) {
	ok = true
	var plain func(n *Node) any // the encoder takes no nodes
	plain = func(n *Node) any {
		switch {
		case IsMap(n):
			fields := make(map[string]any, len(n.Content)/2)
			for key, value := range Fields(n) {
				fields[key] = plain(value)
				ok = ok && key != "<<"
			}
			return fields
		case IsList(n):
			items := make([]any, len(n.Content))
			for i, item := range n.Content {
				items[i] = plain(item)
			}
			return items
		case IsString(n):
			ok = ok && n.Value != "<<" && n.Value != "="
			return n.Value
		case IsNull(n):
			return nil
		case n.Tag == yaml.NodeTagBool:
			return n.Value == "true"
		}
		if whole, err := strconv.ParseInt(n.Value, 10, 64); err == nil {
			return whole
		}
		number, _ := strconv.ParseFloat(n.Value, 64)
		ok = ok && n.Tag == yaml.NodeTagFloat
		return number
	}
	text, err := yamlv2.Marshal(plain(n))
	return text, ok && err == nil
}
