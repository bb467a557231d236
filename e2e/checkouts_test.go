//go:build e2e

package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

// TestOtherOperators adopts what BUNDLE_GEN_OPERATORS lists, as `init --from`
// takes it, and installs it in every mode. Without a list it adopts a kustomization of ours.
func TestOtherOperators(t *testing.T) {
	t.Parallel()
	paths := filepath.SplitList(os.Getenv("BUNDLE_GEN_OPERATORS"))
	if len(paths) == 0 {
		paths = []string{fixture.Root("e2e", "testdata", "ack", "config", "default")}
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			dir := t.TempDir()
			on(t).run("bundle-gen", "init", dir, "--from", path)
			config := fixture.WithEveryMode(fixture.Read(t, dir, "bundle-gen.yaml")) + namedOverlays
			if !strings.Contains(config, "\nwatch:") {
				config += "watch: {env: WATCH_NAMESPACE}\n"
			}
			fixture.Write(t, filepath.Join(dir, "bundle-gen.yaml"), config)
			s, c := generated(t, dir), startCluster(t)
			checkParity(t, s)
			checkOverride(t, s)
			for _, m := range s.modes {
				c.run(words("helm upgrade --install it", s.chart(), m.values())...)
			}
		})
	}
}
