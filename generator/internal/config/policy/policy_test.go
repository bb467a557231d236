package policy

import "testing"

func TestSets(t *testing.T) {
	for _, c := range []struct {
		set           Set
		forFiles      bool
		withoutDelete string
	}{
		{Set{All}, true, "[Observe, Create, Update, LateInitialize]"},
		{Set{Create, Observe, Create}, true, "[Observe, Create]"},
		{Set{Observe, Delete}, false, "[Observe]"},
		{Set{}, true, "[]"},
	} {
		if err := c.set.Check(ForFiles); (err == nil) != c.forFiles {
			t.Errorf("%s for a file gives %v", c.set, err)
		}
		if got := c.set.WithoutDelete().String(); got != c.withoutDelete {
			t.Errorf("%s without Delete is %s, want %s", c.set, got, c.withoutDelete)
		}
	}
}
