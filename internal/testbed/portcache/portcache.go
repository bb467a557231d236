// Package portcache keeps envtest from ending every command on a read-only system.
//
// As envtest's packages load, they make a folder in the user's cache or else in the temporary
// folder, and panic if neither can be written. Go loads this package first: it imports less,
// and its path sorts before theirs.
package portcache

import (
	"os"
	"path/filepath"
)

const (
	folder   = "kubebuilder-envtest"
	variable = "XDG_CACHE_HOME"
)

// Restore undoes what this package did to the environment. Call it once envtest is loaded.
var Restore = redirect()

func redirect() (restore func()) {
	cache, _ := os.UserCacheDir()
	if canHold(cache) || canHold(os.TempDir()) {
		return func() {}
	}
	// A container with a read-only root still has its shared memory.
	former, wasSet := os.LookupEnv(variable)
	_ = os.Setenv(variable, "/dev/shm")
	return func() {
		_ = os.Unsetenv(variable)
		if wasSet {
			_ = os.Setenv(variable, former)
		}
	}
}

func canHold(parent string) bool {
	return parent != "" && os.MkdirAll(filepath.Join(parent, folder), 0o750) == nil
}
