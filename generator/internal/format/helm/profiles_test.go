package helm_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

const (
	pots = `{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: pots.example.com},
 spec: {group: example.com, scope: Namespaced, names: {kind: Pot, plural: pots}, versions: [{name: v1, served: true, storage: true}]}}`
	// rights give each tenant a Role for pots, and a cluster part for nodes.
	rights = `{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: app},
 rules: [{apiGroups: [example.com], resources: [pots], verbs: [list]}, {apiGroups: [""], resources: [nodes], verbs: [get]}]}
---
{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRoleBinding, metadata: {name: app},
 roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: app}, subjects: [{kind: ServiceAccount, name: app, namespace: home}]}`
	priority   = `{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: urgent}, value: 1000000}`
	apiService = `{apiVersion: v1, kind: Service, metadata: {name: api, namespace: home}, spec: {selector: {app: app}, ports: [{port: 443}]}}
---
{apiVersion: apiregistration.k8s.io/v1, kind: APIService, metadata: {name: v1.metrics.example.com},
 spec: {group: metrics.example.com, version: v1, groupPriorityMinimum: 1, versionPriority: 1, service: {name: api, namespace: home}}}`
)

func sorted(installs ...fixture.Install) fixture.Install {
	all := slices.Concat(installs...)
	slices.SortFunc(all, func(a, b fixture.Object) int { return strings.Compare(fixture.Key(a), fixture.Key(b)) })
	return all
}

func TestAProfileIsItsSwitches(t *testing.T) {
	const forTenant = "installScope: namespace, crds: {enabled: false}, controller: {enabled: false}, rbac: {installerRole: true}, "
	const crds = "clusterResources: {enabled: false}, controller: {enabled: false}"
	const tenant = "installScope: namespace, crds: {enabled: false}, clusterResources: {enabled: false}"
	render := chartOf(t, "", pots, rights).renderer(t)
	for values, releases := range map[string][]string{
		"profile: full":   {""},
		"profile: crds":   {crds},
		"profile: admin":  {crds},
		"profile: tenant": {tenant},

		"profile: tenant, watchNamespace: [a, b]":       {tenant + ", watchNamespace: [a, b]"},
		"profile: tenant, controller: {enabled: false}": nil,

		"profile: admin, tenants: [{namespace: a}], clusterResources: {enabled: false}": {crds},
		"profile: admin, tenants: [{namespace: a}], crds: {enabled: false}":             {forTenant + "namespaceOverride: a"},
		"profile: admin, tenants: [{namespace: 1, fullnameOverride: x, serviceAccountName: z, watchNamespace: 'c,d'}, {namespace: b}]": {
			crds,
			forTenant + "namespaceOverride: 1, fullnameOverride: x, serviceAccount: {name: z}, watchNamespace: [c, d]",
			forTenant + "namespaceOverride: b",
		},
	} {
		var want fixture.Install
		for _, release := range releases {
			want = append(want, render(t, release)...)
		}
		fixture.Equal(t, values, sorted(render(t, values)), sorted(want))
	}
}

func TestInstallersAreBoundWhereTheTenantInstalls(t *testing.T) {
	install := chartOf(t, "", pots, rights).renderer(t)(t, `profile: admin, tenants: [{namespace: b},
{namespace: a, watchNamespace: [c], installers: [{kind: Group, name: "x: {{ y }}"}, {kind: ServiceAccount, name: ci}]}]`)
	bindings := install.OfKind("RoleBinding")
	fixture.Equal(t, "the bindings", bindings.Keys(), []string{"RoleBinding/a/app-installer.a", "RoleBinding/c/app-installer.a"})
	for _, binding := range bindings {
		fixture.Equal(t, "the role", fixture.Strings(binding, "roleRef name"), []string{"app-installer.a"})
		fixture.Equal(t, "the subjects", fixture.Strings(binding, "subjects name"), []string{"x: {{ y }}", "ci"})
		fixture.Equal(t, "the account's namespace", fixture.Strings(binding, "subjects namespace"), []string{"a"})
	}
	install.Get(t, "ClusterRole/app-installer.a")
}

func TestTenantsShareAnObjectThatKeepsItsName(t *testing.T) {
	render := chartOf(t, "keepNames: [PriorityClass/urgent]", priority).renderer(t)
	install := render(t, "profile: admin, tenants: [{namespace: a}, {namespace: b}]")
	fixture.Equal(t, "the classes", install.OfKind("PriorityClass").Keys(), []string{"PriorityClass/urgent"})
}

func TestSlipsAreRefused(t *testing.T) {
	const admin = "profile: admin, tenants: "
	const ownAndSingle = "installModes: [OwnNamespace, SingleNamespace]"
	for _, each := range []struct{ config, object, values, want string }{
		{"", pots, admin + "[{namespace: a}, {namespace: b}, {namespace: a}]", "lists the namespace a twice"},
		{"", pots, admin + "[{namespace: a}, {namespace: b, watchNamespace: [a]}]", "a watched twice, by the tenants a and b"},
		{"", pots, admin + "[{namespace: ''}]", "has an empty namespace"},
		{"", pots, admin + "[{namespace: Team}]", `invalid namespace "Team"`},
		{"", pots, admin + "[{namespace: ops, installers: [{kind: User, name: u}]}]", "install it in a namespace of your own"},
		{"", pots, admin + "[{namespace: a, installers: [{kind: ServiceAccount, name: ci/x}]}]", `the invalid name "ci/x"`},
		{"", pots, admin + "[{namespace: a, installers: [{kind: Group, name: ''}]}]", `the invalid name ""`},
		{"", pots, "tenants: [{namespace: a}]", `an admin sets it to "admin"`},
		{"", pots, "profile: admin, watchNamespace: a", "move it into that tenant's entry"},
		{"", pots, "profile: admin, namespaceOverride: a", "list that namespace in tenants"},
		{"", pots, "profile: crds, extraObjects: [{kind: ConfigMap}]", "which the profile crds does not install"},
		{"", pots, "profile: tenant, crds: {adopt: true}", "the profile tenant installs no CRDs"},
		{"", apiService, admin + "[{namespace: a}, {namespace: b}]", "APIService/v1.metrics.example.com"},
		{ownAndSingle, pots, "profile: tenant, installScope: cluster", "a tenant installs in namespace scope"},
		{ownAndSingle, pots, admin + "[{namespace: a, watchNamespace: [b, c]}]", "MultiNamespace is not offered"},
		{"chart: {names: release}", pots, admin + "[{namespace: a}]", "the tenant a needs a fullnameOverride"},
		{"keepNames: [ServiceAccount/app]", pots, admin + "[{namespace: a, serviceAccountName: b}]", "account cannot be named"},
	} {
		_, err := chartOf(t, each.config, each.object).trier(t)(t, each.values)
		if !strings.Contains(fmt.Sprint(err), each.want) {
			t.Errorf("%s: got %v, want %q", each.values, err, each.want)
		}
	}
}

func TestAnAdminNeedsNoWatchListOfTheirOwn(t *testing.T) {
	render := chartOf(t, "installModes: [SingleNamespace]", pots, rights).renderer(t)
	render(t, "profile: admin, tenants: [{namespace: a, watchNamespace: b}]").Get(t, "ClusterRole/app-installer.a")
}

func TestOwnValuesKeepThePathsOfTheProfiles(t *testing.T) {
	own := chartOf(t, "values: [{path: profile, default: small, env: PROFILE}]", pots)
	deployment := own.renderer(t)(t, "profile: admin").Get(t, "Deployment/ops/app")
	fixture.Equal(t, "the variable is set", slices.Contains(fixture.Strings(deployment, "spec template spec containers env value"), "admin"), true)

	below := chartOf(t, "values: [{path: tenants.limit, default: '1', env: LIMIT}]", pots)
	fixture.Equal(t, "the chart has profiles", decoded(t, below["values.yaml"])["profile"], nil)

	moved := chartOf(t, "values: [{path: profile, default: small, env: PROFILE}, {path: install.as, renames: profile}]", pots)
	fixture.Equal(t, "the objects", moved.renderer(t)(t, "install: {as: crds}").Keys(), []string{"CustomResourceDefinition/pots.example.com"})
}

func TestATenantsOwnNamespaceCountsWhereItIsAlwaysWatched(t *testing.T) {
	c, err := tryChartWith(t, "watch: {env: WATCH, ownNamespace: true}", "")
	fixture.Must(t, err)
	_, err = c.trier(t)(t, "profile: admin, tenants: [{namespace: a, watchNamespace: c}, {namespace: b, watchNamespace: a}]")
	fixture.Equal(t, "it is refused", strings.Contains(fmt.Sprint(err), "namespace a watched twice"), true)
}
