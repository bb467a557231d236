// Command dist builds the archives of a release into a folder, with their checksums.
//
//	go run ./hack/dist FOLDER VERSION OS/ARCH...
package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing/fstest"
	"time"
)

func main() {
	if len(os.Args) < 4 {
		log.Fatal("usage: dist FOLDER VERSION OS/ARCH...")
	}
	if err := run(os.Args[1], os.Args[2], os.Args[3:]); err != nil {
		log.Fatal(err)
	}
}

func run(folder, version string, platforms []string) error {
	if err := os.MkdirAll(folder, 0o755); err != nil {
		return err
	}
	var sums []byte
	for _, platform := range platforms {
		system, arch, _ := strings.Cut(platform, "/")
		files, err := build(version, system, arch)
		if err != nil {
			return fmt.Errorf("%s: %w", platform, err)
		}
		var archive bytes.Buffer
		name := fmt.Sprintf("bundle-gen_%s_%s_%s", version, system, arch)
		if system == "windows" {
			w := zip.NewWriter(&archive)
			name, err = name+".zip", errors.Join(w.AddFS(files), w.Close())
		} else {
			compressed := gzip.NewWriter(&archive)
			w := tar.NewWriter(compressed)
			name, err = name+".tar.gz", errors.Join(w.AddFS(files), w.Close(), compressed.Close())
		}
		if err = errors.Join(err, os.WriteFile(filepath.Join(folder, name), archive.Bytes(), 0o644)); err != nil {
			return err
		}
		sums = fmt.Appendf(sums, "%x  %s\n", sha256.Sum256(archive.Bytes()), name)
		fmt.Println(filepath.Join(folder, name))
	}
	return os.WriteFile(filepath.Join(folder, "checksums.txt"), sums, 0o644)
}

// build returns an archive's files, dated alike so that it repeats.
func build(version, system, arch string) (fs.FS, error) {
	temp, err := os.MkdirTemp("", "dist")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(temp) }()
	binary := filepath.Join(temp, "bundle-gen")
	if system == "windows" {
		binary += ".exe"
	}
	cmd := exec.Command("go", "build", "-trimpath",
		"-ldflags", "-s -w -X main.release="+version, "-o", binary, "./cmd/bundle-gen")
	cmd.Env, cmd.Stderr = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+system, "GOARCH="+arch), os.Stderr
	if err := cmd.Run(); err != nil {
		return nil, err
	}
	files := fstest.MapFS{}
	for path, mode := range map[string]fs.FileMode{binary: 0o755, "LICENSE": 0o644, "README.md": 0o644} {
		data, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		fixedTime := time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)
		files[filepath.Base(path)] = &fstest.MapFile{Data: data, Mode: mode, ModTime: fixedTime}
	}
	return files, nil
}
