package compat

import (
	"maps"
	"slices"
	"strings"
	"testing"
)

// facts says what holds of each subject: the types that a key takes, or a flag's shorthand.
type facts map[string][]string

// anything is the fact of a key that takes every value.
const anything = "any"

func (f facts) add(subject, fact string) {
	if !slices.Contains(f[subject], fact) {
		f[subject] = append(f[subject], fact)
	}
}

// String gives a line for each subject.
func (f facts) String() string {
	var text strings.Builder
	for _, subject := range slices.Sorted(maps.Keys(f)) {
		text.WriteString(subject + ": " + strings.Join(slices.Sorted(slices.Values(f[subject])), " | ") + "\n")
	}
	return text.String()
}

// lacks returns those facts of a text, as String writes it, that do not hold in f.
func (f facts) lacks(text string) []string {
	var lost []string
	for line := range strings.Lines(text) {
		subject, list, _ := strings.Cut(strings.TrimSpace(line), ": ")
		if slices.Contains(f[subject], anything) {
			continue
		}
		for fact := range strings.SplitSeq(list, " | ") {
			if !slices.Contains(f[subject], fact) {
				lost = append(lost, subject+": "+fact)
			}
		}
	}
	return lost
}

// keeps checks that every fact in a frozen file holds today.
func keeps(t *testing.T, name string, today facts) {
	t.Helper()
	if len(today) == 0 {
		t.Fatalf("%s: found nothing to compare", name)
	}
	for _, fact := range today.lacks(frozen(t, name, today.String())) {
		t.Errorf("%s: the release has %q, and today's build does not", name, fact)
	}
}

func TestFactsAllowOnlyAdditions(t *testing.T) {
	released := facts{"key": {"integer", "string"}}.String()
	for name, test := range map[string]struct {
		today facts
		lost  []string
	}{
		"the same":    {facts{"key": {"string", "integer"}}, nil},
		"a new key":   {facts{"key": {"string", "integer"}, "other": {"string"}}, nil},
		"a new type":  {facts{"key": {"string", "integer", "null"}}, nil},
		"any type":    {facts{"key": {anything}}, nil},
		"a lost type": {facts{"key": {"string"}}, []string{"key: integer"}},
		"a lost key":  {facts{"other": {"string", "integer"}}, []string{"key: integer", "key: string"}},
	} {
		if got := test.today.lacks(released); !slices.Equal(got, test.lost) {
			t.Errorf("%s: lost %q, want %q", name, got, test.lost)
		}
	}
}
