package main

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/bundle-gen/bundle-gen/cmd/bundle-gen/internal/heap"
)

func TestAllowedGarbage(t *testing.T) {
	for _, each := range []struct {
		name       string
		live, want int64
	}{
		{"an empty heap", 0, heap.Small},
		{"a small heap fills up", 10 << 20, heap.Small - 10<<20},
		{"a large heap grows by a share", 200 << 20, 70 << 20},
	} {
		if got := allowedGarbage(each.live); got != each.want {
			t.Errorf("%s: got %d, want %d", each.name, got, each.want)
		}
	}
}

// One more import in that package can put it after the libraries, which would only show as a slower start.
func TestTheHeapIsPreparedBeforeTheLibraries(t *testing.T) {
	cmd := exec.Command("bundle-gen", "version")
	cmd.Env = append(os.Environ(), "GODEBUG=inittrace=1")
	trace, err := cmd.CombinedOutput()
	before, after, found := strings.Cut(string(trace), "/internal/heap @")
	if err != nil || !found || !strings.Contains(after, "k8s.io/") {
		t.Fatalf("%v: %s", err, trace)
	}
	for _, library := range []string{"init k8s.io/", "gobuffalo/flect"} {
		if strings.Contains(before, library) {
			t.Errorf("%s is set up first:\n%s", library, before)
		}
	}
}
