package generator_test

import (
	"strings"
	"testing"

	"github.com/bundle-gen/bundle-gen/generator"
	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

var (
	pods    = rule("", "pods", "get")
	secrets = rule("", "secrets", "get")
	leases  = rule("coordination.k8s.io", "leases", "get list create update delete")
)

func TestTiers(t *testing.T) {
	for name, c := range map[string]struct {
		config              string
		rules               []string
		namespaced, cluster []string
		note                string
	}{
		"one rule in both": {
			rules:      list("{apiGroups: [''], resources: [pods, nodes], resourceNames: [x], verbs: [get, patch]}"),
			namespaced: list("/pods[x]:get,patch"), cluster: list("/nodes[x]:get,patch"),
		},
		"own cluster-scoped CRD": {
			rules:      list(rule("example.com", "things globals globals/status", "get")),
			namespaced: list("example.com/things:get"), cluster: list("example.com/globals,globals/status:get"),
		},
		"URLs": {
			rules:      list(pods, "{nonResourceURLs: [/metrics], verbs: [get]}"),
			namespaced: list("/pods:get"), cluster: list("//metrics:get"),
		},
		"several groups": {
			config:     "namespaceScope: {drop: [nodes]}\n",
			rules:      list(rule(" apps", "nodes deployments persistentvolumes", "get")),
			namespaced: list(",apps/deployments:get"), cluster: list(",apps/persistentvolumes:get"),
		},
		"unknown": {
			config:     "resourceScopes: {wides.other.io: Cluster}\n",
			rules:      list(rule("other.io", "wides odds", "get")),
			namespaced: list("other.io/odds:get"), cluster: list("other.io/wides:get"), note: "the scope of odds.other.io is unknown",
		},
		"wildcards": {
			rules:      list(rule("*", "*", "get"), rule("example.com", "*/status */scale", "update")),
			namespaced: list("*/*:get", "example.com/*/status,*/scale:update"),
			cluster:    list("example.com/globals,globals/finalizers,globals/status:get", "example.com/globals/status:update"), note: "wildcard",
		},
		"drop takes subresources": {
			config:     "namespaceScope: {drop: [nodes, globals.example.com, /metrics, tokenreviews, node]}\n",
			rules:      list(rule("", "pods nodes/proxy", "get"), rule("metrics.k8s.io", "nodes", "get"), rule("example.com", "globals/status", "get"), rule("authentication.k8s.io", "tokenreviews", "create"), "{nonResourceURLs: [/metrics, /livez], verbs: [get]}"),
			namespaced: list("/pods:get"), cluster: list("metrics.k8s.io/nodes:get", "//livez:get"), note: "no cluster-wide access to node;",
		},
		"writes on CRDs and webhooks": {
			rules:      list(pods, rule("apiextensions.k8s.io", "customresourcedefinitions", "*"), rule("admissionregistration.k8s.io", "mutatingwebhookconfigurations", "get patch")),
			namespaced: list("/pods:get"),
			cluster: list("apiextensions.k8s.io/customresourcedefinitions:create,delete,deletecollection,get,list,watch",
				"apiextensions.k8s.io/customresourcedefinitions[globals.example.com,things.example.com]:patch,update",
				"admissionregistration.k8s.io/mutatingwebhookconfigurations:get"),
			note: "limits update and patch",
		},
		"a way out of the namespaces": {
			rules:      list(pods, rule("rbac.authorization.k8s.io", "clusterroles", "bind")),
			namespaced: list("/pods:get"), cluster: list("rbac.authorization.k8s.io/clusterroles:bind"), note: "can reach the whole cluster through clusterroles",
		},
		"the use of constraints": {
			rules:      list(rule("security.openshift.io", "securitycontextconstraints", "get use")),
			namespaced: list("security.openshift.io/securitycontextconstraints:use"),
			cluster:    list("security.openshift.io/securitycontextconstraints:get"),
		},
		"dropped constraints": {
			config:     "namespaceScope: {drop: [securitycontextconstraints]}\n",
			rules:      list(rule("", "pods nodes", "get"), rule("security.openshift.io", "securitycontextconstraints", "use")),
			namespaced: list("/pods:get"), cluster: list("/nodes:get"),
		},
		"writes not limited": {
			config:     "namespaceScope: {limitClusterWrites: false}\n",
			rules:      list(pods, rule("apiregistration.k8s.io", "apiservices", "patch")),
			namespaced: list("/pods:get"), cluster: list("apiregistration.k8s.io/apiservices:patch"),
			note: "can reach the whole cluster through apiservices",
		},
	} {
		t.Run(name, func(t *testing.T) {
			dir := service(t, watchEnv+c.config, controller, granted(c.rules...), crd("things", "Thing", "Namespaced"), crd("globals", "Global", "Cluster"))
			install, notes := renderWithNotes(t, dir, inOps())
			fixture.Equal(t, "the Role", rulesOf(t, install, "Role/ops/app"), c.namespaced)
			fixture.Equal(t, "the cluster tier", rulesOf(t, install, "ClusterRole/app-cluster.ops"), c.cluster)
			if contains(t, notes, c.note); c.note == "" && notes != "" {
				t.Errorf("needless notes: %s", notes)
			}
		})
	}
}

func TestRolesAndBindingsInNamespaceScope(t *testing.T) {
	const auditors = "{kind: Group, name: auditors}"
	nodes := rule("", "nodes", "get")
	for name, c := range map[string]struct {
		config string
		docs   []string
		want   []string
	}{
		"every cluster need dropped": {
			"namespaceScope: {drop: [nodes]}\n", list(granted(pods, nodes)),
			list("Role/a/app", "RoleBinding/a/app"),
		},
		"wholly cluster tier": {
			"", list(granted(nodes)),
			list("ClusterRole/app.ops", "ClusterRoleBinding/app.ops"),
		},
		"name taken": {
			"", list(granted(pods), role("home/app", secrets), binding("home/app", "Role/app", ourSubject)),
			list("Role/a/app-watched", "Role/ops/app", "RoleBinding/a/app-watched", "RoleBinding/ops/app"),
		},
		"built-in roles": {
			"", list(binding("app-view", "ClusterRole/view", ourSubject), binding("app-auth", "ClusterRole/system:auth-delegator", ourSubject)),
			list("ClusterRoleBinding/app-auth.ops", "RoleBinding/a/app-view"),
		},
		"outside subject": {
			"", list(role("app", pods, nodes), binding("app", "ClusterRole/app", ourSubject, auditors)),
			list("ClusterRole/app-cluster.ops", "ClusterRole/app.ops", "ClusterRoleBinding/app-cluster.ops", "ClusterRoleBinding/app.ops", "Role/a/app-watched", "RoleBinding/a/app-watched"),
		},
		"only RoleBindings": {
			"", list(role("app", pods, nodes), binding("home/app", "ClusterRole/app", ourSubject)),
			list("Role/ops/app", "RoleBinding/ops/app-namespaced"),
		},
		"unbound": {
			"", list(role("app-reader", pods)),
			list("ClusterRole/app-reader.ops"),
		},
		"default follows, kube-system stays": {
			"", list(role("default/app-reader", pods), binding("kube-system/app", "Role/extension-apiserver-authentication-reader", ourSubject)),
			list("Role/ops/app-reader", "RoleBinding/kube-system/app.ops"),
		},
		"leases by ClusterRole": {
			"", list(granted(leases)),
			list("Role/a/app", "Role/ops/app-leader-election", "RoleBinding/a/app", "RoleBinding/ops/app-leader-election"),
		},
		"leases by cluster-admin": {
			"", list(binding("app", "ClusterRole/cluster-admin", ourSubject)),
			list("Role/ops/app-leader-election", "RoleBinding/a/app", "RoleBinding/ops/app-leader-election"),
		},
		"leases elsewhere": {
			"", list(role("locks/app", leases), binding("locks/app", "Role/app", ourSubject)),
			list("Role/locks/app.ops", "Role/ops/app-leader-election", "RoleBinding/locks/app.ops", "RoleBinding/ops/app-leader-election"),
		},
		"watches its own namespace too": {
			"watch: {env: WATCH, ownNamespace: true}\n", list(granted(pods)),
			list("Role/a/app", "Role/ops/app", "RoleBinding/a/app", "RoleBinding/ops/app"),
		},
	} {
		t.Run(name, func(t *testing.T) {
			if !strings.Contains(c.config, "watch:") {
				c.config += watchEnv
			}
			install := render(t, service(t, c.config, append(c.docs, controller)...), inOps("a"))
			fixture.Equal(t, "roles and bindings", rbacKeys(install), c.want)
			fixture.Equal(t, "dangling references", install.Dangling(), []string(nil))
		})
	}
}

func TestOtherSpellingsOfOurAccount(t *testing.T) {
	dir := service(t, watchEnv, controller, role("app", pods), binding("app", "ClusterRole/app",
		"{kind: User, name: 'system:serviceaccount:home:app'}", "{kind: Group, name: 'system:serviceaccounts:home'}"))
	install := render(t, dir, inOps())
	fixture.Equal(t, "roles and bindings", rbacKeys(install), list("Role/ops/app", "RoleBinding/ops/app"))
	fixture.Equal(t, "subjects", fixture.Strings(install.Get(t, "RoleBinding/ops/app"), "subjects name"), list("app", "system:serviceaccounts:ops"))
	generate(t, dir)
	fixture.Parity(t, "moved by an overlay", overlay(t, dir, "overlays/namespaced", "namespace: ops\n"+follow), install)
}

func TestTheInstallNamespaceGivesLeasesOnly(t *testing.T) {
	install := render(t, service(t, watchEnv, controller, granted(secrets, leases, rule("", "events", "create list"))), inOps("a"))
	fixture.Equal(t, "rules", rulesOf(t, install, "Role/ops/app-leader-election"), list("coordination.k8s.io/leases:create,get,update", "/events:create"))
	if fixture.Can(install.Rules(t, "app", "ops"), "get", "", "secrets") || !fixture.Can(install.Rules(t, "app", "a"), "get", "", "secrets") {
		t.Error("Secrets must be readable in a, and not in ops")
	}
}

func TestNoRoleHoldsADeadRule(t *testing.T) {
	dir := service(t, watchEnv, controller, role("home/own", rule("", "pods nodes namespaces", "get list")))
	fixture.Equal(t, "rules", rulesOf(t, render(t, dir, inOps()), "Role/ops/own"), list("/pods:get,list", "/namespaces:get"))
}

func TestARoleKeepsWhatHoldsThere(t *testing.T) {
	dir := service(t, watchEnv, controller, binding("home/own", "Role/own", ourSubject), role("home/own",
		rule("security.openshift.io", "securitycontextconstraints", "use"),
		rule("", "namespaces/status", "get update"),
		rule("", "namespaces/finalize", "*")))
	install, notes := renderWithNotes(t, dir, inOps())
	fixture.Equal(t, "rules", rulesOf(t, install, "Role/ops/own"),
		list("security.openshift.io/securitycontextconstraints:use", "/namespaces/status:get,update", "/namespaces/finalize:update"))
	fixture.Equal(t, "notes", notes, "")
	found, _ := findings(t, dir, generator.LintOptions{})
	fixture.Equal(t, "findings", ofRules(found, "dead-rule", "unmatched-rule"), []finding{})
	contains(t, explain(t, dir, inOps(), "text"), "securitycontextconstraints.security.openshift.io use ops", "namespaces/status get, update ops")
}

func TestPodsKeepTheirConstraintsWhereverTheyRun(t *testing.T) {
	const group, resource = "security.openshift.io", "securitycontextconstraints"
	dir := service(t, watchEnv+"olm: {}\n", controller, pots, granted(pods, rule(group, resource, "use")))
	install := render(t, dir, inOps("a"))
	for namespace, want := range map[string]bool{"ops": true, "a": true, "elsewhere": false} {
		fixture.Equal(t, "use in "+namespace, fixture.Can(install.Rules(t, "app", namespace), "use", group, resource), want)
	}

	generate(t, dir)
	var bundle fixture.Install
	for _, text := range fixture.Tree(t, dir+"/deploy/olm/manifests") {
		bundle = append(bundle, fixture.Parse(t, []byte(text))...)
	}
	csv := bundle.OfKind("ClusterServiceVersion")[0]
	fixture.Equal(t, "permissions", fixture.Strings(csv, "spec install spec permissions rules verbs"), list("get", "use"))
	fixture.Equal(t, "clusterPermissions", len(fixture.At(csv, "spec", "install", "spec", "clusterPermissions")), 0)
	fixture.Equal(t, "the bundle's Role", fixture.Strings(bundle.OfKind("Role")[0], "rules verbs"), list("use"))
}

func TestWatchSetting(t *testing.T) {
	const key = "Deployment/ops/app"
	for name, c := range map[string]struct {
		config, container    string
		cluster, own, others []string
	}{
		"env absent": {
			watchEnv, "",
			list(), list("WATCH=metadata.namespace"), list("WATCH=a,b"),
		},
		"env set": {
			watchEnv, "env: [{name: WATCH, valueFrom: {fieldRef: {fieldPath: metadata.namespace}}}, {name: B, value: $(WATCH)}]",
			list("WATCH=", "B=$(WATCH)"), list("WATCH=metadata.namespace", "B=$(WATCH)"), list("WATCH=a,b", "B=$(WATCH)"),
		},
		"flag": {
			"watch: {flag: --watch}\n", "args: [--watch, x, --v=1, -watch=z]",
			list("--v=1"), list("--v=1", "--watch=$(POD_NAMESPACE)", "POD_NAMESPACE=metadata.namespace"), list("--v=1", "--watch=a,b"),
		},
		"flags end at --": {
			"watch: {flag: --watch}\n", "args: [--v=1, --, rest]",
			list("--v=1", "--", "rest"), list("--v=1", "--watch=$(POD_NAMESPACE)", "--", "rest", "POD_NAMESPACE=metadata.namespace"), list("--v=1", "--watch=a,b", "--", "rest"),
		},
		"flag fed by a variable": {
			"watch: {flag: --watch}\n", "args: [--watch, $(W)], env: [{name: W, value: x}]",
			list("--watch", "$(W)", "W="), list("--watch", "$(W)", "W=metadata.namespace"), list("--watch", "$(W)", "W=a,b"),
		},
		"other settings": {
			watchEnv + "namespaceScope: {args: [--wide=false, --level, '2'], env: {E: false}}\n", "args: [--wide, run, --level, '1'], env: [{name: E, value: 'true'}]",
			list("--wide", "run", "--level", "1", "E=true"),
			list("run", "--wide=false", "--level", "2", "E=false", "WATCH=metadata.namespace"),
			list("run", "--wide=false", "--level", "2", "E=false", "WATCH=a,b"),
		},
	} {
		t.Run(name, func(t *testing.T) {
			dir := service(t, c.config, deployment("app", "{name: proxy, image: proxy}, {name: manager, image: app, "+c.container+"}"))
			fixture.Equal(t, "cluster scope", settings(t, render(t, dir, clusterWide), key, "manager"), c.cluster)
			fixture.Equal(t, "no list", settings(t, render(t, dir, inOps()), key, "manager"), c.own)
			fixture.Equal(t, "only its own", settings(t, render(t, dir, inOps("ops")), key, "manager"), c.own)
			others := render(t, dir, inOps("a, b,a,"))
			fixture.Equal(t, "a list", settings(t, others, key, "manager"), c.others)
			fixture.Equal(t, "the sidecar", settings(t, others, key, "proxy"), list())
		})
	}
}

func TestEveryWorkloadWithTheSettingGetsIt(t *testing.T) {
	install := render(t, service(t, watchEnv+"controller: app\n", controller,
		deployment("second", "{name: c, image: x, env: [{name: WATCH}]}"), deployment("third", "{name: c, image: x}")), inOps("a"))
	fixture.Equal(t, "the main one", settings(t, install, "Deployment/ops/app", "manager"), list("WATCH=a"))
	fixture.Equal(t, "one with the setting", settings(t, install, "Deployment/ops/second", "c"), list("WATCH=a"))
	fixture.Equal(t, "one without", settings(t, install, "Deployment/ops/third", "c"), list())
}

func TestModesOnOffer(t *testing.T) {
	confined := list(crd("things", "Thing", "Namespaced"), role("home/app", rule("example.com", "things", "list")), binding("home/app", "Role/app", ourSubject))
	for _, c := range []struct {
		config  string
		docs    []string
		options generator.RenderOptions
		refusal string
	}{
		{"", nil, inOps(), "OwnNamespace is not offered by this service, which offers: AllNamespaces;"},
		{watchEnv + "installModes: [OwnNamespace]\n", nil, generator.RenderOptions{InstallScope: "cluster"}, "AllNamespaces is not offered"},
		{watchEnv + "installModes: [OwnNamespace]\n", nil, generator.RenderOptions{}, ""},
		{"watch: {env: W, ownNamespace: true}\ninstallModes: [SingleNamespace]\n", nil, inOps("a"), ""},
		{watchEnv + "installModes: [SingleNamespace]\n", nil, inOps("a", "ops"), "MultiNamespace is not offered"},
		{watchEnv, confined, inOps("a"), "which offers: OwnNamespace;"},
	} {
		_, err := generator.Render(t.Context(), service(t, c.config, append(c.docs, controller)...), c.options)
		if (err == nil) != (c.refusal == "") || err != nil && !strings.Contains(err.Error(), c.refusal) {
			t.Errorf("%q with %+v: got %v, want %q", c.config, c.options, err, c.refusal)
		}
	}
}

func TestAdmissionInNamespaceScope(t *testing.T) {
	install, notes := renderWithNotes(t, fixture.Service(t, "sprawl"), inOps("a"))
	checks := install.Get(t, "ValidatingWebhookConfiguration/mill-checks.ops")
	fixture.Equal(t, "webhooks", fixture.Strings(checks, "webhooks name"), list("stones.mill.example.com"))
	fixture.Equal(t, "scopes", fixture.Strings(checks, "webhooks rules scope"), list("Namespaced"))
	fixture.Equal(t, "selectors", fixture.Strings(checks, "webhooks namespaceSelector matchExpressions key"), list("quiet", "kubernetes.io/metadata.name"))
	fixture.Equal(t, "namespaces", fixture.Strings(checks, "webhooks namespaceSelector matchExpressions values"), list("a", "ops"))
	policy := install.Get(t, "ValidatingAdmissionPolicyBinding/mill-names.ops")
	fixture.Equal(t, "the policy's namespaces", fixture.Strings(policy, "spec matchResources namespaceSelector matchExpressions values"), list("a", "ops"))
	fixture.Equal(t, "the policy's scope", fixture.Strings(policy, "spec matchResources resourceRules scope"), list("Namespaced"))
	contains(t, notes, "leaves out the rule of webhook rivers", "Brake/mill-brake, MutatingWebhookConfiguration/mill-defaults", "belongs to the one install")
	fixture.Equal(t, "dangling references", install.Dangling(), []string(nil))
}

func TestOptionalRoles(t *testing.T) {
	dir := service(t, watchEnv, controller, crd("things", "Thing", "Namespaced"), crd("globals", "Global", "Cluster"),
		granted(pods, rule("", "pods/status", "get update"), rule("example.com", "things", "list")), binding("home/psp", "ClusterRole/outside", ourSubject))
	options := inOps()
	options.AggregatedRoles, options.InstallerRole = true, true
	install := render(t, dir, options)
	fixture.Equal(t, "installer", rulesOf(t, install, "ClusterRole/app-installer.ops"),
		list("/pods/status:update", "example.com/things:list", "rbac.authorization.k8s.io/clusterroles[outside]:bind"))
	fixture.Equal(t, "view", rulesOf(t, install, "ClusterRole/app-view.ops"),
		list("example.com/globals,things:get,list,watch", "example.com/globals/status,things/status:get"))
	fixture.Equal(t, "edit", rulesOf(t, install, "ClusterRole/app-edit.ops"),
		list("example.com/globals:get,list,watch", "example.com/globals/status,things/status:get", "example.com/things:create,delete,deletecollection,get,list,patch,update,watch"))
	fixture.Equal(t, "admin's label", install.Get(t, "ClusterRole/app-admin.ops").GetLabels()["rbac.authorization.k8s.io/aggregate-to-admin"], "true")

	generate(t, dir)
	fixture.Parity(t, "the components", overlay(t, dir, "overlays/namespaced", "namespace: ops\n"+follow+
		"components: [../deploy/kustomize/components/installer-role, ../deploy/kustomize/components/aggregated-roles-namespaced]\n"), install)
	fixture.Parity(t, "the component in cluster scope", overlay(t, dir, "default", "components: [../deploy/kustomize/components/aggregated-roles]\n"),
		render(t, dir, generator.RenderOptions{AggregatedRoles: true}))
}

func TestTheInstallerRoleCoversHooksAndSwitches(t *testing.T) {
	const config = `values: [{path: more, default: false}]
grants:
- name: more
  rules:
  - {apiGroups: [example.com], resources: [things], verbs: [get]}
  - {apiGroups: [example.com], resources: [things], verbs: [list], when: values.more}
`
	hook := strings.Replace(binding("home/early", "Role/late", ourSubject),
		"name: early,", "name: early, annotations: {helm.sh/hook: pre-install},", 1)
	options := inOps()
	options.InstallerRole = true
	install := render(t, service(t, watchEnv+config, controller, role("home/late", pods), hook), options)
	fixture.Equal(t, "installer", rulesOf(t, install, "ClusterRole/app-installer.ops"),
		list("example.com/things:get,list", "rbac.authorization.k8s.io/roles[late]:bind"))
}
