package main

import (
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

// changing returns a generated service whose sources have changed since, as it is and as it should be.
func changing(t *testing.T) (before, after map[string]string) {
	t.Helper()
	dir := fixture.Service(t, "minimal")
	source := fixture.Read(t, dir, "install.yaml")
	generated := func(first, size int) map[string]string {
		manifests := source
		for i := range 20 {
			manifests += fmt.Sprintf("---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: c%d}, data: {a: %s}}\n", first+i, strings.Repeat("x", size))
		}
		fixture.Write(t, dir+"/install.yaml", manifests)
		fixture.Must(t, exec.Command("bundle-gen", "generate", dir).Run())
		return fixture.Tree(t, dir)
	}
	fixture.Write(t, dir+"/deploy/helm/mine.txt", "mine")
	before, after = generated(0, 10), generated(10, 20_000)
	before["install.yaml"] = after["install.yaml"]
	return before, after
}

func repairs(t *testing.T, dir string, want map[string]string) {
	t.Helper()
	fixture.Must(t, exec.Command("bundle-gen", "generate", dir).Run())
	fixture.Equal(t, "after the next run", fixture.Tree(t, dir), want)
}

func TestKilledAtAnyMoment(t *testing.T) {
	before, after := changing(t)
	for i := range 16 {
		dir := fixture.Folder(t, before)
		cmd, done := exec.Command("bundle-gen", "generate", dir), make(chan struct{})
		fixture.Must(t, cmd.Start())
		go func() { _ = cmd.Wait(); close(done) }()
		// Half are killed while it writes temporary files, and half while it renames them.
		for reached := false; !reached; {
			temps, _ := filepath.Glob(dir + "/.bundle-gen-tmp-*")
			select {
			case <-done:
				reached = true
			default:
				reached = i%2 == 0 && len(temps) > 0 || fixture.Read(t, dir, ".bundle-gen-files") != before[".bundle-gen-files"]
			}
		}
		time.Sleep(time.Duration(i/2) * 200 * time.Microsecond)
		_ = cmd.Process.Kill()
		<-done
		left := fixture.Tree(t, dir)
		for path, text := range left {
			if !strings.Contains(path, ".bundle-gen-") && (text == "" || text != before[path] && text != after[path]) {
				t.Errorf("%s is half-written", path)
			}
		}
		fixture.Equal(t, "the user's file", left["deploy/helm/mine.txt"], "mine")
		repairs(t, dir, after)
	}
}

func TestAFullDiskOrAReadOnlyFolderChangesNothing(t *testing.T) {
	before, after := changing(t)
	// A limit on a file's size fails a write halfway, as a full disk does.
	scripts := []string{"ulimit -f 16; exec bundle-gen generate"}
	switch {
	case os.Getuid() != 0:
		scripts = append(scripts, "chmod a-w deploy/kustomize/controller; bundle-gen generate")
	case exec.Command("setpriv", "--bounding-set=-dac_override", "true").Run() == nil:
		scripts = append(scripts, "chmod a-w deploy/kustomize/controller; setpriv --bounding-set=-dac_override bundle-gen generate")
	default:
		t.Run("read-only", func(t *testing.T) { t.Skip("root may write anywhere") })
	}
	for _, script := range scripts {
		cmd := exec.Command("sh", "-c", script)
		cmd.Dir = fixture.Folder(t, before)
		out, _ := cmd.CombinedOutput()
		fixture.Must(t, os.Chmod(cmd.Dir+"/deploy/kustomize/controller", 0o755))
		fixture.Equal(t, string(out), cmd.ProcessState.ExitCode() == 2 && strings.Contains(string(out), "nothing was changed"), true)
		fixture.Equal(t, script, maps.Equal(fixture.Tree(t, cmd.Dir), before), true)
		repairs(t, cmd.Dir, after)
	}
}

func TestRunsAtOnceLeaveOneOfTheirResults(t *testing.T) {
	before, _ := changing(t)
	dir := fixture.Folder(t, before)
	var runs []*exec.Cmd
	for i := range 4 {
		runs = append(runs, exec.Command("bundle-gen", "generate", dir, "--image", "example.com/a", "--version", fmt.Sprint("1.0.", i)))
		fixture.Must(t, runs[i].Start())
	}
	for _, run := range runs {
		fixture.Must(t, run.Wait())
	}
	whole := 0
	for _, run := range runs {
		if exec.Command("bundle-gen", append(run.Args[1:], "--check")...).Run() == nil {
			whole++
		}
	}
	fixture.Equal(t, "the results that are whole", whole, 1)
}

func TestAnInterruptStopsACommandThatWaits(t *testing.T) {
	cmd := exec.Command("bundle-gen", "lint", "-f", "-")
	stdin, err := cmd.StdinPipe()
	fixture.Must(t, err)
	fixture.Must(t, cmd.Start())
	_, err = io.WriteString(stdin, strings.Repeat("# more than a pipe holds\n", 20_000)) // so it is reading by now
	fixture.Must(t, err)
	fixture.Must(t, cmd.Process.Signal(syscall.SIGINT))
	_ = cmd.Wait()
	fixture.Equal(t, "the exit code", cmd.ProcessState.ExitCode(), 130)
}

func TestColourAndProgressNeedATerminal(t *testing.T) {
	if _, err := exec.LookPath("script"); err != nil {
		t.Skip("no script(1) to give the program a terminal")
	}
	dir := fixture.Folder(t, map[string]string{"a/bundle-gen.yaml": "", "b/bundle-gen.yaml": ""})
	for line, want := range map[string][2]bool{"NO_COLOR= %s": {true, true}, "NO_COLOR=1 %s": {false, true}, "%s 2>&1 | cat": {false, false}} {
		cmd := exec.Command("script", "-qc", fmt.Sprintf(line, "TERM=xterm bundle-gen generate a b"), "/dev/null")
		cmd.Dir = dir
		out, _ := cmd.CombinedOutput()
		fixture.Equal(t, string(out), [2]bool{strings.Contains(string(out), "\x1b[31merror:"), strings.Contains(string(out), "1 of 2 services done")}, want)
	}
}
