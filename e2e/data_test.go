//go:build e2e

package e2e

import (
	"strings"
	"testing"

	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

// stays returns a check that the objects are still as they are now.
func (c cluster) stays(objects ...string) func(after string) {
	c.t.Helper()
	before := map[string]string{}
	for _, object := range objects {
		before[object] = c.state(object)
		if before[object] == "" {
			c.t.Fatalf("there is no %s", object)
		}
	}
	return func(after string) {
		c.t.Helper()
		for _, object := range objects {
			fixture.Equal(c.t, object+" after "+after, c.state(object), before[object])
		}
	}
}

func TestNoChangeOfOwnerDeletesACRD(t *testing.T) {
	t.Parallel()
	shared := startCluster(t)
	chart := acme{version: "1.0.0", objects: []string{acmeCRD("Widget", "v1")}}.chart(t)
	upgrade := func(helm, release string, more ...any) []string {
		return words(helm, "upgrade --install", release, chart, "-n", release, "--set installScope=namespace", words(more...))
	}
	use := func(c cluster) func(string) {
		c.awaitCRDs()
		c.with("---\n" + acmeResource("Widget", "mine")).run(words("kubectl apply -n b -f -")...)
		return c.stays("widget mine -n b")
	}

	onEachHelm(t, shared, "the former owner does not keep it", func(_ *testing.T, c cluster, helm string) {
		c.run(upgrade(helm, "a", "--set crds.keep=false")...)
		c.run(upgrade(helm, "b")...)
		check := use(c)
		c.run(upgrade(helm, "b")...)
		c.refused("first upgrade that release with crds.keep=true", upgrade(helm, "b", takeOver(helm))...)

		c.run(upgrade(helm, "a", "--set crds.keep=true")...)
		c.run(upgrade(helm, "b", takeOver(helm))...)
		c.run(words(helm, "uninstall a -n a")...)
		check("the former owner is uninstalled")
	})

	onEachHelm(t, shared, "it is reinstalled without keeping it", func(_ *testing.T, c cluster, helm string) {
		c.run(upgrade(helm, "a")...)
		c.run(words(helm, "uninstall a -n a")...)
		c.run(upgrade(helm, "a", "--set crds.keep=false")...)
		c.refused("first upgrade that release", upgrade(helm, "b", takeOver(helm))...)
	})

	onEachHelm(t, shared, "the new owner does not keep it", func(_ *testing.T, c cluster, helm string) {
		const advice = "set crds.keep=true, or uninstall that release first"
		c.run(upgrade(helm, "a")...)
		check := use(c)
		c.refused(advice, upgrade(helm, "b", takeOver(helm), "--set crds.keep=false")...)
		c.run(upgrade(helm, "b", takeOver(helm))...)
		c.run(upgrade(helm, "b")...)
		c.refused(advice, upgrade(helm, "b", "--set crds.keep=false")...)
		c.run(upgrade(helm, "a")...)
		check("the former owner is upgraded")

		c.run(words(helm, "uninstall a -n a --keep-history")...)
		c.run(upgrade(helm, "b", "--set crds.keep=false")...)
		check("the last owner stops keeping it")
		c.run(words(helm, "uninstall b -n b")...)
		c.run(words("kubectl wait --for delete crd/widgets.acme.example")...)
	})
}

func TestShippedResourcesAreCreatedOnce(t *testing.T) {
	t.Parallel()
	shared := startCluster(t)
	version := func(number, config string, apis ...string) acme {
		return acme{version: number, config: defaultWidget + config,
			objects: []string{acmeCRD("Widget", apis...), acmeResource("Widget", "shipped"), dataNamespace}}
	}
	editAll := func(c cluster) func(string) {
		c.edit("widget default -n ops", `{"size": 7}`)
		c.edit("widget shipped -n ops", `{"size": 8}`)
		return c.stays("widget default -n ops", "widget shipped -n ops", "namespace acme-data")
	}

	onEachHelm(t, shared, "a new API version", func(t *testing.T, c cluster, helm string) {
		next := version("2.0.0", "", "v1", "v2").chart(t)
		c.run(words(helm, "install acme -n ops", version("1.0.0", "", "v1").chart(t))...)
		check := editAll(c)
		c.run(words(helm, "upgrade acme -n ops", next)...)
		check("the upgrade")
		c.run(words(helm, "uninstall acme -n ops")...)
		check("uninstalling")
		c.run(words(helm, "install other -n ops", next)...)
		check("another release's install")
	})

	shared.run(words("kubectl delete namespace acme-data")...)
	onEachHelm(t, shared, "from the release's ordinary objects", func(t *testing.T, c cluster, helm string) {
		service := version("1.0.0", "crds: {placement: folder}", "v1")
		c.run(words(helm, "install acme -n ops", service.releasedChart(t))...)
		check := editAll(c)
		chart := service.chart(t)
		for _, step := range []string{"the first upgrade", "the second", "the third"} {
			c.run(words(helm, "upgrade acme -n ops", chart)...)
			check(step)
		}
		c.run(words(helm, "uninstall acme -n ops")...)
		check("uninstalling")
	})
}

func TestASourcesHookDeletesNoData(t *testing.T) {
	t.Parallel()
	const hook = `annotations: {helm.sh/hook: pre-install, helm.sh/hook-delete-policy: hook-succeeded}`
	chart := acme{version: "1.0.0", objects: []string{
		acmeCRD("Widget", "v1"),
		"{apiVersion: v1, kind: Namespace, metadata: {name: acme-data, " + hook + "}}",
		"{apiVersion: acme.example/v1, kind: Widget, metadata: {name: shipped, " + hook + "}}",
	}}.chart(t)
	c := startCluster(t)
	c.run(words("helm install acme -n ops", chart)...)
	check := c.stays("widget shipped -n ops", "namespace acme-data")
	c.run(words("helm uninstall acme -n ops")...)
	newApplication("acme", "ops").sync(c, chart, "")
	check("a sync")
}

func TestArgoCDDeletesNoData(t *testing.T) {
	t.Parallel()
	objects := []string{acmeCRD("Widget", "v1"), acmeCRD("Gadget", "v1"), acmeResource("Widget", "shipped"), dataNamespace}
	first := acme{version: "1.0.0", config: defaultWidget, objects: objects}
	chart, smaller := first.chart(t), acme{version: "2.0.0", config: defaultWidget, objects: objects[:1]}.chart(t)
	c, app := startCluster(t), newApplication("acme", "ops")

	// The release's chart shows that these rules can tell.
	released := first.releasedChart(t)
	app.sync(c, released, "")
	before := c.state("widget shipped -n ops")
	app.sync(c, released, "")
	if c.state("widget shipped -n ops") == before {
		t.Error("Argo CD must create a hook anew at each sync")
	}

	c.edit("widget shipped -n ops", `{"note": "mine"}`)
	c.edit("widget default -n ops", `{"note": "mine"}`)
	check := c.stays("widget shipped -n ops", "widget default -n ops", "namespace acme-data", "crd gadgets.acme.example")
	const own = `--set commonAnnotations.argocd\.argoproj\.io/sync-options=Replace=false`
	app.sync(c, chart, own)
	app.sync(c, chart, own)
	check("two syncs")
	fixture.Equal(t, "the CRD's options", c.field("crd gadgets.acme.example", `{.metadata.annotations.argocd\.argoproj\.io/sync-options}`),
		"Replace=false,Prune=false")
	app.sync(c, smaller, "--set defaultConfig.enabled=false,crds.enabled=false")
	check("a sync without them")
	app.remove(c)
	check("deleting the application")
	fixture.Equal(t, "the controller", c.state("deployment acme -n ops"), "")
}

func TestExtraObjectsOfTheChartsOwnKinds(t *testing.T) {
	t.Parallel()
	shared := startCluster(t)
	chart := acme{version: "1.0.0", objects: []string{acmeCRD("Widget", "v1")}}.chart(t)
	onEachHelm(t, shared, "a widget", func(t *testing.T, c cluster, helm string) {
		upgrade := func(size string) []string {
			const widget = "{apiVersion: acme.example/v1, kind: Widget, metadata: {name: first}, spec: {size: "
			v := values{}.set(t, "extraObjects", "["+widget+"0}}, "+widget+size+"}}]")
			return words(helm, "upgrade --install acme -n ops", chart, v.flags(t))
		}
		// Helm does not wait for a templated CRD to be served. For that error alone, the docs say to run it again.
		if _, stderr, err := c.try(upgrade("1")...); err != nil {
			fixture.Must(t, want(strings.Contains(stderr, "no matches for kind"), "the install: %s", stderr))
			c.run(upgrade("1")...)
		}
		uid := c.field("widget first -n ops", "{.metadata.uid}")
		if helm == "helm3" {
			c.refused("upgrade once with it as it was", upgrade("2")...)
			c.run(upgrade("1")...)
		}
		c.run(upgrade("2")...)
		c.run(words(helm, "uninstall acme -n ops")...)
		fixture.Equal(t, "the widget", c.field("widget first -n ops", "{.metadata.uid} {.spec.size}"), uid+" 2")
	})
}
