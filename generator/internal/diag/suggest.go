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
	best, bestDistance := "", len(word)/3+2
	all := make([]string, len(choices))
	for i, choice := range choices {
		all[i] = string(choice)
		if d := distance(strings.ToLower(word), strings.ToLower(all[i])); d < bestDistance {
			best, bestDistance = all[i], d
		}
	}
	if best != "" {
		return fmt.Sprintf("; did you mean %q?", best)
	}
	return "; use one of: " + strings.Join(all, ", ")
}

// distance is the Levenshtein distance.
func distance(a, b string) int {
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
