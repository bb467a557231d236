//go:build unix

package tether

import (
	"bufio"
	"io"
	"os"
	"testing"

	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

func tethered(t *testing.T) *Tether {
	t.Helper()
	t.Setenv("TMPDIR", t.TempDir())
	owner, err := New("test")
	fixture.Must(t, err)
	t.Cleanup(owner.Close)
	return owner
}

func TestAGuardPassesOnOutputAndExitCode(t *testing.T) {
	t.Setenv("SECRET", "x")
	for line, want := range map[string]int{`echo "$A$SECRET"; exit 3`: 3, `echo "$A"; kill -9 $$`: 137} {
		cmd, err := tethered(t).Command(t.Context(), []string{"A=a"}, "/bin/sh", "-c", line)
		fixture.Must(t, err)
		out, _ := cmd.Output()
		fixture.Equal(t, "the output", string(out), "a\n")
		fixture.Equal(t, "the exit code", ExitCode(cmd.ProcessState), want)
	}
}

// The lock is all that a guard knows of this process, so releasing it is as good as dying.
func TestACutEndsAProgramWithItsChildrenAndRemovesTheFolder(t *testing.T) {
	owner := tethered(t)
	cmd, err := owner.Command(t.Context(), nil, "/bin/sh", "-c", "trap '' TERM; sleep 1000 & echo started; wait")
	fixture.Must(t, err)
	pipe, err := cmd.StdoutPipe()
	fixture.Must(t, err)
	fixture.Must(t, cmd.Start())
	output := bufio.NewReader(pipe)
	_, err = output.ReadString('\n')
	fixture.Must(t, err)

	owner.Cut()
	_, err = io.ReadAll(output) // it ends only when the child too has let go of the pipe
	fixture.Must(t, err)
	_ = cmd.Wait()
	fixture.Equal(t, "the exit code", ExitCode(cmd.ProcessState), 137)
	fixture.Must(t, owner.janitor.Wait())
	_, err = os.Stat(owner.Dir)
	fixture.Equal(t, "the folder is gone", os.IsNotExist(err), true)
}
