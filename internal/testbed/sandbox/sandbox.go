// Package sandbox runs a program as a container would: with a root folder of its own, and a
// network that has only its own loopback. It needs Linux, and no privilege.
package sandbox

import (
	"context"
	"io"
	"net"
	"os"
)

// Spec says what to run.
type Spec struct {
	// Root is the folder that the program sees as /. The host's programs and libraries appear in it, read-only.
	Root string
	// Program is an executable of the host, and Path is where it appears.
	Program, Path string
	// Command starts with a path in Root. If it is empty, the sandbox ends as soon as it stands.
	Command, Env  []string
	Dir, Hostname string
	// Forward is the one port of the host's loopback that the program can reach, on its own.
	Forward int

	Log *os.File `json:"-"`
}

// Process is a running program.
type Process interface {
	// Dial connects to a port that it listens on.
	Dial(ctx context.Context, port int) (net.Conn, error)
	// Wait returns its exit code once it has ended. It can be called only once.
	Wait() int
	// Kill ends it, and all that it started.
	Kill()
}

// Unavailable is the system's refusal to make a sandbox.
type Unavailable struct{ Cause string }

func (u *Unavailable) Error() string { return u.Cause }

// HostFolders are those of the host that a dynamically linked program or a shell line needs.
// None of them is a place for credentials.
var HostFolders = []string{
	"/bin", "/lib", "/lib64", "/usr/bin", "/usr/lib", "/usr/lib64", "/usr/share/zoneinfo",
	"/etc/ld.so.cache", "/nix/store",
}

// Check makes an empty sandbox in the folder, to learn whether the system allows it.
func Check(root string) error {
	p, err := Start(Spec{Root: root})
	if err == nil {
		p.Wait()
	}
	return err
}

// Splice copies between two connections until one ends, and closes both.
func Splice(a, b io.ReadWriteCloser) {
	pass := func(to, from io.ReadWriteCloser) {
		_, _ = io.Copy(to, from)
		_ = to.Close()
		_ = from.Close()
	}
	go pass(a, b)
	pass(b, a)
}
