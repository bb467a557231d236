//go:build e2e

package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

// releasedCommit is the release whose installs and files must go on working.
const releasedCommit = "bd4c588"

// releasedBinary returns the path of the release's bundle-gen, or skips the test.
func releasedBinary(t *testing.T) string {
	t.Helper()
	_, stderr, err := on(t).try("git", "-C", fixture.Root(), "cat-file", "-e", releasedCommit+"^{commit}")
	if err != nil {
		t.Skipf("the commit %s is absent; fetch the whole history: %v %s", releasedCommit, err, stderr)
	}
	path, err := buildRelease()
	fixture.Must(t, err)
	return path
}

// buildRelease builds below the folder of today's binary, which TestMain removes.
var buildRelease = sync.OnceValues(func() (string, error) {
	today, err := exec.LookPath("bundle-gen")
	if err != nil {
		return "", err
	}
	dir := filepath.Join(filepath.Dir(today), releasedCommit)
	if err := os.Mkdir(dir, 0o755); err != nil {
		return "", err
	}
	archive, binary := filepath.Join(dir, "source.tar"), filepath.Join(dir, "bundle-gen")
	for _, args := range [][]string{
		{"git", "-C", fixture.Root(), "archive", "-o", archive, releasedCommit},
		{"tar", "-C", dir, "-xf", archive},
		{"go", "build", "-C", dir, "-o", binary, "./cmd/bundle-gen"},
	} {
		if out, err := exec.Command(args[0], args[1:]...).CombinedOutput(); err != nil {
			return "", fmt.Errorf("%v: %w: %s", args, err, out)
		}
	}
	return binary, nil
})

// writtenForRelease copies one of the services that compat holds, whose files never change.
func writtenForRelease(t *testing.T, name string) string {
	t.Helper()
	return fixture.Folder(t, fixture.Tree(t, fixture.Root("compat", "testdata", "services", name)))
}

// generations are one service's bundles from the release, and from today's build.
type generations struct{ released, today service }

// bothGenerations generates dir with the release, and a copy of the result with today's binary.
func bothGenerations(t *testing.T, dir string) generations {
	t.Helper()
	return generationsWith(t, dir, nil, nil)
}

// twoVersions is bothGenerations for a service that has a new version since, with upgradedImage.
func twoVersions(t *testing.T, dir string) generations {
	t.Helper()
	earlier := words("--version 8.0.0 --image", strings.Replace(upgradedImage, ":9", ":8", 1))
	return generationsWith(t, dir, earlier, words("--version 9.0.0 --image", upgradedImage))
}

func generationsWith(t *testing.T, dir string, releaseFlags, flags []string) generations {
	t.Helper()
	on(t).run(append([]string{releasedBinary(t), "generate", dir}, releaseFlags...)...)
	next := fixture.Folder(t, fixture.Tree(t, dir))
	on(t).run(words("bundle-gen generate", []string{next}, flags)...)
	return generations{released: service{dir: dir}, today: service{dir: next}}
}

// mainChart is chart, but for the ACK preset's own layout.
func (s service) mainChart() []string {
	if _, err := os.Stat(filepath.Join(s.dir, "helm")); err == nil {
		return []string{filepath.Join(s.dir, "helm")}
	}
	return s.chart()
}

// Many users keep a whole values.yaml, and pass it with -f.
func TestTheReleasesValuesFileRendersTheSame(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"custom", "fleet", "markers", "module", "preset", "sprawl"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			g := bothGenerations(t, writtenForRelease(t, name))
			values := []string{"-f", filepath.Join(g.released.mainChart()[0], "values.yaml")}
			for _, helm := range helms {
				for _, m := range []mode{allNamespaces, multi} {
					render := func(s service, flags ...string) fixture.Install {
						return on(t).objects(words(helm, "template it", s.mainChart(), flags, m.values())...)
					}
					got := render(g.today, values...)
					fixture.Equal(t, helm+" in "+m.name, got, render(g.today))
					for _, key := range lasting(render(g.released)).Keys() {
						got.Get(t, key)
					}
				}
			}
		})
	}
}

// The docs tell users to start an override from our file.
func TestCopiesOfTheReleasesTemplatesRender(t *testing.T) {
	t.Parallel()
	files := []string{"_helpers.tpl", "validate.yaml", "NOTES.txt", "extra-objects.yaml"}
	released := fixture.Tree(t, fixture.Root("compat", "testdata", "templates", "chart"))
	const extra = `extraObjects=[{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "extra"}}]`

	for _, name := range []string{"fleet", "markers", "module", "sprawl"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			render := func(copied ...string) fixture.Install {
				s := service{dir: writtenForRelease(t, name)}
				config := filepath.Join(s.dir, "bundle-gen.yaml")
				if len(copied) > 0 {
					fixture.Write(t, config, fixture.Read(t, config)+"templates: copies\n")
				}
				for _, file := range copied {
					fixture.Write(t, filepath.Join(s.dir, "copies", "chart", file), released[file])
				}
				on(t).run("bundle-gen", "generate", s.dir)
				values := append(multi.values(), "--set-json", extra)
				return on(t).objects(words("helm template it", s.chart(), values)...)
			}

			ours := render()
			for _, file := range files {
				fixture.Parity(t, "with the release's "+file, render(file), ours)
			}
			fixture.Parity(t, "with all the release's files", render(files...), ours)
		})
	}
}
