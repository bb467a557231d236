package config

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/config/policy"
)

// File says who owns the generated files that a pattern matches.
type File struct {
	Path               string     `key:"path"`
	ManagementPolicies policy.Set `key:"managementPolicies"`
}

// Matches reports whether the pattern matches the file, or a folder above it.
// ** stands for any number of folders.
func (f File) Matches(file string) bool {
	var match func(pattern, steps []string) bool
	match = func(pattern, steps []string) bool {
		if len(pattern) == 0 || len(steps) == 0 {
			return len(pattern) == 0
		}
		if pattern[0] == "**" {
			return match(pattern[1:], steps) || match(pattern, steps[1:])
		}
		ok, _ := path.Match(pattern[0], steps[0])
		return ok && match(pattern[1:], steps[1:])
	}
	return match(strings.Split(path.Clean(f.Path), "/"), strings.Split(file, "/"))
}

// PolicyOf returns a generated file's policies. The last matching entry wins.
func (c *Config) PolicyOf(file string) policy.Set {
	for _, f := range slices.Backward(c.Files) {
		if f.Matches(file) && f.ManagementPolicies != nil {
			return f.ManagementPolicies
		} else if f.Matches(file) {
			break
		}
	}
	return policy.Set{policy.All}
}

func (d *decoder) validateFiles() {
	c := d.config
	for i, f := range c.Files {
		key := Item("files", i)
		if _, err := path.Match(f.Path, ""); err != nil || f.Path == "" {
			d.errorf(key+".path", "invalid path %q; write a generated file's, or a pattern such as deploy/helm/**/*.md", f.Path)
		}
		if f.ManagementPolicies != nil {
			d.check(key+".managementPolicies", f.ManagementPolicies.Check(policy.ForFiles))
		}
	}
}

var fileStem = regexp.MustCompile(`^[a-z0-9][-a-z0-9._]*/?$`)

func (d *decoder) validateFileNames() {
	for _, pattern := range slices.Sorted(maps.Keys(d.config.FileNames)) {
		key, stem := "fileNames."+pattern, d.config.FileNames[pattern]
		if d.checkTarget(key, pattern); !fileStem.MatchString(stem) || strings.HasSuffix(stem, ".yaml") {
			d.errorf(key, "invalid file name %q; write it in lower case and without .yaml, or a folder with / after it", stem)
		}
	}
}
