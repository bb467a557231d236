//go:build e2e

package e2e

import (
	"os"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

// quickCompiler gives the compiler a larger heap, which saves a fifth of its time.
const quickCompiler = "GOGC=400"

// compilerFlag is the part of GOFLAGS that another build must have too, to share what was compiled.
var compilerFlag = regexp.MustCompile(`-gcflags=\S+`)

// generatesTheExample runs a build of the program outside the checkout.
func generatesTheExample(t *testing.T, sh shell, version string, program ...string) {
	t.Helper()
	if reported := sh.run(append(program, "version")...); !strings.HasPrefix(reported, "bundle-gen "+version+" ") {
		t.Errorf("want the version %s in %s", version, reported)
	}
	fixture.Must(t, os.RemoveAll(sh.dir+"/deploy"))
	sh.run(append(program, "generate")...)
	fixture.Equal(t, "the bundles", fixture.Tree(t, sh.dir+"/deploy"), fixture.Tree(t, example+"/deploy"))
}

func TestGoInstallAndGoTool(t *testing.T) {
	t.Parallel()
	const module, version = "github.com/bundle-gen/bundle-gen", "v0.1.0"
	files, temp, sh := map[string]string{}, t.TempDir(), on(t)
	for path := range strings.SplitSeq(strings.TrimSuffix(sh.run("git", "-C", fixture.Root(), "ls-files", "-z", "--cached", "--others", "--exclude-standard"), "\x00"), "\x00") {
		if data, err := os.ReadFile(fixture.Root(path)); err == nil {
			files[path] = string(data)
		}
	}
	sh.dir = fixture.Folder(t, files)
	for _, args := range []string{"init -q", "add .", "-c user.name=t -c user.email=t@example.com -c commit.gpgsign=false commit -qm release", "tag " + version} {
		sh.run(words("git", args)...)
	}
	// A module cache of its own keeps this made-up version out of the developer's.
	// With the archive's settings, what was compiled from another module cache still counts,
	// but for `go tool`, which ignores -trimpath and compiles everything again.
	setting := func(name string) string { return strings.TrimSpace(sh.run("go", "env", name)) }
	sh.env = []string{
		"GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=url.file://" + sh.dir + ".insteadOf", "GIT_CONFIG_VALUE_0=https://" + module, "GIT_ALLOW_PROTOCOL=file",
		"GOPRIVATE=" + module, "GOSUMDB=off", "GOPROXY=file://" + setting("GOMODCACHE") + "/cache/download," + setting("GOPROXY"),
		"GOMODCACHE=" + temp + "/modules", "GOBIN=" + temp,
		"GOFLAGS=-modcacherw -trimpath " + compilerFlag.FindString(setting("GOFLAGS")), "CGO_ENABLED=0", quickCompiler,
	}
	sh.dir = fixture.Folder(t, fixture.Tree(t, example))
	sh.run("go", "install", module+"/cmd/bundle-gen@"+version)
	generatesTheExample(t, sh, version, temp+"/bundle-gen")

	goTool := pinningRecipe(t, "go tool -modfile")
	anywhere := pinningRecipe(t, "GOWORK=off")
	for _, test := range []struct {
		name, setup string
		recipe      []string
	}{
		{"a plain module", "", goTool},
		{"vendor", "go mod vendor", anywhere},
		{"a workspace", "go work init .", anywhere},
		{"a workspace with vendor", "go work init . && go work vendor", anywhere},
	} {
		t.Run(test.name, func(t *testing.T) {
			sh := shell{t: t, env: sh.env, dir: fixture.Folder(t, fixture.Tree(t, example))}
			last := len(test.recipe) - 1
			sh.run("bash", "-ec", test.setup)
			sh.run("bash", "-ec", strings.Join(test.recipe[:last], "\n"))
			generatesTheExample(t, sh, version, words(strings.TrimSuffix(test.recipe[last], " generate"))...)
			for _, file := range []string{"go.mod", "go.sum"} {
				fixture.Equal(t, "the controller's "+file, fixture.Read(t, sh.dir, file), fixture.Read(t, example, file))
			}
		})
	}
}

// pinningRecipe returns the lines of the block in docs/getting-started.md that holds the text.
func pinningRecipe(t *testing.T, text string) []string {
	t.Helper()
	page := fixture.Read(t, fixture.Root("docs", "getting-started.md"))
	for _, block := range regexp.MustCompile("(?s)```(?:ba)?sh\n(.*?)\n```").FindAllStringSubmatch(page, -1) {
		if strings.Contains(block[1], text) {
			return strings.Split(block[1], "\n")
		}
	}
	t.Fatalf("docs/getting-started.md has no block with %q", text)
	return nil
}

func TestTheArchiveRuns(t *testing.T) {
	t.Parallel()
	dist, sh := t.TempDir(), on(t)
	sh.run("make", quickCompiler, "-C", fixture.Root(), "dist", "DIST="+dist, "VERSION=v0.1.0", "PLATFORMS="+runtime.GOOS+"/"+runtime.GOARCH)
	sh.dir = dist
	sh.run("sha256sum", "-c", "checksums.txt")
	sh.run("tar", "-xzf", "bundle-gen_v0.1.0_"+runtime.GOOS+"_"+runtime.GOARCH+".tar.gz")
	sh.dir = fixture.Folder(t, fixture.Tree(t, example))
	generatesTheExample(t, sh, "v0.1.0", dist+"/bundle-gen")
}

func TestTheArchiveForWindowsIsBuilt(t *testing.T) {
	t.Parallel()
	dist, sh := t.TempDir(), on(t)
	// It shares no build with another test, and is not run, so it is not worth optimising.
	flags := strings.TrimSpace(sh.run("go", "env", "GOFLAGS")) + " '-gcflags=all=-N -l -dwarf=false'"
	sh.env = []string{quickCompiler, "GOFLAGS=" + flags}
	sh.run("make", "-C", fixture.Root(), "dist", "DIST="+dist, "VERSION=v0.1.0", "PLATFORMS=windows/amd64")
	sh.dir = dist
	fixture.Equal(t, "the checksums", sh.run("sha256sum", "-c", "checksums.txt"), "bundle-gen_v0.1.0_windows_amd64.zip: OK\n")
}
