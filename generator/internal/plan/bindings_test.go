package plan_test

import (
	"slices"
	"strings"
	"testing"

	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

// wiring lists each role with its rules, and each binding with its role and its subjects.
func wiring(t *testing.T, install fixture.Install) []string {
	t.Helper()
	var lines []string
	for _, o := range install.OfKind("Role", "ClusterRole") {
		lines = append(lines, strings.TrimSpace(fixture.Key(o)+": "+ruleTexts(fixture.As[rbacv1.Role](t, o).Rules)))
	}
	for _, o := range install.OfKind("RoleBinding", "ClusterRoleBinding") {
		b := fixture.As[rbacv1.RoleBinding](t, o)
		line := fixture.Key(o) + ": " + b.RoleRef.Kind + "/" + b.RoleRef.Name + " to"
		for _, subject := range b.Subjects {
			line += " " + strings.TrimPrefix(subject.Namespace+"/"+subject.Name, "/")
		}
		lines = append(lines, line)
	}
	slices.Sort(lines)
	return lines
}

func TestRolesAndBindingsInClusterScope(t *testing.T) {
	const bound = "ClusterRoleBinding/app: ClusterRole/app to ops/app"
	for _, c := range []struct {
		name    string
		service service
		want    []string
	}{
		{"a role with both tiers is split", holding("pods nodes"), []string{
			"ClusterRole/app-cluster: nodes", "ClusterRole/app: pods",
			"ClusterRoleBinding/app-cluster: ClusterRole/app-cluster to ops/app", bound}},
		{"a role in one tier is not", holding("nodes"), []string{"ClusterRole/app: nodes", bound}},
		{"nor is any without splitRoles", holding("pods nodes").with("splitRoles: false"),
			[]string{"ClusterRole/app: nodes pods", bound}},
		{"nor one that others hold too", holding("pods nodes", binding("audit", "ClusterRole/app", auditors)), []string{
			"ClusterRole/app: nodes pods", bound, "ClusterRoleBinding/audit: ClusterRole/app to auditors"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			fixture.Equal(t, "the objects", wiring(t, installed(t, c.service.plan(t), clusterWide)), c.want)
		})
	}
}

func TestRolesAndBindingsInNamespaceScope(t *testing.T) {
	const (
		converted, convertedBinding = "Role/a/app: pods", "RoleBinding/a/app: Role/app to ops/app"
		tier                        = "ClusterRole/app-cluster.ops: nodes"
		tierBinding                 = "ClusterRoleBinding/app-cluster.ops: ClusterRole/app-cluster.ops to ops/app"
	)
	aggregated := ofRBAC("Role", "app", "aggregationRule: {clusterRoleSelectors: [{matchLabels: {into: app}}]}")
	contributor := strings.Replace(role("part", "pods nodes"), "name: part", "name: part, labels: {into: app}", 1)
	of := func(objects ...string) service { return service{objects: objects} }
	for _, c := range []struct {
		name    string
		service service
		want    []string
	}{
		{"the namespaced tier keeps the source's name", holding("pods nodes"),
			[]string{tier, tierBinding, converted, convertedBinding}},
		{"roles are split here even without splitRoles", holding("pods nodes").with("splitRoles: false"),
			[]string{tier, tierBinding, converted, convertedBinding}},
		{"an emptied cluster tier goes with its binding", holding("pods nodes").with("namespaceScope: {drop: [nodes]}"),
			[]string{converted, convertedBinding}},
		{"a converted role and binding give way to those with their names",
			holding("pods", role("home/app", "secrets"), binding("home/app", "Role/app", us)), []string{
				"Role/a/app-watched: pods", "Role/ops/app: secrets",
				"RoleBinding/a/app-watched: Role/app-watched to ops/app", "RoleBinding/ops/app: Role/app to ops/app"}},
		{"a built-in role is bound where the install watches", of(binding("app", "ClusterRole/view", us)),
			[]string{"RoleBinding/a/app: ClusterRole/view to ops/app"}},
		{"a binding to another outside role stays", of(binding("app", "ClusterRole/system:auth-delegator", us)),
			[]string{"ClusterRoleBinding/app.ops: ClusterRole/system:auth-delegator to ops/app"}},
		{"so does one for an outside subject", of(binding("app", "ClusterRole/view", auditors)),
			[]string{"ClusterRoleBinding/app.ops: ClusterRole/view to auditors"}},
		{"so does an unbound role", of(role("reader", "pods")), []string{"ClusterRole/reader.ops: pods"}},
		{"outside subjects keep a shared role whole",
			of(role("app", "pods nodes"), binding("app", "ClusterRole/app", us, auditors)),
			[]string{
				tier, "ClusterRole/app.ops: nodes pods", tierBinding, "ClusterRoleBinding/app.ops: ClusterRole/app.ops to auditors",
				"Role/a/app-watched: pods", "RoleBinding/a/app-watched: Role/app-watched to ops/app"}},
		{"the group of the install's accounts is no outside subject",
			of(role("app", "pods"), binding("app", "ClusterRole/app", "{kind: Group, name: 'system:serviceaccounts:home'}")),
			[]string{converted, "RoleBinding/a/app: Role/app to system:serviceaccounts:ops"}},
		{"an aggregated role gives tiers of what the bundle contributes",
			of(aggregated, contributor, binding("app", "ClusterRole/app", us)),
			[]string{
				tier, "ClusterRole/part.ops: nodes pods", tierBinding,
				"Role/a/app-watched: pods", "RoleBinding/a/app: Role/app-watched to ops/app"}},
		{"if that is nothing, it is bound where the install watches", of(aggregated, binding("app", "ClusterRole/app", us)),
			[]string{"ClusterRole/app.ops:", "RoleBinding/a/app: ClusterRole/app.ops to ops/app"}},
		{"a RoleBinding to our ClusterRole gets a Role beside it, and a new name",
			of(role("own", "pods nodes"), binding("home/own", "ClusterRole/own", us)),
			[]string{"Role/ops/own: pods", "RoleBinding/ops/own-namespaced: Role/own to ops/app"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			fixture.Equal(t, "the objects", wiring(t, installed(t, c.service.plan(t), watching("a"))), c.want)
		})
	}
}
