package object

import (
	"slices"
	"strconv"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"
)

// form is how both YAML encoders spell a value.
type form int

const (
	// unusual is all that only an encoder can tell.
	unusual form = iota
	// bare is the text as it is.
	bare
	// literal is the text's lines below `|-`.
	literal
)

func formOf(n *Node) form {
	switch {
	case n.Style != 0:
	case n.Tag == yaml.NodeTagString:
		return formOfText(n.Value)
	case n.Tag == yaml.NodeTagBool && (n.Value == "true" || n.Value == "false"):
		return bare
	case n.Tag == yaml.NodeTagInt:
		if number, err := strconv.Atoi(n.Value); err == nil && strconv.Itoa(number) == n.Value {
			return bare
		}
	}
	return unusual
}

// otherValues are the words that are no strings, in some mix of upper and lower case.
var otherValues = []string{"true", "false", "null", "yes", "no", "y", "n", "on", "off"}

// formOfText knows printable ASCII that starts with a letter.
func formOfText(text string) form {
	if text == "" || !isLetter(text[0]) {
		return unusual
	}
	for _, c := range []byte(text) {
		if c > '~' || c < ' ' && c != '\n' {
			return unusual
		}
	}
	switch last := text[len(text)-1]; {
	case last == ' ' || last == '\n' || strings.Contains(text, " \n"):
		return unusual
	case strings.Contains(text, "\n"):
		return literal
	case last == ':' || strings.Contains(text, ": ") || strings.Contains(text, " #"):
		return unusual
	case len(text) <= len("false") && slices.Contains(otherValues, strings.ToLower(text)):
		return unusual
	}
	return bare
}

func isLetter(c byte) bool { return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' }

// longestPlainKey is that which the encoders write without a `?`.
const longestPlainKey = 128

func isPlainKey(key *Node) bool { return len(key.Value) <= longestPlainKey && formOf(key) == bare }

// sortsByBytes reports whether the order of bytes is the sorting encoder's order of a map's keys.
// That one compares runs of digits as numbers, and puts letters after all other characters.
func sortsByBytes(m *Node) bool {
	withDigits := 0
	for key := range Fields(m) {
		hasDigit := false
		for _, c := range []byte(key) {
			hasDigit = hasDigit || '0' <= c && c <= '9'
			if c > '9' && !isLetter(c) {
				return false
			}
		}
		if hasDigit {
			withDigits++
		}
	}
	return withDigits < 2
}
