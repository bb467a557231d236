package generator_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/bundle-gen/bundle-gen/generator"
	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

const (
	protected   = watchEnv + shopTwin + "  protect: true\n  namespaces: [far, home]\n"
	bindingKind = "ValidatingAdmissionPolicyBinding"
)

// sight returns each binding's name, where it looks for referrers, and where it guards.
func sight(install fixture.Install) []string {
	var lines []string
	for _, key := range install.OfKind(bindingKind).Keys() {
		b := install.Find(key)
		lines = append(lines, fmt.Sprint(b.GetName(), " ", fixture.Strings(b, "spec paramRef namespace"),
			fixture.Strings(b, "spec matchResources namespaceSelector matchExpressions values")))
	}
	return lines
}

func TestWhereAGuardLooks(t *testing.T) {
	dir := service(t, protected, controller, shelves, orders)
	for _, c := range []struct {
		options generator.RenderOptions
		want    []string
	}{
		{clusterWide, list(
			"app-shop-used-by-order [] []",
			"app-shop-used-by-order-in-far [far] []", "app-shop-used-by-order-in-home [home] []",
			"app-store-used-by-order-in-far [far] []", "app-store-used-by-order-in-home [home] []")},
		{inOps(), list(
			"app-shop-used-by-order-in-far.ops [far] [ops]", "app-shop-used-by-order-in-home.ops [home] [ops]",
			"app-shop-used-by-order.ops [] [ops]")},
		{inOps("a", "far"), list(
			"app-shop-used-by-order-in-far.ops [far] [a far]", "app-shop-used-by-order-in-home.ops [home] [a far]",
			"app-shop-used-by-order.ops.a [a] [a far]", "app-shop-used-by-order.ops.far [far] [a far]")},
	} {
		install := render(t, dir, c.options)
		fixture.Equal(t, "the bindings", sight(install), c.want)
		fixture.Equal(t, "what dangles", install.Dangling(), []string(nil))
		c.options.Parts = list("crds", "controller")
		fixture.Equal(t, "outside the cluster part", sight(render(t, dir, c.options)), []string(nil))
	}
}

func TestAGuardIsTheSameInEveryFormat(t *testing.T) {
	const overlays = "overlays: {two: {namespace: ops, watchNamespace: [a, b]}}\n"
	dir := service(t, protected+overlays, controller, shelves, orders)
	generate(t, dir)
	fixture.Parity(t, "default", overlay(t, dir, "default", "namespace: ops\n"+follow), render(t, dir, clusterWide))
	fixture.Parity(t, "namespaced", overlay(t, dir, "overlays/namespaced", "namespace: ops\n"+follow), render(t, dir, inOps()))
	fixture.Parity(t, "two", overlay(t, dir, "overlays/two", follow), render(t, dir, inOps("a", "b")))
	prefixed := overlay(t, dir, "overlays/two", "namePrefix: x-\n"+follow)
	fixture.Equal(t, "what dangles under a prefix", prefixed.Dangling(), []string(nil))

	withEachHelm(t, dir, func(t *testing.T, c chart) {
		for _, options := range []generator.RenderOptions{clusterWide, inOps(), inOps("a", "b")} {
			fixture.Parity(t, "the chart", c.render(t, options, ""), render(t, dir, options))
		}
		fixture.Equal(t, "switched off", len(c.render(t, clusterWide, "inUse: {enabled: false}").OfKind(bindingKind, "ValidatingAdmissionPolicy")), 0)
		listed := c.render(t, inOps(), "{fullnameOverride: two, inUse: {namespaces: [7, x, x]}}")
		contains(t, strings.Join(sight(listed), "\n"), "two-shop-used-by-order-listed.ops.7 [7] [ops]\ntwo-shop-used-by-order-listed.ops.x [x] [ops]\ntwo-shop-used-by-order.ops ")
		fixture.Equal(t, "what dangles", listed.Dangling(), []string(nil))
		_, refusal := c.try(t, clusterWide, "inUse: {namespaces: [Team_A]}")
		contains(t, refusal, "namespaces")
	})
}

func TestAFormatThatCannotGuardSaysSo(t *testing.T) {
	dir := service(t, protected+"version: 1.0.0\nolm: {}\n", controller, shelves, orders)
	contains(t, strings.Join(generate(t, dir).Notes, "\n"), "under OLM, what is in use can be deleted")
	fixture.Equal(t, "policies in the bundle", strings.Contains(fmt.Sprint(fixture.Tree(t, dir+"/deploy/olm")), "AdmissionPolicy"), false)

	_, notes := renderWithNotes(t, service(t, shopTwin+"  protect: true\n", controller, shelves, orders), clusterWide)
	contains(t, notes, "Store is cluster-scoped, so its delete protection sees each Order only in listed namespaces")
}

func TestTheBundlesOwnObjectsCanAlwaysGo(t *testing.T) {
	const secret = "{apiVersion: v1, kind: Secret, metadata: {name: key, namespace: home}}"
	dir := service(t, "inUse: [{kind: Secret, references: [{kind: Order, field: spec.store}]}]", controller, orders, secret)
	annotations := render(t, dir, clusterWide).Get(t, "Secret/ops/key").GetAnnotations()
	fixture.Equal(t, "the annotations", annotations, map[string]string{"bundle-gen/allow-delete": "true"})
}

func TestBadGuards(t *testing.T) {
	const byOrder = "references: [{kind: Order, field: spec.store}]"
	for config, messages := range map[string][]string{
		"inUse: [{kind: Stor, " + byOrder + "}]":                                                          {"bundle-gen.yaml:4: inUse: neither the bundle nor Kubernetes has the kind Stor", `did you mean "Store"?`},
		"inUse: [{kind: Secret.apps, " + byOrder + "}]":                                                   {"has the kind Secret.apps"},
		"inUse: [{kind: secret, " + byOrder + "}]":                                                        {`did you mean "Secret"?`},
		"inUse: [{kind: Store, references: [{kind: Order, field: spec.more.name}]}]":                      {`did you mean "spec.more[].name"?`},
		"inUse: [{kind: Store, references: [{kind: Order, field: 'spec.mor[].name'}]}]":                   {`did you mean "spec.more[].name"?`},
		"inUse: [{kind: Store, references: [{kind: Order, field: spec.more[].name}]}]":                    {"a field with [] needs quotes"},
		"inUse: [{kind: Route.other.io, " + byOrder + "}]":                                                {"add `resourceScopes: {routes.other.io: Namespaced}`"},
		"inUse: [{kind: Store}]":                                                                          {"write an entry of inUse like"},
		"inUse: [{kind: Store, references: [{kind: Ordr, field: spec.store}]}]":                           {`did you mean "Order"?`},
		"inUse: [{kind: Store, references: [{kind: Order, field: spec.stor}]}]":                           {`Order has no field spec.stor; did you mean "spec.store"?`},
		"inUse: [{kind: Store, references: [{kind: Order, field: spec.count}]}]":                          {"spec.count of Order is not a string"},
		"inUse: [{kind: Store, references: [{kind: Order, field: \"spec.it's\"}]}]":                       {"write a reference like"},
		"inUse: [{kind: Secret, references: [{kind: Order, field: spec.store, namespaceField: spec.n}]}]": {"Order has no string spec.n"},
		"inUse: [{kind: Secret, references: [{kind: Store, field: spec.url}]}]":                           {"Store is cluster-scoped, so nothing says"},
		"inUse: [{kind: Store, namespaces: [A_], " + byOrder + "}]":                                       {`namespaces: invalid namespace "A_"`},
		"twins: [{of: Store, kind: Shop, protect: true}]":                                                 {"protect needs `references`"},
		"twins: [{of: Store, kind: Shop, namespaces: [a], " + byOrder + "}]":                              {"add `protect: true`"},
	} {
		failsCleanly(t, service(t, config, shelves, orders), messages...)
	}
	generate(t, service(t, "resourceScopes: {routes.other.io: Namespaced}\ninUse: [{kind: Route.other.io, "+byOrder+"}]", orders))
}

func TestAGrantIsMirroredIntoTheWatchedNamespaces(t *testing.T) {
	const grant = "values: [{path: writes, default: true, env: W}]\ngrants:\n" +
		"- {name: stores, in: cluster, rules: [{when: values.writes, apiGroups: [example.com], resources: [stores], verbs: [update]}]}\n"
	dir := service(t, watchEnv+shopTwin+grant, controller, shelves, orders)
	tenant := render(t, dir, inOps("a"))
	for namespace, want := range map[string]bool{"a": true, "b": false} {
		fixture.Equal(t, "in "+namespace, fixture.Can(tenant.Rules(t, "app", namespace), "update", "example.com", "shops"), want)
	}
	off := service(t, watchEnv+shopTwin+strings.Replace(grant, "default: true", "default: false", 1), controller, shelves, orders)
	fixture.Equal(t, "with the condition off", rbacKeys(render(t, off, clusterWide)), list())

	const own = "- {name: shops, rules: [{apiGroups: [example.com], resources: [shops], verbs: [update]}]}\n"
	given := render(t, service(t, watchEnv+shopTwin+grant+own, controller, shelves, orders), clusterWide)
	fixture.Equal(t, "beside a grant of the user's", given.OfKind("ClusterRole").Keys(), list("ClusterRole/shops", "ClusterRole/stores"))
}
