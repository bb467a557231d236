package plan_test

import (
	"strings"
	"testing"

	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

const writes = "create,delete,deletecollection,get,list,patch,update,watch"

func TestAggregatedRolesComeOnRequest(t *testing.T) {
	const readsGlobals = "globals.example.com:get,list,watch "
	p := service{objects: []string{crd("things", "Thing", "Namespaced"), crd("globals", "Global", "Cluster")}}.plan(t)
	fixture.Equal(t, "roles by default", wiring(t, installed(t, p, clusterWide)), []string(nil))

	request := clusterWide
	request.AggregatedRoles = true
	install := installed(t, p, request)
	for _, c := range []struct{ name, builtin, want string }{
		{"view reads", "view", readsGlobals + "things.example.com:get,list,watch"},
		{"edit writes what is namespaced", "edit", readsGlobals + "things.example.com:" + writes},
		{"admin writes all", "admin", "globals.example.com:" + writes + " things.example.com:" + writes},
	} {
		t.Run(c.name, func(t *testing.T) {
			role := fixture.As[rbacv1.ClusterRole](t, install.Get(t, "ClusterRole/app-"+c.builtin))
			fixture.Equal(t, "the rules", ruleTexts(role.Rules), c.want)
			fixture.Equal(t, "the label", role.Labels["rbac.authorization.k8s.io/aggregate-to-"+c.builtin], "true")
		})
	}
}

func TestTheInstallerRoleHasJustWhatAdminLacks(t *testing.T) {
	const bind = "clusterroles.rbac.authorization.k8s.io[cluster-admin]:bind"
	things := crd("things", "Thing", "Namespaced")
	for _, c := range []struct {
		name    string
		service service
		want    string
	}{
		{"nothing for rights that admin has, or for the cluster tier", holding("pods nodes"), ""},
		{"the rights that a Role gives", holding("pods things.example.com", things), "things.example.com"},
		{"the right to manage a custom resource", holding("pods", things, named("example.com/v1", "Thing", "home/t", "")),
			"things.example.com:" + strings.Replace(writes, "deletecollection,", "", 1)},
		{"the right to bind a role beyond admin",
			service{objects: []string{binding("app", "ClusterRole/cluster-admin", us)}}, bind},
		{"but not one within it", service{objects: []string{binding("app", "ClusterRole/edit", us)}}, ""},
		{"what a value can switch on",
			holding("pods", things).with(switchOff + grant("watched", "values.more", "things.example.com")),
			"things.example.com"},
	} {
		t.Run(c.name, func(t *testing.T) {
			request := watchingOwn
			request.InstallerRole = true
			role := installed(t, c.service.plan(t), request).Get(t, "ClusterRole/app-installer.ops")
			fixture.Equal(t, "the rules", ruleTexts(fixture.As[rbacv1.ClusterRole](t, role).Rules), c.want)
		})
	}
}

func TestAnObjectThatAValueEnables(t *testing.T) {
	for initial, want := range map[string][]string{"true": {"ConfigMap/ops/c"}, "false": {}} {
		config := "values: [{path: c, default: " + initial + ", enables: [ConfigMap/c]}]"
		p := service{config: config, objects: []string{configMap("home/c")}}.plan(t)
		fixture.Equal(t, "the objects at "+initial, installed(t, p, watchingOwn).OfKind("ConfigMap").Keys(), want)
	}
}

func TestTheSourcesOwnObjectTakesThePlaceOfAnExtra(t *testing.T) {
	budget := func(app string) string {
		return named("policy/v1", "PodDisruptionBudget", "home/own",
			"spec: {minAvailable: 1, selector: {matchLabels: {app: "+app+"}}}")
	}
	for _, c := range []struct {
		name, object string
		isOwn        bool
	}{
		{"a budget for the controller does", budget("app"), true},
		{"one for other pods does not", budget("other"), false},
	} {
		t.Run(c.name, func(t *testing.T) {
			p := service{objects: []string{c.object}}.plan(t)
			fixture.Equal(t, "it is the source's", !p.Extras.Budget.IsExtra(), c.isOwn)
			fixture.Equal(t, "the budgets by default", installed(t, p, clusterWide).OfKind("PodDisruptionBudget").Keys(),
				[]string{"PodDisruptionBudget/ops/own"})
		})
	}
}

func TestReplicasAreLeftToAnAutoscalerOnlyWhereThereIsOne(t *testing.T) {
	scaler := named("autoscaling/v2", "HorizontalPodAutoscaler", "home/h",
		"spec: {maxReplicas: 3, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: app}}")
	two := []any{int64(2)}
	for _, c := range []struct {
		name, config       string
		cluster, namespace []any
	}{
		{"both scopes have it", "", nil, nil},
		{"a patch deletes it in one", patches(scoped("namespace", "HorizontalPodAutoscaler/h", deletion)), nil, two},
		{"it is off by default", "values: [{path: h, default: false, enables: [HorizontalPodAutoscaler/h]}]", two, two},
	} {
		t.Run(c.name, func(t *testing.T) {
			p := service{config: c.config, objects: []string{scaler}}.plan(t)
			fixture.Equal(t, "cluster scope",
				fixture.At(installed(t, p, clusterWide).Get(t, "Deployment/ops/app"), "spec", "replicas"), c.cluster)
			fixture.Equal(t, "namespace scope",
				fixture.At(installed(t, p, watchingOwn).Get(t, "Deployment/ops/app"), "spec", "replicas"), c.namespace)
		})
	}
}
