package workload

import (
	"strings"
	"testing"

	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

func TestSplice(t *testing.T) {
	type (
		runs  = []Run[string]
		lists = map[string]string
	)
	old := lists{"command": "run c", "args": "a b"}
	c1, a0, a1, end := Spot{"command", 1}, Spot{"args", 0}, Spot{"args", 1}, Spot{"args", 2}
	run := func(items string, replaces ...Spot) Run[string] { return Run[string]{strings.Fields(items), replaces} }
	for _, c := range []struct {
		name string
		runs runs
		want lists
	}{
		{"an empty run changes no list", runs{run("")}, lists{}},
		{"new runs go to the start in their order", runs{run("x"), run("y z")}, lists{"args": "a b x y z"}},
		{"a run takes the place of the first that it replaces", runs{run("x", c1, a1)},
			lists{"command": "run x", "args": "a"}},
		{"a new run follows the one before it", runs{run("x", a0), run("y")}, lists{"args": "x y b"}},
		{"it follows it into the other list", runs{run("x", c1), run("y")}, lists{"command": "run x y"}},
		{"it does not follow one that only removes", runs{run("", a0), run("y")}, lists{"args": "b y"}},
		{"spots count the items as they were", runs{run("x y", a0), run("z", a1)}, lists{"args": "x y z"}},
		{"a list that is emptied is returned", runs{run("", a0, a1)}, lists{"args": ""}},
	} {
		got := lists{}
		for list, items := range Splice(func(list string) []string { return strings.Fields(old[list]) }, c.runs, end) {
			got[list] = strings.Join(items, " ")
		}
		fixture.Equal(t, c.name, got, c.want)
	}
}
