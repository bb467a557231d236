package writer

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/format"
)

// ChecksumsName lists a release's other files, as sha256sum does.
const ChecksumsName = "checksums.txt"

// Publish writes a release and its checksums into a folder. It replaces an earlier
// release there, and nothing else. It returns the files' names.
// ours tells the names that a release can have from those that a user added to its checksums.
func Publish(dir string, files format.Files, ours func(name string) bool) ([]string, error) {
	names := slices.Sorted(maps.Keys(files))
	var sums []byte
	for _, name := range names {
		sums = fmt.Appendf(sums, "%x  %s\n", sha256.Sum256(files[name]), name)
	}
	if err := CheckFolder(dir); err != nil {
		return nil, err
	}
	earlier := released(dir, ours)
	names = append(names, ChecksumsName)
	files = maps.Clone(files)
	files[ChecksumsName] = sums
	removeTemps(dir)
	var s stage
	defer s.discard()
	for _, name := range names {
		file := filepath.Join(dir, name)
		old, err := readOutput(file)
		replaceable := old == nil || slices.Contains(earlier, name) || bytes.Equal(old, files[name])
		if err != nil || standIn(file) != "" || !replaceable {
			return nil, diag.Errorf(diag.Pos{File: file},
				"this file is not from an earlier release; move it away, or choose another --out")
		}
		if err := s.add(context.Background(), content{file, files[name]}); err != nil {
			return nil, fmt.Errorf("nothing was changed: %w", err)
		}
	}
	var errs []error
	for _, name := range earlier {
		if files[name] == nil {
			errs = append(errs, os.Remove(filepath.Join(dir, name)))
		}
	}
	err := s.putInPlace(len(names) - 1)
	if err == nil { // the checksums come last
		err = s.putInPlace(1)
	}
	return names, errors.Join(append(errs, err)...)
}

// released returns the files of an earlier release of ours that are still as it wrote them.
func released(dir string, ours func(string) bool) []string {
	sums, _ := readOutput(filepath.Join(dir, ChecksumsName))
	if !bytes.Contains(sums, []byte("  images.txt\n")) { // another tool's
		return nil
	}
	names := []string{ChecksumsName}
	for line := range strings.Lines(string(sums)) {
		sum, name, _ := strings.Cut(strings.TrimSpace(line), "  ")
		file := filepath.Join(dir, name)
		if name != filepath.Base(name) || !ours(name) || standIn(file) != "" {
			continue
		}
		if data, _ := readOutput(file); data != nil && fmt.Sprintf("%x", sha256.Sum256(data)) == sum {
			names = append(names, name)
		}
	}
	return names
}
