package writer

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

const tempPrefix = ".bundle-gen-tmp-"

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

func removeTemps(dir string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), tempPrefix) {
			_ = os.Remove(filepath.Join(dir, entry.Name()))
		}
	}
}
