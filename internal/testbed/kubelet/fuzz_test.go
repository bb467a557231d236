package kubelet

import (
	"path"
	"testing"
)

// Whatever a container's shell line says, its program gets a place in the sandbox.
func FuzzShellLine(f *testing.F) {
	for _, seed := range []string{"exec /manager --a=$(A) $$(A)", "cd /w && A=1 \\\n ./bin/manager \"$@\"", "a; ../b"} {
		f.Add(seed)
	}
	env := environment{values: map[string]string{"A": "a b"}}
	f.Fuzz(func(t *testing.T, text string) {
		line := commandLine{words: []string{"sh", "-c", env.expand(text)}, shellLine: 2}
		place := line.pathInSandbox()
		if !path.IsAbs(place) || place != path.Clean(place) {
			t.Errorf("the program lies at %q", place)
		}
		line.with(place)
	})
}
