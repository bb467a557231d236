package kubelet

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/bundle-gen/bundle-gen/internal/testbed/sandbox"
)

// entrypoint stands for the image's own command, which the pod does not show.
const entrypoint = "/manager"

// commandLine is a container's words, from its program or its shell on.
type commandLine struct {
	words []string
	// shellLine is the index of the line that a shell runs, or 0.
	shellLine int
}

func (c *Container) commandLine(env *environment) commandLine {
	var words []string
	for _, word := range slices.Concat(c.Spec.Command, c.Spec.Args) {
		words = append(words, env.expand(word))
	}
	starter := min(c.options.Starter, len(words))
	for _, word := range words[:starter] { // as in `env NAME=value program`
		if name, value, isSetting := strings.Cut(word, "="); isSetting && !strings.HasPrefix(name, "-") {
			env.set(name, value)
		}
	}
	line := commandLine{words: words[starter:]}
	if c.options.ShellLine > starter && c.options.ShellLine < len(words) {
		line.shellLine = c.options.ShellLine - starter
	}

	// An image without an entrypoint has its program among the arguments.
	namesProgram := len(c.Spec.Command)+starter+line.shellLine > 0 || len(words) > 0 && path.IsAbs(words[0])
	if !namesProgram || len(line.words) == 0 {
		line.words = slices.Insert(line.words, 0, entrypoint)
	}
	for _, word := range c.options.Args {
		line.words = append(line.words, env.expand(word))
	}
	return line
}

// lastProgram finds the program of a shell line's last command.
var lastProgram = regexp.MustCompile(`(?s)^(?:.*(?:[;\n]|&&))?\s*(?:\w+=\S*\s+)*(?:exec\s+)?([\w./-]+)(?:\s|$)`)

// program returns the word that names the program, and where a shell line has it.
func (l commandLine) program() (word string, start int) {
	if l.shellLine == 0 {
		return l.words[0], 0
	}
	// A line that goes on after a backslash is one command.
	line := strings.ReplaceAll(l.words[l.shellLine], "\\\n", "  ")
	match := lastProgram.FindStringSubmatchIndex(line)
	if match == nil {
		return "", 0
	}
	return line[match[2]:match[3]], match[2]
}

// pathInSandbox is where the image has the program, since some open their own file.
func (l commandLine) pathInSandbox() string {
	word, _ := l.program()
	word = path.Clean(cmp.Or(word, entrypoint))
	isTheHosts := func(folder string) bool { return strings.HasPrefix(word, folder+"/") }
	if !path.IsAbs(word) || slices.ContainsFunc(sandbox.HostFolders, isTheHosts) {
		return path.Join("/usr/local/bin", path.Base(word))
	}
	return word
}

// with returns the words with another path for the program.
func (l commandLine) with(program string) []string {
	words := slices.Clone(l.words)
	if l.shellLine == 0 {
		words[0] = program
		return words
	}
	words[0] = path.Join("/bin", path.Base(words[0]))
	if word, start := l.program(); word != "" {
		quoted := "'" + strings.ReplaceAll(program, "'", `'\''`) + "'"
		line := words[l.shellLine]
		words[l.shellLine] = line[:start] + quoted + line[start+len(word):]
	}
	return words
}
