package generator_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/bundle-gen/bundle-gen/generator"
	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

func explain(t *testing.T, dir string, options generator.RenderOptions, output string) string {
	t.Helper()
	result, err := generator.Explain(t.Context(), dir, generator.ExplainOptions{RenderOptions: options, Output: output})
	fixture.Must(t, err)
	return regexp.MustCompile(` {2,}`).ReplaceAllString(string(result.Output), " ")
}

func TestExplainNamesEachRightsOrigin(t *testing.T) {
	t.Chdir(service(t, watchEnv, controller, crd("globals", "Global", "Cluster"),
		granted("\n"+rule("*", "*", "get"), "\n"+rule("", "pods", "get list"), "\n"+rule("example.com", "globals", "watch"))))
	contains(t, explain(t, ".", inOps("a", "b"), "text"), " *.* get a, b install.yaml:9\n", " pods get, list a, b install.yaml:10\n",
		" globals.example.com watch (cluster-wide) install.yaml:11\n", "ClusterRole/app-cluster.ops: it grants globals.example.com cluster-wide", "`twins:`")
	contains(t, explain(t, ".", clusterWide, "markdown"), `| \*.\* | get | (cluster-wide) | install.yaml:9 |`)
	contains(t, explain(t, ".", inOps("a"), "mermaid"), `["namespace a"]`, `(["ServiceAccount app"])`, `[["Role app"]]`, "n0 --> n1")

	t.Chdir(fixture.Root("examples", "widget-controller"))
	place := regexp.MustCompile(`nodes .* (\S+):(\d+)`).FindStringSubmatch(explain(t, ".", clusterWide, "text"))
	for i, line := range strings.Split(fixture.Read(t, place[1]), "\n") {
		fixture.Equal(t, "the marker is at "+line, strings.Contains(line, "resources=nodes"), fmt.Sprint(i+1) == place[2])
	}
}

func TestInstallerRBACForOLM(t *testing.T) {
	options := generator.InstallerOptions{RenderOptions: inOps("a"), ServiceAccount: "installer", Tools: list("olm")}
	dir := service(t, watchEnv+"olm: {}\n", controller, pots, granted(rule("", "pods", "list")))
	result, err := generator.InstallerRBAC(t.Context(), dir, options)
	fixture.Must(t, err)
	for question, want := range map[string]bool{
		"watch,apps,deployments,,": true, "create,apps,deployments,ops,": true, "create,apps,deployments,a,": false,
		"patch,apps,deployments,ops,app": true, "patch,apps,deployments,ops,other": false,
		"list,,pods,a,": true, "list,,pods,,": false, "create,rbac.authorization.k8s.io,roles,a,": true,
		"update,olm.operatorframework.io,clusterextensions/finalizers,,app": true,
	} {
		q := strings.Split(question, ",")
		fixture.Equal(t, question, fixture.Can(fixture.Parse(t, result.Output).Rules(t, "installer", q[3]), q[0], q[1], q[2], strings.Fields(q[4])...), want)
	}
	for name, message := range map[string]string{"app": "is part of the install", "a/B": "invalid --service-account"} {
		options.ServiceAccount = name
		_, err = generator.InstallerRBAC(t.Context(), dir, options)
		contains(t, fmt.Sprint(err), message)
	}
}

func TestInstallerRBACFollowsValues(t *testing.T) {
	helms(t)
	dir := service(t, watchEnv, controller, pots, granted(rule("", "pods", "list")))
	rights := func(values string, tools ...string) (fixture.Install, error) {
		options := generator.InstallerOptions{ServiceAccount: "ci", Tools: tools, Values: list("-")}
		options.Namespace, options.Stdin = "ops", strings.NewReader(values)
		result, err := generator.InstallerRBAC(t.Context(), dir, options)
		return fixture.Parse(t, result.Output), err
	}
	for _, each := range []struct {
		values, question string
		want             bool
	}{
		{"{}", "create,policy,poddisruptionbudgets,ops,", false},
		{"podDisruptionBudget: {enabled: true}", "create,policy,poddisruptionbudgets,ops,", true},
		{"fullnameOverride: other", "patch,apps,deployments,ops,other", true},
		{"fullnameOverride: other", "patch,apps,deployments,ops,app", false},
		{"rbac: {extraRules: [" + rule("", "nodes", "get") + "]}", "get,,nodes,,", true},
		{"{}", "delete,apiextensions.k8s.io,customresourcedefinitions,,pots.example.com", false},
		{"crds: {keep: false}", "delete,apiextensions.k8s.io,customresourcedefinitions,,pots.example.com", true},
		{"{profile: tenant, watchNamespace: a}", "list,,pods,a,", true},
		{"{profile: tenant, watchNamespace: a}", "create,apiextensions.k8s.io,customresourcedefinitions,,", false},
	} {
		granted, err := rights(each.values)
		fixture.Must(t, err)
		q := strings.Split(each.question, ",")
		can := fixture.Can(granted.Rules(t, "ci", q[3]), q[0], q[1], q[2], strings.Fields(q[4])...)
		fixture.Equal(t, each.values+": "+each.question, can, each.want)
	}
	_, err := rights("{}", "olm")
	contains(t, fmt.Sprint(err), "OLM installs none")
}
