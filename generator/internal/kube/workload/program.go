package workload

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

// initProgram matches tini and its like, whose own flags end at a "--" before the program.
var initProgram = regexp.MustCompile(`(^|/)(tini[\w-]*|catatonit)$|[/_-]init$`)

// programIndex returns where the container's Words have their program, past what only starts it.
func (c Container) programIndex() int {
	words := c.Words()
	at := 0
	isWrapped := object.Text(c.Node(), "command", "1") == "--"
	if isWrapped || len(words) > 0 && initProgram.MatchString(words[0]) {
		at = max(slices.Index(words, "--"), 0) + 1
	}
	if at < len(words) && slices.Contains([]string{"env", "busybox"}, path.Base(words[at])) {
		at++
		for at < len(words) && (IsFlag(words[at]) || strings.Contains(words[at], "=")) {
			at++
		}
	}
	return at
}

// Launch says how the container's Words come to run its program: how many only start it,
// and the index of the line that `sh -c` runs, which is 0 if no shell does.
func (c Container) Launch() (starter, line int) {
	starter = c.programIndex()
	if line, isShell := shellLine(c.Words(), starter); isShell {
		return starter, line
	}
	return starter, 0
}

var shell = regexp.MustCompile(`(^|/)(ba|a|da|z)?sh$`)

// shellLine returns the index of the line that `sh -c` runs, and whether the word at program starts such a shell.
func shellLine(words []string, program int) (index int, isShell bool) {
	if program >= len(words) || !shell.MatchString(words[program]) {
		return 0, false
	}
	// The shell's options end at the line, or at a script, whose flags are its own.
	for index = program + 1; index < len(words) && IsFlag(words[index]); index++ {
		letters := words[index]
		if strings.HasPrefix(letters, "--") {
			continue
		}
		isShell = isShell || strings.Contains(letters, "c")
		if strings.ContainsAny(letters, "oO") {
			index++ // the option's name, as in -o pipefail
		}
	}
	return index, isShell
}

// The parameters by which a shell line reads the words after it.
var (
	firstWord    = regexp.MustCompile(`\$\{?0`)
	furtherWords = regexp.MustCompile(`\$\{?@`)
)

// RunsShellLine reports whether further arguments would go to a shell, and never reach the program.
func (c Container) RunsShellLine() bool {
	words := c.Words()
	line, isShell := shellLine(words, c.programIndex())
	if !isShell || line >= len(words) {
		return isShell
	}
	// The first word after the line is its $0, which "$@" leaves out.
	losesFirst := line == len(words)-1 && !firstWord.MatchString(words[line])
	return losesFirst || !furtherWords.MatchString(words[line])
}
