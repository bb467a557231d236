// Package tether ties programs and a temporary folder to the life of this process.
// However it ends, by `kill -9` too, the programs are killed and the folder is removed.
//
// This process holds a lock, which the system releases at its end. Each program runs below a
// guard: a second run of our own executable, which waits for that lock.
package tether

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"

	"github.com/gofrs/flock"
)

// Tether owns a folder, and the programs that are started through it.
type Tether struct {
	Dir  string
	lock *flock.Flock
	// janitor removes Dir if this process dies. A Child has none, since it lies in its parent's folder.
	janitor *exec.Cmd
}

// order is what a guard is to do. It lies beside the link by which the guard is started.
type order struct {
	Lock string
	// Program is what to run. If Env is not nil, it is the program's whole environment.
	Program string
	Env     []string
	// Remove is a folder to remove at the end, in place of a program to run.
	Remove string
}

const (
	guardName = "bundle-gen-guard"
	orderFile = "order.json"
)

// New makes a temporary folder, whose name starts with the prefix.
func New(prefix string) (*Tether, error) {
	if !supported {
		return nil, errors.New("this needs Linux or macOS; on Windows, run it in WSL 2")
	}
	parent, err := filepath.Abs(os.TempDir())
	if err != nil {
		return nil, err
	}
	t, err := newIn(parent, prefix)
	if err != nil {
		return nil, fmt.Errorf("%w; set TMPDIR to a folder that you can write", err)
	}
	if err := t.startJanitor(); err != nil {
		t.Close()
		return nil, err
	}
	return t, nil
}

// Child returns a tether that can be closed sooner, with a folder inside this one's.
func (t *Tether) Child(prefix string) (*Tether, error) { return newIn(t.Dir, prefix) }

func newIn(parent, prefix string) (*Tether, error) {
	dir, err := os.MkdirTemp(parent, prefix+"-")
	if err != nil {
		return nil, err
	}
	t := &Tether{Dir: dir, lock: flock.New(filepath.Join(dir, "alive"))}
	if err := t.lock.Lock(); err != nil {
		t.Close()
		return nil, err
	}
	return t, nil
}

func (t *Tether) startJanitor() error {
	link, err := t.link(order{Remove: t.Dir})
	if err != nil {
		return err
	}
	janitor := exec.Command(link)
	janitor.SysProcAttr = ownGroup()
	if err := janitor.Start(); err != nil {
		return err
	}
	t.janitor = janitor
	return nil
}

// Link returns a path that runs the program below a guard, for a library that starts programs itself.
// If env is not nil, it is the program's whole environment. SIGTERM to the guard kills the program.
func (t *Tether) Link(program string, env []string) (string, error) {
	return t.link(order{Program: program, Env: env})
}

func (t *Tether) link(o order) (string, error) {
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	dir, err := os.MkdirTemp(t.Dir, "guard-")
	if err != nil {
		return "", err
	}
	o.Lock = t.lock.Path()
	text, err := json.Marshal(o)
	if err != nil {
		return "", err
	}
	link := filepath.Join(dir, guardName)
	return link, errors.Join(os.WriteFile(filepath.Join(dir, orderFile), text, 0o600), os.Symlink(self, link))
}

// Command is exec.CommandContext for a program below a guard. env is as for Link.
func (t *Tether) Command(ctx context.Context, env []string, program string, args ...string) (*exec.Cmd, error) {
	link, err := t.Link(program, env)
	if err != nil {
		return nil, err
	}
	cmd := exec.CommandContext(ctx, link, args...)
	cmd.SysProcAttr = ownGroup() // a signal to our whole group must leave the guard to do its work
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	return cmd, nil
}

// Cut makes every guard kill its program.
func (t *Tether) Cut() { _ = t.lock.Unlock() }

// Close cuts the tether and removes its folder.
func (t *Tether) Close() {
	if t.janitor != nil {
		_ = t.janitor.Process.Kill()
		_ = t.janitor.Wait()
	}
	t.Cut()
	_ = os.RemoveAll(t.Dir)
}
