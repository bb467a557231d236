package generator_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"sigs.k8s.io/kustomize/api/krusty"
	"sigs.k8s.io/kustomize/kyaml/filesys"

	"github.com/bundle-gen/bundle-gen/generator"
	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

const (
	baseConfig = "apiVersion: bundle-gen/v1\nname: app\nsources: {manifests: [install.yaml]}\n"
	watchEnv   = "watch: {env: WATCH}\n"
	rbac       = "apiVersion: rbac.authorization.k8s.io/v1, "
	ourSubject = "{kind: ServiceAccount, name: app, namespace: home}"
	account    = "{apiVersion: v1, kind: ServiceAccount, metadata: {name: app, namespace: home}}"
)

func deployment(name, containers string) string {
	return fmt.Sprintf(`{apiVersion: apps/v1, kind: Deployment, metadata: {name: %[1]s, namespace: home}, spec: {selector: {matchLabels: {app: %[1]s}},
  template: {metadata: {labels: {app: %[1]s}}, spec: {serviceAccountName: app, containers: [%[2]s]}}}}`, name, containers)
}

var controller = deployment("app", "{name: manager, image: 'example.com/app:1'}")

func crd(plural, kind, scope string) string {
	return fmt.Sprintf(`{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: %[1]s.example.com},
  spec: {group: example.com, scope: %[3]s, names: {kind: %[2]s, plural: %[1]s}, versions: [{name: v1, served: true, storage: true, subresources: {status: {}}}]}}`, plural, kind, scope)
}

// placed returns the kind and metadata of an RBAC object named name or namespace/name.
func placed(kind, key string) string {
	if namespace, name, ok := strings.Cut(key, "/"); ok {
		return fmt.Sprintf("kind: %s, metadata: {name: %s, namespace: %s}", kind, name, namespace)
	}
	return fmt.Sprintf("kind: Cluster%s, metadata: {name: %s}", kind, key)
}

func role(key string, rules ...string) string {
	return "{" + rbac + placed("Role", key) + ", rules: [" + strings.Join(rules, ", ") + "]}"
}

func binding(key, roleRef string, subjects ...string) string {
	kind, name, _ := strings.Cut(roleRef, "/")
	return fmt.Sprintf("{%s%s, roleRef: {apiGroup: rbac.authorization.k8s.io, kind: %s, name: '%s'}, subjects: [%s]}", rbac, placed("RoleBinding", key), kind, name, strings.Join(subjects, ", "))
}

// granted is a ClusterRole that the controller holds.
func granted(rules ...string) string {
	return role("app", rules...) + "\n---\n" + binding("app", "ClusterRole/app", ourSubject)
}

func rule(groups, resources, verbs string) string {
	list := func(words string) string { return "['" + strings.ReplaceAll(words, " ", "', '") + "']" }
	return fmt.Sprintf("{apiGroups: %s, resources: %s, verbs: %s}", list(groups), list(resources), list(verbs))
}

func stream(docs ...string) string { return "---\n" + strings.Join(docs, "\n---\n") + "\n" }

// service writes a service from lines for its config and its manifests.
func service(t testing.TB, config string, docs ...string) string {
	t.Helper()
	return fixture.Folder(t, map[string]string{"bundle-gen.yaml": baseConfig + config, "install.yaml": stream(append(docs, account)...)})
}

// inOps asks for namespace scope in ops.
func inOps(watch ...string) generator.RenderOptions {
	return generator.RenderOptions{InstallScope: "namespace", Namespace: "ops", WatchNamespaces: watch}
}

var clusterWide = generator.RenderOptions{Namespace: "ops"}

func renderWithNotes(t testing.TB, dir string, options generator.RenderOptions) (fixture.Install, string) {
	t.Helper()
	result, err := generator.Render(t.Context(), dir, options)
	fixture.Must(t, err)
	return fixture.Parse(t, result.YAML), strings.Join(result.Notes, "\n")
}

func render(t testing.TB, dir string, options generator.RenderOptions) fixture.Install {
	t.Helper()
	install, _ := renderWithNotes(t, dir, options)
	return install
}

func generate(t testing.TB, dir string) generator.GenerateResult {
	t.Helper()
	result, err := generator.Generate(t.Context(), dir, generator.GenerateOptions{})
	fixture.Must(t, err)
	return result
}

var kustomizing sync.Mutex

// build runs kustomize, as a library, on a folder of the service.
func build(t fixture.T, path ...string) fixture.Install {
	t.Helper()
	kustomizing.Lock()
	defer kustomizing.Unlock()
	built, err := krusty.MakeKustomizer(krusty.MakeDefaultOptions()).Run(filesys.MakeFsOnDisk(), filepath.Join(path...))
	fixture.Must(t, err)
	text, err := built.AsYaml()
	fixture.Must(t, err)
	return fixture.Parse(t, text)
}

// overlay builds a user's overlay on a generated folder.
func overlay(t testing.TB, dir, base, settings string) fixture.Install {
	t.Helper()
	fixture.Write(t, filepath.Join(dir, "user", "kustomization.yaml"), "resources: [../deploy/kustomize/"+base+"]\n"+settings)
	return build(t, dir, "user")
}

const follow = "transformers: [../deploy/kustomize/follow]\n"

func contains(t testing.TB, text string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			t.Errorf("want %q in:\n%s", want, text)
		}
	}
}

func rbacKeys(install fixture.Install) []string {
	return install.OfKind("Role", "RoleBinding", "ClusterRole", "ClusterRoleBinding").Keys()
}

// rulesOf prints a role's rules as group/resource[names]:verbs.
func rulesOf(t testing.TB, install fixture.Install, key string) []string {
	t.Helper()
	var rules []string
	for _, r := range fixture.At(install.Get(t, key), "rules") {
		join := func(key string) string { return strings.Join(fixture.Strings(r, key), ",") }
		rules = append(rules, strings.Replace(join("apiGroups")+"/"+join("resources")+join("nonResourceURLs")+"["+join("resourceNames")+"]:"+join("verbs"), "[]", "", 1))
	}
	return rules
}

// settings returns a container's arguments, then its variables as NAME=value.
func settings(t testing.TB, install fixture.Install, key, name string) []string {
	t.Helper()
	for _, c := range fixture.At(install.Get(t, key), "spec", "template", "spec", "containers") {
		if fixture.Strings(c, "name")[0] != name {
			continue
		}
		all := append([]string{}, fixture.Strings(c, "args")...)
		for _, env := range fixture.At(c, "env") {
			value := append(fixture.Strings(env, "value"), fixture.Strings(env, "valueFrom fieldRef fieldPath")...)
			all = append(all, fixture.Strings(env, "name")[0]+"="+strings.Join(value, ""))
		}
		return all
	}
	t.Fatalf("%s has no container %s", key, name)
	return nil
}

func list(items ...string) []string { return append([]string{}, items...) }

// skipIfShort keeps a test out of `make race`. It is for those that only send many
// more inputs down the paths of other tests, which takes minutes under the detector.
func skipIfShort(t testing.TB) {
	t.Helper()
	if testing.Short() {
		t.Skip("too slow for -short")
	}
}
