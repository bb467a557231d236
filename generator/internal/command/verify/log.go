package verify

import (
	"bufio"
	"io"
	"os"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// logTail follows the controller's output.
type logTail struct {
	path   string
	offset int64
}

// mostLines bounds what is kept of a controller that prints without end.
const mostLines = 20_000

// appendTo adds the lines that are new. A last line without its end counts, since the process may have died there.
func (t *logTail) appendTo(lines []string) ([]string, error) {
	file, err := os.Open(t.path)
	if err != nil {
		return lines, err
	}
	defer func() { _ = file.Close() }()
	const mostAtOnce = 8 << 20
	reader := bufio.NewReader(io.NewSectionReader(file, t.offset, mostAtOnce))
	for err == nil {
		var line string
		line, err = reader.ReadString('\n')
		t.offset += int64(len(line))
		if line = strings.TrimRight(line, "\r\n"); line != "" {
			lines = append(lines, line)
		}
	}
	if len(lines) > mostLines { // the start and the end say most
		lines = slices.Delete(lines, mostLines/2, len(lines)-mostLines/2)
	}
	return lines, nil
}

var colour = regexp.MustCompile(`\x1b\[[0-9;]*[a-zA-Z]`)

// printable makes another program's words one line, which cannot steer a terminal.
func printable(text string) string {
	isGap := func(r rune) bool { return unicode.IsSpace(r) || !unicode.IsPrint(r) }
	text = colour.ReplaceAllString(strings.ToValidUTF8(text, "\ufffd"), "")
	text = strings.Join(strings.FieldsFunc(text, isGap), " ")
	const most = 600
	if letters := []rune(text); len(letters) > most {
		return string(letters[:most]) + "..."
	}
	return text
}

// lastLines returns the last few that pass the test, as evidence.
func lastLines(log []string, test func(line string) bool) []string {
	const shown = 2
	var lines []string
	for _, line := range slices.Backward(log) {
		if len(lines) == shown {
			break
		}
		if !test(line) {
			continue
		}
		if said := "log: " + printable(gist(line)); !slices.Contains(lines, said) {
			lines = slices.Insert(lines, 0, said)
		}
	}
	return lines
}

var (
	complaint = regexp.MustCompile(
		`(?i)error|fatal|panic|fail|unknown|invalid|not defined|not set|must|missing|required|cannot|unable|refus`)
	// aside is a line of a stack, or of a list of flags.
	aside = regexp.MustCompile(`^\s|^[\w./@-]+\.[\w.()*\[\]]+(\(.*\))?$|^(goroutine|created by) `)
)

// lastWords returns the lines that most likely say why the controller stopped or stalled.
func lastWords(log []string) []string {
	isOwn := func(line string) bool { return !aside.MatchString(line) }
	complains := func(line string) bool { return isOwn(line) && complaint.MatchString(line) }
	if lines := lastLines(log, complains); lines != nil {
		return lines
	}
	return lastLines(log, isOwn)
}
