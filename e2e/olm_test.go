//go:build e2e

package e2e

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/operator-framework/api/crds"
	"sigs.k8s.io/yaml"

	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

// fromBundle takes an OLM bundle from nothing to its chart and overlays.
func fromBundle(t *testing.T, bundle string) service {
	t.Helper()
	dir := t.TempDir()
	on(t).run("bundle-gen", "init", dir, "--from", bundle)
	fixture.Write(t, dir+"/bundle-gen.yaml", fixture.Read(t, dir, "bundle-gen.yaml")+namedOverlays)
	return generated(t, dir)
}

func TestExampleRunsFromItsOLMBundle(t *testing.T) {
	t.Parallel()
	bundle := filepath.Join(example, "deploy", "olm")
	s, shared := fromBundle(t, bundle), startCluster(t)
	checkParity(t, s)
	schema, err := yaml.Marshal(crds.ClusterServiceVersion())
	fixture.Must(t, err)
	shared.apply(string(schema))
	shared.awaitCRDs()
	shared.run("kubectl", "create", "--dry-run=server", "-n", "ops", "-f", bundle+"/manifests")

	for _, m := range modes {
		t.Run(m.name, func(t *testing.T) {
			c := shared.in(t)
			c.apply(c.run(s.render(m.flags())...))
			c.awaitCRDs()
			running := c.runController("ops")
			for _, namespace := range namespaces {
				if m.watches(namespace) {
					running.reconciles(namespace)
				} else {
					running.account.refused("Forbidden", "kubectl", "get", "widgets", "-n", namespace)
				}
				fixture.Equal(t, "the webhook is asked in "+namespace, c.validator(namespace) == "ops", m.watches(namespace))
			}
			running.stop()
			if log := fixture.Read(t, running.log); strings.Contains(log, "forbidden") {
				t.Errorf("the controller was refused something:\n%s", log)
			}
			c.with(c.run(s.render(m.flags(), "--parts cluster,controller")...)).run(words("kubectl delete -f -")...)
		})
	}
}

func TestCorpusBundlesInstall(t *testing.T) {
	t.Parallel()
	bundles, err := filepath.Glob(filepath.Join(filepath.Dir(fixture.Corpus(t, fixture.Operators[0].Name)), "..", "olm", "*", "bundle"))
	fixture.Must(t, err)
	c := startCluster(t)
	for i, bundle := range bundles {
		dir := t.TempDir()
		c.run("bundle-gen", "init", dir, "--from", bundle)
		s := generated(t, dir)
		s.modes = s.modes[:min(len(s.modes), 2)]
		for _, m := range s.modes {
			fixture.Parity(t, m.name, c.objects(words("helm template it", s.chart(), m.values())...), c.objects(s.render(m.flags())...))
			c.run(words(helms[i%2], "upgrade --install", fmt.Sprint("bundle-", i), s.chart(), m.values())...)
		}
	}
}

func TestDefaultConfigSurvivesHelm(t *testing.T) {
	t.Parallel()
	shared := startCluster(t)
	for i, placement := range []string{"templates", "folder"} {
		t.Run(placement, func(t *testing.T) {
			c, helm, dir := shared.in(t), helms[i], fixture.Service(t, "module")
			fixture.Write(t, dir+"/bundle-gen.yaml", fixture.Read(t, dir, "bundle-gen.yaml")+"crds: {placement: "+placement+"}\n")
			s := generated(t, dir)
			install := func(values string) { c.run(words(helm, "upgrade --install it -n ops", s.chart(), values)...) }
			heat := func() string { return c.run(words("kubectl get stoves -n ops -o jsonpath={.items[*].spec.heat}")...) }
			install("--set defaultConfig.spec.heat=4,fullnameOverride=other")
			fixture.Equal(t, "the first spec", heat(), "4")
			c.run(words("kubectl patch stove default -n ops --type merge -p", []string{`{"spec": {"heat": 9}}`})...)
			install("--set defaultConfig.spec.heat=5")
			c.run(words(helm, "uninstall it -n ops")...)
			install("")
			fixture.Equal(t, "the edit, after an upgrade and a reinstall", heat(), "9")
			c.with("{apiVersion: stove.example.com/v1, kind: Stove, metadata: {name: second}, spec: {}}").refused("must be named default", words("kubectl apply -n ops -f -")...)

			c.run(words("kubectl delete stove default -n ops")...)
			install("--set defaultConfig.enabled=false")
			fixture.Equal(t, "switched off", heat(), "")
			c.run(words(helm, "uninstall it -n ops")...)
			c.run(words("kubectl delete crd stoves.stove.example.com")...)
		})
	}
}

const mandatoryModule = `kyma: {repository: "https://example.com", documentation: "https://example.com", icons: [{name: i, link: "https://example.com"}], team: a, mandatory: true}`

func TestKymaModulesInstall(t *testing.T) {
	t.Parallel()
	c := startCluster(t)
	c.run("kubectl", "apply", "--server-side", "-f", cmp.Or(os.Getenv("BUNDLE_GEN_KYMA_CRDS"), "testdata/kyma-crds.yaml"))
	modules := map[string]func(*testing.T) string{
		"ours": func(t *testing.T) string { return fixture.Service(t, "module") },
		"ours-mandatory": func(t *testing.T) string {
			dir := fixture.Service(t, "module")
			config, _, _ := strings.Cut(fixture.Read(t, dir, "bundle-gen.yaml"), "\nkyma:")
			fixture.Write(t, dir+"/bundle-gen.yaml", config+"\n"+mandatoryModule)
			return dir
		},
	}
	for _, operator := range fixture.Operators {
		if operator.DefaultCR != "" {
			modules[operator.Name] = func(t *testing.T) string {
				dir := adopted(t, operator).dir
				fixture.Write(t, dir+"/bundle-gen.yaml", fixture.Read(t, dir, "bundle-gen.yaml")+"defaultConfig: {file: '"+fixture.Corpus(t, operator.DefaultCR)+"'}\n"+mandatoryModule)
				return dir
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(modules)) {
		t.Run(name, func(t *testing.T) {
			c, dir := c.in(t), modules[name](t)
			c.run("bundle-gen", "generate", dir, "--version", "9.0.0-rc1", "--image", "example.com/operator")
			file := func(name string) string { return filepath.Join(dir, "deploy", "kyma", name) }
			_, _, _ = c.try("kubectl", "apply", "--server-side", "-f", file("manifest.yaml")) // a custom resource needs a second pass
			c.awaitCRDs()
			c.run("kubectl", "apply", "--server-side", "-f", file("manifest.yaml"), "-f", file("default-cr.yaml"))
			c.run("kubectl", "create", "--dry-run=server", "-f", file("module-template.yaml"), "-f", file("module-release-meta.yaml"))
		})
	}
}
