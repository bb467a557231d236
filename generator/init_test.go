package generator_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/bundle-gen/bundle-gen/generator"
	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

const withoutMulti = "installModes: [AllNamespaces, OwnNamespace, SingleNamespace]"

// adopt runs init, and returns the config's keys and init's notes.
func adopt(t *testing.T, dir string, options generator.InitOptions) (keys []string, notes string) {
	t.Helper()
	result, err := generator.Init(t.Context(), dir, options)
	fixture.Must(t, err)
	for line := range strings.Lines(fixture.Read(t, result.Path)) {
		if line, _, _ = strings.Cut(line, "#"); strings.TrimSpace(line) != "" {
			keys = append(keys, strings.TrimSpace(line))
		}
	}
	return keys[1:], strings.Join(result.Notes, "\n")
}

func repository(t *testing.T, markers string) string {
	t.Helper()
	return fixture.Folder(t, map[string]string{
		"PROJECT":                           "projectName: my_app\n",
		"Makefile":                          "manifests:\n\tcontroller-gen crd:maxDescLen=0 rbac\n",
		"config/default/kustomization.yaml": "resources: [all.yaml]",
		"config/default/all.yaml": stream(account, webService, deployment("app", "{name: manager, image: 'example.com/app:v1.2.3'}"),
			granted(rule("", "pods nodes", "get list")), crd("things", "Thing", "Namespaced")),
		"api/v1/types.go":          thingAPI,
		"internal/controller/c.go": "package c\n\n" + markers,
		"internal/webhook/w.go":    "package w\n\n" + webhookMarker,
		"cmd/main.go":              "package main\nimport \"os\"\nvar watch, peer = os.Getenv(\"APP_WATCH_NAMESPACES\"), \"web.%s.svc\"\nfunc main() {}\n",
		"deploy/helm/Chart.yaml":   "name: kept-by-hand",
	})
}

func TestInitReadsARepository(t *testing.T) {
	dir := repository(t, podMarker+strings.Replace(podMarker, "pods", "nodes", 1))
	keys, notes := adopt(t, dir, generator.InitOptions{})
	fixture.Equal(t, "the config", keys, list("name: app", "version: v1.2.3", "image: example.com/app",
		"sources:", "go: [./api/..., ./internal/controller/...]", "manifests: [config/default]", "markers: {maxDescLen: 0}",
		"watch:", "env: APP_WATCH_NAMESPACES", withoutMulti, "verify:", "main: ./cmd",
		"keepNames: [Service/web]", "output: {helm: bundles/helm, kustomize: bundles/kustomize}"))
	contains(t, notes, "guessed that APP_WATCH_NAMESPACES tells the controller what to watch, from "+filepath.Join(dir, "cmd", "main.go:3"),
		"the Go source mentions Service/web", "needs a cluster admin to grant cluster-wide access to nodes")
	fixture.Equal(t, "a drop to uncomment", strings.Contains(fixture.Read(t, dir, "bundle-gen.yaml"), "drop:"), false)
	generate(t, dir)

	before := fixture.Tree(t, dir)
	_, err := generator.Init(t.Context(), dir, generator.InitOptions{})
	contains(t, fmt.Sprint(err), "never overwrites a config")
	fixture.Equal(t, "the disk", fixture.Tree(t, dir), before)
}

func TestInitKeepsTheInstallWhereMarkersWouldChangeIt(t *testing.T) {
	for markers, reason := range map[string]string{
		podMarker:                        "ClusterRole/app has permissions on nodes that the markers lack",
		podMarker + "func Reconcile(){}": "they cannot be read",
	} {
		dir := repository(t, markers)
		keys, notes := adopt(t, dir, generator.InitOptions{})
		contains(t, notes, "left the Go sources out, since "+reason)
		contains(t, strings.Join(keys, " "), "sources: manifests: [config/default] watch:")
		generate(t, dir)
	}
}

func TestInitFindsAFlagInGo(t *testing.T) {
	dir := fixture.Folder(t, map[string]string{"main.go": "package main\n\nimport \"flag\"\n\n" + podMarker + "\nvar n = flag.String(\"namespace\", \"\", \"the namespace to watch\")\n"})
	keys, notes := adopt(t, dir, generator.InitOptions{})
	fixture.Equal(t, "the config", keys[1:], list("sources:", "go: [.]", "watch:", "flag: --namespace", withoutMulti))
	contains(t, notes, "found no workload")
	generate(t, dir)
}

func TestInitOffersMultiNamespaceForAList(t *testing.T) {
	dir := repository(t, podMarker)
	fixture.Write(t, dir+"/cmd/main.go", `package main; import ("os"; "strings")
		func main() { use(strings.Split(os.Getenv("WATCH_NAMESPACE"), ",")) }`)
	keys, _ := adopt(t, dir, generator.InitOptions{})
	contains(t, strings.Join(keys, " "), "watch: env: WATCH_NAMESPACE verify:")
	render(t, dir, inOps("a", "b"))
}

func TestInitFindsTheMainPackageOfABundle(t *testing.T) {
	dir := fixture.Folder(t, map[string]string{"main.go": "package main; func main() {}"})
	for path, text := range fixture.Tree(t, fixture.Root("examples", "widget-controller", "deploy", "olm")) {
		fixture.Write(t, filepath.Join(dir, "bundle", path), text)
	}
	keys, _ := adopt(t, dir, generator.InitOptions{From: filepath.Join(dir, "bundle")})
	fixture.Equal(t, "the config", keys[1:], list("sources:", "olm: bundle", "verify:", "main: ."))
}

func TestInitDoesNotGuessAmongKustomizations(t *testing.T) {
	dir := fixture.Folder(t, map[string]string{"PROJECT": "", "config/one/kustomization.yaml": "", "config/more/two/kustomization.yaml": ""})
	t.Chdir(dir)
	_, err := generator.Init(t.Context(), ".", generator.InitOptions{})
	contains(t, filepath.ToSlash(fmt.Sprint(err)), "name it with --from: config/more/two, config/one")
}

func TestInitSavesStandardInput(t *testing.T) {
	dir, text := fixture.Folder(t, map[string]string{"install.yaml": "mine"}), stream(account, deployment("app", "{name: c, image: x, args: [--watch-namespace=]}"))
	keys, _ := adopt(t, dir, generator.InitOptions{From: "-", Stdin: strings.NewReader(text)})
	fixture.Equal(t, "the config", keys, list("name: app", "sources:", "manifests: [install-2.yaml]", "watch:", "flag: --watch-namespace", withoutMulti))
	contains(t, fixture.Read(t, dir, "bundle-gen.yaml"), "\n# verify:\n")
	fixture.Equal(t, "the saved text", fixture.Read(t, dir, "install-2.yaml"), text)
}

func TestInitRefusesWhatItCannotAdopt(t *testing.T) {
	two := stream(deployment("one", "{name: c, image: x}"), deployment("two", "{name: c, image: x}"))
	for text, message := range map[string]string{
		"":                           "found no workload, no CRD and no Go markers",
		stream(account):              "no workload (Deployment, StatefulSet or DaemonSet) and no CRD",
		two:                          "several workloads could be the controller: one, two; name the main one with --controller",
		"kind: {{ .Values.kind }}\n": "standard input:1: this is a template",
	} {
		dir := t.TempDir()
		_, err := generator.Init(t.Context(), dir, generator.InitOptions{From: "-", Stdin: strings.NewReader(text)})
		contains(t, fmt.Sprint(err), message)
		fixture.Equal(t, "the disk", fixture.Tree(t, dir), map[string]string{})
	}
	keys, _ := adopt(t, t.TempDir(), generator.InitOptions{From: "-", Stdin: strings.NewReader(two), Controller: "two"})
	contains(t, strings.Join(keys, " "), "controller: two")
}

func TestCorpusInClusterScopeIsItsSource(t *testing.T) {
	for _, operator := range fixture.Operators {
		t.Run(operator.Name, func(t *testing.T) {
			path, dir := fixture.Corpus(t, operator.Name), t.TempDir()
			adopt(t, dir, generator.InitOptions{From: path})
			fixture.Write(t, dir+"/bundle-gen.yaml", fixture.Read(t, dir, "bundle-gen.yaml")+operator.Extra)
			source, ours := fixture.Parse(t, []byte(fixture.Read(t, path))), render(t, dir, generator.RenderOptions{CreateNamespace: true})
			home, account := source.OfKind("Namespace")[0].GetName(), source.OfKind("ServiceAccount")[0].GetName()
			for _, namespace := range []string{"", home} {
				got, want := ours.Rules(t, account, namespace), source.Rules(t, account, namespace)
				if difference := slices.Concat(fixture.Beyond(got, want), fixture.Beyond(want, got)); len(difference) > 0 {
					t.Errorf("the rights in %q differ: %v", namespace, difference)
				}
			}
			// The intended differences: Roles in default follow, and a role is split.
			for _, o := range source {
				if o.GetNamespace() == "default" {
					o.SetNamespace(home)
				}
				delete(o.Object["metadata"].(map[string]any), "creationTimestamp")
				if ours.Find(fixture.Key(o)+"-cluster") != nil && o.GetKind() == "ClusterRole" {
					o.Object["rules"] = ours.Get(t, fixture.Key(o)).Object["rules"]
				}
			}
			ours = slices.DeleteFunc(ours, func(o fixture.Object) bool {
				return strings.HasPrefix(o.GetKind(), "ClusterRole") && strings.HasSuffix(o.GetName(), "-cluster")
			})
			fixture.Parity(t, "the objects", ours, source)
		})
	}
}
