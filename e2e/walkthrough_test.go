//go:build e2e

package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

const walkThrough = "walk-through.md"

// TestTheWalkThrough runs each command of the page, with nothing stubbed.
func TestTheWalkThrough(t *testing.T) {
	t.Parallel()
	needSandbox(t)
	sh := on(t)
	sh.env = []string{"GIT_CONFIG_GLOBAL=" + os.DevNull}
	for _, who := range []string{"AUTHOR", "COMMITTER"} {
		sh.env = append(sh.env, "GIT_"+who+"_NAME=t", "GIT_"+who+"_EMAIL=t@example.com")
	}
	page := fixture.Read(t, fixture.Root("docs", walkThrough))
	steps := stepsOf(page)

	// The first step starts in this repository, and ends in the copy that it makes.
	start := sh
	start.dir, start.env = fixture.Root(), words(sh.env, []string{"TMPDIR=" + t.TempDir()})
	sh.dir = strings.TrimSpace(start.run("bash", "-ec", steps[0].command+"pwd"))
	if sh.dir == start.dir {
		t.Fatal("the first step does not leave the repository")
	}
	for _, step := range steps[1:] {
		step.check(sh, "")
	}

	packaged := filepath.Join("dist", "lamp-2.2.0.tgz")
	sh.objects(words("helm template lamp", packaged, "-n ops --set installScope=namespace,watchNamespace=a")...).Get(t, "Role/a/lamp-manager-role")
}
