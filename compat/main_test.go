// Package compat holds today's bundle-gen against what the release bd4c588 offers.
// Its tests pass on an addition, and fail on a removal or a change.
//
// They use only the binary and the exported API. testdata/services and
// testdata/inputs were written for the release, testdata/templates are its own,
// and testdata/frozen is what it made of them. None of these follows the code.
package compat

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

var freeze = flag.String("freeze", "", "test the binary at this absolute `path`, and write testdata/frozen from it")

// services are the folders of testdata/services.
var services = []string{"crds-only", "custom", "fleet", "markers", "module", "preset", "sprawl"}

// scratch holds the binary.
var scratch string

func TestMain(m *testing.M) {
	var err error
	scratch, err = os.MkdirTemp("", "bundle-gen-compat")
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	code := m.Run()
	_ = os.RemoveAll(scratch)
	os.Exit(code)
}

var binary = sync.OnceValues(func() (string, error) {
	if *freeze != "" {
		return *freeze, nil
	}
	source := fixture.Root("cmd", "bundle-gen")
	// Go's test cache notices only what a test imports or opens.
	if _, err := os.ReadDir(source); err != nil {
		return "", err
	}
	path := filepath.Join(scratch, "bundle-gen.exe")
	if out, err := exec.Command("go", "build", "-o", path, source).CombinedOutput(); err != nil {
		return "", fmt.Errorf("%w: %s", err, out)
	}
	return path, nil
})

// outcome is what one run of the binary gave.
type outcome struct {
	stdout, stderr string
	code           int
}

// try runs the binary in dir. The arguments are split at spaces.
func try(t *testing.T, dir, args string) outcome {
	t.Helper()
	path, err := binary()
	fixture.Must(t, err)

	var stdout, stderr bytes.Buffer
	cmd := exec.CommandContext(t.Context(), path, strings.Fields(args)...)
	cmd.Dir = dir
	cmd.Stdout = &stdout
	cmd.Stderr = &stderr
	err = cmd.Run()
	if _, exited := errors.AsType[*exec.ExitError](err); !exited {
		fixture.Must(t, err)
	}
	return outcome{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

// run returns the standard output of a run that must succeed.
func run(t *testing.T, dir, args string) string {
	t.Helper()
	got := try(t, dir, args)
	if got.code != 0 {
		t.Fatalf("bundle-gen %s: exit code %d\n%s%s", args, got.code, got.stdout, got.stderr)
	}
	return got.stdout
}

// service copies one of the services to a new folder.
func service(t *testing.T, name string) string {
	t.Helper()
	return fixture.Folder(t, fixture.Tree(t, filepath.Join("testdata", "services", name)))
}

// configure adds lines to a service's config.
func configure(t *testing.T, dir, lines string) {
	t.Helper()
	path := filepath.Join(dir, "bundle-gen.yaml")
	fixture.Write(t, path, fixture.Read(t, path)+lines+"\n")
}

// workspace returns a folder with testdata/inputs, and the services that need no Go.
func workspace(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	fixture.Must(t, os.CopyFS(dir, os.DirFS(filepath.Join("testdata", "inputs"))))
	for _, name := range []string{"custom", "fleet", "module", "sprawl"} {
		fixture.Must(t, os.CopyFS(filepath.Join(dir, name), os.DirFS(filepath.Join("testdata", "services", name))))
	}
	return dir
}

// frozen returns a file that the release made. Under -freeze, it stores today's text first.
func frozen(t *testing.T, name, today string) string {
	t.Helper()
	path := filepath.Join("testdata", "frozen", name)
	if *freeze != "" {
		fixture.Write(t, path, today)
	}
	return fixture.Read(t, path)
}
