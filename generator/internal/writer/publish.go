package writer

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/config/policy"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/format"
)

// ChecksumsName lists a release's other files, as sha256sum does.
const ChecksumsName = "checksums.txt"

// Folders returns what each output folder would hold after Apply: our files, and
// the user's own and their edits. It leaves out hidden files, and what a chart's
// .helmignore names.
func (c *Changes) Folders(generated format.Files, report *diag.Report) map[string]format.Files {
	folders := map[string]format.Files{}
	for _, folder := range c.cfg.OutputFolders() {
		files, prefix := format.Files{}, path.Clean(filepath.ToSlash(folder))+"/"
		ignored, _ := c.read(prefix + ".helmignore")
		var own []string
		for file, text := range c.others(config.Folder(folder), ".") {
			if name := strings.TrimPrefix(file, prefix); !isIgnored(name, ignored) {
				files[name], own = text, append(own, name)
			}
		}
		for _, file := range c.wanted {
			name, inside := strings.CutPrefix(file, prefix)
			may := c.cfg.PolicyOf(file).Allows
			if !inside {
				continue
			}
			if text, _ := c.read(file); text != nil && !may(policy.Update) {
				files[name], own = text, append(own, name)
			} else if may(policy.Create) {
				files[name] = generated[file]
			}
		}
		if folders[folder] = files; len(own) > 0 {
			report.Notef(c.pos(folder), "the archive of this folder also holds your own %s", strings.Join(own, ", "))
		}
	}
	return folders
}

func isIgnored(file string, helmignore []byte) bool {
	patterns := []string{"**/.*"}
	for line := range strings.Lines(string(helmignore)) {
		if line = strings.TrimSuffix(strings.TrimSpace(line), "/"); strings.Contains(line, "/") {
			patterns = append(patterns, strings.TrimPrefix(line, "/"))
		} else if line != "" && line[0] != '#' {
			patterns = append(patterns, "**/"+line)
		}
	}
	return slices.ContainsFunc(patterns, func(pattern string) bool { return config.File{Path: pattern}.Matches(file) })
}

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
	files, names = maps.Clone(files), append(names, ChecksumsName)
	files[ChecksumsName] = sums
	removeTemps(dir)
	var s stage
	defer s.discard()
	for _, name := range names {
		file := filepath.Join(dir, name)
		old, err := readOutput(file)
		replaceable := old == nil || slices.Contains(earlier, name) || bytes.Equal(old, files[name])
		if err != nil || standIn(file) != "" || !replaceable {
			return nil, diag.Errorf(diag.Pos{File: file}, "this is no file of an earlier release; move it away, or choose another --out")
		}
		if err := s.add(file, files[name]); err != nil {
			return nil, fmt.Errorf("nothing was changed: %w", err)
		}
	}
	var errs []error
	for _, name := range earlier {
		if files[name] == nil {
			errs = append(errs, os.Remove(filepath.Join(dir, name)))
		}
	}
	for i, name := range names {
		errs = append(errs, os.Rename(s.temps[i], filepath.Join(dir, name)))
	}
	return names, errors.Join(errs...)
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
