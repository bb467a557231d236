//go:build e2e

package e2e

import (
	"fmt"
	"maps"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

// laptop returns a shell whose user has a secret in their home and their environment, and
// a kubeconfig. The port is that of its cluster, and calls counts the connections to that.
func laptop(t *testing.T) (sh shell, port int, calls *atomic.Int32) {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	fixture.Must(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	calls = new(atomic.Int32)
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			calls.Add(1)
			_ = conn.Close()
		}
	}()
	home := fixture.Folder(t, map[string]string{
		".aws/credentials": "production-secret",
		".kube/config": fmt.Sprintf("{apiVersion: v1, kind: Config, current-context: p, "+
			"clusters: [{name: p, cluster: {server: 'http://%s'}}], contexts: [{name: p, context: {cluster: p}}]}", listener.Addr()),
	})

	sh = inExample(t)
	for _, name := range []string{"GOCACHE", "GOMODCACHE", "GOENV"} { // they would follow the home
		sh.env = append(sh.env, name+"="+strings.TrimSpace(sh.run("go", "env", name)))
	}
	cache, err := os.UserCacheDir() // runs without isolation take turns by a lock there
	fixture.Must(t, err)
	sh.env = append(sh.env, "XDG_CACHE_HOME="+cache)
	sh.env = append(sh.env, "HOME="+home, "KUBECONFIG="+home+"/.kube/config", "AWS_SECRET_ACCESS_KEY=production-secret",
		"USE_EXISTING_CLUSTER=true", "HELM_KUBEAPISERVER=http://"+listener.Addr().String())
	return sh, listener.Addr().(*net.TCPAddr).Port, calls
}

func TestVerifyKeepsTheControllerFromTheLaptop(t *testing.T) {
	t.Parallel()
	needSandbox(t)
	sh, port, calls := laptop(t)
	home := strings.TrimSpace(sh.run("printenv", "HOME"))
	script := fmt.Sprintf(`#!/bin/bash
env
cat %s/.aws/credentials
cat /var/run/secrets/kubernetes.io/serviceaccount/namespace; echo
echo "interfaces:" $(grep -o '^ *[a-z0-9]*:' /proc/net/dev)
(: </dev/tcp/127.0.0.1/%d) || echo "the port is closed"
exit 3
`, home, port)
	fixture.Must(t, os.WriteFile(sh.dir+"/curious", []byte(script), 0o755))

	v := sh.verify(inOwn, "--format helm --binary curious --logs logs")
	holds(t, v.stdout, "exit code 3")
	log := fixture.Read(t, sh.dir, "logs", ownNamespace.name, "controller.log")
	holds(t, log, "WATCH_NAMESPACE=widget-system\n", "\nwidget-system\n", "No such file", "lo:", "the port is closed")
	for _, leak := range []string{"production-secret", "KUBECONFIG", "HOME=" + home, "eth0"} {
		fixture.Equal(t, "the controller sees "+leak, strings.Contains(log, leak), false)
	}
	fixture.Equal(t, "calls to the user's cluster", calls.Load(), int32(0))
}

func TestVerifyWithoutIsolation(t *testing.T) {
	t.Parallel()
	needSandbox(t) // to stand in for a system that has none
	sh, _, calls := laptop(t)
	sh.edit(withConfig("installModes: [AllNamespaces, MultiNamespace]"))
	const forbidding = `echo 0 >/proc/sys/user/max_user_namespaces && exec "$@"`
	verify := words("unshare -Ur sh -c", []string{forbidding}, "sh bundle-gen verify --binary", []string{exampleBinary(t)})

	_, stderr, err := sh.try(verify...)
	fixture.Equal(t, "the end", fmt.Sprint(err), "exit status 2")
	holds(t, stderr, "cannot be isolated", "kernel.apparmor_restrict_unprivileged_userns=0", "--no-isolation")

	table := sh.run(append(verify, "--no-isolation")...)
	fixture.Equal(t, "the modes that passed in\n"+table, strings.Count(table, " passed "), 2)
	fixture.Equal(t, "calls to the user's cluster", calls.Load(), int32(0))
}

// living returns the name of each process below a root, by its id.
func living(root int) map[int]string {
	parents := map[int]int{}
	names := map[int]string{}
	files, _ := filepath.Glob("/proc/[0-9]*/stat")
	for _, file := range files {
		stat, _ := os.ReadFile(file)
		head, rest, found := strings.Cut(string(stat), ") ")
		if fields := strings.Fields(rest); found && fields[0] != "Z" {
			id, name, _ := strings.Cut(head, " (")
			number, _ := strconv.Atoi(id)
			parents[number], _ = strconv.Atoi(fields[1])
			names[number] = name
		}
	}
	for id := range names {
		ancestor := parents[id]
		for ancestor != root && ancestor != 0 {
			ancestor = parents[ancestor]
		}
		if ancestor != root {
			delete(names, id)
		}
	}
	return names
}

func TestVerifyLeavesNothingBehind(t *testing.T) {
	t.Parallel()
	needSandbox(t)
	for _, each := range []struct {
		name, flags string
		signal      syscall.Signal
		// running is the program that must have started, and end is how verify then ends.
		running, end string
	}{
		{"Ctrl-C", "", syscall.SIGINT, "sleep", "exit status 130"},
		{"kill -9", "", syscall.SIGKILL, "sleep", "signal: killed"},
		{"kill -9 without isolation", "--no-isolation", syscall.SIGKILL, "sleep", "signal: killed"},
		{"a time-out", "--timeout 20s", 0, "etcd", "exit status"},
	} {
		t.Run(each.name, func(t *testing.T) {
			t.Parallel()
			sh, temp := inExample(t), t.TempDir()
			// It ignores signals, and has a child.
			fixture.Must(t, os.WriteFile(sh.dir+"/stubborn", []byte("#!/bin/sh\ntrap '' INT TERM\nsleep 600 &\nwait\n"), 0o755))
			cmd := exec.Command("bundle-gen", words("verify --binary stubborn", inCluster, each.flags)...)
			cmd.Dir = sh.dir
			cmd.Env = append(os.Environ(), "TMPDIR="+temp)
			fixture.Must(t, cmd.Start())
			t.Cleanup(func() { _ = cmd.Process.Kill() })

			var started map[int]string
			eventually(t, "the start of "+each.running, func() error {
				started = living(cmd.Process.Pid)
				return want(slices.Contains(slices.Collect(maps.Values(started)), each.running), "only %v run", started)
			})
			fixture.Must(t, cmd.Process.Signal(each.signal))
			holds(t, fmt.Sprint(cmd.Wait()), each.end)

			eventually(t, "the end of all", func() error {
				left := living(0)
				maps.DeleteFunc(left, func(id int, name string) bool { return started[id] != name })
				files, _ := filepath.Glob(temp + "/bundle-gen-*")
				return want(len(left)+len(files) == 0, "%v and %v are left", left, files)
			})
		})
	}
}
