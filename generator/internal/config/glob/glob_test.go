package glob

import (
	"io/fs"
	"strings"
	"testing"
	"testing/fstest"
)

func TestFind(t *testing.T) {
	files := fstest.MapFS{}
	for _, name := range []string{"a.yaml", "a/b.yaml", "a/b/c.yaml", "a/.d.yaml", ".git/e.yaml", "{x}.json"} {
		files[name] = &fstest.MapFile{}
	}
	files["a/loop"] = &fstest.MapFile{Mode: fs.ModeSymlink, Data: []byte("..")}
	for pattern, want := range map[string]string{
		"*.yaml":         "a.yaml",
		"a/*.yaml":       "a/.d.yaml a/b.yaml",
		"**/*.yaml":      "a/b/c.yaml a/b.yaml a.yaml",
		"a/**/c.yaml":    "a/b/c.yaml",
		"**/**/c.yaml":   "a/b/c.yaml",
		".git/**/*.yaml": ".git/e.yaml",
		"{x}.*":          "{x}.json",
		"*.{yaml,json}":  "",
	} {
		paths, err := Find(files, pattern)
		if got := strings.Join(paths, " "); got != want || err != nil {
			t.Errorf("%s finds %q (%v), want %q", pattern, got, err, want)
		}
	}
	if _, err := Find(files, "a/["); err == nil || IsValid("a/[") {
		t.Error("a/[ passes as a pattern")
	}
}
