package writer

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/parallel"
)

const tempPrefix = ".bundle-gen-tmp-"

// Create writes a file that must not exist yet, whole or not at all.
func Create(path string, data []byte) error {
	var s stage
	defer s.discard()
	if err := s.add(context.Background(), content{path, data}); err != nil {
		return err
	}
	if _, err := os.Lstat(path); err == nil {
		return &fs.PathError{Op: "create", Path: path, Err: fs.ErrExist}
	}
	return s.putInPlace(1)
}

// content is what a path is to hold.
type content struct {
	path string
	data []byte
}

// stage holds files that are written but not yet in place, and the folders that it made for them.
type stage struct {
	files []staged
	dirs  []string
}

// staged is a file under a temporary name beside its path. temp is empty if not even that could be made.
type staged struct {
	path, temp string
	err        error
}

func (s *stage) add(ctx context.Context, files ...content) error {
	isReady := map[string]bool{}
	for _, file := range files {
		if dir := filepath.Dir(file.path); !isReady[dir] {
			if err := s.prepare(dir); err != nil {
				return err
			}
			isReady[dir] = true
		}
	}
	added := parallel.Map(files, func(file content) staged { return writeBeside(ctx, file) })
	s.files = append(s.files, added...)
	for _, file := range added {
		if file.err != nil {
			return file.err
		}
	}
	return nil
}

func writeBeside(ctx context.Context, file content) staged {
	if ctx.Err() != nil {
		return staged{err: ctx.Err()}
	}
	temp, err := os.CreateTemp(filepath.Dir(file.path), tempPrefix)
	if err != nil {
		return staged{err: err}
	}
	mode := fs.FileMode(0o644)
	if info, err := os.Lstat(file.path); err == nil && info.Mode().IsRegular() {
		mode = info.Mode().Perm()
	}
	_, err = temp.Write(file.data)
	return staged{path: file.path, temp: temp.Name(), err: errors.Join(err, temp.Chmod(mode), temp.Close())}
}

// putInPlace renames the next files, in no order. It returns the first error, and then keeps them for discard.
func (s *stage) putInPlace(count int) error {
	errs := parallel.Map(s.files[:count], func(file staged) error { return os.Rename(file.temp, file.path) })
	if err := cmp.Or(errs...); err != nil {
		return err
	}
	s.files = s.files[count:]
	return nil
}

func (s *stage) prepare(dir string) error {
	if err := CheckFolder(dir); err != nil {
		return err
	}
	return s.mkdir(dir)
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
	for _, file := range s.files {
		_ = os.Remove(file.temp)
	}
	for _, dir := range slices.Backward(s.dirs) {
		_ = os.Remove(dir)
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
