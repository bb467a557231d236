package verify

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/version"
	"k8s.io/client-go/rest"

	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/format"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/workload"
	"github.com/bundle-gen/bundle-gen/generator/internal/source/chart"
	"github.com/bundle-gen/bundle-gen/generator/internal/source/manifests"
	"github.com/bundle-gen/bundle-gen/internal/testbed/addons"
)

// Helm installs the chart with the user's own Helm, 3 or 4.
type Helm struct {
	// CRDChart is nil unless the CRDs have a chart of their own.
	Chart, CRDChart format.Files
	// Values are the user's.
	Values []config.Values

	// kept is set if the chart is written by hand.
	kept         *chart.Chart
	program, dir string
}

// adminNamespace holds the admin's releases, out of the tenant's reach.
const adminNamespace = "bundle-gen-admin"

func (h *Helm) prepare(dir string) error {
	var err error
	if h.program, err = exec.LookPath("helm"); err != nil {
		return errors.New("--format helm needs Helm 3 or 4, and helm is not on the PATH; " +
			"install it, or leave --format out to install what `render` prints")
	}
	h.dir = filepath.Join(dir, "helm")
	return errors.Join(
		chart.Write(filepath.Join(h.dir, mainChart), h.Chart),
		chart.Write(filepath.Join(h.dir, crdChart), h.CRDChart))
}

// release is one `helm install`.
type release struct {
	name, chart, namespace string
	// given are the user's values. The trial's own win over them.
	given  []config.Values
	values *object.Node
	// tenant is set if the tenant installs it.
	tenant   bool
	skipCRDs bool
	// skipsHooks is set if a hook runs a pod, for which Helm would wait in vain.
	skipsHooks bool
}

func (h *Helm) stage(ctx context.Context, t *trial) (staged, error) {
	var s staged
	releases := h.releases(t)
	for _, r := range releases {
		objects, err := h.stageRelease(ctx, t, r)
		if err != nil {
			return s, err
		}
		s.objects = append(s.objects, objects...)
	}
	if t.hasTenant() {
		var err error
		if s.installerRole, err = h.installerRole(ctx, t, s.objects); err != nil {
			return s, err
		}
	}
	s.byAdmin = func(ctx context.Context) error { return h.install(ctx, t, releases, false) }
	s.byTenant = func(ctx context.Context) error { return h.install(ctx, t, releases, true) }
	return s, nil
}

// stageRelease returns a release's objects, and decides on its hooks.
func (h *Helm) stageRelease(ctx context.Context, t *trial, r *release) ([]*object.Object, error) {
	objects, err := h.template(ctx, t, *r)
	r.skipsHooks = slices.ContainsFunc(objects, isPodHook)
	if r.skipsHooks {
		t.note(untried.At(diag.Pos{}, "the chart's hooks did not run, since one of them needs a kubelet"))
	}
	return objects, err
}

func isPodHook(o *object.Object) bool {
	hook := object.Text(o.Root, "metadata", "annotations", "helm.sh/hook")
	return workload.Is(o.ID().GroupKind) && strings.Contains(hook, "install")
}

// installerRole returns the name of the role that goes when its value is switched off, or "".
func (h *Helm) installerRole(ctx context.Context, t *trial, all []*object.Object) (string, error) {
	without, err := h.template(ctx, t, *h.adminRelease(t, false))
	for _, o := range all {
		isSame := func(other *object.Object) bool { return other.ID() == o.ID() }
		if o.Is(kinds.ClusterRole) && !slices.ContainsFunc(without, isSame) {
			return o.Name(), err
		}
	}
	return "", err
}

// template returns a release's objects, as the cluster will have them once it has the stand-ins.
func (h *Helm) template(ctx context.Context, t *trial, r release) ([]*object.Object, error) {
	text, err := t.plane.Raw(ctx, "/version")
	var server version.Info
	if err = errors.Join(err, json.Unmarshal(text, &server)); err != nil {
		return nil, err
	}
	flags := []string{"--kube-version", fmt.Sprintf("%s.%s.0", server.Major, strings.TrimSuffix(server.Minor, "+"))}
	if !r.skipCRDs {
		flags = append(flags, "--include-crds")
	}
	r.tenant = false
	out, err := h.run(ctx, t, "template", r, flags...)
	switch {
	case err != nil && h.kept != nil:
		return nil, h.kept.Failure(err.Error(), "")
	case err != nil:
		var pos diag.Pos
		if len(h.Values) > 0 {
			pos = h.Values[len(h.Values)-1].Pos
		}
		return nil, diag.Errorf(pos, "the chart does not render; "+
			"correct the values, or the files that you keep in the chart. Helm says: %w", err)
	case h.kept != nil:
		return h.kept.Parse(out)
	}
	var parsing diag.Report
	return manifests.Parse("the chart's output", out, &parsing), parsing.Err()
}

func (h *Helm) install(ctx context.Context, t *trial, releases []*release, asTenant bool) error {
	for _, r := range releases {
		if r.tenant != asTenant {
			continue
		}
		var flags []string
		if r.skipCRDs {
			flags = append(flags, "--skip-crds")
		}
		if r.skipsHooks {
			flags = append(flags, "--no-hooks")
		}
		if err := addons.Namespace(ctx, t.plane.Client, r.namespace, nil); err != nil {
			return err
		}
		if _, err := h.run(ctx, t, "install", *r, flags...); err != nil {
			t.refusals = append(t.refusals, refusal{cause: err, byTenant: asTenant})
			return ctx.Err()
		}
	}
	return nil
}

// run runs Helm on a release. The error is what Helm printed.
func (h *Helm) run(ctx context.Context, t *trial, verb string, r release, flags ...string) ([]byte, error) {
	access := rest.CopyConfig(t.plane.Config)
	if r.tenant {
		access.Impersonate.UserName = tenantUser
	}
	kubeconfig, err := t.plane.Kubeconfig(access)
	if err != nil {
		return nil, err
	}
	home := filepath.Dir(kubeconfig)
	args := []string{verb, r.name, filepath.Join(h.dir, r.chart), "--namespace", r.namespace, "--kubeconfig", kubeconfig}
	values, err := chart.WriteValues(home, append(slices.Clone(r.given), config.Values{Root: r.values}))
	if err != nil {
		return nil, err
	}
	args = append(args, values...)
	if h.kept != nil {
		args = append(args, h.kept.Flags()...)
	}
	cmd, err := t.plane.Tether.Command(ctx, nil, h.program, append(args, flags...)...)
	if err != nil {
		return nil, err
	}
	cmd.Env = chart.Environment(os.Environ(), home, kubeconfig)
	var said bytes.Buffer
	cmd.Stderr = &said
	out, err := cmd.Output()
	if err != nil {
		_, words, _ := strings.Cut(said.String(), "Error: ")
		return nil, errors.New(printable(cmp.Or(words, said.String(), err.Error())))
	}
	return out, nil
}
