//go:build e2e

package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

const protectedCatalogs = `namespaceScope: {drop: [appcatalogs]}
twins:
- of: AppCatalog
  kind: Catalog
  references: [{kind: App, field: spec.catalog}]
  fallbackNamespaces: [default, giantswarm]
  fields: [{from: spec.storage, to: 'spec.repositories[0]'}]
  protect: true
  namespaces: [b]
`

func giantSwarm(kind, metadata, spec string) string {
	return fmt.Sprintf("---\n{apiVersion: application.giantswarm.io/v1alpha1, kind: %s, metadata: {%s}, spec: {%s}}\n", kind, metadata, spec)
}

const catalogSpec = "title: t, description: d, logoURL: l, storage: {type: helm, URL: u}"

func catalog(namespace, name string) string {
	return giantSwarm("Catalog", "name: "+name+", namespace: "+namespace, catalogSpec+", repositories: [{type: helm, URL: u}]")
}

// app is named after its catalog. An empty catalogNamespace is null.
func app(namespace, catalog, catalogNamespace string) string {
	return giantSwarm("App", "name: of-"+catalog+", namespace: "+namespace, fmt.Sprintf(
		"catalog: %s, catalogNamespace: %s, name: w, namespace: w, version: v, kubeConfig: {inCluster: true}", catalog, catalogNamespace))
}

// guards waits until a delete is refused for the reason. A policy sees a new referrer a moment later.
func (c cluster) guards(what, reason string) {
	c.t.Helper()
	eventually(c.t, "the guard of "+what, func() error {
		_, stderr, err := c.try(words("kubectl delete --dry-run=server", what)...)
		return want(err != nil && strings.Contains(stderr, reason), "got %v: %s", err, stderr)
	})
	c.refused(reason, words("kubectl delete", what)...)
}

// deletes waits until a delete passes.
func (c cluster) deletes(what string) {
	c.t.Helper()
	eventually(c.t, "the delete of "+what, func() error {
		_, stderr, err := c.try(words("kubectl delete --timeout 1m", what)...)
		return want(err == nil, "%s", stderr)
	})
}

func TestCatalogsInUseCannotBeDeleted(t *testing.T) {
	t.Parallel()
	s, c := withCRDs(t, t.TempDir(), protectedCatalogs, "giantswarm/*.yaml"), startCluster(t)
	notes := c.run(words("helm install it -n ops --set inUse.namespaces={listed}", s.chart())...)
	for _, line := range []string{"  Catalog, named by App in its own namespace, b, listed\n", "  AppCatalog, named by App in b, listed\n", "are not seen"} {
		fixture.Equal(t, line+" is in "+notes, strings.Contains(notes, line), true)
	}
	c.awaitCRDs()
	for _, namespace := range []string{"giantswarm", "listed", "doomed"} {
		c.run("kubectl", "create", "namespace", namespace)
	}
	c.with(catalog("a", "own") + app("a", "own", "a") +
		catalog("a", "named") + app("listed", "named", "a") +
		catalog("giantswarm", "fallback") + app("b", "fallback", "") +
		catalog("a", "unseen") + app("elsewhere", "unseen", "a") +
		catalog("a", "fallback") + catalog("doomed", "own") + app("doomed", "own", "doomed") +
		giantSwarm("AppCatalog", "name: old", catalogSpec) + app("b", "old", "")).run(words("kubectl create -f -")...)

	c.guards("catalog own -n a", "App a/of-own names this Catalog in spec.catalog; delete or change that first, "+
		"or annotate this one with bundle-gen/allow-delete=true")
	c.guards("catalog named -n a", "App listed/of-named")
	c.guards("catalog fallback -n giantswarm", "App b/of-fallback")
	c.guards("appcatalog old", "App b/of-old names this AppCatalog")
	c.refused("App b/of-fallback", words("kubectl delete --raw /apis/application.giantswarm.io/v1alpha1/namespaces/giantswarm/catalogs")...)
	c.run(words("kubectl delete catalog fallback unseen -n a")...)

	c.run(words("kubectl delete app of-own -n a")...)
	c.deletes("catalog own -n a")
	c.run(words("kubectl annotate catalog named -n a bundle-gen/allow-delete=true")...)
	c.run(words("kubectl delete catalog named -n a")...)
	c.guards("catalog own -n doomed", "App doomed/of-own")
	c.deletes("namespace doomed")

	t.Run("the original goes once its referrer has migrated", func(t *testing.T) {
		c := c.in(t)
		const kinds = "yaml appcatalogs,catalogs,apps"
		twins, err := c.migrate(s, kinds, "-n a --only twins")
		fixture.Must(t, err)
		patches, err := c.migrate(s, kinds, "-n a --only patches")
		fixture.Must(t, err)
		c.with(twins).run(words("kubectl apply -f -")...)
		patch := func(spec string) {
			c.run(words("kubectl patch app of-old -n b --type merge -p", []string{`{"spec": ` + spec + `}`})...)
		}

		patch(`{"catalog": "other"}`)
		c.with(patches).refused("App/of-old in b was not patched", "sh")
		patch(`{"catalog": "old", "version": "edited"}`)
		c.with(patches).run("sh")
		fixture.Equal(t, "the App", c.run(words("kubectl get app of-old -n b -o jsonpath={.spec.version}/{.spec.catalogNamespace}")...), "edited/a")
		c.deletes("appcatalog old")
		c.guards("catalog old -n a", "App b/of-old")
	})

	t.Run("an upgrade changes nothing, and an old cluster is told why not", func(t *testing.T) {
		c := c.in(t)
		versions := words("kubectl get validatingadmissionpolicies,validatingadmissionpolicybindings -o jsonpath={..generation}")
		c.run(words("helm upgrade it -n ops --reuse-values", s.chart())...)
		fixture.Equal(t, "the generations", strings.Trim(c.run(versions...), "1 "), "")
		for _, helm := range helms {
			old := words(helm, "template it --kube-version 1.29.3", s.chart())
			c.refused("needs Kubernetes 1.30, and the cluster has v1.29.3", old...)
			c.run(words(old, "--set inUse.enabled=false")...)
		}
	})

	t.Run("each tenant guards only its own namespaces", func(t *testing.T) {
		c := c.in(t)
		tenants := values{"profile": "admin"}.set(t, "tenants", "[{namespace: a}, {namespace: ops, watchNamespace: [listed, giantswarm]}]")
		c.run(words("helm upgrade it -n ops --reset-values", s.chart(), tenants.flags(t))...)
		c.with(catalog("a", "x") + app("a", "x", "a") + catalog("giantswarm", "x") + app("listed", "x", "giantswarm") +
			catalog("elsewhere", "x") + app("elsewhere", "x", "elsewhere") +
			catalog("a", "z") + app("listed", "z", "a")).run(words("kubectl create -f -")...)
		c.guards("catalog x -n a", "it-catalog-used-by-app.a")
		c.guards("catalog x -n giantswarm", "it-catalog-used-by-app.ops.listed")
		c.deletes("catalog x -n elsewhere")
		c.deletes("catalog z -n a")
	})

	c.deletes("crd catalogs.application.giantswarm.io")
	c.run(words("helm uninstall it -n ops")...)
	fixture.Equal(t, "what is left", c.run(words("kubectl get validatingadmissionpolicies,validatingadmissionpolicybindings -o name")...), "")
}
