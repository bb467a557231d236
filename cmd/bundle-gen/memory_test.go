package main

import (
	"os"
	"os/exec"
	"strings"
	"testing"
)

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
