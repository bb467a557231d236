package generator_test

import (
	"fmt"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/bundle-gen/bundle-gen/generator"
	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

func resource(kind, metadata, spec string) string {
	return fmt.Sprintf("{apiVersion: example.com/v1, kind: %s, metadata: {%s}, spec: {%s}, status: {ready: true}}", kind, metadata, spec)
}

func migrate(t testing.TB, dir string, options generator.MigrateOptions, docs ...string) (generator.Result, error) {
	options.Files, options.Stdin = list("-"), strings.NewReader(stream(docs...))
	return generator.Migrate(t.Context(), dir, options)
}

func migrated(t testing.TB, dir string, options generator.MigrateOptions, docs ...string) fixture.Install {
	t.Helper()
	result, err := migrate(t, dir, options, docs...)
	fixture.Must(t, err)
	return fixture.Parse(t, result.Output)
}

func TestMigrate(t *testing.T) {
	dir := service(t, shopTwin, shelves, orders)
	fixture.Write(t, dir+"/map.yaml", "Store/one: a\n")
	const server = ", uid: u, resourceVersion: '7', generation: 2, finalizers: [f], ownerReferences: [{name: o}], managedFields: [{}], annotations: {kubectl.kubernetes.io/last-applied-configuration: '%s'}"
	stores := list(resource("Store", "name: one, labels: {team: b}"+fmt.Sprintf(server, "{}"), "url: u"), resource("Store", "name: two, labels: {team: b}", ""), resource("Store", "name: three", ""))
	input := append(list(
		resource("Order", "name: x, namespace: far"+fmt.Sprintf(server, `{"metadata": {"finalizers": ["f"]}}`), "store: one, more: [{name: two}, {name: three, namespace: c}]"),
		resource("Order", "name: lost, namespace: far", "store: gone"), resource("Store", "name: old, deletionTimestamp: '2020-01-01T00:00:00Z'", "")), stores...)
	options := generator.MigrateOptions{NamespaceMap: dir + "/map.yaml", NamespaceLabel: "team", Namespace: "c"}

	result, err := migrate(t, dir, options, "{apiVersion: v1, kind: List, items: ["+strings.Join(input, ", ")+"]}")
	fixture.Must(t, err)
	const from = "annotations: {bundle-gen/migrated-from: stores.example.com/"
	want := strings.ReplaceAll(stream(
		resource("Shop", "name: one, namespace: a, labels: {team: b}, "+from+"one}", "url: u"),
		resource("Shop", "name: three, namespace: c, "+from+"three}", ""),
		resource("Shop", "name: two, namespace: b, labels: {team: b}, "+from+"two}", ""),
		resource("Order", "name: x, namespace: far, finalizers: [f]", "store: one, storeNamespace: a, more: [{name: two, namespace: b}, {name: three, namespace: c}]")), ", status: {ready: true}", "")
	fixture.Equal(t, "the result", fixture.Parse(t, result.Output), fixture.Parse(t, []byte(want)))
	contains(t, fmt.Sprint(result.Notes), "spec.store names Shop/gone, which is not in the input", "Store/old is being deleted")

	after := append(list(strings.Replace(string(result.Output), "url: u", "url: edited", 1), input[1]), stores...)
	fixture.Equal(t, "a second run", migrated(t, dir, options, after...).Keys(), list())
	options.Status = true
	fixture.Equal(t, "the status", fixture.At(migrated(t, dir, options, stores[0])[0], "status", "ready"), []any{true})

	report, err := migrate(t, dir, generator.MigrateOptions{Report: true}, input...)
	fixture.Must(t, err)
	contains(t, string(report.Output), "References to originals (2):\n  Order/x in far: spec.store -> Store/one\n", "Dangling references (2):\n  Order/lost in far: spec.store -> Shop/gone\n", "  Store/one (used by 1)\n")
	done, err := migrate(t, dir, generator.MigrateOptions{Report: true}, after...)
	fixture.Must(t, err)
	contains(t, string(done.Output), "  Shop/one in a (used by 1)\n", "Not used by anything in the input (3):\n  Store/one\n")
	fixture.Equal(t, "it fails before and after", []bool{report.Failed, done.Failed}, []bool{true, false})
}

func TestAReferenceWithANamespaceMeansATwin(t *testing.T) {
	dir := service(t, shopTwin, shelves, orders)
	result, err := migrate(t, dir, generator.MigrateOptions{Report: true},
		resource("Order", "name: x, namespace: own", "store: s, storeNamespace: a"), resource("Store", "name: s", ""))
	fixture.Must(t, err)
	contains(t, string(result.Output), "Not used by anything in the input (1):\n  Store/s\n", "name a twin that is missing")
	fixture.Equal(t, "it fails", result.Failed, true)
}

func TestPatchesChangeOnlyTheNamespaceField(t *testing.T) {
	dir := service(t, shopTwin, shelves, orders)
	input := list(resource("Store", "name: s", ""), resource("Order", "name: x, namespace: own", `store: "it's", more: [{name: s}]`))
	result, err := migrate(t, dir, generator.MigrateOptions{Namespace: "a", Only: "patches"}, input...)
	fixture.Must(t, err)
	fixture.Equal(t, "the script", string(result.Output), `failed=0
kubectl patch 'orders.v1.example.com/x' --namespace='own' --type=json --patch='[`+
		`{"op":"test","path":"/spec/more/0/name","value":"s"},`+
		`{"op":"test","path":"/spec/store","value":"it'\''s"},`+
		`{"op":"test","path":"/spec/more/0/namespace","value":null},`+
		`{"op":"add","path":"/spec/more/0/namespace","value":"a"}]' ||
  { failed=1; printf '%s\n' 'Order/x in own was not patched; if it has changed since it was read, run migrate again' >&2; }
test "$failed" = 0
`)
	_, err = migrate(t, dir, generator.MigrateOptions{Only: "patch"}, input...)
	contains(t, fmt.Sprint(err), "write twins or patches")
}

func TestAnEmptyNamespaceFollowsTheFallbacks(t *testing.T) {
	input := list(resource("Order", "name: x, namespace: own", "store: s"), resource("Shop", "name: s, namespace: own", ""), resource("Shop", "name: s, namespace: second", ""), resource("Shop", "name: s, namespace: third", ""))
	for config, want := range map[string]string{"": "own", "  fallbackNamespaces: [first, second, third]\n": "second"} {
		result, err := migrate(t, service(t, shopTwin+config, shelves, orders), generator.MigrateOptions{Report: true}, input...)
		fixture.Must(t, err)
		contains(t, string(result.Output), "spec.store -> Shop/s in "+want)
	}
}

func TestMigrateReportsAllAndPrintsNothing(t *testing.T) {
	shops := strings.Replace(kind("Shop", "Namespaced", "mirrors: {type: array, items: {type: string}}, tier: {type: string}"), "properties: {mirrors", "required: [mirrors], properties: {mirrors", 1)
	docs := list(shelves, shops, kind("Stall", "Cluster", "url: {type: string}"))
	const fields = "fields: [{from: spec.url, to: 'spec.mirrors[0]'}, {drop: spec.url}, {to: spec.tier, default: basic}]"
	dir := service(t, "twins: [{of: Store, kind: Shop, "+fields+"}, {of: Stall, kind: Shop, "+fields+"}]", docs...)
	options, good := generator.MigrateOptions{NamespaceLabel: "team"}, resource("Store", "name: good, labels: {team: a}", "url: u")
	fixture.Equal(t, "the mapped fields", fmt.Sprint(migrated(t, dir, options, good)[0].Object["spec"]), "map[mirrors:[u] tier:basic]")

	result, err := migrate(t, dir, options, good, resource("Store", "name: nowhere", "url: u"), resource("Store", "name: bare, labels: {team: a}", ""),
		resource("Stall", "name: good, labels: {team: a}", "url: v"), resource("Store", "name: odd, labels: {team: A_}", "url: u"),
		resource("Store", "name: taken, labels: {team: a}", "url: u"), resource("Shop", "name: taken, namespace: a", "mirrors: [other]"))
	contains(t, fmt.Sprint(err), "standard input:4: Store/nowhere has no target namespace", "refuse Shop/bare in a: spec.mirrors: Required value",
		"Stall/good and Store/good would collide as Shop/good in a", `invalid namespace "A_"`, "Store/taken would collide with Shop/taken in a")
	fixture.Equal(t, "the output", string(result.Output), "")
	for input, message := range map[string]string{"# nothing": "contains no Kubernetes object", account: "none of the service's kinds"} {
		_, err = migrate(t, dir, options, input)
		contains(t, fmt.Sprint(err), message)
	}
}

const (
	policyList     = "managementPolicies: {type: array, default: ['*'], items: {type: string}}, "
	singlePolicy   = "managementPolicy: {type: string}, "
	deletionPolicy = "deletionPolicy: {type: string, default: Delete}, "
	keeps          = "managementPolicies: [Observe, Create, Update, LateInitialize]"
)

func TestMigrateNeverTurnsAnOrphanIntoADeletion(t *testing.T) {
	const custom = "managementPolicies: {legacy: {ObserveDelete: [Observe, Delete]}}\n"
	for _, c := range []struct{ old, twin, config, spec, want string }{
		{singlePolicy, policyList, "", "managementPolicy: FullControl", "managementPolicies: ['*']"},
		{singlePolicy, policyList, "", "managementPolicy: ObserveOnly", "managementPolicies: [Observe]"},
		{singlePolicy, policyList, "", "managementPolicy: OrphanOnDelete", keeps},
		{singlePolicy, policyList, "", "managementPolicy: ObserveDelete", "!give its list in the config"},
		{singlePolicy, policyList, custom, "managementPolicy: ObserveDelete", "managementPolicies: [Observe, Delete]"},
		{singlePolicy, singlePolicy, "", "managementPolicy: Unheard", "managementPolicy: Unheard"},
		{singlePolicy + policyList, policyList, "", "managementPolicy: ObserveOnly", "managementPolicies: [Observe]"},
		{singlePolicy + policyList, policyList, "", "managementPolicy: ObserveOnly, managementPolicies: [Observe, Delete]", "!disagree"},
		{singlePolicy + deletionPolicy, policyList + deletionPolicy, custom, "managementPolicy: ObserveDelete, deletionPolicy: Orphan", "managementPolicies: [Observe], deletionPolicy: Orphan"},
		{policyList + deletionPolicy, policyList, "", "", "managementPolicies: ['*']"},
		{policyList + deletionPolicy, policyList, "", "deletionPolicy: Orphan", keeps},
		{policyList + deletionPolicy, policyList, "", "deletionPolicy: Orphan, managementPolicies: [Delete, Observe]", "managementPolicies: [Observe]"},
		{policyList + deletionPolicy, policyList, "", "deletionPolicy: Orphan, managementPolicies: []", "managementPolicies: []"},
		{policyList + deletionPolicy, policyList + deletionPolicy, "", "deletionPolicy: Orphan", "deletionPolicy: Orphan, managementPolicies: ['*']"},
		{policyList + "deletionPolicy: {type: string}", policyList, "", "", keeps},
		{policyList + "deletionPolicy: {type: string}", policyList + deletionPolicy, "", "", "deletionPolicy: Orphan, managementPolicies: ['*']"},
		{policyList + deletionPolicy, policyList, "managementPolicies: {supported: [['*'], [Observe]]}\n", "deletionPolicy: Orphan", "!cannot be carried over"},
		{deletionPolicy, "a: {type: string}", "", "deletionPolicy: Orphan", "!deleting the result would not"},
		{deletionPolicy, deletionPolicy, "  fields: [{drop: spec.deletionPolicy}]", "deletionPolicy: Orphan", "!deleting the result would not"},
		{policyList, policyList, "  fields: [{drop: spec.managementPolicies}]", "managementPolicies: [Observe]", "!deleting the result would not"},
		{singlePolicy, singlePolicy, "  fields: [{drop: spec.managementPolicy}]", "managementPolicy: ObserveOnly", "!deleting the result would not"},
		{singlePolicy, singlePolicy, "  fields: [{drop: spec.managementPolicy}]", "managementPolicy: Unheard", "!give its list in the config"},
		{policyList, policyList, "managementPolicies: {}", "managementPolicies: [Observe, Bogus]", "!unsupported managementPolicies; use one of"},
	} {
		dir := service(t, "twins:\n- of: Disk\n  kind: Volume\n"+c.config, kind("Disk", "Cluster", c.old), kind("Volume", "Namespaced", c.twin))
		result, err := migrate(t, dir, generator.MigrateOptions{Namespace: "a"}, resource("Disk", "name: d", c.spec))
		if message, refused := strings.CutPrefix(c.want, "!"); refused {
			contains(t, fmt.Sprint(c, err), "standard input")
			contains(t, fmt.Sprint(err), message)
			continue
		}
		fixture.Must(t, err)
		var want any
		fixture.Must(t, yaml.Unmarshal([]byte("{"+c.want+"}"), &want))
		fixture.Equal(t, fmt.Sprint(c), fixture.Parse(t, result.Output)[0].Object["spec"], want)
	}
}

func TestMigrateConvertsAPolicyInPlace(t *testing.T) {
	dir := service(t, "managementPolicies: {}", kind("Disk", "Cluster", singlePolicy+policyList))
	got := migrated(t, dir, generator.MigrateOptions{}, resource("Disk", "name: old", "managementPolicy: ObserveOnly, managementPolicies: ['*']"),
		resource("Disk", "name: done", "managementPolicy: ObserveOnly, managementPolicies: [Observe]"), resource("Disk", "name: full", "managementPolicy: FullControl"))
	fixture.Equal(t, "the resources", got.Keys(), list("Disk/old"))
	fixture.Equal(t, "its spec", fmt.Sprint(got[0].Object["spec"]), "map[managementPolicies:[Observe]]")
}

// BenchmarkMigrate reads what `kubectl get -o yaml` prints: half originals, half referrers.
func BenchmarkMigrate(b *testing.B) {
	dir := service(b, shopTwin+"managementPolicies: {}", kind("Store", "Cluster", policyList+deletionPolicy+"url: {type: string}"), orders)
	const server = `, uid: 6f1c2b1e-0000-4000-8000-000000000000, resourceVersion: '12345', generation: 1, creationTimestamp: '2026-01-01T00:00:00Z', labels: {team: a},
  annotations: {kubectl.kubernetes.io/last-applied-configuration: '{"apiVersion":"example.com/v1","kind":"Store","metadata":{"name":"s"},"spec":{"url":"https://example.com/charts"}}'}`
	for _, size := range []int{1000, 10_000} {
		var items []string
		for i := range size / 2 {
			items = append(items, resource("Store", fmt.Sprint("name: s", i, server), "url: 'https://example.com/charts'"), resource("Order", fmt.Sprint("name: o", i, ", namespace: a", server), fmt.Sprint("store: s", i)))
		}
		asJSON, err := yaml.YAMLToJSON([]byte("{apiVersion: v1, kind: List, items: [" + strings.Join(items, ", ") + "]}"))
		fixture.Must(b, err)
		input, err := yaml.JSONToYAML(asJSON)
		fixture.Must(b, err)
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				result, err := migrate(b, dir, generator.MigrateOptions{Namespace: "b"}, string(input))
				fixture.Must(b, err)
				fixture.Equal(b, "the results", strings.Count(string(result.Output), "---\n"), size)
			}
		})
	}
}

func TestMigrateHidesNoReferrer(t *testing.T) {
	store, order, options := resource("Store", "name: s", ""), resource("Order", "name: x, namespace: own", "store: s"), generator.MigrateOptions{Namespace: "a"}
	frozen := strings.Replace(orders, "spec: {type: object,", "spec: {type: object, x-kubernetes-validations: [{rule: self == oldSelf, message: frozen}],", 1)
	_, err := migrate(t, service(t, shopTwin, shelves, frozen), options, store, order)
	contains(t, fmt.Sprint(err), "frozen", "recreate it")

	dir := service(t, shopTwin, shelves, strings.Replace(orders, "versions: [", "versions: [{name: v2, served: true, schema: {openAPIV3Schema: {type: object}}}, ", 1))
	_, err = migrate(t, dir, generator.MigrateOptions{Report: true}, store, strings.Replace(order, "/v1", "/v2", 1))
	contains(t, fmt.Sprint(err), "get them as orders.v1.example.com")
	result, _ := migrate(t, dir, generator.MigrateOptions{Report: true}, store)
	contains(t, fmt.Sprint(result.Notes), "the input has no Order")
	options.NamespaceLabel = "taem"
	result, _ = migrate(t, dir, options, store, order, resource("Shop", "name: s, namespace: own", "url: other"))
	contains(t, fmt.Sprint(result.Notes), "finds Shop/s in own, and not the twin of Store/s in a", "has the label taem")
}
