package verify

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/install"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/rbac"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/workload"
	"github.com/bundle-gen/bundle-gen/internal/testbed/addons"
	"github.com/bundle-gen/bundle-gen/internal/testbed/controlplane"
	"github.com/bundle-gen/bundle-gen/internal/testbed/kubelet"
)

// trial is one install on a control plane of its own, so that nothing of one mode is left for the next.
type trial struct {
	*run
	observation
	plane *controlplane.Plane
	// postponed are the install's resources that wait for the controller's webhooks.
	postponed []*object.Object
	step      string
	// main is the controller's container, as it was installed.
	main workload.Container
}

const controllerLog = "controller.log"

// try returns nil if the install could not be tried. It returns both if the time ran out in the middle.
func (r *run) try(ctx context.Context, planned *install.Install) (*observation, error) {
	t := &trial{run: r, observation: observationOf(planned)}
	defer t.enter(finished)
	t.enter("starting the control plane")
	var err error
	if t.plane, err = controlplane.Start(ctx, r.tether, r.binaries, nil); err != nil {
		return nil, cut(ctx, t.step, err)
	}
	defer t.plane.Stop()

	t.enter("installing")
	err = t.install(ctx)
	if err == nil && len(t.refusals) == 0 && r.program != "" {
		err = t.runController(ctx)
	}
	err = errors.Join(cut(ctx, t.step, err), t.keepLogs())
	if err != nil && !t.unfinished {
		return nil, err
	}
	return &t.observation, err
}

// observationOf chooses the namespaces for the samples.
func observationOf(planned *install.Install) observation {
	free := func(stem string) string {
		return kinds.Free(stem, func(name string) bool {
			return name == planned.Namespace || slices.Contains(planned.Watched, name)
		})
	}
	o := observation{planned: planned, watched: planned.Watch, elsewhere: free("unwatched")}
	if !planned.Confined() {
		o.watched = []string{free("watched"), free("also-watched")}
		o.elsewhere = ""
	}
	o.isClusterScoped = map[kinds.Resource]bool{}
	return o
}

func (t *trial) enter(step string) {
	t.step = step
	t.progress.step(t.planned, step)
}

// keepLogs copies the logs into the folder of --logs.
func (t *trial) keepLogs() error {
	if t.Logs == "" {
		return nil
	}
	dir := filepath.Join(t.Logs, string(t.planned.Mode))
	err := os.MkdirAll(dir, 0o755)
	for _, name := range []string{controllerLog, controlplane.AuditLog, controlplane.APIServerLog, controlplane.EtcdLog} {
		text, unread := os.ReadFile(t.plane.Path(name))
		if err == nil && (unread == nil || errors.Is(unread, fs.ErrNotExist)) { // an earlier run's must not stay
			err = os.WriteFile(filepath.Join(dir, name), text, 0o600)
		}
	}
	if err != nil {
		return fmt.Errorf("--logs: %w", err)
	}
	return nil
}

// runController starts the controller's pod, and watches it until it settles.
func (t *trial) runController(ctx context.Context) error {
	main, container := t.installed.Counterpart(*t.Plan.Controller)
	if main == nil {
		t.note(notRun.At(diag.Pos{}, "the install has no controller, so it was only installed"))
		return nil
	}
	t.main = container
	t.enter("starting the controller")
	if err := addons.CertManager(ctx, t.plane.Client); err != nil {
		return err
	}
	pod, err := kubelet.CreatePod(ctx, t.plane.Client, main.ID().Kind, main.Namespace(), main.Name())
	if err != nil {
		t.refusals = append(t.refusals, refusal{object: main.Object, cause: err, ofPod: true})
		return ctx.Err()
	}
	t.account = rbac.Account(pod.Namespace, pod.Spec.ServiceAccountName)
	t.noteLeftOut(main)

	w, err := t.newWatch(ctx, pod)
	if err != nil {
		return err
	}
	w.container, err = kubelet.Start(ctx, t.plane, pod, t.optionsFor(w.ports()))
	if lacking, ok := errors.AsType[*kubelet.Lacking](err); ok {
		return diag.Errorf(t.Plan.Controller.Workload.Pos, "%w; %s", err, wayToProvide(lacking))
	}
	if err != nil {
		return err
	}
	defer w.container.Stop()
	t.ran = true
	return w.untilSettled(ctx)
}

func wayToProvide(l *kubelet.Lacking) string {
	const ofObject = "add the object to verify.manifests"
	switch {
	case l.Path != "":
		return fmt.Sprintf("give the files with `verify.files: {%s: FILE-OR-FOLDER}`, or %s", l.Path, ofObject)
	case l.Variable != "":
		return fmt.Sprintf("set it with `verify.env: {%s: VALUE}`, or %s", l.Variable, ofObject)
	}
	return ofObject
}

func (t *trial) optionsFor(ports []int) kubelet.Options {
	cfg := t.Plan.Config
	options := kubelet.Options{
		Container: t.main.Name(),
		Binary:    t.program,
		Args:      cfg.Verify.Args,
		Env:       cfg.Verify.Env,
		Files:     map[string]string{},
		OnHost:    t.NoIsolation,
		Ports:     ports,
		Log:       t.plane.Path(controllerLog),
	}
	options.Starter, options.ShellLine = t.main.Launch()
	for target, source := range cfg.Verify.Files {
		options.Files[target] = cfg.Path(source)
	}
	return options
}

// noteLeftOut names the install's other programs.
func (t *trial) noteLeftOut(main *install.Object) {
	for _, o := range t.installed.Workloads() {
		if o != main {
			t.note(untried.At(diag.Pos{}, "%s did not run; only the controller does", o.Label()).On(o.Label()))
		}
	}
	for _, c := range main.Workload().Containers() {
		if c.Name() != t.main.Name() {
			f := untried.At(diag.Pos{}, "the container %s of %s did not run; only the controller's does",
				c.Name(), main.Label())
			t.note(f.On(main.Label()))
		}
	}
}

// containerOf returns the controller's container in its pod.
func (t *trial) containerOf(pod *corev1.Pod) corev1.Container {
	isMain := func(c corev1.Container) bool { return c.Name == t.main.Name() }
	return pod.Spec.Containers[max(slices.IndexFunc(pod.Spec.Containers, isMain), 0)]
}
