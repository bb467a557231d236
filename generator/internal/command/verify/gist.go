package verify

import (
	"cmp"
	"encoding/json"
	"regexp"
	"strconv"
	"strings"
)

// stackField is where a structured logger puts a stack, which says nothing about the cause.
var stackField = regexp.MustCompile(`,? ?"(stacktrace|errorVerbose)": ?".*`)

// gist returns a structured line's message and error, without its time and ids, and any other line without its stack.
func gist(line string) string {
	for _, read := range []func(string) (string, string){inJSON, inColumns, inPairs} {
		if message, cause := read(line); message != "" && cause != "" {
			return message + ": " + cause
		}
	}
	return stackField.ReplaceAllString(line, "")
}

func inJSON(line string) (message, cause string) {
	var entry struct{ Msg, Error, Err string }
	if json.Unmarshal([]byte(line), &entry) != nil {
		return "", ""
	}
	return entry.Msg, entry.Error + entry.Err
}

// inColumns reads zap's lines for people, whose last columns are the message and the fields as JSON.
func inColumns(line string) (message, cause string) {
	columns := strings.Split(line, "\t")
	last := len(columns) - 1
	if last == 0 {
		return "", ""
	}
	_, cause = inJSON(columns[last])
	return columns[last-1], cause
}

const quotedText = `"(?:[^"\\]|\\.)*"`

var (
	errorPair = regexp.MustCompile(` "?(?:err|error)"?=(` + quotedText + `)`)
	// klog gives the message no key, and puts it after the place in the code.
	messagePair = regexp.MustCompile(`(?:^| )"?msg"?=(` + quotedText + `|\S+)|:\d+\] (` + quotedText + `)`)
	anyPair     = regexp.MustCompile(` "?[\w.]+"?=`)
)

// inPairs reads the key="value" of klog, slog and logrus.
func inPairs(line string) (message, cause string) {
	failure := errorPair.FindStringSubmatch(line)
	if failure == nil {
		return "", ""
	}
	message = line[:anyPair.FindStringIndex(line)[0]]
	if said := messagePair.FindStringSubmatch(line); said != nil {
		message = unquoted(cmp.Or(said[1], said[2]))
	}
	return message, unquoted(failure[1])
}

func unquoted(text string) string {
	if plain, err := strconv.Unquote(text); err == nil {
		return plain
	}
	return text
}
