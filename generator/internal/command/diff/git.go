package diff

import (
	"bytes"
	"cmp"
	"context"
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
	dir, below := config.RealPath(path), ""
	for info, err := os.Stat(dir); err != nil || !info.IsDir(); info, err = os.Stat(dir) { // it may be gone by now
		dir, below = filepath.Dir(dir), filepath.Join(filepath.Base(dir), below)
	}
	git := func(args ...string) (string, error) {
		var stderr bytes.Buffer
		cmd := exec.CommandContext(ctx, "git", args...)
		cmd.Dir, cmd.Stderr, cmd.Env = dir, &stderr, append(os.Environ(), "GIT_INDEX_FILE="+filepath.Join(folder, "index"))
		out, err := cmd.Output()
		if err != nil {
			return "", fmt.Errorf("git:%s: %s", revision, cmp.Or(strings.TrimSpace(stderr.String()), err.Error()))
		}
		return strings.TrimSuffix(string(out), "\n"), nil
	}
	place, err := git("rev-parse", "--show-toplevel", "--show-prefix")
	if err != nil {
		return "", err
	}
	top, prefix, _ := strings.Cut(place, "\n")
	dir = top
	tree, err := git("rev-parse", "--verify", "--quiet", "--end-of-options", revision+"^{tree}")
	if err != nil {
		return "", fmt.Errorf("git:%s: unknown revision; in a shallow clone, fetch it first (in GitHub Actions, fetch-depth: 0)", revision)
	}
	root := filepath.Join(folder, "tree")
	if _, err = git("read-tree", tree); err == nil {
		_, err = git("checkout-index", "--all", "--prefix="+filepath.ToSlash(root)+"/")
	}
	return filepath.Join(root, prefix, below), err
}
