//go:build e2e

package e2e

import (
	"os"
	"runtime"
	"strings"
	"testing"

	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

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
	// A cache of its own keeps this made-up version out of the developer's.
	setting := func(name string) string { return strings.TrimSpace(sh.run("go", "env", name)) }
	sh.env = []string{
		"GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=url.file://" + sh.dir + ".insteadOf", "GIT_CONFIG_VALUE_0=https://" + module, "GIT_ALLOW_PROTOCOL=file",
		"GOPRIVATE=" + module, "GOSUMDB=off", "GOPROXY=file://" + setting("GOMODCACHE") + "/cache/download," + setting("GOPROXY"),
		"GOMODCACHE=" + temp + "/modules", "GOFLAGS=-modcacherw", "GOBIN=" + temp,
	}
	sh.dir = fixture.Folder(t, fixture.Tree(t, example))
	sh.run("go", "install", module+"/cmd/bundle-gen@"+version)
	generatesTheExample(t, sh, version, temp+"/bundle-gen")

	sh.run(words("go mod init -modfile=tools.mod tools")...)
	sh.run(words("go get -modfile=tools.mod -tool", module+"/cmd/bundle-gen@"+version)...)
	generatesTheExample(t, sh, version, words("go tool -modfile=tools.mod bundle-gen")...)
	for _, file := range []string{"go.mod", "go.sum"} {
		fixture.Equal(t, "the controller's "+file, fixture.Read(t, sh.dir, file), fixture.Read(t, example, file))
	}
}

func TestTheArchiveRuns(t *testing.T) {
	dist, sh := t.TempDir(), on(t)
	sh.run("make", "-C", fixture.Root(), "dist", "DIST="+dist, "VERSION=v0.1.0", "PLATFORMS=windows/amd64 "+runtime.GOOS+"/"+runtime.GOARCH)
	sh.dir = dist
	sh.run("sha256sum", "-c", "checksums.txt")
	sh.run("tar", "-xzf", "bundle-gen_v0.1.0_"+runtime.GOOS+"_"+runtime.GOARCH+".tar.gz")
	sh.dir = fixture.Folder(t, fixture.Tree(t, example))
	generatesTheExample(t, sh, "v0.1.0", dist+"/bundle-gen")
}
