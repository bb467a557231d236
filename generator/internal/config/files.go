package config

import (
	"path"
	"slices"

	"github.com/bundle-gen/bundle-gen/generator/internal/config/glob"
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
	pattern := path.Clean(f.Path)
	if path.Base(pattern) == "**" { // it names what lies below a folder, so no file in that folder's place
		return glob.Match(pattern+"/*", file)
	}
	return glob.Match(pattern, file) || glob.Match(pattern+"/**/*", file)
}

// PolicyOf returns a generated file's policies. The last matching entry wins.
func (c *Config) PolicyOf(file string) policy.Set {
	for _, f := range slices.Backward(c.Files) {
		if !f.Matches(file) {
			continue
		}
		if f.ManagementPolicies == nil {
			break
		}
		return f.ManagementPolicies
	}
	return policy.Set{policy.All}
}

func (d *decoder) validateFiles() {
	c := d.config
	for i, f := range c.Files {
		key := Item("files", i)
		if f.Path == "" || !glob.IsValid(f.Path) {
			d.errorf(key+".path",
				"invalid path %q; write a generated file's, or a pattern such as deploy/helm/**/*.md", f.Path)
		}
		if f.ManagementPolicies != nil {
			d.check(key+".managementPolicies", f.ManagementPolicies.Check(policy.ForFiles))
		}
	}
}
