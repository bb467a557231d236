package writer

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
)

// Lock waits until no other run writes the service in dir. Where folders cannot
// be locked it does not wait; each file is still replaced in one step.
func Lock(ctx context.Context, dir string) (unlock func()) {
	lock := flock.New(dir, flock.SetFlag(os.O_RDONLY))
	if runtime.GOOS == "windows" { // it locks only files
		sum := sha256.Sum256([]byte(strings.ToLower(config.RealPath(dir))))
		lock = flock.New(filepath.Join(os.TempDir(), fmt.Sprintf("bundle-gen-%x.lock", sum)))
	}
	_, _ = lock.TryLockContext(ctx, 20*time.Millisecond)
	return func() { _ = lock.Unlock() }
}

// Apply brings the disk up to date. It first writes every file under a temporary
// name, so that a full disk or a read-only folder changes nothing.
func (c *Changes) Apply(ctx context.Context, force bool) error {
	if !force {
		if err := c.refuseForeign(); err != nil {
			return err
		}
	}
	c.removeLeftovers()

	before, files, after := c.writes()
	var s stage
	defer s.discard()
	if err := s.add(ctx, slices.Concat(before, files, after)...); err != nil {
		return fmt.Errorf("nothing was changed: %w", err)
	}
	err := s.putInPlace(len(before))
	if err == nil {
		err = s.putInPlace(len(files))
	}
	if err == nil && len(after) > 0 {
		err = c.removeStale()
	}
	if err == nil {
		err = s.putInPlace(len(after))
	}
	if err != nil {
		return fmt.Errorf("%w; the next run will finish the work", err)
	}
	return nil
}

// refuseForeign returns an error for each file of the user's that is in the way.
func (c *Changes) refuseForeign() error {
	var refusals []error
	for _, file := range c.files {
		if !file.foreign {
			continue
		}
		refusal := "bundle-gen did not write this file"
		if kind := standIn(c.cfg.Path(file.path)); kind != "" {
			refusal += ", which is " + kind
		}
		err := diag.Errorf(c.pos(file.path), "%s; move it away, or let --force overwrite it", refusal)
		refusals = append(refusals, err)
	}
	return errors.Join(refusals...)
}

// writes returns the files to write, and the inventory to write before and after them, if any. A run that is killed
// halfway must leave an inventory with every file that is ours, so the old and new paths are listed together until the end.
func (c *Changes) writes() (before, files, after []content) {
	both := slices.Concat(c.listed, c.owned)
	slices.Sort(both)
	both = slices.Compact(both)
	if len(both) > len(c.listed) {
		before = []content{{c.cfg.Path(InventoryName), inventoryText(both)}}
	}
	for _, file := range c.all() {
		switch written := (content{c.cfg.Path(file.path), file.data}); {
		case file.path == InventoryName:
			after = []content{written}
		case file.isWritten():
			files = append(files, written)
		}
	}
	return before, files, after
}

// removeStale removes the stale files, and the folders that this leaves empty.
func (c *Changes) removeStale() error {
	for _, file := range slices.Backward(c.files) {
		if !file.isStale() {
			continue
		}
		if err := os.Remove(c.cfg.Path(file.path)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		c.removeEmpty(filepath.Dir(c.cfg.Path(file.path)))
	}
	return nil
}

// removeEmpty removes a folder and those above it, until one is not empty or holds the config.
func (c *Changes) removeEmpty(dir string) {
	for !config.Within(config.RealPath(dir), c.cfg.Abs(".")) {
		if info, err := os.Lstat(dir); err != nil || !info.IsDir() {
			return
		}
		if err := os.Remove(dir); err != nil {
			return
		}
		dir = filepath.Dir(dir)
	}
}

// removeLeftovers removes the temporary files of a run that was killed.
func (c *Changes) removeLeftovers() {
	dirs := map[string]bool{c.cfg.Path("."): true}
	for _, path := range c.wanted {
		dirs[filepath.Dir(c.cfg.Path(path))] = true
	}
	for dir := range dirs {
		removeTemps(dir)
	}
}
