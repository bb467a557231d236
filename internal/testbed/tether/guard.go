package tether

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"syscall"
	"time"

	"github.com/gofrs/flock"
)

// cannotRun is a shell's exit code for a program that did not start.
const cannotRun = 126

// A guard takes over before main, so that any executable with this package can be one.
func init() {
	if len(os.Args) == 0 || filepath.Base(os.Args[0]) != guardName {
		return
	}
	code, err := guard(filepath.Join(filepath.Dir(os.Args[0]), orderFile))
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		code = cannotRun
	}
	os.Exit(code)
}

func guard(file string) (code int, err error) {
	text, err := os.ReadFile(file)
	if err != nil {
		return 0, err
	}
	var o order
	if err := json.Unmarshal(text, &o); err != nil {
		return 0, err
	}
	if o.Remove == "" {
		return o.run()
	}
	o.awaitCut()
	time.Sleep(200 * time.Millisecond) // until the programs have stopped writing there
	return 0, os.RemoveAll(o.Remove)
}

// awaitCut returns at once if the lock's folder is gone, which means the same.
func (o order) awaitCut() { _ = flock.New(o.Lock).RLock() }

func (o order) run() (code int, err error) {
	told := make(chan os.Signal, 1)
	signal.Notify(told, syscall.SIGTERM, os.Interrupt)

	cmd := exec.Command(o.Program, os.Args[1:]...)
	cmd.Env = o.Env
	cmd.Stdin = os.Stdin
	cmd.Stdout = os.Stdout
	cmd.Stderr = os.Stderr
	cmd.SysProcAttr = guarded()
	if err := cmd.Start(); err != nil {
		return 0, err
	}
	go func() {
		<-told
		killGroup(cmd.Process.Pid)
	}()
	go func() {
		o.awaitCut()
		killGroup(cmd.Process.Pid)
	}()
	_ = cmd.Wait()
	killGroup(cmd.Process.Pid) // what it started
	return ExitCode(cmd.ProcessState), nil
}

// ExitCode returns the code by which a shell would tell how a process ended.
func ExitCode(state *os.ProcessState) int {
	const signalled = 128
	if status, ok := state.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return signalled + int(status.Signal())
	}
	return state.ExitCode()
}
