package generator_test

import (
	"cmp"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/bundle-gen/bundle-gen/generator"
	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

func subset(t *rapid.T, label string, words ...string) string {
	return strings.Join(rapid.SliceOfNDistinct(rapid.SampledFrom(words), 1, 3, rapid.ID).Draw(t, label), " ")
}

// randomRBAC draws roles and bindings whose names often collide.
func randomRBAC(t *rapid.T) []string {
	var docs, roles []string
	keys := []string{"app", "app-cluster", "app-watched", "home/app", "home/own", "far/app"}
	for key := range strings.FieldsSeq(subset(t, "roles", keys...)) {
		var rules []string
		for range rapid.IntRange(0, 3).Draw(t, "rules") {
			rules = append(rules, rule(subset(t, "groups", "", "apps", "example.com", "coordination.k8s.io", "*"),
				subset(t, "resources", "pods", "nodes", "nodes/status", "things", "globals", "leases", "*", "*/status"), subset(t, "verbs", "get", "list", "update", "*")))
		}
		docs, roles = append(docs, role(key, rules...)), append(roles, key)
	}
	for key := range strings.FieldsSeq(subset(t, "bindings", keys...)) {
		refs := []string{"ClusterRole/view"}
		for _, r := range roles {
			if namespace, name, local := strings.Cut(r, "/"); !local {
				refs = append(refs, "ClusterRole/"+r)
			} else if strings.HasPrefix(key, namespace+"/") && namespace == "home" {
				refs = append(refs, "Role/"+name)
			}
		}
		subjects := rapid.SliceOfNDistinct(rapid.SampledFrom([]string{ourSubject, "{kind: Group, name: auditors}"}), 1, 2, rapid.ID).Draw(t, "subjects")
		docs = append(docs, binding(key, rapid.SampledFrom(refs).Draw(t, "roleRef"), subjects...))
	}
	return append(docs, controller, crd("things", "Thing", "Namespaced"), crd("globals", "Global", "Cluster"))
}

func TestRandomRBAC(outer *testing.T) {
	skipIfShort(outer)
	fixture.Check(outer, func(t *rapid.T) {
		docs := randomRBAC(t)
		dir := service(outer, watchEnv+"installModes: [AllNamespaces, OwnNamespace, MultiNamespace]\noverlays: {o: {namespace: home, watchNamespace: [a, far]}}\n", docs...)
		source, wide := fixture.Parse(t, []byte(stream(docs...))), render(outer, dir, generator.RenderOptions{})
		options := generator.RenderOptions{InstallScope: "namespace", WatchNamespaces: list("a", "far")}
		narrow := render(outer, dir, options)

		for _, subject := range []string{"app", "auditors"} {
			for _, namespace := range []string{"", "home", "a", "far"} {
				want, got := source.Rules(t, subject, namespace), wide.Rules(t, subject, namespace)
				if difference := slices.Concat(fixture.Beyond(want, got), fixture.Beyond(got, want)); len(difference) > 0 {
					t.Errorf("cluster scope differs from the source for %s in %q: %v", subject, namespace, difference)
				}
				for _, extra := range fixture.Beyond(narrow.Rules(t, subject, namespace), want) {
					if namespace != "home" || extra.Resources[0] != "leases" { // a lease that the source holds in far
						t.Errorf("namespace scope gives %s more in %q: %v", subject, namespace, extra)
					}
				}
			}
		}
		for _, r := range [][2]string{{"", "pods"}, {"example.com", "things"}, {"example.com", "globals"}} {
			everywhere := fixture.Can(source.Rules(t, "app", ""), "list", r[0], r[1])
			fixture.Equal(t, r[1]+" where it watches", fixture.Can(narrow.Rules(t, "app", "a"), "list", r[0], r[1]), everywhere)
			fixture.Equal(t, r[1]+" cluster-wide", fixture.Can(narrow.Rules(t, "app", ""), "list", r[0], r[1]), everywhere && r[1] == "globals")
		}
		fixture.Equal(t, "dangling references", slices.Concat(wide.Dangling(), narrow.Dangling()), []string(nil))
		fixture.Equal(t, "distinct objects", len(slices.Compact(narrow.Keys())), len(narrow))
		for _, o := range narrow.OfKind("RoleBinding", "ClusterRoleBinding") {
			if twin := wide.Find(fixture.Key(o)); twin != nil {
				fixture.Equal(t, "the immutable roleRef of "+fixture.Key(o), fmt.Sprint(o.Object["roleRef"]), fmt.Sprint(twin.Object["roleRef"]))
			}
		}

		var parts fixture.Install
		for _, part := range []string{"crds", "cluster", "controller"} {
			options.Parts = list(part)
			parts = append(parts, render(outer, dir, options)...)
		}
		fixture.Parity(t, "the parts together", parts, narrow)
		generate(outer, dir)
		fixture.Parity(t, "a named overlay", build(t, dir, "deploy/kustomize/overlays/o"), narrow)
		fixture.Parity(t, "namespaced", build(t, dir, "deploy/kustomize/overlays/namespaced"), render(outer, dir, generator.RenderOptions{InstallScope: "namespace"}))

		fixture.Write(outer, dir+"/install.yaml", stream(rapid.Permutation(append(docs, account)).Draw(t, "order")...))
		fixture.Equal(t, "files that the order of the input changes", generate(outer, dir).Written, []string(nil))
	})
}

func TestRandomRBACHasParityInHelm(outer *testing.T) {
	skipIfShort(outer)
	if _, err := exec.LookPath("helm"); err != nil {
		outer.Skip("no helm on the PATH; `make tools` installs it")
	}
	fixture.Check(outer, func(t *rapid.T) {
		dir := service(outer, watchEnv+"installModes: [AllNamespaces, OwnNamespace, SingleNamespace, MultiNamespace]", randomRBAC(t)...)
		generate(outer, dir)
		options := rapid.SampledFrom([]generator.RenderOptions{clusterWide, inOps(), inOps("far"), inOps("ops", "a", "far")}).Draw(t, "install")
		out, err := exec.Command("helm", "template", "it", dir+"/deploy/helm", "-n", "ops", "--set", "installScope="+cmp.Or(options.InstallScope, "cluster"),
			"--set", "watchNamespace="+strings.Join(options.WatchNamespaces, `\,`)).CombinedOutput()
		if err != nil {
			t.Fatalf("%v: %s", err, out)
		}
		fixture.Parity(t, "the chart", fixture.Parse(t, out), render(outer, dir, options))
	})
}
