package config

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"
)

// Path resolves a path that the config names.
func (c *Config) Path(path string) string {
	if filepath.IsAbs(path) || strings.HasPrefix(path, presetPrefix) {
		return filepath.Clean(path)
	}
	return filepath.Join(c.Dir, filepath.FromSlash(path))
}

// Abs is Path, made absolute and with the links that exist resolved, so that
// two paths can be compared.
func (c *Config) Abs(path string) string { return RealPath(c.Path(path)) }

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

// Within reports whether path is folder or lies below it.
func Within(folder, path string) bool {
	rel, err := filepath.Rel(folder, path)
	return err == nil && filepath.IsLocal(rel)
}

// Holds reports whether output.holds covers the path, which then is the user's.
func (c *Config) Holds(path string) bool {
	return slices.ContainsFunc(c.Output.Holds, func(held string) bool { return Within(c.Abs(held), c.Abs(path)) })
}

// sourcePaths returns the files and folders that the config reads.
func (c *Config) sourcePaths() []string {
	sources := slices.Concat(c.Sources.Go, c.Sources.Manifests, c.Templates, slices.Collect(maps.Values(c.Data)), []string{c.Sources.OLM})
	if c.OLM != nil {
		sources = append(append(sources, c.OLM.Base, c.OLM.Icon), c.OLM.Samples...)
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

func (d *decoder) validatePaths() {
	c := d.config
	if len(c.Sources.Go)+len(c.Sources.Manifests)+len(c.Sources.OLM) == 0 && !d.broken["sources.go"] && !d.broken["sources.manifests"] {
		d.errorf("sources", "no source; add `sources: {go: [./...]}` or `sources: {manifests: [PATH]}`")
	}
	for key, paths := range map[string][]string{"sources.go": c.Sources.Go, "sources.manifests": c.Sources.Manifests} {
		for i, path := range paths {
			if path == "" {
				d.errorf(Item(key, i), "%s has an empty path; remove it", key)
			}
		}
	}
	sources := slices.DeleteFunc(c.sourcePaths(), c.Holds)
	slices.Sort(sources)
	var earlier []string
	for _, out := range c.outputs() {
		folder := c.Abs(string(out.folder))
		if filepath.IsAbs(string(out.folder)) {
			d.errorf(out.key, "%s is an absolute path; make it relative to the config", out.key)
		}
		if Within(folder, c.Abs(".")) {
			d.errorf(out.key, "%s (%s) holds the config; give the format a folder of its own", out.key, out.folder)
		}
		for _, source := range sources {
			if Within(folder, c.Abs(source)) {
				d.errorf(out.key, "%s (%s) holds the source %s; move one of them, or list the source under output.holds", out.key, out.folder, source)
			}
		}
		for _, other := range earlier {
			if Within(folder, other) || Within(other, folder) {
				d.errorf(out.key, "%s (%s) overlaps another format's folder; give each its own", out.key, out.folder)
			}
		}
		earlier = append(earlier, folder)
	}
}
