package release

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"testing"

	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/format"
	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

func TestWhichFilesAreAReleases(t *testing.T) {
	cfg := new(config.Config)
	cfg.Name = "app"
	names := Names(cfg)
	for file, want := range map[string]bool{
		"images.txt":                 true,
		"tenant.yaml":                true,
		"app-1.2.0.tgz":              true,
		"app-crds-1.2.0-rc1.tgz":     true,
		"app-kustomize-1.2.0.tar.gz": true,
		"app-olm-1.2.0.tar.gz":       true,
		"app-notes-1.2.0.tar.gz":     false,
		"other-1.2.0.tgz":            false,
		"my-tenant.yaml":             false,
		"app-1.2.0.tgz.sig":          false,
	} {
		if got := names.MatchString(file); got != want {
			t.Errorf("%s: got %t", file, got)
		}
	}
}

func TestAnArchiveIsSortedAndTimeless(t *testing.T) {
	data, err := archive("app", format.Files{"b/c": []byte("2"), "a": []byte("1")})
	fixture.Must(t, err)
	unpacked, err := gzip.NewReader(bytes.NewReader(data))
	fixture.Must(t, err)
	entries := tar.NewReader(unpacked)
	for _, want := range []string{"app/a", "app/b/c"} {
		header, err := entries.Next()
		fixture.Must(t, err)
		if header.Name != want || header.ModTime.Unix() != 0 || header.Uid != 0 {
			t.Errorf("got %+v, want %s", header, want)
		}
	}
}
