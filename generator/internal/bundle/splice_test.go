package bundle

import (
	"strings"
	"testing"

	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

func TestSplice(t *testing.T) {
	run := func(words string, replaces ...Spot) Run {
		return Run{Items: object.From(strings.Fields(words)).Content, Replaces: replaces}
	}
	first, second, program := Spot{"args", 0}, Spot{"args", 1}, Spot{"command", 0}
	for name, c := range map[string]struct {
		runs []Run
		want string
	}{
		"new runs go to the start, in order": {[]Run{run("x"), run("y z")}, `{"args":["a","b","x","y","z"],"command":["c"]}`},
		"a new run follows the one before":   {[]Run{run("x", first), run("y")}, `{"args":["x","y","b"],"command":["c"]}`},
		"an empty run leads nothing":         {[]Run{run("", first), run("y")}, `{"args":["b","y"],"command":["c"]}`},
		"a run replaces several":             {[]Run{run("x", program, second)}, `{"args":["a"],"command":["x"]}`},
		"an emptied list goes":               {[]Run{run("", first, second)}, `{"command":["c"]}`},
	} {
		container := object.From(map[string][]string{"args": {"a", "b"}, "command": {"c"}})
		Splice(container, c.runs, Spot{"args", 2})
		if got := string(object.JSON(container)); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}
