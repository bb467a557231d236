package object

import (
	"slices"
	"strconv"
	"strings"
)

// Path leads to a node of one tree, by map keys and list indexes. To find the
// same place in another version of the tree, make a Field of it.
type Path []string

// At returns the path with more steps. It never shares storage with p.
func (p Path) At(steps ...string) Path { return slices.Concat(p, steps) }

// Index returns the path of an item of the list at p.
func (p Path) Index(i int) Path { return p.At(strconv.Itoa(i)) }

// Parent returns the path without its last step.
func (p Path) Parent() Path { return slices.Clip(p[:len(p)-1]) }

// Last returns the last step, or "" for the root.
func (p Path) Last() string {
	if len(p) == 0 {
		return ""
	}
	return p[len(p)-1]
}

// StartsWith reports whether the path is the other one, or lies below it.
func (p Path) StartsWith(other Path) bool {
	return len(p) >= len(other) && slices.Equal(p[:len(other)], other)
}

// Overlaps reports whether one of the paths starts with the other.
func (p Path) Overlaps(other Path) bool { return p.StartsWith(other) || other.StartsWith(p) }

// AnyStep stands for any one step in the pattern that EndsWith takes.
const AnyStep = "*"

// EndsWith reports whether the path's last steps are those of the pattern.
func (p Path) EndsWith(pattern ...string) bool {
	if len(p) < len(pattern) {
		return false
	}
	return slices.EqualFunc(p[len(p)-len(pattern):], pattern, func(step, wanted string) bool {
		return wanted == AnyStep || wanted == step
	})
}

var (
	pointerEscaper   = strings.NewReplacer("~", "~0", "/", "~1")
	pointerUnescaper = strings.NewReplacer("~1", "/", "~0", "~")
)

// Pointer returns the path as an RFC 6901 pointer.
func (p Path) Pointer() string {
	var b strings.Builder
	for _, step := range p {
		b.WriteString("/" + pointerEscaper.Replace(step))
	}
	return b.String()
}

// ParsePointer reads an RFC 6901 pointer.
func ParsePointer(pointer string) Path {
	path := Path(strings.Split(pointer, "/")[1:])
	for i, step := range path {
		path[i] = pointerUnescaper.Replace(step)
	}
	return path
}
