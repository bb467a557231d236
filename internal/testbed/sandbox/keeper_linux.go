package sandbox

import (
	"encoding/json"
	"fmt"
	"net"
	"os"
	"os/exec"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"github.com/bundle-gen/bundle-gen/internal/testbed/tether"
)

const keeperName = "bundle-gen-sandbox"

// The keeper takes over before main, so that any executable with this package can be one.
// That is also on the main thread, which matters: capabilities belong to a thread.
func init() {
	if len(os.Args) == 1 && os.Args[0] == keeperName {
		os.Exit(keep())
	}
}

func keep() (code int) {
	const firstExtraFile = 3
	outside, err := lineAt(firstExtraFile)
	if err != nil {
		return 1
	}
	var spec Spec
	if err := json.NewDecoder(os.Stdin).Decode(&spec); err != nil {
		outside.report(err)
		return 1
	}
	listener, err := build(spec)
	if err != nil {
		outside.report(err)
		return 1
	}
	outside.sendSocket(listener)
	if len(spec.Command) == 0 {
		outside.report(nil)
		return 0
	}

	program, err := launch(spec)
	outside.report(err)
	if err != nil {
		return 1
	}
	go answer(outside)
	_ = program.Wait()
	return tether.ExitCode(program.ProcessState)
}

// build furnishes the namespaces, and returns a listener on the port that is forwarded.
func build(spec Spec) (*net.TCPListener, error) {
	if err := enterRoot(spec); err != nil {
		return nil, fmt.Errorf("the system refuses a mount in a user namespace: %w", err)
	}
	if err := raiseLoopback(); err != nil {
		return nil, fmt.Errorf("the system refuses a network in a user namespace: %w", err)
	}
	if err := unix.Sethostname([]byte(spec.Hostname)); err != nil {
		return nil, err
	}
	return net.ListenTCP("tcp4", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1), Port: spec.Forward})
}

func raiseLoopback() error {
	descriptor, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return err
	}
	defer func() { _ = unix.Close(descriptor) }()
	request, err := unix.NewIfreq("lo")
	if err != nil {
		return err
	}
	request.SetUint16(unix.IFF_UP | unix.IFF_LOOPBACK | unix.IFF_RUNNING)
	return unix.IoctlIfreq(descriptor, unix.SIOCSIFFLAGS, request)
}

// launch starts the program with one capability, which a container runtime gives too: low ports.
func launch(spec Spec) (*exec.Cmd, error) {
	if err := unix.Prctl(unix.PR_CAP_AMBIENT, unix.PR_CAP_AMBIENT_CLEAR_ALL, 0, 0, 0); err != nil {
		return nil, err
	}
	if err := unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0); err != nil {
		return nil, err
	}
	program := &exec.Cmd{
		Path:        spec.Command[0],
		Args:        spec.Command,
		Env:         append([]string{}, spec.Env...),
		Dir:         spec.Dir,
		Stdout:      os.Stdout,
		Stderr:      os.Stderr,
		SysProcAttr: &syscall.SysProcAttr{AmbientCaps: []uintptr{unix.CAP_NET_BIND_SERVICE}},
	}
	return program, program.Start()
}

// answer serves the outside until that is gone, and then ends the sandbox.
func answer(outside line) {
	for {
		port, err := outside.nextQuestion()
		if err != nil {
			os.Exit(1)
		}
		conn, err := net.DialTimeout("tcp", loopback(port), 2*time.Second)
		if err != nil {
			outside.report(fmt.Errorf("nothing listens on port %d", port))
			continue
		}
		outside.sendSocket(conn.(*net.TCPConn))
	}
}
