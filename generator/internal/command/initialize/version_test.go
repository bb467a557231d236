package initialize

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

func TestGuessVersion(t *testing.T) {
	const (
		ofTag   = " a git tag"
		ofChart = " the chart's appVersion"
	)
	for _, test := range []struct{ appVersion, tags, want string }{
		{"", "", " "},
		{"latest", "nightly chart-1.2.3 api/v1.0.0", " "},
		{"", "v0.10.0 v0.9.0", "v0.10.0" + ofTag},
		{"", "v1.0.0 v1.1.0-rc.1", "v1.0.0" + ofTag},
		{"", "v1.1.0-rc.1", "v1.1.0-rc.1" + ofTag},
		{"0.3.0", "", "0.3.0" + ofChart},
		{"v0.3.0", "v0.2.0", "v0.3.0" + ofChart},
		{"0.1.0", "v0.2.0", "v0.2.0" + ofTag},
		{"1.16.0", "v0.2.0", "v0.2.0" + ofTag},
		{"v0.0.0-dev", "", " "},
	} {
		version, from := guessVersion(test.appVersion, strings.Fields(test.tags))
		fixture.Equal(t, test.appVersion+" and "+test.tags, version+" "+from, test.want)
	}
}

func TestOnlyTheTagsOfTheCommitsHistoryCount(t *testing.T) {
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("no git on the PATH")
	}
	dir := t.TempDir()
	a := adoptionOf(t, dir, "image: example.com/app:main")
	a.layout = layoutOf(dir)
	const commit = "-c user.name=a -c user.email=a@example.com commit --allow-empty -m a"
	for _, args := range []string{"init", commit, "tag v1.0.0", commit, "tag v2.0.0", "checkout v1.0.0"} {
		git := exec.Command("git", strings.Fields(args)...)
		git.Dir = dir
		fixture.Must(t, git.Run())
	}
	a.findImage(t.Context())
	fixture.Equal(t, "the version", a.cfg.Version, "v1.0.0")
	fixture.Equal(t, "the image", a.cfg.Image, "example.com/app:main")
}
