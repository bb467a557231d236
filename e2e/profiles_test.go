//go:build e2e

package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

// adminValues returns the flags of an admin's release for the tenants of those namespaces.
func adminValues(t *testing.T, tenants ...string) []string {
	t.Helper()
	var entries []string
	for _, namespace := range tenants {
		installer := "{kind: User, name: tenant-" + namespace + "}"
		if namespace == "c" {
			installer = "{kind: Group, name: team-c}"
		}
		entries = append(entries, fmt.Sprintf("{namespace: %s, installers: [%s]}", namespace, installer))
	}
	return values{"profile": "admin"}.set(t, "tenants", "["+strings.Join(entries, ", ")+"]").flags(t)
}

// admit gives each namespace a tenant who holds the built-in admin role there.
func (c cluster) admit(tenants ...string) {
	c.t.Helper()
	for _, namespace := range tenants {
		c.apply("---\n{apiVersion: v1, kind: Namespace, metadata: {name: " + namespace + "}}")
		c.run(words("kubectl create rolebinding admin --clusterrole admin --user tenant-"+namespace, "-n", namespace)...)
	}
}

// webhookOf returns what tells whether a tenant's webhook configuration was changed or made anew.
func (c cluster) webhookOf(namespace string) string {
	c.t.Helper()
	const name = "validatingwebhookconfiguration/widget-controller-validating-webhook."
	return c.run(words("kubectl get -o jsonpath={.metadata.uid}/{.metadata.generation}", name+namespace)...)
}

func TestThreeTenantsInFourCommands(t *testing.T) {
	t.Parallel()
	s, c := ours(t, "example"), startCluster(t)
	c.admit("a", "b", "c", "d")
	install := func(helm, namespace string) {
		c.as("tenant-" + namespace).run(words(helm, "install widget --set profile=tenant", s.chart(), "-n", namespace)...)
	}

	notes := c.run(words("helm install platform -n elsewhere", s.chart(), adminValues(t, "a", "b", "c"))...)
	c.awaitCRDs()
	install("helm3", "a")
	install("helm", "b")
	tenant := c.as("tenant-c")
	tenant.env = words(tenant.env, []string{"CHART=" + s.chart()[0]})
	tenant.run("sh", "-c", command(t, notes, "helm install"))

	running := map[string]controller{"a": c.runController("a"), "b": c.runController("b")}
	name, yaml := widget("b", "kept")
	running["b"].reconciles("b")
	c.apply("---\n" + yaml)
	before := c.webhookOf("b") + c.webhookOf("c")

	for _, helm := range helms {
		c.refused("pass its values file again", words(helm, "upgrade platform -n elsewhere --set webhooks.timeoutSeconds=5", s.chart())...)
	}
	c.as("tenant-d").refused("forbidden", words("helm install widget --set profile=tenant -n d", s.chart())...)
	c.run(words("helm upgrade platform -n elsewhere", s.chart(), adminValues(t, "a", "b", "c", "d"))...)
	install("helm3", "d")
	running["a"].reconciles("a")
	fixture.Equal(t, "who validates in a", c.validator("a"), "a")

	running["a"].stop()
	c.as("tenant-a").run(words("helm3 uninstall widget -n a")...)
	c.run(words("helm upgrade platform -n elsewhere", s.chart(), adminValues(t, "b", "c", "d"))...)
	eventually(t, "the end of a's webhook", func() error { return want(c.validator("a") == "", "it is still asked") })
	c.as("tenant-a").refused("Forbidden", words("kubectl get widgets -n a")...)

	fixture.Equal(t, "the others' webhooks", c.webhookOf("b")+c.webhookOf("c"), before)
	running["b"].works(mode{ownNamespace.name, "b", nil})
	fixture.Equal(t, "who validates in b", c.validator("b"), "b")
	c.as("tenant-b").run("kubectl", "get", "widget", name, "-n", "b")
}

// The steps are those of docs/tenants.md.
func TestReleasesForEachTenantMoveIntoOne(t *testing.T) {
	t.Parallel()
	s, shared := ours(t, "example"), startCluster(t)
	shared.admit("a", "b")
	for _, helm := range helms {
		t.Run(helm, func(t *testing.T) {
			c := shared.in(t)
			c.run(words(helm, "install platform -n elsewhere --set clusterResources.enabled=false,controller.enabled=false",
				"--set crds.keep=false", s.chart())...)
			c.awaitCRDs()
			for _, namespace := range []string{"a", "b"} {
				notes := c.run(words(helm, "install for-"+namespace, "-n elsewhere", s.chart(),
					"--set installScope=namespace,crds.enabled=false,controller.enabled=false,rbac.installerRole=true",
					"--set namespaceOverride="+namespace)...)
				c.run("sh", "-c", "TENANT=tenant-"+namespace+";"+command(t, notes, "kubectl create rolebinding"))
				c.as("tenant-" + namespace).run(words(helm, "install widget", s.chart(), tenantValues, "-n", namespace)...)
			}
			before := c.webhookOf("a") + c.webhookOf("b")

			move := words(helm, "upgrade platform -n elsewhere --set crds.keep=false", s.chart())
			c.run(words(move, adminValues(t, "a", "b"), "--take-ownership")...)
			c.run("kubectl", "delete", "secrets", "-n", "elsewhere", "-l", "owner=helm,name in (for-a,for-b)")
			fixture.Equal(t, "the webhooks", c.webhookOf("a")+c.webhookOf("b"), before)
			fixture.Equal(t, "the releases", c.run(words(helm, "list -q -n elsewhere")...), "platform\n")
			c.as("tenant-b").run(words(helm, "upgrade widget --reuse-values --set profile=tenant -n b", s.chart())...)

			// The one release now removes what the others had installed.
			for _, namespace := range []string{"a", "b"} {
				c.as("tenant-" + namespace).run(words(helm, "uninstall widget -n", namespace)...)
			}
			c.run(words(move, adminValues(t, "b"))...)
			left := c.run(words("kubectl get validatingwebhookconfigurations,clusterroles,rolebindings -A -o name")...)
			fixture.Equal(t, "a has objects left", strings.Contains(left, ".a\n"), false)
			fixture.Equal(t, "b's objects", strings.Count(left, ".b\n"), 3)
			c.run(words(helm, "uninstall platform -n elsewhere")...)
			c.run(words("kubectl delete --ignore-not-found crd widgets.widgets.example.com")...)
		})
	}

	t.Run("slips", func(t *testing.T) {
		c := shared.in(t)
		for _, helm := range helms {
			install := words(helm, "install widget -n a", s.chart(), "--set clusterResources.enabled=false")
			_, said, err := c.as("tenant-a").try(words(install, "--set installScope=namespace")...)
			const advice = "a tenant sets profile=tenant, or crds.enabled=false"
			if err == nil || !strings.Contains(said, advice) || strings.Contains(said, "lookup") {
				t.Errorf("%s, for a tenant who forgets the CRDs: %v: %s", helm, err, said)
			}
			c.refused("name", words(helm, "template widget --set webhooks.issuerRef.kind=ClusterIssuer", s.chart())...)
			if notes := c.run(words(install, "--set crds.enabled=false --dry-run=server")...); !strings.Contains(notes, "installScope=namespace") {
				t.Errorf("%s, for a tenant who forgets the scope: %s", helm, notes)
			}
		}
	})
}

func TestVerifyCallsAWebhookAtAnotherPort(t *testing.T) {
	t.Parallel()
	needSandbox(t)
	const values = "installScope: namespace\nextraArgs: [--webhook-port=10260]\n" +
		"webhooks: {port: 10260, objectSelector: {matchExpressions: [{key: skip, operator: DoesNotExist}]}}\n"
	sh := inExample(t, edit{"values.yaml", "", values})
	sh.passes("--format helm --values values.yaml --logs logs --binary", []string{exampleBinary(t)})
	log := fixture.Read(t, sh.dir, "logs", ownNamespace.name, "controller.log")
	fixture.Equal(t, "it served at that port", strings.Contains(log, `"port":10260`), true)
}

// One run tries three values, each of which would stop the controller if it were wrong.
func TestVerifyTakesATenantsValues(t *testing.T) {
	t.Parallel()
	needSandbox(t)
	sh := inExample(t,
		edit{"tenant.yaml", "", "profile: tenant\nwebhooks: {enabled: false}\nautomountServiceAccountToken: false\n"},
		edit{"admin.yaml", "", "profile: admin\n"})
	v := sh.passes("--format helm --values tenant.yaml --binary", []string{exampleBinary(t)})
	fixture.Equal(t, "the number of modes", len(v.Modes), 1)
	fixture.Equal(t, "the mode", v.Modes[0].Mode, ownNamespace.name)
	sh.refused("installs no controller to verify", words("bundle-gen verify --format helm --values admin.yaml")...)
}
