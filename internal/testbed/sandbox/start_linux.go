package sandbox

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"net"
	"os"
	"os/exec"
	"strconv"
	"sync"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/bundle-gen/bundle-gen/internal/testbed/tether"
)

// user is who the program runs as. It is not root, so that the program cannot undo a mount.
const user = 65532

// process is the outside of a sandbox. Its first process is the keeper, a second run of our own
// executable, which ends when the line to it closes. The kernel then kills all in the sandbox.
type process struct {
	keeper *exec.Cmd
	// asking lets one question at a time onto the line.
	asking    sync.Mutex
	line      line
	forwarded net.Listener
}

// Start runs the program. The error is *Unavailable if the system allows no sandbox.
func Start(spec Spec) (Process, error) {
	text, err := json.Marshal(spec)
	if err != nil {
		return nil, err
	}
	ours, theirs, err := newLine()
	if err != nil {
		return nil, err
	}
	p := &process{line: ours}
	p.keeper = &exec.Cmd{
		Path:        "/proc/self/exe",
		Args:        []string{keeperName},
		Env:         []string{},
		Stdin:       bytes.NewReader(text),
		ExtraFiles:  []*os.File{theirs},
		SysProcAttr: namespaces(),
	}
	if spec.Log != nil {
		p.keeper.Stdout = spec.Log
		p.keeper.Stderr = spec.Log
	}
	err = p.keeper.Start()
	_ = theirs.Close()
	if err != nil {
		_ = ours.Close()
		return nil, &Unavailable{"the system refuses a user namespace: " + errors.Unwrap(err).Error()}
	}
	if err := p.awaitStart(spec); err != nil {
		p.Kill()
		p.Wait()
		return nil, err
	}
	return p, nil
}

func namespaces() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{
		Cloneflags: unix.CLONE_NEWUSER | unix.CLONE_NEWNS | unix.CLONE_NEWNET |
			unix.CLONE_NEWPID | unix.CLONE_NEWIPC | unix.CLONE_NEWUTS,
		UidMappings: []syscall.SysProcIDMap{{ContainerID: user, HostID: os.Geteuid(), Size: 1}},
		GidMappings: []syscall.SysProcIDMap{{ContainerID: user, HostID: os.Getegid(), Size: 1}},
		AmbientCaps: []uintptr{unix.CAP_SYS_ADMIN, unix.CAP_NET_ADMIN, unix.CAP_NET_BIND_SERVICE},
		Setsid:      true, // it gets neither the terminal nor its signals
	}
}

// awaitStart takes the keeper's two reports: that the sandbox stands, and that the program runs.
func (p *process) awaitStart(spec Spec) error {
	listener, err := p.line.receiveSocket()
	if err != nil {
		return &Unavailable{err.Error()}
	}
	defer func() { _ = listener.Close() }()
	if p.forwarded, err = net.FileListener(listener); err != nil {
		return err
	}
	go forward(p.forwarded, spec.Forward)
	_, err = p.line.receiveSocket()
	return err
}

func loopback(port int) string { return net.JoinHostPort("127.0.0.1", strconv.Itoa(port)) }

func forward(inside net.Listener, port int) {
	for {
		caller, err := inside.Accept()
		if err != nil {
			return
		}
		outside, err := net.Dial("tcp", loopback(port))
		if err != nil {
			_ = caller.Close()
			continue
		}
		go Splice(caller, outside)
	}
}

func (p *process) Dial(_ context.Context, port int) (net.Conn, error) {
	p.asking.Lock()
	defer p.asking.Unlock()
	if err := p.line.ask(port); err != nil {
		return nil, errors.New("the process has ended")
	}
	socket, err := p.line.receiveSocket()
	if err != nil {
		return nil, err
	}
	defer func() { _ = socket.Close() }()
	return net.FileConn(socket)
}

func (p *process) Kill() { _ = p.keeper.Process.Kill() }

func (p *process) Wait() int {
	_ = p.keeper.Wait()
	_ = p.line.Close()
	if p.forwarded != nil {
		_ = p.forwarded.Close()
	}
	return tether.ExitCode(p.keeper.ProcessState)
}
