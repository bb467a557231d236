package generator_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/bundle-gen/bundle-gen/generator"
	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

// kind returns a CRD whose spec has the properties.
func kind(name, scope, properties string) string {
	return withSchema(crd(strings.ToLower(name)+"s", name, scope), "{status: {type: object, properties: {ready: {type: boolean}}}, spec: {type: object, properties: {"+properties+"}}}")
}

var (
	shelves = kind("Store", "Cluster", "url: {type: string}")
	orders  = kind("Order", "Namespaced", "store: {type: string}, count: {type: integer}, more: {type: array, items: {type: object, properties: {name: {type: string}}}}")
)

const shopTwin = "twins:\n- of: Store\n  kind: Shop\n  references: [{kind: Order, field: spec.store}, {kind: Order, field: 'spec.more[].name'}]\n"

func TestATwinMakesATenantInstallPossible(t *testing.T) {
	rights := granted(rule("example.com", "stores stores/status orders", "get list"), "{apiGroups: [example.com], resources: [stores], resourceNames: [main], verbs: [update]}")
	before := service(t, watchEnv, controller, shelves, orders, rights)
	for _, more := range []string{"", "tiers: {app: cluster}\n"} {
		dir := service(t, watchEnv+more+"namespaceScope: {drop: [stores, orders]}\n"+shopTwin, controller, shelves, orders, rights)
		install := render(t, dir, inOps())
		fixture.Equal(t, "cluster-wide rights", len(install.OfKind("ClusterRole", "ClusterRoleBinding")), 0)
		contains(t, fmt.Sprint(rulesOf(t, install, "Role/ops/app")), "example.com/shops,shops/status:get,list", "example.com/shops[main]:update")

		original, twin := install.Get(t, "CustomResourceDefinition/stores.example.com"), install.Get(t, "CustomResourceDefinition/shops.example.com")
		fixture.Equal(t, "the scope", fixture.Strings(twin, "spec scope"), list("Namespaced"))
		fixture.Equal(t, "the schema", fixture.At(twin, "spec", "versions", "schema"), fixture.At(original, "spec", "versions", "schema"))
		fixture.Equal(t, "the warnings", fmt.Sprint(fixture.Strings(twin, "spec versions deprecationWarning"), fixture.Strings(original, "spec versions deprecationWarning")),
			"[] [Store is deprecated; use the namespaced Shop (shops.example.com)]")
		contains(t, fmt.Sprint(install.Get(t, "CustomResourceDefinition/orders.example.com")), "storeNamespace:map[description:The namespace of the Shop that store names. If empty, the Shop is looked for in this Order's own namespace.", "namespace:map[description")

		text, failed := diff(t, before, dir, generator.DiffOptions{})
		fixture.Equal(t, text, failed, false)
	}
	dir := service(t, watchEnv+shopTwin+"  fallbackNamespaces: [default, shared]\n", controller, shelves, orders, rights)
	contains(t, fmt.Sprint(render(t, dir, inOps()).Get(t, "CustomResourceDefinition/orders.example.com")), "looked for in default, then shared.")
	contains(t, explain(t, dir, inOps(), "text"), "Store has the namespaced twin Shop", "bundle-gen.yaml:6")
}

func TestMirroredRightsGrantNothingNew(t *testing.T) {
	dead := rule("example.com", "stores", "delete")
	dir := service(t, "twins: [{of: Store, kind: Shop, group: other.example.com}]", controller, shelves, granted(rule("example.com", "*", "get")),
		role("home/own", dead), binding("home/own", "Role/own", ourSubject), role("local", dead), binding("home/local", "ClusterRole/local", ourSubject))
	held := render(t, dir, clusterWide).Rules(t, "app", "ops")
	for question, want := range map[string]bool{"get shops": true, "get shops/status": true, "get others": false, "delete shops": false} {
		verb, resource, _ := strings.Cut(question, " ")
		fixture.Equal(t, question, fixture.Can(held, verb, "other.example.com", resource), want)
	}
}

func TestBadTwins(t *testing.T) {
	for config, messages := range map[string][]string{
		"[{of: Order, kind: A}, {of: Stores, kind: B}]": {"bundle-gen.yaml:4: twin of Order: Order is namespaced already", `did you mean "Store"?`},
		"[{of: Store}]":                       {"a kind or a group of its own"},
		"[{of: Store, kind: Store}]":          {"another kind or group"},
		"[{of: Store, group: m.example.com}]": {"`kubectl get stores` would show only one", "allowHiding"},
		"[{of: Store, kind: Shop, group: m.example.com, shortNames: store}]": {"`kubectl get store`"},
		"[{of: Store, kind: Shop, plural: orders, allowHiding: true}]":       {"share the name orders in one group"},
		"[{of: Store, kind: Shop}, {of: Store, kind: Stall}]":                {"has a twin already"},
		"[{of: Store, kind: Shop, references: [{kind: Order, field: spec.stor}, {kind: Order, field: spec.count}, {kind: Gone, field: spec.a}]}]": {
			`Order has no field spec.stor; did you mean "spec.store"?`, "spec.count of Order is not a string", "no CRD of the kind Gone"},
		"[{of: Store, kind: Shop, references: [{kind: Order, field: spec.store, namespaceField: spec.count}]}]":                                               {"which is not a string"},
		"[{of: Store, kind: Shop, references: [{kind: Order, field: spec.store, namespaceField: spec.a.b}]}]":                                                 {"cannot be the namespace field"},
		"[{of: Store, kind: Shop, fields: [{to: spec.a}, {to: metadata.name, default: a}]}]":                                                                  {"`to` with `from` or `default`", "cannot change"},
		"[{of: Store, kind: Shop, references: [{kind: Order, field: spec.a, namespaceField: spec.n}, {kind: Order, field: spec.b, namespaceField: spec.n}]}]": {"its own namespaceField"},
		"[]\nmanagementPolicies: {legacy: {ObserveOnly: ['*']}}":                                                                                              {"always means [Observe]"},
		"[]\nmanagementPolicies: {supported: [[Observ]]}":                                                                                                     {`did you mean "Observe"?`},
	} {
		failsCleanly(t, service(t, "twins: "+config, shelves, orders), messages...)
	}
	generate(t, service(t, "twins: [{of: Store, group: m.example.com, allowHiding: true}]", shelves))
	failsCleanly(t, service(t, "managementPolicies: {supported: [[Observe]]}", kind("Disk", "Cluster", policyList)), `for its default: unsupported managementPolicies ["*"]`)
}

func TestThePrintedGoGivesTheSameCRDs(t *testing.T) {
	source := strings.ReplaceAll(`// +groupName=example.com
package v1

import meta "k8s.io/apimachinery/pkg/apis/meta/v1"

// +kubebuilder:object:root=true
// +kubebuilder:resource:scope=Cluster,categories=all
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name="Of",type=string,JSONPath=".spec.ref.name"

// Store sells.
type Store struct {
	meta.TypeMeta   ~json:",inline"~
	meta.ObjectMeta ~json:"metadata,omitempty"~
	// +optional
	Spec Link ~json:"spec"~
}

type Order struct {
	meta.TypeMeta   ~json:",inline"~
	meta.ObjectMeta ~json:"metadata,omitempty"~
	Spec OrderSpec ~json:"spec"~
}

type Link struct {
	URL string ~json:"url"~
}

type OrderSpec struct {
	Refs []Ref ~json:"refs"~
}

type Ref struct {
	Name string ~json:"name"~
`, "~", "`")
	dir := fixture.Folder(t, map[string]string{"v1/types.go": source + "}\n",
		"bundle-gen.yaml": "apiVersion: bundle-gen/v1\nname: app\nimage: a\nsources: {go: ./v1}\ncrds: {stripDescriptions: true}\n" +
			"twins: [{of: Store, kind: Shop, shortNames: [sh], references: [{kind: Order, field: 'spec.refs[].name'}]}]"})
	before, notes := renderWithNotes(t, dir, clusterWide)
	contains(t, notes, "types.go:12: the controller needs Go types", "add this to Ref:")
	code := regexp.MustCompile(`(?s)deep copies:\n(.*\n}\n).*to Ref:\n(.*?omitempty".\n)`).FindStringSubmatch(notes)
	fixture.Write(t, dir+"/v1/types.go", source+code[2]+"}\n"+code[1])
	after, notes := renderWithNotes(t, dir, clusterWide)
	fixture.Parity(t, "with the Go added", after, before)
	fixture.Equal(t, notes, strings.Contains(notes, "needs Go"), false)
}
