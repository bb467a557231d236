package sandbox

import (
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

func listening(t *testing.T) int {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	fixture.Must(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			fmt.Fprintln(conn, "hello")
			_ = conn.Close()
		}
	}()
	return listener.Addr().(*net.TCPAddr).Port
}

func TestWhatAProgramCanReach(t *testing.T) {
	if _, isRefused := errors.AsType[*Unavailable](Check(t.TempDir())); isRefused {
		t.Skip("this system allows no user namespace")
	}
	if _, err := os.Stat("/bin/bash"); err != nil {
		t.Skip("there is no /bin/bash")
	}
	t.Setenv("SECRET", "x")
	forwarded, other := listening(t), listening(t)
	outside := fixture.Folder(t, map[string]string{"secret": "x", "program": ""})

	for line, want := range map[string]string{
		`echo "$A$SECRET $HOSTNAME $UID $PWD"`: "a pod 65532 /work\n",
		"echo $(</work/given)":                 "given\n",
		"echo $(<" + outside + "/secret)":      "No such file",
		"echo x >/app/program":                 "Read-only file system",
		fmt.Sprintf("read word </dev/tcp/127.0.0.1/%d; echo $word", forwarded): "hello\n",
		fmt.Sprintf("read word </dev/tcp/127.0.0.1/%d", other):                 "Connection refused",
		fmt.Sprintf("kill -0 %d", os.Getpid()):                                 "No such process",
	} {
		log, err := os.Create(filepath.Join(t.TempDir(), "log"))
		fixture.Must(t, err)
		p, err := Start(Spec{
			Root:     fixture.Folder(t, map[string]string{"work/given": "given"}),
			Program:  outside + "/program",
			Path:     "/app/program",
			Command:  []string{"/bin/bash", "-c", line + "; exit 7"},
			Env:      []string{"A=a"},
			Dir:      "/work",
			Hostname: "pod",
			Forward:  forwarded,
			Log:      log,
		})
		fixture.Must(t, err)
		fixture.Equal(t, "the exit code", p.Wait(), 7)
		fixture.Must(t, log.Close())
		if got := fixture.Read(t, log.Name()); !strings.Contains(got, want) {
			t.Errorf("%s prints %q, want %q", line, got, want)
		}
	}
}
