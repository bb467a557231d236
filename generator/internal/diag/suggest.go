package diag

import (
	"fmt"
	"strings"
)

// Suggest ends a message about a wrong word: with the nearest choice if one is
// near, else with all of them.
func Suggest[S ~string](word string, choices []S) string {
	if len(choices) == 0 {
		return ""
	}
	all := make([]string, len(choices))
	for i, choice := range choices {
		all[i] = string(choice)
	}
	if near := nearest(word, all); near != "" {
		return fmt.Sprintf("; did you mean %q?", near)
	}
	return "; use one of: " + strings.Join(all, ", ")
}

// nearest returns the choice that the word is most likely a slip for, or "".
func nearest(word string, choices []string) string {
	best := ""
	limit := len(word)/3 + 2
	for _, choice := range choices {
		if d := Distance(word, choice); d < limit {
			best = choice
			limit = d
		}
	}
	return best
}

// Distance counts the letters to add, drop or change between two words, whatever their case.
func Distance(a, b string) int {
	a = strings.ToLower(a)
	b = strings.ToLower(b)
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0] = i + 1
		for j := range len(b) {
			change := diagonal
			if a[i] != b[j] {
				change++
			}
			diagonal = row[j+1]
			row[j+1] = min(change, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
