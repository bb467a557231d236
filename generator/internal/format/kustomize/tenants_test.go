package kustomize_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

// crossing are objects whose references lead from one part to the other.
const crossing = `---
{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: urgent}, value: 10}
---
{apiVersion: batch/v1, kind: CronJob, metadata: {name: sweep, namespace: home},
 spec: {schedule: "@daily", jobTemplate: {spec: {template: {spec: {restartPolicy: Never, priorityClassName: urgent,
  serviceAccountName: app, containers: [{name: sweep, image: "example.com/sweep:1"}]}}}}}}
---
{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: plugins},
 aggregationRule: {clusterRoleSelectors: [{matchLabels: {plugin: app}}]}}
---
{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRoleBinding, metadata: {name: plugins},
 roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: plugins},
 subjects: [{kind: ServiceAccount, name: app, namespace: home}]}
---
{apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {name: auth, namespace: kube-system},
 roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: extension-apiserver-authentication-reader},
 subjects: [{kind: ServiceAccount, name: app, namespace: home}]}
`

const namedTenants = `overlays:
  ops-admin: {namespace: ops, watchNamespace: [b, c], parts: [cluster]}
  ops-tenant: {namespace: ops, watchNamespace: [b, c], parts: [controller]}
  ops-whole: {namespace: ops, watchNamespace: [b, c], parts: [cluster, controller]}
  ops-crds: {namespace: ops, watchNamespace: [b, c], parts: [crds]}
  home-admin: {watchNamespace: [d], parts: [cluster]}
  home-tenant: {watchNamespace: [d], parts: [controller]}
  home-whole: {watchNamespace: [d], parts: [cluster, controller]}
`

// tenant is a pair of overlays, each on a folder of the bundle and with the same settings.
type tenant struct{ admin, tenant, whole, settings string }

func fixedTenant(settings string) tenant {
	return tenant{"admin", "tenant", "namespaced", settings}
}

func namedTenant(name, settings string) tenant {
	return tenant{name + "-admin", name + "-tenant", name + "-whole", settings}
}

func TestTenantsBuildInOneParent(t *testing.T) {
	s := generated(t, watches+namedTenants, crossing)
	a, b := fixedTenant("namespace: a\n"+follows), fixedTenant("namespace: team-b\n"+follows)
	for name, tenants := range map[string][]tenant{
		"one tenant":                        {a},
		"three tenants":                     {a, b, fixedTenant("namespace: team-c\n" + follows)},
		"the same prefix":                   {fixedTenant(moved), fixedTenant("namespace: a\nnamePrefix: a-\n" + follows)},
		"a prefix, and none":                {a, fixedTenant(moved)},
		"two in one namespace":              {a, fixedTenant("namespace: a\nnamePrefix: x-\n" + follows)},
		"one in the service's namespace":    {a, fixedTenant("namespace: home\n" + follows)},
		"one with the overlays as they are": {a, fixedTenant("")},
		"named overlays":                    {namedTenant("ops", ""), namedTenant("home", ""), a},
		"named overlays with a prefix":      {namedTenant("ops", "namePrefix: x-\n"+follows), namedTenant("home", "")},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var admins, controllers []string
			var want fixture.Install
			for i, tenant := range tenants {
				overlay := func(on string) (string, fixture.Install) {
					folder := fmt.Sprint(name, i, on)
					install, err := s.buildOwn(t, folder, "resources: [../out/overlays/"+on+"]\n"+tenant.settings)
					fixture.Must(t, err)
					return "../" + folder, install
				}
				admin, _ := overlay(tenant.admin)
				controller, _ := overlay(tenant.tenant)
				_, whole := overlay(tenant.whole)
				admins, controllers = append(admins, admin), append(controllers, controller)
				want = append(want, whole.Without("CustomResourceDefinition", "Namespace")...)
			}
			parent := func(folders ...string) fixture.Install {
				install, err := s.buildOwn(t, name, "resources: ["+`"`+strings.Join(folders, `", "`)+`"`+"]")
				fixture.Must(t, err)
				return install
			}
			fixture.Parity(t, "all overlays", parent(slices.Concat(admins, controllers)...), want)
			fixture.Parity(t, "a parent for each part", slices.Concat(parent(admins...), parent(controllers...)), want)
		})
	}
}

func TestWhatAParentMayHoldBesideTenants(t *testing.T) {
	s := generated(t, watches+"keepNames: [PriorityClass/urgent, ServiceAccount/app]\n"+namedTenants, crossing)
	const ownBinding = `{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRoleBinding, metadata: {name: mine},
 roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: view},
 subjects: [{kind: ServiceAccount, name: app, namespace: home}]}`
	fixture.Write(t, string(s)+"/mine/binding.yaml", ownBinding)
	for folder, text := range map[string]string{
		"a-admin":  "resources: [../out/overlays/admin]\n" + moved,
		"a-tenant": "resources: [../out/overlays/tenant]\n" + moved,
		"b-tenant": "resources: [../out/overlays/tenant]\nnamespace: b\n" + follows,
		"mine":     "resources: [../out/overlays/tenant, binding.yaml]\nnamespace: c\n" + follows,
		"inner":    "resources: [../out/overlays/admin]\n" + follows,
		"outer":    "resources: [../inner]\nnamespace: d\n" + follows,
	} {
		fixture.Write(t, string(s)+"/"+folder+"/kustomization.yaml", text)
	}
	for _, c := range []struct{ name, resources, kind, path, want string }{
		{"an object that all share is the admin's alone", "../a-admin, ../a-tenant, ../b-tenant",
			"PriorityClass", "metadata name", "urgent"},
		{"a kept name stays in the other part's references", "../a-admin, ../b-tenant",
			"ClusterRoleBinding", "subjects name", "app"},
		{"a user's own binding goes to the account of its overlay", "../mine, ../b-tenant",
			"ClusterRoleBinding", "subjects namespace", "c"},
		{"an overlay may stand on one that follows", "../outer, ../b-tenant",
			"ClusterRoleBinding", "subjects namespace", "d"},
		{"the whole install in the service's namespace keeps its account", "../out/overlays/namespaced, ../b-tenant",
			"ClusterRoleBinding", "subjects namespace", "home"},
		{"each of three parts may have an overlay",
			"../out/overlays/ops-crds, ../out/overlays/ops-admin, ../out/overlays/ops-tenant",
			"Deployment", "metadata namespace", "ops"},
	} {
		install, err := s.buildOwn(t, "parent", "resources: ["+c.resources+"]")
		if err != nil {
			t.Errorf("%s: %v", c.name, err)
			continue
		}
		fixture.Equal(t, c.name, texts(install, c.kind, c.path), c.want)
	}
}
