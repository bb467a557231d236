//go:build e2e

package e2e

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

const pot = "---\n{apiVersion: kettle.example.com/v1, kind: Pot, metadata: {name: mine, namespace: a}}"

func TestCRDsUpgradeAndSurviveUninstall(t *testing.T) {
	t.Parallel()
	shared := startCluster(t)
	for _, helm := range helms {
		t.Run(helm, func(t *testing.T) {
			c, s := shared.in(t), ours(t, "minimal")
			fields := func() string {
				return c.run(words("kubectl get crd pots.kettle.example.com -o jsonpath={.spec.versions[0].schema.openAPIV3Schema.properties}")...)
			}
			c.run(words(helm, "install kettle", s.chart(), ownNamespace.values())...)
			c.awaitCRDs()
			c.apply(pot)
			fixture.Equal(t, "fields before", fields(), "")

			source := filepath.Join(s.dir, "install.yaml")
			fixture.Write(t, source, strings.Replace(fixture.Read(t, source), "type: object\n", "type: object\n        properties: {lid: {type: string}}\n", 1))
			c.run("bundle-gen", "generate", s.dir, "--version", "1.5.0")
			second := words(helm, "upgrade --install kettle", s.chart(), "-n b --set installScope=namespace")
			notes := c.run(second...)
			if !strings.Contains(notes, "pots.kettle.example.com (release kettle in ops)") || fields() != "" {
				t.Errorf("a second release must leave the CRD to its owner, and say so:\n%s", notes)
			}
			c.run(words(helm, "upgrade kettle", s.chart(), ownNamespace.values())...)
			fixture.Equal(t, "fields after", fields(), `{"lid":{"type":"string"}}`)

			c.run(words(helm, "uninstall kettle -n ops")...)
			c.run(words("kubectl get pot mine -n a")...)
			fixture.Equal(t, "the other release's grants", c.grants("kettle"),
				[]string{"RoleBinding/b/kettle", "RoleBinding/b/kettle-leader-election", "ClusterRoleBinding/kettle-cluster.b"})

			c.run(words(second, takeOver(helm), "--set crds.keep=false")...)
			c.run(words(helm, "uninstall kettle -n b")...)
			c.run(words("kubectl wait --for delete crd/pots.kettle.example.com")...)
		})
	}
}

func takeOver(helm string) string {
	if helm == "helm3" {
		return "--set crds.adopt=true --take-ownership"
	}
	return "--set crds.adopt=true --take-ownership --force-conflicts"
}

// everyChange goes from each mode to each other one.
var everyChange = []mode{allNamespaces, ownNamespace, single, multi, allNamespaces, single, allNamespaces, multi, ownNamespace, multi, single, ownNamespace, allNamespaces}

// onlyGrantsOf checks that the cluster holds the install's bindings and no other.
func (c cluster) onlyGrantsOf(s service, m mode, account string) {
	c.t.Helper()
	wanted := slices.DeleteFunc(c.objects(s.render(m.flags())...).OfKind("RoleBinding", "ClusterRoleBinding"), func(o fixture.Object) bool {
		return !slices.Contains(fixture.Strings(o, "subjects name"), account)
	})
	fixture.Equal(c.t, "grants in "+m.name, slices.Sorted(slices.Values(c.grants(account))), wanted.Keys())
}

func TestHelmChangesScopeWithoutOldGrants(t *testing.T) {
	t.Parallel()
	// Kubernetes may bring a deleted aggregated role back, as the docs say.
	const unaggregated = "patches: [{target: ClusterRole/mill-plugins, patch: [{op: remove, path: /aggregationRule}]}]\n"
	s, shared := reconfigured(t, ours(t, "sprawl"), unaggregated), startCluster(t)
	for _, helm := range helms {
		t.Run(helm, func(t *testing.T) {
			c := shared.in(t)
			for _, m := range everyChange {
				c.run(words(helm, "upgrade --install mill", s.chart(), m.values())...)
				c.onlyGrantsOf(s, m, "mill-operator")
				c.onlyGrantsOf(s, m, "mill-agent")
				c.run(words("kubectl get stone first -n ops")...)
			}
			c.run(words(helm, "uninstall mill -n ops")...)
		})
	}
}

func TestHelmRecoversFromAMissingNamespace(t *testing.T) {
	t.Parallel()
	s, shared := ours(t, "minimal"), startCluster(t)
	for _, helm := range helms {
		t.Run(helm, func(t *testing.T) {
			c := shared.in(t)
			upgrade := func(m mode) []string { return words(helm, "upgrade --install kettle", s.chart(), m.values()) }
			fail := func(missing string, flags ...string) mode {
				m := mode{multi.name, "ops", []string{"a", missing}}
				c.run(upgrade(allNamespaces)...)
				c.refused(`namespaces "`+missing+`" not found`, words(upgrade(m), flags)...)
				if !slices.Contains(c.grants("kettle"), "ClusterRoleBinding/kettle") {
					t.Error("the docs say that the cluster-wide grant is still there")
				}
				return m
			}
			late := fail("late-" + helm)
			c.run("kubectl", "create", "namespace", "late-"+helm)
			c.run(upgrade(late)...)
			c.onlyGrantsOf(s, late, "kettle")

			corrected := mode{single.name, "ops", []string{"b"}}
			c.run(upgrade(corrected)...)
			c.onlyGrantsOf(s, corrected, "kettle")

			fail("typo", "--cleanup-on-fail")
			c.run(upgrade(corrected)...)
			c.onlyGrantsOf(s, corrected, "kettle")
			c.run(words(helm, "uninstall kettle -n ops")...)
		})
	}
}

// TestKubectlChangesScopeWithoutOldGrants runs the script in the docs.
func TestKubectlChangesScopeWithoutOldGrants(t *testing.T) {
	t.Parallel()
	_, script, _ := strings.Cut(fixture.Read(t, fixture.Root("docs", "watch-setting.md")), "```bash\n")
	script, _, _ = strings.Cut(script, "```")
	s, c := ours(t, "minimal"), startCluster(t)
	c.apply(c.run(s.render(everyChange[0].flags())...))
	c.awaitCRDs()
	c.apply(pot)
	sh := c.shell
	sh.dir = s.dir
	change := func(from, to mode) []string {
		for file, m := range map[string]mode{"old.yaml": from, "new.yaml": to} {
			fixture.Write(t, filepath.Join(s.dir, file), c.run(s.render(m.flags(), "--parts cluster,controller")...))
		}
		return []string{"bash", "-c", script}
	}
	for i, m := range everyChange[1:] {
		sh.run(change(everyChange[i], m)...)
		c.onlyGrantsOf(s, m, "kettle")
	}
	late := mode{multi.name, "ops", []string{"a", "late"}}
	sh.refused(`namespaces "late" not found`, change(allNamespaces, late)...)
	c.run(words("kubectl create namespace late")...)
	sh.run(change(allNamespaces, late)...)
	c.onlyGrantsOf(s, late, "kettle")
	c.run(words("kubectl get pot mine -n a")...)
	fixture.Equal(t, "the Namespace", c.run(words("kubectl get namespace ops -o jsonpath={.status.phase}")...), "Active")
}
