package controlplane

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
)

// Binaries are the paths of the control plane's programs.
type Binaries struct{ Etcd, APIServer string }

// Download says which binaries to fetch, and where to.
type Download struct {
	// Index is the URL of the list of releases, or "" for envtest's own.
	Version, Index, Dir string
	// Progress gets a total of -1 if the size is not known.
	Progress func(done, total int64)
}

const (
	assetsVariable = "KUBEBUILDER_ASSETS"
	indexVariable  = "BUNDLE_GEN_ENVTEST_INDEX"
	// series is the version of Kubernetes whose newest release is downloaded.
	series = "1.34"
)

// Find returns the binaries of KUBEBUILDER_ASSETS, else those on the PATH, else those
// in the user's cache, which it downloads once.
func Find(ctx context.Context, progress func(done, total int64)) (Binaries, error) {
	if registered == nil {
		return Binaries{}, errNoDriver
	}
	if dir := os.Getenv(assetsVariable); dir != "" {
		found, err := inFolder(dir)
		if err != nil {
			return found, fmt.Errorf("%s has no control plane: %w; "+
				"name a folder with etcd and kube-apiserver, or unset it", assetsVariable, err)
		}
		return found, nil
	}
	if found, err := lookUp("etcd", "kube-apiserver"); err == nil {
		return found, nil
	}
	found, err := fromCache(ctx, progress)
	if err != nil {
		return found, fmt.Errorf("etcd and kube-apiserver are not on the PATH, and downloading them failed: %w; "+
			"put them on the PATH, or set %s to their folder, which `setup-envtest use -p path` prints",
			err, assetsVariable)
	}
	return found, nil
}

func inFolder(dir string) (Binaries, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return Binaries{}, err
	}
	return lookUp(filepath.Join(dir, "etcd"), filepath.Join(dir, "kube-apiserver"))
}

func lookUp(etcd, apiServer string) (Binaries, error) {
	var found Binaries
	var err error
	if found.Etcd, err = exec.LookPath(etcd); err == nil {
		found.APIServer, err = exec.LookPath(apiServer)
	}
	if failed, ok := errors.AsType[*exec.Error](err); ok {
		return found, fmt.Errorf("%s is missing, or cannot be run", failed.Name)
	}
	return found, err
}

func fromCache(ctx context.Context, progress func(done, total int64)) (Binaries, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return Binaries{}, err
	}
	home := filepath.Join(cache, "bundle-gen")
	kept := filepath.Join(home, fmt.Sprintf("envtest-%s-%s-%s", series, runtime.GOOS, runtime.GOARCH))
	if found, err := inFolder(kept); err == nil {
		return found, nil
	}

	// envtest unpacks in place, and would take half a file for a whole one in the next run.
	if err := os.MkdirAll(home, 0o755); err != nil {
		return Binaries{}, err
	}
	staging, err := os.MkdirTemp(home, "download-")
	if err != nil {
		return Binaries{}, err
	}
	defer func() { _ = os.RemoveAll(staging) }()
	request := Download{Version: series, Index: os.Getenv(indexVariable), Dir: staging, Progress: progress}
	unpacked, err := registered.Download(ctx, request)
	if err != nil {
		return Binaries{}, err
	}
	if _, err := inFolder(unpacked); err != nil {
		return Binaries{}, err
	}
	if _, err := inFolder(kept); err != nil { // else another run was quicker
		_ = os.RemoveAll(kept)
		_ = os.Rename(unpacked, kept) // if that fails, the look below says what is missing
	}
	return inFolder(kept)
}
