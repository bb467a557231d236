package writer

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
)

// standIn names what lies at a path if that is neither a plain file nor a folder, and else returns "".
func standIn(path string) string {
	info, err := os.Lstat(path)
	switch {
	case err != nil, info.Mode().IsRegular(), info.IsDir():
		return ""
	case info.Mode()&fs.ModeSymlink != 0:
		return "a link"
	}
	return "a pipe, socket or device"
}

// readOutput returns the content of a file that we may write, or nil if nothing is at its path.
// A pipe, or a link that leads to no file, counts as empty: it is there, and reading it may never end.
func readOutput(path string) ([]byte, error) {
	if standIn(path) != "" {
		if target, err := os.Stat(path); err != nil || !target.Mode().IsRegular() {
			return []byte{}, nil //nolint:nilerr // the link is broken, not the run
		}
	}
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		const unreadable = "cannot be read as a file (%w); move away what is in its place"
		return nil, diag.Errorf(diag.Pos{File: path}, unreadable, pathErr.Err)
	}
	return data, err // of an empty file it is empty, and not nil
}

// CheckFolder returns an error if something else is in the place of a folder, or of one above it.
func CheckFolder(dir string) error {
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if info, err := os.Stat(dir); err == nil && info.IsDir() {
			return nil
		}
		if _, err := os.Lstat(dir); err == nil {
			const blocked = "a folder belongs here, and this is neither a folder nor a link to one; move it away"
			return diag.Errorf(diag.Pos{File: dir}, blocked)
		}
	}
	return nil
}
