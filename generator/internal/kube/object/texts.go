package object

import "slices"

// BreaksInJSON reports whether a character is one that JSON leaves as it is, and that YAML
// forbids or takes for a line break. Kustomize and Helm's toYaml read their JSON as YAML.
func BreaksInJSON(r rune) bool { return r >= 0x7f && r <= 0x9f || r == '\ufffe' || r == '\uffff' }

// Found is a character in a tree.
type Found struct {
	Path Path
	Rune rune
}

// FindRunes returns the first character for which a test holds of each string in a tree.
func FindRunes(root *Node, test func(rune) bool) []Found {
	var found []Found
	Walk(root, func(path Path, n *Node) bool {
		for _, r := range Text(n) {
			if test(r) {
				found = append(found, Found{slices.Clone(path), r})
				break
			}
		}
		return true
	})
	return found
}
