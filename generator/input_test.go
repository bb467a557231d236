package generator_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"unicode/utf16"

	"golang.org/x/text/encoding/unicode"

	"github.com/bundle-gen/bundle-gen/generator"
	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

// failsCleanly checks that generate says why it fails, and changes nothing.
func failsCleanly(t *testing.T, dir string, messages ...string) {
	t.Helper()
	before := fixture.Tree(t, dir)
	_, err := generator.Generate(t.Context(), dir, generator.GenerateOptions{})
	contains(t, fmt.Sprint(err), messages...)
	fixture.Equal(t, "the disk", fixture.Tree(t, dir), before)
}

func TestBadConfig(t *testing.T) {
	for lines, message := range map[string]string{
		"wacth: {env: W}":                         `bundle-gen.yaml:4: unknown key "wacth"; did you mean "watch"?`,
		"watch: {env: W, flag: --w}":              "bundle-gen.yaml:4: watch has both env and flag",
		"watch: W":                                "bundle-gen.yaml:4: watch must be a map",
		"watch: {flag: w}":                        `invalid flag "w"`,
		"watch: {ownNamespace: maybe}":            "must be true or false",
		"version: 1.10":                           `bundle-gen.yaml:4: invalid version "1.10"`,
		"namespace: Ops":                          `bundle-gen.yaml:4: invalid namespace "Ops"`,
		"image: 'a b'":                            `invalid image "a b"`,
		"name: again":                             `bundle-gen.yaml:4: key "name" is already set on line 2`,
		"installModes:\n- OwnNamespaces":          `bundle-gen.yaml:5: unknown install mode "OwnNamespaces"; did you mean "OwnNamespace"?`,
		"installModes: [MultiNamespace]":          "needs a way to tell the controller what to watch",
		"resourceScopes: {a.b: cluster}":          `invalid scope "cluster" for a.b; did you mean "Cluster"?`,
		"keepNames: [Deployment/ap]":              `bundle-gen.yaml:4: keepNames: the bundle has no Deployment/ap; did you mean "Deployment/app"?`,
		"controller: ap":                          `did you mean "app"?`,
		"overlays: {tenant: {}}":                  "overlays/tenant is written for every service",
		"overlays: {x: {watchNamespace: [a]}}":    "bundle-gen.yaml:4: overlay x: install mode SingleNamespace is not offered",
		"output: {helm: .}":                       "contains the config",
		"output: {helm: deploy/kustomize/a/helm}": "overlaps another format's folder",
		"output: {helm: [":                        "bundle-gen.yaml:4: broken YAML",
	} {
		failsCleanly(t, service(t, lines+"\n", controller), message)
	}
	failsCleanly(t, t.TempDir(), "bundle-gen.yaml: no such file")
	failsCleanly(t, fixture.Folder(t, map[string]string{"bundle-gen.yaml": "nmae: x\nversion: x\n"}),
		"apiVersion is missing", "name is missing", "no source", `:1: unknown key "nmae"`, `:2: invalid version`)
}

func TestBadManifests(t *testing.T) {
	configMap := func(rest string) string { return "apiVersion: v1\nkind: ConfigMap\n" + rest + "\n" }
	for text, message := range map[string]string{
		"a: 1\n  b: 2\n":                    "more.yaml:2: broken YAML",
		"replicas: 1\n":                     "more.yaml:1: not a Kubernetes object",
		"# nothing\n":                       "bundle-gen.yaml:3: source more.yaml contains no Kubernetes object",
		"a: &a [*a]\n":                      "an alias refers to itself",
		configMap("metadata: {}"):           "more.yaml:1: this ConfigMap has no metadata.name",
		configMap("metadata: {name: ../x}"): `more.yaml:3: invalid name "../x"`,
		configMap("metadata: {name: x}\ndata:\n  port: 80"):                                        "more.yaml:5: ConfigMap/x: data.port has a value of the wrong type (number); quote it",
		configMap("metadata:\n  name: {{ .Release.Name }}"):                                        "more.yaml:4: this is a template, not YAML; if it is a Helm template, name the chart's folder instead",
		configMap("metadata:\n  name: '{{ .Release.Name }}'"):                                      "more.yaml:4: this is a template",
		"{{- if .Values.on }}\n" + configMap("{{- end }}"):                                         "more.yaml:1: this is a template",
		stream(strings.Replace(account, "home", "default, labels: {a: b}", 1)):                     "install.yaml:5: ServiceAccount/app differs from the one at",
		stream(role("r", "{resources: [pods], verbs: [get]}")):                                     "a rule needs verbs, and either apiGroups",
		stream(role("r", "{apiGroups: [''], resources: [pods], resourceName: [x], verbs: [get]}")): `more.yaml:2: ClusterRole/r: unknown key "resourceName" in a rule; did you mean "resourceNames"?`,
		stream(binding("b", "Role/r", ourSubject)):                                                 "roleRef needs a name, and the kind ClusterRole",
		stream(crd("things", "Thing", "Namespace")):                                                `invalid scope "Namespace"; did you mean "Namespaced"?`,
		stream(deployment("empty", "")):                                                            "needs at least one container",
		stream(deployment("c", "{name: c, image: x, env: [{value: [1, 2]}]}")):                     "has a value of the wrong type",
	} {
		failsCleanly(t, fixture.Folder(t, map[string]string{
			"bundle-gen.yaml": strings.Replace(baseConfig, "install.yaml", "install.yaml, more.yaml", 1),
			"install.yaml":    stream(controller, account), "more.yaml": text,
		}), message)
	}
	failsCleanly(t, service(t, "watch: {flag: --watch}\n", deployment("app", "{name: c, image: x, command: [/bin/sh, -c], args: [exec /app]}")),
		"bundle-gen.yaml:4: watch.flag cannot reach the program")
	failsCleanly(t, service(t, ""), "no workload (Deployment, StatefulSet or DaemonSet) and no CRD")
	failsCleanly(t, service(t, "", deployment("one", "{name: c, image: x}"), deployment("two", "{name: c, image: x}")),
		"several workloads could be the controller: Deployment/one, Deployment/two; name the main one")
}

func TestBadSources(t *testing.T) {
	server := httptest.NewServer(http.NotFoundHandler())
	defer server.Close()
	for source, message := range map[string]string{
		"missing.yaml": "bundle-gen.yaml:3: source missing.yaml: no such file or folder",
		"'*.yml'":      "the pattern matches nothing",
		"empty":        "source empty contains no Kubernetes object",
		"chart":        "this is a Helm chart, not manifests",
		"broken":       "kustomization.yaml: kustomize cannot build this",
		"remote":       "kustomization.yaml: a remote base cannot be reached",
		"deploy/helm":  "contains the source deploy/helm",
	} {
		failsCleanly(t, fixture.Folder(t, map[string]string{
			"bundle-gen.yaml": strings.Replace(baseConfig, "install.yaml", source, 1), "empty/README.md": "", "chart/Chart.yaml": "name: x",
			"broken/kustomization.yaml": "resources: [gone.yaml]", "remote/kustomization.yaml": "resources: ['" + server.URL + "/team/repo.git//config?ref=v1']",
		}), message)
	}
}

func TestEquivalentInputGivesTheSameInstall(t *testing.T) {
	docs := list(controller, account, granted(pods))
	clean := stream(docs...)
	wide := "\xff\xfe"
	for _, unit := range utf16.Encode([]rune(clean)) {
		wide += string([]byte{byte(unit), byte(unit >> 8)})
	}
	want := render(t, service(t, watchEnv, docs...), inOps("a"))
	for name, files := range map[string]map[string]string{
		"BOM and CRLF":    {"in/a.YML": "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n")},
		"UTF-16":          {"in/a.yaml": wide},
		"empty documents": {"in/a.yaml": "---\n# nothing\n" + clean + "---\n"},
		"a List":          {"in/a.yaml": "{apiVersion: v1, kind: List, items: [" + strings.ReplaceAll(strings.Join(docs, ","), "\n---\n", ",") + "]}"},
		"a tree of files": {"in/é b/a.yaml": stream(docs[0]), "in/c/b.yaml": stream(docs[1:]...), "in/README.md": "# not YAML: ["},
		"twice":           {"in/a.yaml": clean, "in/b.yaml": clean},
		"a kustomization": {"in/kustomization.yaml": "resources: [a.yaml]", "in/a.yaml": clean, "in/unused.yaml": "a: b"},
		"from a cluster":  {"in/a.yaml": strings.Replace(clean, "metadata: {", "status: {replicas: 1}, metadata: {uid: x, resourceVersion: '1', managedFields: [], ", 1)},
		"merge keys":      {"in/a.yaml": strings.Replace(clean, "selector: {matchLabels: {app: app}}", "selector: {<<: [{matchLabels: {app: app}}, {matchLabels: {}}]}", 1)},
	} {
		files["bundle-gen.yaml"] = strings.Replace(baseConfig, "install.yaml", "in", 1) + watchEnv
		fixture.Parity(t, name, render(t, fixture.Folder(t, files), inOps("a")), want)
	}
}

func TestImageAndVersion(t *testing.T) {
	workload := deployment("app", "{name: manager, image: 'old.io/app:1', env: [{name: SELF, value: 'old.io/app:1'}]}, {name: proxy, image: 'proxy:2'}")
	for _, c := range []struct{ config, version, image, want string }{
		{"version: 2.0.0\n", "", "", "old.io/app:1"},
		{"version: v2.0.0+b\nimage: 'new.io:5000/app'\n", "", "", "new.io:5000/app:v2.0.0_b"},
		{"image: 'new.io/app:1.10'\n", "3.0.0", "", "new.io/app:1.10"},
		{"image: 'new.io/app:1.10'\n", "3.0.0", "flag.io/app", "flag.io/app:3.0.0"},
	} {
		got := render(t, service(t, c.config, workload), generator.RenderOptions{Version: c.version, Image: c.image}).Get(t, "Deployment/home/app")
		fixture.Equal(t, c.config, fixture.Strings(got, "spec template spec containers image"), list(c.want, "proxy:2"))
		fixture.Equal(t, c.config, fixture.Strings(got, "spec template spec containers env value"), list(c.want))
	}
}

func TestKustomizationsAndTemplatesInUTF16(t *testing.T) {
	files := map[string]string{"bundle-gen.yaml": strings.Replace(baseConfig, "install.yaml", "base", 1) + "templates: own"}
	for path, text := range map[string]string{
		"base/kustomization.yaml": "resources: [all.yaml]", "base/all.yaml": stream(controller, account, pots),
		"own/objects/a.yaml": "{apiVersion: v1, kind: ConfigMap, metadata: {name: '[[ .Name ]]'}}\n", "own/objects/a.yaml~": "broken",
	} {
		var err error
		files[path], err = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(text, "\n", "\r\n"))
		fixture.Must(t, err)
	}
	fixture.Equal(t, "the objects", render(t, fixture.Folder(t, files), clusterWide).Keys(),
		list("ConfigMap/ops/app", "CustomResourceDefinition/pots.example.com", "Deployment/ops/app", "ServiceAccount/ops/app"))
}

func TestADumpLosesWhatItsClusterAssigned(t *testing.T) {
	const dumped = ", uid: u, finalizers: [f], ownerReferences: [{name: o}], annotations: {meta.helm.sh/release-name: old}"
	docs := func(metadata, service, claim string) []string {
		return list(controller, "{apiVersion: v1, kind: Service, metadata: {name: a"+metadata+"}, spec: {ports: [{port: 1}]"+service+"}}",
			"{apiVersion: v1, kind: Service, metadata: {name: headless"+metadata+"}, spec: {clusterIP: None}}",
			"{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: a"+metadata+"}, spec: {volumeMode: Block"+claim+"}}")
	}
	const address = ", clusterIP: 10.0.0.1, clusterIPs: [10.0.0.1]"
	fixture.Equal(t, "a dump", render(t, service(t, "", docs(dumped, address, ", volumeName: v")...), clusterWide), render(t, service(t, "", docs("", "", "")...), clusterWide))
	fixture.Equal(t, "an address that is meant", fixture.Strings(render(t, service(t, "", docs("", address, "")...), clusterWide).Get(t, "Service/ops/a"), "spec clusterIP"), list("10.0.0.1"))
}
