// Package kubelet runs one container of a pod as a process. It takes the pod, and a binary in place
// of the image, and gives the process the container's arguments, environment, volumes and token.
package kubelet

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"slices"
	"sync"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/bundle-gen/bundle-gen/internal/testbed/controlplane"
	"github.com/bundle-gen/bundle-gen/internal/testbed/sandbox"
)

// Options say how a container is run.
type Options struct {
	// Container is its name in the pod, and Binary is what takes the place of its program.
	Container, Binary string
	// Starter counts the words before the program that only start it, as those of tini do.
	Starter int
	// ShellLine is the index among the words of the line that `sh -c` runs, or 0.
	ShellLine int
	// Args go after the container's, and Env wins over the container's.
	Args []string
	Env  map[string]string
	// Files maps paths in the container to files and folders of the host.
	Files map[string]string
	// OnHost does without a sandbox. Ports are those that will then be dialled, beside the container's own.
	OnHost bool
	Ports  []int
	// Log is the file that gets the output.
	Log string
}

// Lacking is the error for a volume or a variable that nothing provides.
type Lacking struct {
	// What names its source, such as Secret/key.
	What string
	// Either Path, where the volume is mounted, or Variable is set; neither for all of a source's variables.
	Path, Variable string
}

func (l *Lacking) Error() string {
	switch {
	case l.Path != "":
		return fmt.Sprintf("the volume at %s needs %s, which nothing provides", l.Path, l.What)
	case l.Variable != "":
		return fmt.Sprintf("the variable %s needs %s, which nothing provides", l.Variable, l.What)
	}
	return fmt.Sprintf("envFrom needs %s, which nothing provides", l.What)
}

// Container is a container that runs, or has run.
type Container struct {
	Pod  *corev1.Pod
	Spec corev1.Container
	// Command and Env are what the process was given, before they were fitted to the host.
	Command, Env []string

	plane   *controlplane.Plane
	options Options
	volumes *volumes
	launch  func(log *os.File) (sandbox.Process, error)
	// cleanups undo the start, in reverse.
	cleanups []func()

	// guard is for the API server's calls, which dial while the process is restarted.
	guard sync.Mutex
	run   *run
}

// run is one life of the process.
type run struct {
	sandbox.Process
	ended chan struct{}
	code  int
}

// Start runs a container of the pod, and makes it answer for the Services that select the pod.
func Start(ctx context.Context, plane *controlplane.Plane, pod *corev1.Pod, options Options) (*Container, error) {
	index := slices.IndexFunc(pod.Spec.Containers, func(c corev1.Container) bool { return c.Name == options.Container })
	if index < 0 {
		return nil, fmt.Errorf("the pod has no container %s", options.Container)
	}
	c := &Container{Pod: pod, Spec: pod.Spec.Containers[index], plane: plane, options: options}
	err := c.prepare(ctx)
	if err == nil {
		err = c.Restart()
	}
	if err != nil {
		c.Stop()
		return nil, err
	}
	c.cleanups = append(c.cleanups, plane.Egress.Add(c))
	return c, nil
}

func (c *Container) prepare(ctx context.Context) error {
	root, err := os.MkdirTemp(c.plane.Tether.Dir, "root-")
	if err != nil {
		return err
	}
	if c.volumes, err = newVolumes(c, root); err != nil {
		return err
	}
	c.cleanups = append(c.cleanups, c.volumes.close)
	if err := c.volumes.create(ctx); err != nil {
		return err
	}
	env, err := c.environment(ctx)
	if err != nil {
		return err
	}
	line := c.commandLine(env)
	c.Command = line.words
	c.Env = env.list()
	if c.options.OnHost {
		return c.prepareOnHost(ctx, root, line)
	}
	return c.prepareSandbox(root, line)
}

func (c *Container) prepareSandbox(root string, line commandLine) error {
	path := line.pathInSandbox()
	spec := sandbox.Spec{
		Root:     root,
		Program:  c.options.Binary,
		Path:     path,
		Command:  line.with(path),
		Env:      c.Env,
		Dir:      filepath.Join("/", c.Spec.WorkingDir),
		Hostname: c.Pod.Name,
		Forward:  c.plane.Port(),
	}
	c.launch = func(log *os.File) (sandbox.Process, error) {
		spec.Log = log
		p, err := sandbox.Start(spec)
		if err != nil {
			return nil, fmt.Errorf("%s does not start: %w; if it needs a loader or a library outside the system's, "+
				"build it with CGO_ENABLED=0", c.options.Binary, err)
		}
		return p, nil
	}
	return os.MkdirAll(filepath.Join(root, spec.Dir), 0o755)
}

// Restart runs the process anew, on the same files.
func (c *Container) Restart() error {
	c.kill()
	log, err := os.OpenFile(c.options.Log, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	defer func() { _ = log.Close() }()
	process, err := c.launch(log)
	if err != nil {
		return err
	}
	r := &run{Process: process, ended: make(chan struct{})}
	go func() {
		r.code = process.Wait()
		close(r.ended)
	}()
	c.guard.Lock()
	defer c.guard.Unlock()
	c.run = r
	return nil
}

func (c *Container) current() *run {
	c.guard.Lock()
	defer c.guard.Unlock()
	return c.run
}

// Exited returns the process's exit code, and whether it has ended.
func (c *Container) Exited() (code int, ended bool) {
	r := c.current()
	select {
	case <-r.ended:
		return r.code, true
	default:
		return 0, false
	}
}

// Sync brings the volumes up to date: some controllers write their own certificate, and wait for the file.
func (c *Container) Sync(ctx context.Context) error {
	err := c.volumes.sync(ctx)
	if _, isGone := errors.AsType[*Lacking](err); isGone { // a kubelet too keeps the files that it has
		return nil
	}
	return err
}

func (c *Container) kill() {
	if r := c.current(); r != nil {
		r.Kill()
		<-r.ended
	}
}

// Stop kills the process.
func (c *Container) Stop() {
	c.kill()
	for _, cleanup := range slices.Backward(c.cleanups) {
		cleanup()
	}
	c.cleanups = nil
}

// IsSelectedBy reports whether the Service leads to the container's pod.
func (c *Container) IsSelectedBy(service *corev1.Service) bool { return Selects(service, c.Pod) }

// Selects reports whether a Service leads to a pod.
func Selects(service *corev1.Service, pod *corev1.Pod) bool {
	selector := service.Spec.Selector
	return service.Namespace == pod.Namespace && len(selector) > 0 &&
		labels.SelectorFromSet(selector).Matches(labels.Set(pod.Labels))
}

// PortOf returns the number of a port of the container, and whether it has one of that name.
func PortOf(container corev1.Container, port intstr.IntOrString) (int, bool) {
	if port.Type == intstr.Int {
		return port.IntValue(), true
	}
	for _, p := range container.Ports {
		if p.Name == port.StrVal {
			return int(p.ContainerPort), true
		}
	}
	return 0, false
}

// DialTarget connects to a port of the process, by its number or its name.
func (c *Container) DialTarget(ctx context.Context, port intstr.IntOrString) (net.Conn, error) {
	number, known := PortOf(c.Spec, port)
	if !known {
		return nil, fmt.Errorf("the container has no port named %s", port.StrVal)
	}
	return c.current().Dial(ctx, number)
}
