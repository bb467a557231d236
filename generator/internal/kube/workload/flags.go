package workload

import (
	"slices"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

// FlagUse is one place where a container's command line sets a flag.
type FlagUse struct {
	// Flag is spelled as the container has it, with its dashes.
	Flag string
	// The use takes Count of the container's Words, from Index on.
	Index, Count int
	Value        string
	// inCommand is how many of the Words are the command's.
	inCommand int
}

// AsBoolean reads the use as that of a boolean flag, after which a bare word is
// an argument of its own.
func (u FlagUse) AsBoolean() FlagUse {
	if u.Value != "true" && u.Value != "false" && !strings.HasPrefix(u.Value, "$(") {
		u.Count = 1
	}
	return u
}

// Flags are the uses of a container's flags, in the order of the command line.
type Flags struct {
	All    []FlagUse
	byName map[string][]FlagUse
}

// Uses returns those of one flag. Go programs take one dash or two alike.
func (f Flags) Uses(flag string) []FlagUse { return f.byName[withoutDashes(flag)] }

func withoutDashes(flag string) string { return strings.TrimLeft(flag, "-") }

// IsFlag reports whether a word of a command line is a flag.
func IsFlag(word string) bool { return strings.HasPrefix(word, "-") }

// WordLists are the fields that make up a container's command line.
var WordLists = []string{"command", "args"}

// Words returns the container's command line.
func (c Container) Words() []string {
	return slices.Concat(object.Texts(c.Node(), "command"), object.Texts(c.Node(), "args"))
}

// Flags reads the container's command line.
func (c Container) Flags() Flags { return flagsIn(c.Words(), len(object.Items(c.Node(), "command"))) }

func flagsIn(words []string, inCommand int) Flags {
	flags := Flags{byName: map[string][]FlagUse{}}
	for i, word := range words {
		flag, value, joined := strings.Cut(word, "=")
		name := withoutDashes(flag)
		if !IsFlag(word) || name == "" {
			continue
		}
		use := FlagUse{Flag: flag, Index: i, Count: 1, Value: value, inCommand: inCommand}
		if !joined && i+1 < len(words) && !IsFlag(words[i+1]) {
			use.Count = 2
			use.Value = words[i+1]
		}
		flags.All = append(flags.All, use)
		flags.byName[name] = append(flags.byName[name], use)
	}
	return flags
}

// Paths returns where the words of a use lie in the workload.
func (c Container) Paths(use FlagUse) []object.Path {
	var paths []object.Path
	for _, spot := range use.Spots() {
		paths = append(paths, c.Path.At(spot.List).Index(spot.Index))
	}
	return paths
}

// EndOfFlags returns the index among the Words of the "--" that ends the program's flags, or else their number.
func (c Container) EndOfFlags() int {
	words := c.Words()
	start := c.programIndex()
	if line, isShell := shellLine(words, start); isShell {
		start = min(line+2, len(words)) // the word after the line is its $0, and often "--"
	}
	if end := slices.Index(words[start:], "--"); end >= 0 {
		return start + end
	}
	return len(words)
}

// AddArgument adds a word at the FlagSpot, and returns where it lies.
// The editor must be one of the workload's tree.
func (c Container) AddArgument(edit *object.Editor, word string) object.Path {
	spot := c.FlagSpot()
	return edit.Insert(c.Path.At(spot.List), spot.Index, object.String(word))
}

// RemoveUses takes uses, which are in the order of the command line, out of it.
func (c Container) RemoveUses(edit *object.Editor, uses []FlagUse) {
	for _, use := range slices.Backward(uses) {
		for _, path := range slices.Backward(c.Paths(use)) {
			edit.Remove(path)
		}
	}
}
