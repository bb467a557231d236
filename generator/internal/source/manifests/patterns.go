package manifests

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/config/glob"
)

// expand returns the files and folders that an entry of the config stands for.
func (r *reader) expand(cfg *config.Head, entry string) ([]string, error) {
	path := cfg.Path(entry)
	_, err := os.Stat(path)
	switch {
	case !errors.Is(err, fs.ErrNotExist):
		return []string{path}, err
	case strings.Contains(entry, "://"):
		return nil, errors.New("it is a URL; download the file and name its path")
	case !glob.IsPattern(entry):
		return nil, errors.New("no such file or folder; paths are relative to " + config.FileName)
	}

	base, pattern := splitBase(cfg.Dir, entry)
	matches, err := glob.Find(os.DirFS(base), pattern)
	if err != nil {
		return nil, err
	}
	var paths []string
	for _, match := range matches {
		path := filepath.Join(base, match)
		if name := filepath.Base(path); name == config.FileName || name == config.SchemaFile || r.isPatch(path) {
			continue
		}
		// Matches come in the order of a walk, so what a folder holds follows it.
		inLast := len(paths) > 0 && config.Within(paths[len(paths)-1], path)
		if inLast || (glob.IsDeep(pattern) && r.liesInSkipped(cfg, path)) {
			continue
		}
		paths = append(paths, path)
	}
	if len(paths) == 0 {
		return nil, errors.New("the pattern matches nothing; paths are relative to " + config.FileName)
	}
	return paths, nil
}

// splitBase returns the folder where a pattern starts, and the pattern below it. The
// service's own folder stays out of the pattern, since its name may hold a * or a [.
func splitBase(dir, entry string) (base, pattern string) {
	pattern = filepath.ToSlash(filepath.Clean(entry))
	if filepath.IsAbs(entry) {
		return "/", pattern[1:]
	}
	base = filepath.Clean(dir)
	for strings.HasPrefix(pattern, "../") {
		base = filepath.Join(base, "..")
		pattern = strings.TrimPrefix(pattern, "../")
	}
	return base, pattern
}

// liesInSkipped reports whether a path is output or a template. ** passes over those
// as a folder does, or each run would read what the last one wrote.
func (r *reader) liesInSkipped(cfg *config.Head, path string) bool {
	resolved := config.RealPath(path)
	isAbove := func(folder string) bool { return config.Within(folder, resolved) }
	return slices.ContainsFunc(r.skipped, isAbove) && !cfg.Held()(resolved)
}
