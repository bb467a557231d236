package config

import (
	"maps"
	"path"
	"slices"
	"strings"
)

// Verify holds the settings of `verify`. None of them reaches a bundle.
type Verify struct {
	// Main is the controller's Go package.
	Main string `key:"main"`
	// Args go after the container's, and Env wins over the container's.
	Args []string          `key:"args"`
	Env  map[string]string `key:"env"`
	// Files maps a path in the container to a file or folder of the service.
	Files map[string]string `key:"files"`
	// Manifests are what the cluster holds before the install.
	Manifests []string `key:"manifests"`
	Samples   []string `key:"samples"`
}

func (d *decoder) validateVerify() {
	v := d.config.Verify
	if strings.HasPrefix(v.Main, "-") || strings.Contains(v.Main, "...") {
		d.errorf("verify.main", "invalid package %q in verify.main; name the controller's one main package, "+
			"such as ./cmd", v.Main)
	}
	for _, name := range slices.Sorted(maps.Keys(v.Env)) {
		d.checkEnvName("verify.env."+name, name)
	}
	for _, target := range slices.Sorted(maps.Keys(v.Files)) {
		key := "verify.files." + target
		switch {
		case !path.IsAbs(target) || path.Clean(target) == "/":
			d.errorf(key, "invalid path %q in verify.files; write the whole path in the container, "+
				"such as /etc/widget/key", target)
		case v.Files[target] == "":
			d.errorf(key, "verify.files has no file for %s; name one, relative to %s", target, FileName)
		}
	}
}
