package kubelet

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"net"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"k8s.io/client-go/rest"

	"github.com/bundle-gen/bundle-gen/internal/testbed/sandbox"
	"github.com/bundle-gen/bundle-gen/internal/testbed/tether"
)

// prepareOnHost fits the container to a process that shares the host's files and ports.
// Its mounts lie in the root folder, so whatever names one is led there.
func (c *Container) prepareOnHost(ctx context.Context, root string, line commandLine) error {
	release, err := lockPorts(ctx)
	if err != nil {
		return err
	}
	c.cleanups = append(c.cleanups, release)

	mounted := slices.Collect(maps.Keys(c.options.Files))
	for _, m := range c.volumes.mounts {
		mounted = append(mounted, m.path)
	}
	program, err := c.copyForHost(ctx, root, mounted, path.Base(line.pathInSandbox()))
	if err != nil {
		return err
	}
	line.words = relocate(line.words, mounted, root)
	words := line.with(program)
	env := relocate(c.Env, mounted, root)
	ports, err := claimPorts(c.declaredPorts(), c.options.Ports, words, env)
	if err != nil {
		return err
	}
	kubeconfig, err := c.kubeconfig(ctx)
	if err != nil {
		return err
	}
	// Of several entries with one name, the last counts.
	env = append(env, "HOME="+root+home, "TMPDIR="+root+"/tmp", "KUBECONFIG="+kubeconfig)

	c.launch = func(log *os.File) (sandbox.Process, error) {
		cmd, err := c.plane.Tether.Command(context.WithoutCancel(ctx), env, words[0], words[1:]...)
		if err != nil {
			return nil, err
		}
		cmd.Dir = root
		cmd.Stdout = log
		cmd.Stderr = log
		return hostProcess{cmd, ports}, cmd.Start()
	}
	return nil
}

// kubeconfig keeps a client that does not find the account's files from looking for the user's.
func (c *Container) kubeconfig(ctx context.Context) (string, error) {
	config := rest.AnonymousClientConfig(c.plane.Config)
	var err error
	if config.BearerToken, err = c.volumes.sources(ctx).token(""); err != nil {
		return "", err
	}
	return c.plane.Kubeconfig(config)
}

// relocate puts the root before each path in the texts that lies in a mount.
func relocate(texts, mounted []string, root string) []string {
	texts = slices.Clone(texts)
	for i, text := range texts {
		texts[i] = absolutePath.ReplaceAllStringFunc(text, func(match string) string {
			before, file, _ := strings.Cut(match, "/")
			holds := func(folder string) bool { return strings.HasPrefix("/"+file+"/", path.Clean(folder)+"/") }
			if !slices.ContainsFunc(mounted, holds) {
				return match
			}
			return before + root + "/" + file
		})
	}
	return texts
}

var absolutePath = regexp.MustCompile(`(^|[=,:\s'"])/[^,:\s'"]+`)

// copyForHost returns a copy of the binary that finds the mounts that it has built in, such as its token's.
func (c *Container) copyForHost(ctx context.Context, root string, mounted []string, name string) (string, error) {
	binary, err := os.ReadFile(c.options.Binary)
	if err != nil {
		return "", err
	}
	for _, top := range makeRelative(binary, mounted) {
		if err := os.Symlink(top, filepath.Join(root, "_"+top)); err != nil && !errors.Is(err, fs.ErrExist) {
			return "", err
		}
	}
	dir, err := os.MkdirTemp(c.plane.Tether.Dir, "program-")
	if err != nil {
		return "", err
	}
	program := filepath.Join(dir, name)
	// A fork elsewhere in this process would hold the file open for writing, and so keep it from running.
	syscall.ForkLock.RLock()
	err = os.WriteFile(program, binary, 0o700)
	syscall.ForkLock.RUnlock()
	if err != nil || runtime.GOOS != "darwin" {
		return program, err
	}
	if out, err := exec.CommandContext(ctx, "codesign", "--force", "--sign", "-", program).CombinedOutput(); err != nil {
		return "", fmt.Errorf("cannot sign the changed copy of the binary: %w: %s", err, out)
	}
	return program, nil
}

// makeRelative turns each of the paths in a binary into a relative one of the same length: /var/run into
// _var/run. It returns the first steps of those that it found. A path of one step is left, since
// such a word stands in many other texts.
func makeRelative(binary []byte, paths []string) (tops []string) {
	// A short path may be the end of a longer one, so the longer go first, and their bytes are then left alone.
	isChanged := map[int]bool{}
	for _, each := range slices.SortedFunc(slices.Values(paths), func(a, b string) int { return len(b) - len(a) }) {
		each = path.Clean(each)
		top, _, hasSteps := strings.Cut(each[1:], "/")
		if !hasSteps {
			continue
		}
		for _, at := range offsetsOf(binary, each) {
			if isChanged[at] {
				continue
			}
			binary[at] = '_'
			for i := range len(each) {
				isChanged[at+i] = true
			}
			tops = append(tops, top)
		}
	}
	slices.Sort(tops)
	return slices.Compact(tops)
}

func offsetsOf(binary []byte, text string) []int {
	var offsets []int
	for start := 0; ; start += len(text) {
		gap := bytes.Index(binary[start:], []byte(text))
		if gap < 0 {
			return offsets
		}
		start += gap
		offsets = append(offsets, start)
	}
}

type hostProcess struct {
	guard *exec.Cmd
	// ports has the host's port for each of the container's that can be dialled.
	ports map[int]int
}

func (p hostProcess) Dial(ctx context.Context, port int) (net.Conn, error) {
	// Any other port may be some other program's.
	onHost, isOurs := p.ports[port]
	if !isOurs {
		return nil, fmt.Errorf("port %d is another program's on this machine", port)
	}
	conn, err := new(net.Dialer).DialContext(ctx, "tcp", net.JoinHostPort(loopback, strconv.Itoa(onHost)))
	if err != nil {
		return nil, fmt.Errorf("nothing listens on port %d", port)
	}
	return conn, nil
}

func (p hostProcess) Kill() { _ = p.guard.Process.Signal(syscall.SIGTERM) }

func (p hostProcess) Wait() int {
	_ = p.guard.Wait()
	return tether.ExitCode(p.guard.ProcessState)
}
