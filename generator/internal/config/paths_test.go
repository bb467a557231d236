package config

import (
	"os"
	"testing"

	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

func TestRealPathsAgreeWithRealPath(t *testing.T) {
	dir := fixture.Folder(t, map[string]string{"real/a.yaml": "", "real/b.yaml": "", "other/c.yaml": ""})
	t.Chdir(dir)
	for link, target := range map[string]string{"linked": "real", "real/link.yaml": "../other/c.yaml", "broken": "gone"} {
		fixture.Must(t, os.Symlink(target, link))
	}
	known := RealPaths{}
	for _, path := range []string{
		".", "..", "/", "missing", "real", "real/a.yaml", "real/missing/a.yaml", "real/a.yaml/below",
		"linked", "linked/", "linked/a.yaml", "linked/b.yaml", "linked/link.yaml", "linked/missing.yaml", "linked/../real",
		"broken", "broken/a.yaml", dir + "/linked/a.yaml",
	} {
		fixture.Equal(t, path, known.Of(path), RealPath(path))
	}
}
