//go:build e2e

package e2e

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

// eachService runs a test on the example, our own services and the corpus.
func eachService(t *testing.T, test func(*testing.T, service)) {
	for _, name := range []string{"example", "minimal", "markers", "sprawl", "custom"} {
		t.Run(name, func(t *testing.T) { t.Parallel(); test(t, ours(t, name)) })
	}
	for _, operator := range fixture.Operators {
		t.Run(operator.Name, func(t *testing.T) { t.Parallel(); test(t, adopted(t, operator)) })
	}
}

func build(t *testing.T, dir string) fixture.Install {
	t.Helper()
	stdout, stderr, err := on(t).try("kustomize", "build", dir)
	if err != nil || stderr != "" {
		t.Fatalf("kustomize build %s: %v\n%s", dir, err, stderr)
	}
	return fixture.Parse(t, []byte(stdout))
}

func TestParity(t *testing.T) {
	t.Parallel()
	eachService(t, checkParity)
}

func checkParity(t *testing.T, s service) {
	sh := on(t)
	for _, helm := range helms {
		sh.run(words(helm, "lint --strict", s.chart())...)
	}
	fixture.Parity(t, "default", build(t, s.kustomize("default")), sh.objects(s.render()...))
	for _, m := range s.modes {
		rendered := sh.objects(s.render(m.flags())...)
		for _, helm := range helms {
			fixture.Parity(t, helm+" "+m.name, sh.objects(words(helm, "template any", s.chart(), m.values())...), rendered)
		}
		fixture.Parity(t, "kustomize "+m.name, build(t, s.overlay(t, m)), rendered)
	}
	if len(s.modes) == 1 {
		return
	}
	for overlay, parts := range map[string]string{"namespaced": "crds,cluster,controller", "tenant": "controller", "admin": "cluster"} {
		fixture.Parity(t, overlay, build(t, s.kustomize("overlays/"+overlay)), sh.objects(s.render("--install-scope namespace --parts", parts)...))
	}
	for part, others := range map[string]string{
		"crds":       "clusterResources.enabled=false,controller.enabled=false",
		"cluster":    "crds.enabled=false,controller.enabled=false",
		"controller": "crds.enabled=false,clusterResources.enabled=false",
	} {
		for m, installer := range map[*mode]string{&allNamespaces: "false", &multi: "true"} {
			fixture.Parity(t, "the part "+part+" in "+m.name,
				sh.objects(words("helm template any", s.chart(), m.values(), "-n admin --set namespaceOverride=ops,rbac.aggregatedRoles=true --set", others, "--set rbac.installerRole="+installer)...),
				sh.objects(s.render(m.flags(), "--aggregated-roles --parts", part, "--installer-role="+installer)...))
		}
	}
}

func TestFullnameOverride(t *testing.T) {
	t.Parallel()
	eachService(t, checkOverride)
}

func checkOverride(t *testing.T, s service) {
	long := strings.Repeat("x", 59)
	m := s.modes[len(s.modes)-1]
	template := func(name string) fixture.Install {
		return on(t).objects(words("helm template any", s.chart(), m.values(), "--set crds.enabled=false,fullnameOverride="+name)...)
	}
	plain, first, second := template(""), template(long+"a"), template(long+"b")
	fixture.Equal(t, "distinct objects", len(slices.Compact(first.Keys())), len(plain))
	if got, want := first.Dangling(), plain.Dangling(); len(got) != len(want) {
		t.Errorf("dangling references: %q, and without the override %q", got, want)
	}
	config := fixture.Read(t, s.dir, "bundle-gen.yaml")
	for i, o := range first {
		if second.Find(fixture.Key(o)) != nil && o.GetKind() != "APIService" && !strings.Contains(config, o.GetKind()+"/"+o.GetName()) {
			t.Errorf("both releases hold %s", fixture.Key(o))
		}
		if name := strings.TrimSuffix(o.GetName(), ".ops"); len(name) > 63 || o.GetKind() == "StatefulSet" && len(name) > 52 {
			t.Errorf("%s is too long", fixture.Key(o))
		}
		fixture.Equal(t, "workloads that "+fixture.Key(o)+" selects", len(first.Selected(o)), len(plain.Selected(plain[i])))
		if stolen := slices.Concat(second.Selected(o), plain.Selected(o)); len(stolen) > 0 {
			t.Errorf("%s selects another release's %q", fixture.Key(o), stolen.Keys())
		}
	}
}

func TestChartKeepsStringsStrings(t *testing.T) {
	t.Parallel()
	s := ours(t, "minimal")
	values := filepath.Join(t.TempDir(), "values.yaml")
	fixture.Write(t, values, "image: {tag: 20240101}\nnamespaceOverride: 123\ninstallScope: namespace\nwatchNamespace: [456, ' b', 456, 'c,']\n")
	for _, helm := range helms {
		for _, c := range []struct{ args, key, image, watch string }{
			{"true -n 123 --set image.tag=1.10,installScope=namespace,watchNamespace=7", "Deployment/123/kettle", ":1.10", "7"},
			{"1e3 -n ops --set image.tag=20240101,fullnameOverride=true", "Deployment/ops/true", ":20240101", ""},
			{"any -n ops --set fullnameOverride=1e3", "Deployment/ops/1e3", ":v1.4.0", ""},
			{"any -n ops --set fullnameOverride=false,image.digest=sha256:abc", "Deployment/ops/false", ":v1.4.0@sha256:abc", ""},
			{"any -f " + values, "Deployment/123/kettle", ":20240101", "456,b,c"},
		} {
			args := words(c.args)
			install := on(t).objects(words(helm, "template", args[0], s.chart(), args[1:])...)
			deployment := install.Get(t, c.key)
			fixture.Equal(t, c.args, fixture.Strings(deployment, "spec template spec containers image"), []string{"example.com/kettle/kettle" + c.image})
			fixture.Equal(t, c.args, strings.Join(fixture.Strings(deployment, "spec template spec containers env value"), ""), c.watch)
			fixture.Equal(t, c.args, deployment.GetLabels()["app.kubernetes.io/instance"], args[0])
			fixture.Equal(t, c.args, install.Dangling(), []string(nil))
		}
	}
}

func TestChartRefusesWhatRenderRefuses(t *testing.T) {
	t.Parallel()
	dir := fixture.Service(t, "minimal")
	fixture.Write(t, filepath.Join(dir, "bundle-gen.yaml"), fixture.Read(t, dir, "bundle-gen.yaml")+"installModes: [AllNamespaces, OwnNamespace]\n")
	s := generated(t, dir)
	for flags, values := range map[string]string{
		"--install-scope Namespace": "installScope=Namespace",
		"--watch-namespace a":       "watchNamespace=a",
		"-n Ops":                    "namespaceOverride=Ops",
		"--install-scope namespace --watch-namespace a.b": "installScope=namespace,watchNamespace=a.b",
		"--install-scope namespace --watch-namespace a":   "installScope=namespace,watchNamespace=a",
		"--install-scope namespace --watch-namespace a,b": "installScope=namespace,watchNamespace={a,b}",
		"--installer-role": "rbac.installerRole=true",
	} {
		_, stderr, _ := on(t).try(s.render(flags)...)
		_, reason, refused := strings.Cut(stderr, "error: ")
		if !refused {
			t.Fatalf("render %s was not refused: %s", flags, stderr)
		}
		reason, _, _ = strings.Cut(reason, "\n")
		for _, helm := range helms {
			on(t).refused(reason, words(helm, "template any", s.chart(), "--set", values)...)
		}
	}
	for _, helm := range helms {
		on(t).refused("invalid fullnameOverride", words(helm, "template any", s.chart(), "--set fullnameOverride=a_b")...)
		on(t).refused("watchNamespaces", words(helm, "template any", s.chart(), "--set watchNamespaces=a")...)
	}
}

func TestChartOffersItsOwnCertificate(t *testing.T) {
	t.Parallel()
	s, ca := ours(t, "markers"), filepath.Join(t.TempDir(), "ca.crt")
	fixture.Write(t, ca, "-----BEGIN CERTIFICATE-----\n")
	template := words("helm template any -n ops", s.chart(), "--set webhooks.existingSecret=mine")
	on(t).refused("without webhooks.caBundle", template...)
	install := on(t).objects(words(template, []string{"--set-file", "webhooks.caBundle=" + ca})...)
	fixture.Equal(t, "cert-manager's objects", install.OfKind("Certificate", "Issuer").Keys(), []string{})
	fixture.Equal(t, "what is left to the user", install.Dangling(), []string{"Deployment/ops/loom -> Secret/ops/mine"})
	encoded := []string{"LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCg=="}
	fixture.Equal(t, "the webhook's CA", fixture.Strings(install.Get(t, "MutatingWebhookConfiguration/loom-mutating-webhook"), "webhooks clientConfig caBundle"), encoded)
	fixture.Equal(t, "the CRD's CA", fixture.Strings(install.Get(t, "CustomResourceDefinition/cloths.loom.example.com"), "spec conversion webhook clientConfig caBundle"), encoded)
}

func TestAnyTextSurvivesEveryFormat(t *testing.T) {
	t.Parallel()
	dir, texts := fixture.TextService(t)
	s := generated(t, dir)
	for name, install := range map[string]fixture.Install{
		"helm 3":    on(t).objects(words("helm3 template any -n kettle", s.chart())...),
		"helm 4":    on(t).objects(words("helm template any -n kettle", s.chart())...),
		"kustomize": build(t, s.kustomize("overlays/namespaced")),
	} {
		fixture.TextsSurvived(t, name, install, texts)
	}
}
