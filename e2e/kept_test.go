//go:build e2e

package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

const lampTemplates = "charts/lamp/templates/"

// inLamp returns a shell in a copy of the example whose chart is written by hand.
func inLamp(t *testing.T, edits ...edit) shell {
	t.Helper()
	sh := shell{t: t, dir: fixture.Folder(t, fixture.Tree(t, keptExample))}
	sh.edit(edits...)
	return sh
}

// lampBinary is the flag for that example's controller, which is built once.
func lampBinary(t *testing.T) []string {
	t.Helper()
	return []string{"--binary", strings.TrimSpace(on(t).run("sh", "-c", "command -v lamp-controller"))}
}

func TestVerifyPassesTheKeptChart(t *testing.T) {
	t.Parallel()
	needSandbox(t)
	sh := inLamp(t)
	// A scratch copy gets the partials, so none need be on disk.
	fixture.Must(t, os.Remove(filepath.Join(sh.dir, lampTemplates, "_bundle-gen.tpl")))
	sh.run(words("bundle-gen lint --strict")...)
	fixture.Equal(t, "the modes", len(sh.passes("--format helm", lampBinary(t)).Modes), len(modes))
}

// rolesByHand are what that chart had before its partials: a Role for the one namespace, and a rule too few.
const rolesByHand = `{{- $kind := ternary "Role" "ClusterRole" .Values.rbac.namespaced }}
{{- $name := include "lamp.fullname" . }}
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}
metadata: {name: {{ $name }}}
rules:
- {apiGroups: [lamps.example.com], resources: [lamps], verbs: [get, list, watch]}
- {apiGroups: [coordination.k8s.io], resources: [leases], verbs: [get, create, update]}
- {apiGroups: [""], resources: [events], verbs: [create, patch]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}Binding
metadata: {name: {{ $name }}}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: {{ $kind }}, name: {{ $name }}}
subjects: [{kind: ServiceAccount, name: {{ $name }}, namespace: {{ .Release.Namespace }}}]
`

func TestVerifyBlamesAKeptChart(t *testing.T) {
	t.Parallel()
	needSandbox(t)
	const inOwn = "--format helm --install-scope namespace"
	noWatch := edit{lampTemplates + "deployment.yaml", `include "lamp.gen.watch" (include "lamp.install" . | fromYaml)`, `""`}
	for name, c := range map[string]struct {
		edits        []edit
		byHand       bool
		alone        bool
		args         string
		file, remedy string
	}{
		"for a right that the markers have": {byHand: true, args: inOwn, file: "rbac.yaml", remedy: "lamp.gen.rbac"},
		"for not saying what to watch":      {edits: []edit{noWatch}, args: inOwn, file: "deployment.yaml", remedy: "lamp.gen.watch"},
		"without a config": {
			byHand: true, alone: true, args: "-f charts/lamp --values narrow.yaml",
			file: "rbac.yaml", remedy: "add the rule `{apiGroups: [lamps.example.com], resources: [lamps/status], verbs: [update]}`",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			sh := inLamp(t, append(c.edits, edit{"narrow.yaml", "", "rbac: {namespaced: true}"})...)
			if c.byHand {
				fixture.Write(t, filepath.Join(sh.dir, lampTemplates, "rbac.yaml"), rolesByHand)
			}
			if c.alone {
				fixture.Must(t, os.Remove(filepath.Join(sh.dir, exampleConfig)))
			}
			v := sh.verify(c.args, lampBinary(t))
			if v.code != 1 || len(v.Findings) != 1 || len(v.Modes) != 1 {
				t.Fatalf("want one finding in one mode: %s", v)
			}
			fixture.Equal(t, "the mode", v.Modes[0].Mode, "OwnNamespace")
			if f := v.Findings[0]; f.Rule != "forbidden" || filepath.Base(f.File) != c.file || !strings.Contains(f.Remedy, c.remedy) {
				t.Errorf("want %s in %s, got %+v", c.remedy, c.file, f)
			}
		})
	}
}

func TestALiveReleaseUpgradesToThePartials(t *testing.T) {
	t.Parallel()
	base := startCluster(t)
	next := inLamp(t)
	old := inLamp(t)
	fixture.Write(t, filepath.Join(old.dir, lampTemplates, "rbac.yaml"), rolesByHand)
	fixture.Write(t, filepath.Join(old.dir, lampTemplates, "crds.yaml"), next.run(words("bundle-gen render --parts crds")...))
	fixture.Write(t, filepath.Join(old.dir, lampTemplates, "webhook.yaml"), "")
	report := on(t).run("bundle-gen", "diff", old.dir+"/charts/lamp", next.dir+"/charts/lamp")
	if !strings.HasPrefix(report, "Nothing breaks the upgrade.") || !strings.Contains(report, "update on lamps.lamps.example.com/status") {
		t.Errorf("diff must find the one right that the chart had drifted on:\n%s", report)
	}

	for _, helm := range helms {
		t.Run(helm, func(t *testing.T) {
			c := base.in(t)
			mayUpdate := func(namespace string) bool {
				_, _, err := c.try(words("kubectl auth can-i update lamps --subresource status --as system:serviceaccount:ops:lamp -n", namespace)...)
				return err == nil
			}
			lamp := words("kubectl get lamp desk -n a -o jsonpath={.metadata.uid}")
			c.run(words(helm, "install lamp -n ops", []string{old.dir + "/charts/lamp"})...)
			c.awaitCRDs()
			c.run("kubectl", "apply", "-n", "a", "-f", old.dir+"/config/samples")
			uid := c.run(lamp...)

			upgrade := words(helm, "upgrade lamp -n ops", []string{next.dir + "/charts/lamp"})
			c.run(upgrade...)
			eventually(t, "the new right", func() error { return want(mayUpdate("elsewhere"), "it is not granted") })
			c.run(words(upgrade, "--set rbac.namespaced=true --set watchNamespaces={a,b}")...)
			eventually(t, "namespace scope", func() error {
				return want(mayUpdate("a") && mayUpdate("b") && !mayUpdate("elsewhere"), "the right is not just in a and b")
			})
			c.run(words(helm, "uninstall lamp -n ops")...)
			fixture.Equal(t, "the Lamp after the upgrades and the uninstall", c.run(lamp...), uid)
			c.run(words("kubectl delete crd lamps.lamps.example.com --wait")...)
		})
	}
}

func TestRealChartsUpgradeToThePartials(t *testing.T) {
	t.Parallel()
	pairs := filepath.SplitList(os.Getenv("BUNDLE_GEN_SWITCHED"))
	if len(pairs) == 0 {
		t.Skip("BUNDLE_GEN_SWITCHED names no pair OLD=NEW of charts")
	}
	base := startCluster(t)
	for _, pair := range pairs {
		old, next, _ := strings.Cut(pair, "=")
		for _, helm := range helms {
			t.Run(filepath.Base(next)+"/"+helm, func(t *testing.T) {
				c := base.in(t)
				c.run("bundle-gen", "diff", old, next)
				// Some charts make a namespace of their own, and so can be installed only from this one.
				c.run(helm, "install", "it", old, "-n", "default")
				definitions := words("kubectl get crd -o jsonpath={.items[*].metadata.uid}")
				before := c.run(definitions...)
				c.run(helm, "upgrade", "it", next, "-n", "default")
				fixture.Equal(t, "the CRDs after the upgrade", c.run(definitions...), before)
				c.run(helm, "uninstall", "it", "-n", "default", "--wait")
				c.run(words("kubectl delete crd -l app.kubernetes.io/managed-by=Helm")...)
			})
		}
	}
}
