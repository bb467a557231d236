package object

import (
	"errors"
	"strconv"

	yamlv2 "go.yaml.in/yaml/v2"
	"sigs.k8s.io/kustomize/kyaml/yaml"
)

// SortedYAML serialises a tree as controller-gen and kubectl do: with sorted keys
// and folded lines. ok is false for a tree that their encoder would garble.
func SortedYAML(n *Node) (text []byte, ok bool) {
	text, err := (&layout{encode: encodeSorted, foldsAt: 80, sorts: true}).document(n)
	return text, err == nil
}

var errGarbled = errors.New("the sorting encoder's text would read back as something else")

func encodeSorted(n *Node) ([]byte, error) {
	ok := true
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
	value := plain(n)
	if !ok {
		return nil, errGarbled
	}
	return yamlv2.Marshal(value)
}
