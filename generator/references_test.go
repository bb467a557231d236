package generator_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/bundle-gen/bundle-gen/generator"
	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

const webService = "{apiVersion: v1, kind: Service, metadata: {name: web, namespace: home}, spec: {selector: {app: app}}}"

func TestGuesses(t *testing.T) {
	// Each setting as the source has it, and under namespace: ops and namePrefix: x-.
	cases := [][2]string{
		{"--namespace=home", "--namespace=ops"},
		{"--service=web", "--service=x-web"},
		{"--peer=web.home.svc.cluster.local:443", "--peer=x-web.ops.svc.cluster.local:443"},
		{"--url=https://web.home/x", "--url=https://x-web.ops/x"},
		{"--short=web:80", "--short=x-web:80"},
		{"--pod=web-0.web.home.svc", "--pod=web-0.x-web.ops.svc"},
		{"--member=db-0.web.home.svc:80", "--member=x-db-0.x-web.ops.svc:80"},
		{"--publish-service=home/web", "--publish-service=ops/x-web"},
		{"--repo=home/app", "--repo=home/app"},
		{"--made-later=other.home.svc", "--made-later=other.ops.svc"},
		{"--group=eventing.home.sh", "--group=eventing.home.sh"},
		{"--image=example.com/home/web", "--image=example.com/home/web"},
		{"--text=at home with web", "--text=at home with web"},
		{"--foreign=web.other.svc", "--foreign=web.other.svc"},
		{"--ignored=home", "--ignored=home"},
	}
	var before, after []string
	for _, c := range cases {
		before, after = append(before, c[0]), append(after, c[1])
	}
	workload := deployment("app", "{name: c, image: example.com/home/app, args: ['"+strings.Join(before, "', '")+"'], env: [{name: NS, value: home}]}")
	dir := service(t, watchEnv+"references: {ignore: [--ignored]}\n", workload, webService,
		strings.Replace(deployment("db", "{name: c, image: db}"), "Deployment", "StatefulSet", 1))
	notes := strings.Join(generate(t, dir).Notes, "\n")
	contains(t, notes, `install.yaml:2: Deployment/app: guessed that "home" in NS is the install namespace`, `"web" in --service is the name of Service/web`)
	fixture.Equal(t, "guesses", strings.Count(notes, "guessed"), 10)
	fixture.Equal(t, "settings", settings(t, overlay(t, dir, "default", "namespace: ops\nnamePrefix: x-\n"+follow), "Deployment/ops/x-app", "c"), append(after, "NS=ops"))

	off := service(t, watchEnv+"references: {guess: false}\n", workload, webService)
	fixture.Equal(t, "with guessing off", settings(t, render(t, off, clusterWide), "Deployment/ops/app", "c"), append(before, "NS=home"))
}

func TestKustomizeGivesWhatRenderGives(t *testing.T) {
	for _, name := range []string{"minimal", "markers", "sprawl", "custom"} {
		t.Run(name, func(t *testing.T) {
			dir := fixture.Service(t, name)
			generate(t, dir)
			namespaced := generator.RenderOptions{InstallScope: "namespace"}
			whole := build(t, dir, "deploy/kustomize/overlays/namespaced")
			fixture.Parity(t, "default", build(t, dir, "deploy/kustomize/default"), render(t, dir, generator.RenderOptions{}))
			fixture.Parity(t, "namespaced", whole, render(t, dir, namespaced))
			fixture.Parity(t, "the parts together", slices.Concat(build(t, dir, "deploy/kustomize/crd"),
				build(t, dir, "deploy/kustomize/overlays/tenant"), build(t, dir, "deploy/kustomize/overlays/admin")), whole)

			tenant, admin := inOps(), inOps()
			tenant.Parts, admin.Parts = list("controller"), list("cluster")
			for base, options := range map[string]generator.RenderOptions{"default": clusterWide, "overlays/namespaced": inOps(), "overlays/tenant": tenant, "overlays/admin": admin} {
				fixture.Parity(t, base+", moved", overlay(t, dir, base, "namespace: ops\n"+follow), render(t, dir, options))
			}
		})
	}
}

// unprefixed undoes a namePrefix that occurs nowhere else.
func unprefixed(t *testing.T, install fixture.Install) fixture.Install {
	t.Helper()
	var text []byte
	for _, o := range install {
		data, err := json.Marshal(o)
		fixture.Must(t, err)
		text = append(text, strings.ReplaceAll(string(data), "zz-", "")...)
	}
	return fixture.Parse(t, text)
}

func TestAUsersPrefixGivesAWorkingInstall(t *testing.T) {
	dir := fixture.Service(t, "sprawl")
	generate(t, dir)
	const prefix, moved = "namePrefix: zz-\n" + follow, "namespace: ops\n"
	for name, c := range map[string]struct {
		got     fixture.Install
		options generator.RenderOptions
	}{
		"default":    {overlay(t, dir, "default", moved+prefix), clusterWide},
		"namespaced": {overlay(t, dir, "overlays/namespaced", moved+prefix), inOps()},
		"named":      {overlay(t, dir, "overlays/team-a", prefix), inOps("a", "b")},
	} {
		fixture.Equal(t, name+": dangling references", c.got.Dangling(), []string(nil))
		fixture.Parity(t, name, unprefixed(t, c.got), render(t, dir, c.options))
		c.got.Get(t, "ConfigMap/ops/mill-known")
		contains(t, strings.Join(settings(t, c.got, "Deployment/ops/zz-mill-operator", "manager"), " "),
			"--store=https://zz-mill-store.ops.svc:7000/v1 --settings zz-mill-settings", "GROUP=mill.example.com BANNER=the mill in mill")
	}
	parts := slices.Concat(overlay(t, dir, "overlays/tenant", moved+prefix), overlay(t, dir, "overlays/admin", moved+prefix))
	fixture.Parity(t, "tenant and admin", parts, overlay(t, dir, "overlays/namespaced", moved+prefix).Without("CustomResourceDefinition"))
	fixture.Parity(t, "a named overlay with parts", build(t, dir, "deploy/kustomize/overlays/at-home"),
		render(t, dir, generator.RenderOptions{InstallScope: "namespace", WatchNamespaces: list("a"), Parts: list("controller")}))
}

func TestAUsersOverlayNeedsNoFollowForPlainRoles(t *testing.T) {
	dir := service(t, watchEnv, controller, granted(pods, leases), role("home/app", secrets), binding("home/app", "Role/app", ourSubject))
	generate(t, dir)
	for _, user := range []string{"namePrefix: zz-\n", "namespace: ops\n", "namespace: ops\nnamePrefix: zz-\n"} {
		fixture.Equal(t, user, overlay(t, dir, "overlays/namespaced", user).Dangling(), []string(nil))
	}
}

func TestNumbersAsNamespacesStayStrings(t *testing.T) {
	dir := service(t, watchEnv+"namespace: 123\noverlays: {other: {namespace: 1e3, watchNamespace: [true, 017]}}\n", controller, granted(pods, rule("", "nodes", "get")))
	generate(t, dir)
	for path, options := range map[string]generator.RenderOptions{
		"default":             {},
		"overlays/namespaced": {InstallScope: "namespace"},
		"overlays/admin":      {InstallScope: "namespace", Parts: list("cluster")},
		"overlays/tenant":     {InstallScope: "namespace", Parts: list("controller")},
		"overlays/other":      {InstallScope: "namespace", Namespace: "1e3", WatchNamespaces: list("true", "017")},
	} {
		rendered := render(t, dir, options)
		fixture.Parity(t, path, build(t, dir, "deploy/kustomize", path), rendered)
		contains(t, "123 1e3", fixture.Strings(rendered.OfKind("RoleBinding", "ClusterRoleBinding")[0], "subjects namespace")...)
	}
}

func TestAnyTextSurvivesRenderAndKustomize(t *testing.T) {
	dir, texts := fixture.TextService(t)
	generate(t, dir)
	fixture.TextsSurvived(t, "render", render(t, dir, generator.RenderOptions{}), texts)
	fixture.TextsSurvived(t, "kustomize", build(t, dir, "deploy/kustomize/default"), texts)
}
