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

	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/format"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/workload"
	"github.com/bundle-gen/bundle-gen/generator/internal/source/manifests"
	"github.com/bundle-gen/bundle-gen/internal/testbed/addons"
)

// Helm installs the chart with the user's own Helm, 3 or 4.
type Helm struct {
	// CRDChart is nil unless the CRDs have a chart of their own.
	Chart, CRDChart format.Files
	// Values is the text of the user's values file, and ValuesName its name. Both may be empty.
	Values     []byte
	ValuesName string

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
		writeFiles(h.dir, format.Files{"values.yaml": h.Values}),
		writeFiles(filepath.Join(h.dir, "chart"), h.Chart),
		writeFiles(filepath.Join(h.dir, "crds"), h.CRDChart))
}

// release is one `helm install`.
type release struct {
	name, chart, namespace string
	// values are the trial's, and win over the user's.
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
		objects, err := h.template(ctx, t, *r)
		if err != nil {
			return s, err
		}
		r.skipsHooks = slices.ContainsFunc(objects, isPodHook)
		if r.skipsHooks {
			t.note(untried.At(diag.Pos{}, "the chart's hooks did not run, since one of them needs a kubelet"))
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
	if err != nil {
		return nil, diag.Errorf(diag.Pos{File: h.ValuesName}, "the chart does not render; "+
			"correct the values, or the files that you keep in the chart. Helm says: %w", err)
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
	config := rest.CopyConfig(t.plane.Config)
	if r.tenant {
		config.Impersonate.UserName = tenantUser
	}
	kubeconfig, err := t.plane.Kubeconfig(config)
	if err != nil {
		return nil, err
	}
	home := filepath.Dir(kubeconfig)
	args := []string{verb, r.name, filepath.Join(h.dir, r.chart), "--namespace", r.namespace, "--kubeconfig", kubeconfig}
	if r.chart == mainChart {
		args = append(args, "--values", filepath.Join(h.dir, "values.yaml"))
	}
	args = append(args, "--values", "-")
	cmd, err := t.plane.Tether.Command(ctx, nil, h.program, append(args, flags...)...)
	if err != nil {
		return nil, err
	}
	cmd.Env = helmEnvironment(os.Environ(), home, kubeconfig)
	cmd.Stdin = bytes.NewReader(object.JSON(r.values))
	var said bytes.Buffer
	cmd.Stderr = &said
	out, err := cmd.Output()
	if err != nil {
		_, words, _ := strings.Cut(said.String(), "Error: ")
		return nil, errors.New(printable(cmp.Or(words, said.String(), err.Error())))
	}
	return out, nil
}

// helmEnvironment keeps what a version manager's shim needs, and drops all that could lead Helm to another cluster.
func helmEnvironment(env []string, home, kubeconfig string) []string {
	env = slices.DeleteFunc(env, func(entry string) bool {
		return strings.HasPrefix(entry, "HELM_") || strings.HasPrefix(entry, "KUBE")
	})
	return append(env,
		"KUBECONFIG="+kubeconfig,
		"KUBECACHEDIR="+home,
		"HELM_CACHE_HOME="+home,
		"HELM_CONFIG_HOME="+home,
		"HELM_DATA_HOME="+home)
}
