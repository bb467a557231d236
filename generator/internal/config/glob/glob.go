// Package glob is the config's patterns of files. It takes a pattern with slashes,
// and gives the paths that it matches. The syntax is that of path.Match, and a
// step that is ** stands for any number of folders.
package glob

import (
	"io/fs"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// braces keeps { and } ordinary characters, which doublestar would read as a choice.
// What a backslash has escaped already stays as it is.
var braces = strings.NewReplacer(`\\`, `\\`, `\{`, `\{`, `\}`, `\}`, "{", `\{`, "}", `\}`)

// IsPattern reports whether the text is more than a path.
func IsPattern(text string) bool { return strings.ContainsAny(text, "*?[") }

// IsValid reports whether the pattern is well-formed.
func IsValid(pattern string) bool { return doublestar.ValidatePattern(braces.Replace(pattern)) }

// Match reports whether the pattern matches the whole path. A malformed one matches nothing.
func Match(pattern, file string) bool {
	matched, err := doublestar.Match(braces.Replace(pattern), file)
	return err == nil && matched
}

// IsDeep reports whether the pattern has a step that stands for any number of folders.
func IsDeep(pattern string) bool { return slices.Contains(strings.Split(pattern, "/"), "**") }

// Find returns the paths that the pattern matches, in the order of a walk. A deep pattern
// passes over hidden entries unless it spells out their dot, and its wildcards enter no
// linked folder, since links can form a loop.
func Find(files fs.FS, pattern string) ([]string, error) {
	var options []doublestar.GlobOption
	if IsDeep(pattern) {
		options = append(options, doublestar.WithNoHidden(), doublestar.WithNoFollow())
	}
	paths, err := doublestar.Glob(files, braces.Replace(pattern), options...)
	slices.SortFunc(paths, func(a, b string) int {
		return slices.Compare(strings.Split(a, "/"), strings.Split(b, "/"))
	})
	return slices.Compact(paths), err
}
