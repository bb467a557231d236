package diff

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/config"
)

// Checkout writes a revision of the repository around path into the folder, and
// returns what path is there. It changes neither the work tree nor the index.
func Checkout(ctx context.Context, revision, path, folder string) (string, error) {
	dir, below := nearestFolder(config.RealPath(path))
	git := repository{dir: dir, index: filepath.Join(folder, "index")}
	place, err := git.run(ctx, "rev-parse", "--show-toplevel", "--show-prefix")
	if err != nil {
		return "", fmt.Errorf("git:%s: %w", revision, err)
	}
	top, prefix, _ := strings.Cut(place, "\n")
	git.dir = top

	tree, err := git.run(ctx, "rev-parse", "--verify", "--quiet", "--end-of-options", revision+"^{tree}")
	if err != nil {
		return "", fmt.Errorf("git:%s: unknown revision; "+
			"in a shallow clone, fetch it first (in GitHub Actions, fetch-depth: 0)", revision)
	}
	root := TreeIn(folder)
	if err := git.write(ctx, tree, root); err != nil {
		return "", fmt.Errorf("git:%s: %w", revision, err)
	}
	return filepath.Join(root, prefix, below), nil
}

// TreeIn returns where Checkout puts the repository's root.
func TreeIn(folder string) string { return filepath.Join(folder, "tree") }

// nearestFolder splits a path, which may be gone by now, at the last folder that exists.
func nearestFolder(path string) (dir, below string) {
	for {
		if info, err := os.Stat(path); err == nil && info.IsDir() || path == filepath.Dir(path) {
			return path, below
		}
		below = filepath.Join(filepath.Base(path), below)
		path = filepath.Dir(path)
	}
}

// repository runs git with an index of its own.
type repository struct{ dir, index string }

func (r repository) run(ctx context.Context, args ...string) (string, error) {
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, "git", args...)
	cmd.Dir = r.dir
	cmd.Stderr = &stderr
	cmd.Env = append(os.Environ(), "GIT_INDEX_FILE="+r.index)
	out, err := cmd.Output()
	if err != nil {
		return "", errors.New(cmp.Or(strings.TrimSpace(stderr.String()), err.Error()))
	}
	return strings.TrimSuffix(string(out), "\n"), nil
}

func (r repository) write(ctx context.Context, tree, root string) error {
	if _, err := r.run(ctx, "read-tree", tree); err != nil {
		return err
	}
	_, err := r.run(ctx, "checkout-index", "--all", "--prefix="+filepath.ToSlash(root)+"/")
	return err
}
