//go:build e2e

package e2e

import (
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/bundle-gen/bundle-gen/internal/fixture"
	"github.com/bundle-gen/bundle-gen/internal/testbed/addons"
	"github.com/bundle-gen/bundle-gen/internal/testbed/kubelet"
	"github.com/bundle-gen/bundle-gen/internal/testbed/sandbox"
)

// needSandbox skips a test that runs a controller, where the system allows no user namespace.
func needSandbox(t *testing.T) {
	t.Helper()
	err := sandbox.Check(t.TempDir())
	if _, isRefused := errors.AsType[*sandbox.Unavailable](err); isRefused {
		t.Skipf("no controller can be isolated, since %v; see docs/verify.md", err)
	}
	fixture.Must(t, err)
}

// exampleBinary returns the path of the example's controller, which TestMain has built.
func exampleBinary(t *testing.T) string {
	t.Helper()
	path, err := exec.LookPath("widget-controller")
	fixture.Must(t, err)
	return path
}

// controller is the example's binary, run as `verify` runs it.
type controller struct {
	cluster
	container      *kubelet.Container
	account        shell
	namespace, log string
}

func (c cluster) runController(namespace string) controller {
	t := c.t
	t.Helper()
	needSandbox(t)
	fixture.Must(t, addons.CertManager(t.Context(), c.plane.Client))
	pod, err := kubelet.CreatePod(t.Context(), c.plane.Client, "Deployment", namespace, "widget-controller")
	fixture.Must(t, err)
	token, err := c.plane.Token(t.Context(), namespace, pod.Spec.ServiceAccountName)
	fixture.Must(t, err)

	log := filepath.Join(t.TempDir(), "controller.log")
	options := kubelet.Options{Container: pod.Spec.Containers[0].Name, Binary: exampleBinary(t), Log: log}
	container, err := kubelet.Start(t.Context(), c.plane, pod, options)
	fixture.Must(t, err)
	t.Cleanup(container.Stop)
	showOnFailure(t, log)
	eventually(t, "the lease", func() error {
		holder, _, _ := c.try(words("kubectl get leases -o jsonpath={.items[*].spec.holderIdentity} -n", namespace)...)
		return want(holder != "", "nobody holds it")
	})
	return controller{c, container, c.as(token), namespace, log}
}

// stop also frees the lease, for which the next controller would wait.
func (c controller) stop() {
	c.container.Stop()
	c.run("kubectl", "delete", "leases", "--all", "-n", c.namespace)
}

var widgets int

func widget(namespace, greeting string) (name, yaml string) {
	widgets++
	name = fmt.Sprint("widget-", widgets)
	return name, fmt.Sprintf("{apiVersion: widgets.example.com/v1alpha1, kind: Widget, metadata: {name: %s, namespace: %s}, spec: {greeting: %q}}", name, namespace, greeting)
}

// reconciles creates a Widget, and returns its count of nodes.
func (c controller) reconciles(namespace string) string {
	c.t.Helper()
	name, yaml := widget(namespace, "Hello, {{ .Name }}")
	eventually(c.t, "creating a Widget", func() error {
		_, stderr, err := c.with("---\n" + yaml).try(words("kubectl create -f -")...)
		return want(err == nil, "%s", stderr)
	})
	eventually(c.t, "reconciling in "+namespace, func() error {
		message := c.run(words("kubectl get widget -o jsonpath={.status.message} -n", namespace, name)...)
		return want(message == "Hello, "+name, "the message is %q", message)
	})
	nodes := c.run(words("kubectl get widget -o jsonpath={.status.nodes} -n", namespace, name)...)
	c.run(words("kubectl delete widget -n", namespace, name)...)
	return nodes
}

// works checks that the controller works where the install says, and only there.
func (c controller) works(m mode) {
	c.t.Helper()
	for _, namespace := range namespaces {
		if m.watches(namespace) {
			fixture.Equal(c.t, "the count of nodes", c.reconciles(namespace), map[string]string{"cluster": "0"}[m.scope()])
			continue
		}
		c.account.refused("Forbidden", "kubectl", "get", "widgets", "-n", namespace)
		c.account.refused("Forbidden", "kubectl", "get", "configmaps", "-n", namespace)
	}
	c.account.refused("Forbidden", "kubectl", "get", "secrets", "-n", c.namespace)
	if m.scope() == "namespace" {
		c.account.refused("Forbidden", words("kubectl get widgets -A")...)
		c.account.refused("Forbidden", words("kubectl get nodes")...)
	}
	if log := fixture.Read(c.t, c.log); strings.Contains(log, "forbidden") {
		c.t.Errorf("the controller was refused something:\n%s", log)
	}
}

// validator returns the namespace of the install whose webhook is asked about
// Widgets in a namespace, or "".
func (c cluster) validator(namespace string) string {
	_, yaml := widget(namespace, "{{ .Unknown }}")
	_, stderr, err := c.with("---\n" + yaml).try(words("kubectl create --dry-run=server -f -")...)
	if err == nil {
		return ""
	}
	_, rest, found := strings.Cut(stderr, "refused by the controller in ")
	if !found {
		return stderr
	}
	by, _, _ := strings.Cut(rest, ":")
	return by
}

func TestExampleWorksInEveryFormatAndMode(t *testing.T) {
	t.Parallel()
	s, shared := ours(t, "example"), startCluster(t)
	// The API server now warns of a pod below the restricted level, and kubectl fails on that.
	shared.run(words("kubectl label namespace ops pod-security.kubernetes.io/warn=restricted")...)
	for _, format := range []string{"helm3", "helm", "kustomize", "render"} {
		for _, m := range modes {
			t.Run(format+"/"+m.name, func(t *testing.T) {
				c := shared.in(t)
				install, remove := words(format, "install widget", s.chart(), m.values()), words(format, "uninstall widget -n ops")
				sh := c.shell
				switch format {
				case "kustomize":
					install = words("kubectl apply --warnings-as-errors -k", []string{s.overlay(t, m)})
				case "render":
					install, sh = words("kubectl apply --warnings-as-errors -f -"), c.with(c.run(s.render(m.flags())...))
				}
				sh.run(install...)
				c.awaitCRDs()
				running := c.runController("ops")
				running.works(m)
				for _, namespace := range namespaces {
					fixture.Equal(t, "the webhook is asked in "+namespace, c.validator(namespace) == "ops", m.watches(namespace))
				}
				running.stop()
				if !strings.HasPrefix(format, "helm") {
					remove = words("kubectl delete -f -")
				}
				c.with(c.run(s.render(m.flags(), "--parts cluster,controller")...)).run(remove...)
				c.run(words("kubectl delete crd widgets.widgets.example.com")...)
				fixture.Equal(t, "grants that are left", c.grants("widget-controller"), []string(nil))
			})
		}
	}
}

const tenantValues = "--set installScope=namespace,crds.enabled=false,clusterResources.enabled=false"

func TestTenantsInstallUnderOneReleaseName(t *testing.T) {
	t.Parallel()
	s, c := ours(t, "example"), startCluster(t)
	c.apply(c.run(s.render("--parts crds")...))
	c.awaitCRDs()
	var running []controller
	for i, namespace := range []string{"a", "b"} {
		c.run(words("kubectl create role everything --verb * --resource *.* -n", namespace)...)
		c.run(words("kubectl create rolebinding everything --role everything --user tenant-"+namespace, "-n", namespace)...)
		c.as("tenant-" + namespace).run(words(helms[i], "install widget", s.chart(), tenantValues, "-n", namespace)...)
		running = append(running, c.runController(namespace))
	}
	for _, each := range running {
		each.works(mode{ownNamespace.name, each.namespace, nil})
	}
	c.as("tenant-a").run(words("helm3 uninstall widget -n a")...)
	running[1].reconciles("b")
}

// command returns the line of the release's notes that starts with the words.
func command(t *testing.T, notes, start string) string {
	t.Helper()
	var last string
	for line := range strings.Lines(notes) {
		if strings.HasPrefix(line, "  "+start) {
			last = line
		}
	}
	if last == "" {
		t.Fatalf("no %q in the notes:\n%s", start, notes)
	}
	return last
}

func TestTenantsWithTheAdminAndInstallerRoles(t *testing.T) {
	t.Parallel()
	s, c := ours(t, "example"), startCluster(t)
	admin := c.shell
	admin.env = words(admin.env, []string{"CHART=" + s.chart()[0]}, "ADMIN_NAMESPACE=elsewhere")
	running := map[string]controller{}
	for i, namespace := range []string{"a", "b"} {
		tenant, install := c.as("tenant-"+namespace), words(helms[i], "install widget", s.chart(), tenantValues, "-n", namespace)
		c.run(words("kubectl create rolebinding admin --clusterrole admin --user tenant-"+namespace, "-n", namespace)...)
		tenant.refused("forbidden", install...)

		// The admin runs what the tenant's notes print, and what those of that release do.
		notes := c.run(words(install, "--dry-run=server")...)
		if i == 0 {
			admin.run("sh", "-c", command(t, notes, "helm upgrade --install widget-controller-crds"))
			c.awaitCRDs()
		}
		notes = admin.run("sh", "-c", strings.TrimSpace(command(t, notes, "helm upgrade --install"))+" --set rbac.installerRole=true,rbac.aggregatedRoles=true")
		admin.run("sh", "-c", "TENANT=tenant-"+namespace+";"+command(t, notes, "kubectl create rolebinding"))

		tenant.run(install...)
		tenant.refused("Forbidden", words("kubectl get validatingwebhookconfigurations")...)
		eventually(t, "the aggregated roles", func() error {
			_, _, err := tenant.try(words("kubectl auth can-i create widgets.widgets.example.com -n", namespace)...)
			return err
		})
		running[namespace] = c.runController(namespace)
	}
	for namespace, each := range running {
		each.works(mode{ownNamespace.name, namespace, nil})
		fixture.Equal(t, "who validates in "+namespace, c.validator(namespace), namespace)
	}
	fixture.Equal(t, "who validates elsewhere", c.validator("elsewhere"), "")

	name, yaml := widget("b", "kept")
	c.apply("---\n" + yaml)
	running["a"].stop()
	c.as("tenant-a").run(words("helm3 uninstall widget -n a")...)
	c.run(words("helm uninstall widget-controller-a -n elsewhere")...)
	eventually(t, "the end of a's webhook", func() error { return want(c.validator("a") == "", "it is still asked") })
	running["b"].works(mode{ownNamespace.name, "b", nil})
	fixture.Equal(t, "who validates in b", c.validator("b"), "b")
	c.as("tenant-b").run("kubectl", "get", "widget", name, "-n", "b")
}

func TestTenantsWithKustomize(t *testing.T) {
	t.Parallel()
	s, c := ours(t, "example"), startCluster(t)
	c.run("kubectl", "apply", "-k", s.kustomize("crd"))
	overlay := func(part, namespace, more string) string {
		dir := s.dir + "/" + part + "-" + namespace
		fixture.Write(t, dir+"/kustomization.yaml", fmt.Sprintf(
			"resources: [../deploy/kustomize/overlays/%s]\nnamespace: %s\ntransformers: [../deploy/kustomize/follow]\n%s", part, namespace, more))
		return dir
	}
	const installer = "components: [../deploy/kustomize/components/installer-role]\n"
	for _, namespace := range []string{"a", "b"} {
		c.run("kubectl", "apply", "-k", overlay("admin", namespace, installer))
		for _, role := range []string{"admin", "widget-controller-installer." + namespace} {
			c.run(words("kubectl create rolebinding", role, "--clusterrole", role, "--user tenant-"+namespace, "-n", namespace)...)
		}
		c.as("tenant-"+namespace).run("kubectl", "apply", "-k", overlay("tenant", namespace, ""))
	}
	running := c.runController("b")
	running.reconciles("b")
	name, yaml := widget("b", "kept")
	c.apply("---\n" + yaml)

	c.as("tenant-a").run("kubectl", "delete", "-k", overlay("tenant", "a", ""))
	c.run("kubectl", "delete", "-k", overlay("admin", "a", installer))
	running.works(mode{ownNamespace.name, "b", nil})
	fixture.Equal(t, "who validates in b", c.validator("b"), "b")
	c.run("kubectl", "get", "widget", name, "-n", "b")
	c.run("kubectl", "get", "namespace", "a")
}
