package rbac

import (
	"fmt"
	"strings"
	"testing"

	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

// rbacObject returns an object of the RBAC group. Its metadata starts with the name.
func rbacObject(t *testing.T, kind, metadata, fields string) *object.Object {
	t.Helper()
	const form = "{apiVersion: rbac.authorization.k8s.io/v1, kind: %s, metadata: {name: %s}, %s}"
	docs, err := object.Parse("rbac.yaml", fmt.Appendf(nil, form, kind, metadata, fields))
	fixture.Must(t, err)
	return &object.Object{Root: docs[0]}
}

func reading(resource string) string {
	return "rules: [{apiGroups: [''], verbs: [get], resources: [" + resource + "]}]"
}

func namedResources(rules []Rule) string {
	var resources []string
	for _, rule := range rules {
		resources = append(resources, rule.Resources...)
	}
	return strings.Join(resources, " ")
}

func TestWhomABindingBinds(t *testing.T) {
	for _, c := range []struct {
		name, subject string
		want          bool
	}{
		{"an account by its name", "kind: ServiceAccount, name: app, namespace: a", true},
		{"an account without a namespace is beside the binding", "kind: ServiceAccount, name: app", true},
		{"not its namesake elsewhere", "kind: ServiceAccount, name: app, namespace: b", false},
		{"an account as a user", "kind: User, name: 'system:serviceaccount:a:app'", true},
		{"not a user of its name", "kind: User, name: app", false},
		{"the accounts of its namespace", "kind: Group, name: 'system:serviceaccounts:a'", true},
		{"not those of another", "kind: Group, name: 'system:serviceaccounts:ab'", false},
		{"all accounts", "kind: Group, name: 'system:serviceaccounts'", true},
		{"all who are logged in", "kind: Group, name: 'system:authenticated'", true},
	} {
		binding := rbacObject(t, "RoleBinding", "b, namespace: a", "subjects: [{"+c.subject+"}]")
		bindings := NewGraph([]*object.Object{binding}).BindingsOf(Account("a", "app"))
		fixture.Equal(t, c.name, len(bindings) == 1, c.want)
	}
}

func TestWhichRoleABindingMeans(t *testing.T) {
	roles := []*object.Object{
		rbacObject(t, "Role", "reader, namespace: a", reading("pods")),
		rbacObject(t, "Role", "reader, namespace: b", reading("secrets")),
		rbacObject(t, "ClusterRole", "reader", reading("services")),
		rbacObject(t, "ClusterRole", "view", reading("events")),
	}
	for _, c := range []struct{ name, namespace, ref, want string }{
		{"a Role is the one beside it", "b", "kind: Role, name: reader", "secrets"},
		{"a Role elsewhere is unknown", "c", "kind: Role, name: reader", ""},
		{"a ClusterRole is not the Role of its name", "a", "kind: ClusterRole, name: reader", "services"},
		{"a Role is none of Kubernetes' own", "a", "kind: Role, name: cluster-admin", ""},
		{"Kubernetes' own roles are known", "a", "kind: ClusterRole, name: cluster-admin", "*"},
		{"the graph's role takes the place of such a one", "a", "kind: ClusterRole, name: view", "events"},
	} {
		binding := rbacObject(t, "RoleBinding", "b, namespace: "+c.namespace, "roleRef: {"+c.ref+"}")
		got := NewGraph(append([]*object.Object{binding}, roles...)).Bindings[0]
		fixture.Equal(t, c.name, []any{namedResources(got.Rules), got.Known}, []any{c.want, c.want != ""})
	}
}

func TestWhatAnAggregatedRoleGathers(t *testing.T) {
	gathering := func(selectors string) string { return "aggregationRule: {clusterRoleSelectors: [" + selectors + "]}" }
	members := []*object.Object{
		rbacObject(t, "ClusterRole", "a, labels: {to: a}", reading("pods")),
		rbacObject(t, "ClusterRole", "b, labels: {to: b}", reading("secrets")),
		rbacObject(t, "Role", "local, labels: {to: a}", reading("events")),
		rbacObject(t, "ClusterRole", "middle, labels: {to: middle}",
			gathering("{matchLabels: {to: b}}, {matchLabels: {to: top}}")),
	}
	for _, c := range []struct{ name, selectors, want string }{
		{"ClusterRoles with the label, in place of its own rules", "{matchLabels: {to: a}}", "pods"},
		{"what any selector matches, once", "{matchLabels: {to: a}}, " +
			"{matchExpressions: [{key: to, operator: In, values: [a, b]}]}", "pods secrets"},
		{"what a member gathers, even in a circle", "{matchLabels: {to: middle}}", "secrets"},
		{"nothing by a malformed selector", "{matchExpressions: [{key: to, operator: Near}]}", ""},
	} {
		top := rbacObject(t, "ClusterRole", "top, labels: {to: top}", gathering(c.selectors)+", "+reading("nodes"))
		graph := NewGraph(append([]*object.Object{top}, members...))
		fixture.Equal(t, c.name, namedResources(graph.RulesOf(top)), c.want)
		fixture.Equal(t, c.name+": a contributes", graph.Contributes(members[0]), strings.Contains(c.want, "pods"))
	}
}
