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

const tempPrefix = ".bundle-gen-tmp-"

// Lock waits until no other run writes the service in dir. Where folders cannot
// be locked it does not wait; each file is still replaced in one step.
func Lock(ctx context.Context, dir string) (unlock func()) {
	lock := flock.New(dir, flock.SetFlag(os.O_RDONLY))
	if runtime.GOOS == "windows" { // it locks only files
		lock = flock.New(filepath.Join(os.TempDir(), fmt.Sprintf("bundle-gen-%x.lock", sha256.Sum256([]byte(strings.ToLower(config.RealPath(dir)))))))
	}
	_, _ = lock.TryLockContext(ctx, 20*time.Millisecond)
	return func() { _ = lock.Unlock() }
}

// Apply brings the disk up to date. It first writes every file under a temporary
// name, so that a full disk or a read-only folder changes nothing.
func (c *Changes) Apply(ctx context.Context, force bool) error {
	var refusals []error
	for _, file := range c.files {
		if file.foreign && !force {
			refusal := "bundle-gen did not write this file"
			if kind := standIn(c.cfg.Path(file.path)); kind != "" {
				refusal += ", which is " + kind
			}
			err := diag.Errorf(c.pos(file.path), "%s; move it away, or let --force overwrite it", refusal)
			refusals = append(refusals, err)
		}
	}
	if len(refusals) > 0 {
		return errors.Join(refusals...)
	}
	c.removeLeftovers()

	// A run that is killed halfway must leave an inventory with every file that
	// is ours, so the old and new paths are listed together until the end.
	writes := slices.DeleteFunc(slices.Clone(c.all()), func(file change) bool { return file.data == nil || file.observed })
	if both := slices.Compact(slices.Sorted(slices.Values(slices.Concat(c.listed, c.owned)))); len(both) > len(c.listed) {
		writes = slices.Insert(writes, 0, change{path: InventoryName, data: inventoryText(both)})
	}
	var s stage
	for _, file := range writes {
		if err := errors.Join(ctx.Err(), s.add(c.cfg.Path(file.path), file.data)); err != nil {
			s.discard()
			return fmt.Errorf("nothing was changed: %w", err)
		}
	}
	for i, file := range writes {
		var err error
		if i == len(writes)-1 && file.path == InventoryName {
			err = c.removeStale()
		}
		if err == nil {
			err = os.Rename(s.temps[i], c.cfg.Path(file.path))
		}
		if err != nil {
			s.discard()
			return fmt.Errorf("%w; the next run will finish the work", err)
		}
	}
	return nil
}

// removeStale removes the stale files, and the folders that this leaves empty.
func (c *Changes) removeStale() error {
	for _, file := range slices.Backward(c.files) {
		if file.data != nil {
			continue
		}
		if err := os.Remove(c.cfg.Path(file.path)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		for dir := filepath.Dir(c.cfg.Path(file.path)); !config.Within(config.RealPath(dir), c.cfg.Abs(".")); dir = filepath.Dir(dir) {
			if info, err := os.Lstat(dir); err != nil || !info.IsDir() || os.Remove(dir) != nil {
				break
			}
		}
	}
	return nil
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

func removeTemps(dir string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), tempPrefix) {
			_ = os.Remove(filepath.Join(dir, entry.Name()))
		}
	}
}

// Create writes a file that must not exist yet, whole or not at all.
func Create(path string, data []byte) error {
	var s stage
	defer s.discard()
	if err := s.add(path, data); err != nil {
		return err
	}
	if _, err := os.Lstat(path); err == nil {
		return &fs.PathError{Op: "create", Path: path, Err: fs.ErrExist}
	}
	return os.Rename(s.temps[0], path)
}

// stage holds files that are written but not yet in place.
type stage struct{ temps, dirs []string }

func (s *stage) add(path string, data []byte) error {
	if err := CheckFolder(filepath.Dir(path)); err != nil {
		return err
	}
	if err := s.mkdir(filepath.Dir(path)); err != nil {
		return err
	}
	temp, err := os.CreateTemp(filepath.Dir(path), tempPrefix)
	if err != nil {
		return err
	}
	s.temps = append(s.temps, temp.Name())
	mode := fs.FileMode(0o644)
	if info, err := os.Lstat(path); err == nil && info.Mode().IsRegular() {
		mode = info.Mode().Perm()
	}
	_, err = temp.Write(data)
	return errors.Join(err, temp.Chmod(mode), temp.Close())
}

func (s *stage) mkdir(dir string) error {
	if _, err := os.Stat(dir); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := s.mkdir(filepath.Dir(dir)); err != nil {
		return err
	}
	if err := os.Mkdir(dir, 0o755); err != nil {
		return err
	}
	s.dirs = append(s.dirs, dir) // only now is it ours to discard
	return nil
}

// discard removes what is still staged, and the new folders that stay empty.
func (s *stage) discard() {
	for _, path := range slices.Backward(slices.Concat(s.dirs, s.temps)) {
		_ = os.Remove(path)
	}
}
