package config

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Path resolves a path that the config names.
func (h *Head) Path(path string) string { return resolve(h.Dir, path) }

func resolve(dir, path string) string {
	if filepath.IsAbs(path) || strings.HasPrefix(path, presetPrefix) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, filepath.FromSlash(path))
}

// Abs is Path, made absolute and with the links that exist resolved, so that
// two paths can be compared.
func (h *Head) Abs(path string) string { return RealPath(h.Path(path)) }

// RealPath makes a path absolute and resolves links as far as it exists.
func RealPath(path string) string {
	path, _ = filepath.Abs(path)
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(RealPath(parent), filepath.Base(path))
	}
	return path
}

// RealPaths is RealPath for many files in few folders. It remembers the folders.
type RealPaths map[string]string

// Of returns RealPath(path).
func (known RealPaths) Of(path string) string {
	path = filepath.Clean(path)
	dir, name := filepath.Split(path)
	if info, err := os.Lstat(path); err == nil && !info.Mode().IsRegular() {
		return RealPath(path)
	}
	return filepath.Join(known.OfFolder(dir), name)
}

// OfFolder returns RealPath(dir).
func (known RealPaths) OfFolder(dir string) string {
	if known[dir] == "" {
		known[dir] = RealPath(dir)
	}
	return known[dir]
}

// Within reports whether path is folder or lies below it.
func Within(folder, path string) bool {
	rel, err := filepath.Rel(folder, path)
	return err == nil && filepath.IsLocal(rel)
}

// sourcePaths returns the files and folders that the config reads.
func (c *Config) sourcePaths() []string {
	sources := slices.Concat(c.Sources.Go, c.Sources.Manifests, c.Templates)
	sources = append(sources, c.Sources.OLM, c.Sources.Chart.Path, c.KeptChart.Path)
	sources = slices.AppendSeq(sources, maps.Values(c.Data))
	if c.OLM != nil {
		sources = append(sources, c.OLM.Base, c.OLM.Icon)
		sources = append(sources, c.OLM.Samples...)
	}
	if c.DefaultConfig != nil {
		sources = append(sources, c.DefaultConfig.File)
	}
	for _, patch := range c.Patches {
		sources = append(sources, patch.Path)
	}
	return slices.DeleteFunc(sources, func(path string) bool { return path == "" })
}

// ReadsFrom reports whether a source lies in the folder, which is a real path.
func (c *Config) ReadsFrom(folder string) bool {
	return slices.ContainsFunc(c.sourcePaths(), func(path string) bool { return Within(folder, c.Abs(path)) }) ||
		slices.ContainsFunc(c.Inputs, func(path string) bool { return Within(folder, path) })
}
