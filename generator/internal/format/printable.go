package format

import (
	"strconv"
	"strings"
	"unicode"
)

// lineBreaks are all that a YAML parser takes for one.
var lineBreaks = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\u0085", "\n", "\u2028", "\n", "\u2029", "\n")

// Printable returns text for a comment or a page, which have no way to quote it.
// Each line break becomes \n, and a character that YAML forbids is spelled out, as in \x1b.
func Printable(text string) string {
	var out strings.Builder
	for _, r := range lineBreaks.Replace(text) {
		forbidden := unicode.IsControl(r) && r != '\n' && r != '\t' || r == '\ufeff' || r == '\ufffe' || r == '\uffff'
		if forbidden {
			out.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}
