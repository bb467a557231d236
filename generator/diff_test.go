package generator_test

import (
	"encoding/json"
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"github.com/bundle-gen/bundle-gen/generator"
	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

func diff(t *testing.T, old, next string, options generator.DiffOptions) (string, bool) {
	t.Helper()
	result, err := generator.Diff(t.Context(), old, next, options)
	fixture.Must(t, err)
	return string(result.Output), result.Failed
}

// released is a service's config and manifests as one text, after a replacement.
func released(t *testing.T, old, next string) string {
	t.Helper()
	text := watchEnv + "values: [{path: level, default: info, flag: --level}]\n\x00" + stream(pots, controller, granted(rule("", "pods nodes", "get list")))
	contains(t, text, old)
	config, manifests, _ := strings.Cut(strings.ReplaceAll(text, old, next), "\x00")
	return service(t, config, manifests)
}

func TestDiffFindsWhatBreaksAnUpgrade(t *testing.T) {
	before := released(t, "", "")
	for _, c := range [][3]string{
		{"limit: {type: integer, default: 5}", "limit: {type: string}", "give the new type a new field name"},
		{"tags: {", "labels: {", "removed field : v1.spec.tags"},
		{"required: [size]", "required: [size, tags]", "make it optional"},
		{"size: {type: integer}", "size: {type: integer, maximum: 3}", "v1.spec.size: maximum constraint added"},
		{"self.size <= self.limit", "self.size < self.limit", "a CEL rule"},
		{"name: v1,", "name: v2,", "the stored version v1 is dropped"},
		{"served: true", "served: false", "v1 is no longer served"},
		{"scope: Namespaced", "scope: Cluster", "its scope cannot change"},
		{pots, "", "it is no longer installed"},
		{"{app: app}", "{app: new}", "Deployment/app in home: spec.selector cannot change"},
		{watchEnv, watchEnv + "installModes: [AllNamespaces]\n", "install mode OwnNamespace: it is no longer offered"},
		{watchEnv, watchEnv + "namespace: other\n", "it goes from home to other"},
		{"subresources: {status: {}}", "", "v1 loses the subresource status"},
		{"path: level", "path: log", "chart value level: it is removed"},
		{"default: info", "default: 1", "chart value level: it took string or integer or boolean, and now takes integer"},
		{"tags: {", "more: {type: string}, tags: {", ""},
		{"size: {type: integer}", "size: {type: integer, description: Litres.}", ""},
		{"app:1", "app:2", ""},
	} {
		text, failed := diff(t, before, released(t, c[0], c[1]), generator.DiffOptions{})
		contains(t, text, c[2])
		fixture.Equal(t, c[1]+" breaks", failed, c[2] != "")
	}
}

func TestDiffComparesRightsByWhatTheyAllow(t *testing.T) {
	const old = "resources: ['pods', 'nodes'], verbs: ['get', 'list']"
	before, strict := released(t, "", ""), generator.DiffOptions{FailOn: list("widening"), Output: "json"}
	for next, want := range map[string]string{
		"resources: [nodes], verbs: [list, get]}, {apiGroups: [''], resources: [pods], verbs: [get, list]": "[] []",
		"resources: [pods], verbs: [get, list]": "[] [get, list on nodes cluster-wide]",
		"resources: [pods, nodes, secrets], verbs: [get, list]": "[get, list on secrets cluster-wide get, list on secrets in home " +
			"get, list on secrets in watched get, list on secrets in also-watched] []",
	} {
		text, failed := diff(t, before, released(t, old, next), strict)
		var report any
		fixture.Must(t, json.Unmarshal([]byte(text), &report))
		fixture.Equal(t, next, fmt.Sprint(fixture.Strings(report, "rightsGained detail"), fixture.Strings(report, "rightsLost detail")), want)
		fixture.Equal(t, next+" fails", failed, !strings.HasPrefix(want, "[]"))
	}
	text, failed := diff(t, before, released(t, "'pods', ", "'*', "), generator.DiffOptions{Output: "markdown"})
	contains(t, text, "### Rights gained", `get, list on \* cluster-wide`)
	fixture.Equal(t, "a gain fails unasked", failed, false)
}

func TestDiffListsWhatToDelete(t *testing.T) {
	options := generator.DiffOptions{Removed: true, RenderOptions: inOps(), OldInstallScope: "cluster"}
	options.CreateNamespace = true
	text, _ := diff(t, released(t, "", ""), released(t, pots, ""), options)
	fixture.Equal(t, "left behind", fixture.Parse(t, []byte(text)).Keys(),
		list("ClusterRole/app", "ClusterRole/app-cluster", "ClusterRoleBinding/app", "ClusterRoleBinding/app-cluster"))
}

func TestDiffReadsRevisionsAndFiles(t *testing.T) {
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("no git")
	}
	files := map[string]string{"empty.yaml": "# nothing\n"}
	for name, text := range fixture.Tree(t, released(t, "", "")) {
		files["a service/"+name] = text
	}
	t.Chdir(fixture.Folder(t, files))
	for _, args := range []string{"init -q", "add .", "-c user.name=t -c user.email=t@example.com -c commit.gpgsign=false commit -qm first", "tag v1.0.0"} {
		fixture.Must(t, exec.Command("git", strings.Fields(args)...).Run())
	}
	fixture.Write(t, "a service/install.yaml", strings.ReplaceAll(files["a service/install.yaml"], "{app: app}", "{app: new}"))
	tree := fixture.Tree(t, ".")

	for _, pair := range [][2]string{{"git:v1.0.0", "a service"}, {"git:HEAD:a service/install.yaml", "a service/install.yaml"}, {"git:v1.0.0:a service", "a service/install.yaml"}} {
		text, _ := diff(t, pair[0], pair[1], generator.DiffOptions{})
		contains(t, text, "spec.selector cannot change")
	}
	fixture.Equal(t, "the repository", fixture.Tree(t, "."), tree)
	for old, message := range map[string]string{"git:v9": "unknown revision", "git:--help": "unknown revision", "git:HEAD:gone": "chart or manifest at gone", "empty.yaml": "contains no Kubernetes object"} {
		result, err := generator.Diff(t.Context(), old, "a service", generator.DiffOptions{})
		contains(t, fmt.Sprint(err), message)
		fixture.Equal(t, "the report", string(result.Output), "")
	}
}

func TestRightsThatAreOffByDefaultCount(t *testing.T) {
	const values = "values: [{path: more, default: false, flag: --more}]\n"
	aggregated := func(label string) string {
		return strings.Replace(granted(), "rules: []", "aggregationRule: {clusterRoleSelectors: [{matchLabels: {"+label+": a}}]}", 1)
	}
	before, strict := service(t, values, controller, aggregated("ours")), generator.DiffOptions{FailOn: list("widening")}
	wider := service(t, values+"grants: [{name: more, in: cluster, rules: [{when: values.more, apiGroups: [''], resources: [secrets], verbs: [get]}]}]", controller, aggregated("ours"))
	for dir, want := range map[string]string{
		wider: "get on secrets cluster-wide, with values that are off by default",
		service(t, values, controller, aggregated("theirs")): "the rules of each ClusterRole with theirs=a",
	} {
		text, failed := diff(t, before, dir, strict)
		contains(t, fmt.Sprint(failed, text), "true", want)
	}
	found, _ := findings(t, wider, generator.LintOptions{})
	contains(t, fmt.Sprint(ruleIDs(found)), "cluster-secrets")

	text, _ := diff(t, service(t, "", crd("as", "A", "Cluster")), service(t, "", crd("as", "A", "Namespaced")), strict)
	contains(t, text, "`twins:`")
	_, err := generator.Diff(t.Context(), before, service(t, "", strings.Replace(role("r", rule("", "pods", "get")), "['get']", "'*'", 1))+"/install.yaml", strict)
	contains(t, fmt.Sprint(err), "wrong type")
}
