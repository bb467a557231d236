package condition

import (
	"slices"
	"testing"

	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

func TestCounts(t *testing.T) {
	for _, c := range []struct {
		when  string
		least int
		want  []int
	}{
		{"values.on", 2, []int{2}},
		{"values.size == 5", 2, []int{2}},
		{"watched", 0, []int{0, 1}},
		{"watched", 2, []int{2}},
		{"watched == 5", 2, []int{2, 5, 6}},
		{"watched > 2.5", 2, []int{2, 3}},
		{"watched > -1", 0, []int{0}},
		{"watched > 1e30", 2, []int{2}},
		{"watched > 2000 && !(watched >= 2003) || values.on", 2, []int{2, 2000, 2001, 2003, 2004}},
	} {
		when, err := Parse(c.when)
		if err != nil {
			t.Fatal(err)
		}
		counts := Counts(c.least, Unlimited, nil, when)
		if !slices.Equal(counts, c.want) {
			t.Errorf("%s from %d: got %v, want %v", c.when, c.least, counts, c.want)
		}

		noValues := func(object.Path) *object.Node { return nil }
		for n := c.least + 1; n < 3000; n++ {
			if when.Holds(noValues, n) != when.Holds(noValues, n-1) && !slices.Contains(counts, n) {
				t.Errorf("%s changes at %d, which %v lacks", c.when, n, counts)
			}
		}
	}
}
