package sandbox

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/sys/unix"
)

var devices = []string{"/dev/null", "/dev/zero", "/dev/random", "/dev/urandom"}

// enterRoot makes the spec's folder the root, and leaves no way back to the host's.
func enterRoot(spec Spec) error {
	if err := unix.Mount("", "/", "", unix.MS_REC|unix.MS_PRIVATE, ""); err != nil {
		return err
	}
	// Only a mount can become the root.
	if err := unix.Mount(spec.Root, spec.Root, "", unix.MS_BIND, ""); err != nil {
		return err
	}
	if err := furnish(spec); err != nil {
		return err
	}
	if err := unix.Chdir(spec.Root); err != nil {
		return err
	}
	if err := unix.PivotRoot(".", "."); err != nil {
		return err
	}
	if err := unix.Unmount(".", unix.MNT_DETACH); err != nil {
		return err
	}
	return unix.Chdir("/")
}

func furnish(spec Spec) error {
	for _, path := range slices.Concat(HostFolders, devices) {
		if err := show(path, filepath.Join(spec.Root, path)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("%s: %w", path, err)
		}
	}
	if spec.Program != "" {
		if err := show(spec.Program, filepath.Join(spec.Root, spec.Path)); err != nil {
			return fmt.Errorf("%s: %w", spec.Program, err)
		}
	}
	if err := writeHostFiles(spec); err != nil {
		return err
	}
	proc := filepath.Join(spec.Root, "proc")
	if err := os.MkdirAll(proc, 0o755); err != nil {
		return err
	}
	const flags = unix.MS_RDONLY | unix.MS_NOSUID | unix.MS_NODEV | unix.MS_NOEXEC
	return unix.Mount("proc", proc, "proc", flags, "")
}

// writeHostFiles writes what a container runtime puts into /etc. It leaves what is there.
func writeHostFiles(spec Spec) error {
	for name, text := range map[string]string{
		"hosts":       "127.0.0.1 localhost " + spec.Hostname + "\n",
		"resolv.conf": "nameserver 127.0.0.1\n",
		"passwd":      fmt.Sprintf("nonroot:x:%d:%[1]d::/home/nonroot:/bin/false\n", user),
		"group":       fmt.Sprintf("nonroot:x:%d:\n", user),
	} {
		if err := create(filepath.Join(spec.Root, "etc", name), text); err != nil {
			return err
		}
	}
	return nil
}

func create(path, text string) error {
	if _, err := os.Lstat(path); err == nil {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return os.WriteFile(path, []byte(text), 0o644)
}

// show makes a file or folder of the host appear at the target, read-only.
func show(source, target string) error {
	info, err := os.Stat(source)
	if err != nil {
		return err
	}
	if info.IsDir() {
		err = os.MkdirAll(target, 0o755)
	} else {
		err = create(target, "")
	}
	if err != nil {
		return err
	}
	if err := unix.Mount(source, target, "", unix.MS_BIND|unix.MS_REC, ""); err != nil {
		return err
	}

	// A user namespace may not clear the flags that the host's mount has.
	var mounted unix.Statfs_t
	if err := unix.Statfs(target, &mounted); err != nil {
		return err
	}
	kept := uintptr(mounted.Flags) & (unix.MS_NOSUID | unix.MS_NODEV | unix.MS_NOEXEC)
	return unix.Mount("", target, "", unix.MS_BIND|unix.MS_REMOUNT|unix.MS_RDONLY|kept, "")
}
