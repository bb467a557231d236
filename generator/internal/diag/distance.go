package diag

import "strings"

// Distance counts the letters to add, drop or change between two words, whatever their case.
func Distance(a, b string) int { return distance(strings.ToLower(a), strings.ToLower(b)) }
