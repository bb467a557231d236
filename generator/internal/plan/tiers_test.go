package plan_test

import (
	"testing"

	"github.com/bundle-gen/bundle-gen/generator/internal/config/offer"
	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

func TestWhereEachModeGrantsTheNamespacedTier(t *testing.T) {
	const watchesOwn = "watch: {env: WATCH, ownNamespace: true}"
	for _, c := range []struct {
		name, config string
		request      offer.Request
		want         held
	}{
		{"cluster scope grants it everywhere", "", clusterWide, held{"*": "nodes pods"}},
		{"no list means the install namespace", "", watchingOwn, held{"*": "nodes", "ops": "pods"}},
		{"another namespace takes its place", "", watching("a"), held{"*": "nodes", "a": "pods"}},
		{"each of several gets it", "", watching("a", "b", "ops"), held{"*": "nodes", "a": "pods", "b": "pods", "ops": "pods"}},
		{"a binary that watches its own namespace gets it there too", watchesOwn, watching("a"),
			held{"*": "nodes", "a": "pods", "ops": "pods"}},
		{"and only once", watchesOwn, watching("a", "ops"), held{"*": "nodes", "a": "pods", "ops": "pods"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			p := holding("pods nodes").with(c.config).plan(t)
			fixture.Equal(t, "the rights", heldIn(t, installed(t, p, c.request)), c.want)
		})
	}
}

func TestWhichTierARuleFallsIn(t *testing.T) {
	things, globals := crd("things", "Thing", "Namespaced"), crd("globals", "Global", "Cluster")
	for _, c := range []struct {
		name    string
		service service
		want    held
		notes   string
	}{
		{"a URL is cluster-wide", holding("pods /metrics"), held{"*": "/metrics", "a": "pods"}, ""},
		{"a subresource goes with its resource", holding("pods/log nodes/status"), held{"*": "nodes/status", "a": "pods/log"}, ""},
		{"rights on Namespaces are cluster-wide", holding("pods namespaces"), held{"*": "namespaces", "a": "pods"}, ""},
		{"the bundle's CRDs say their scope", holding("things.example.com globals.example.com", things, globals),
			held{"*": "globals.example.com", "a": "things.example.com"}, ""},
		{"an unknown resource counts as namespaced", holding("gizmos.acme.io"), held{"a": "gizmos.acme.io"}, "unknown-scope"},
		{"resourceScopes covers the groups below one", holding("gizmos.x.acme.io").with(`resourceScopes: {"*.acme.io": Cluster}`),
			held{"*": "gizmos.x.acme.io"}, ""},
		{"a wildcard stays namespaced, but for the bundle's own kinds", holding("*.example.com", things, globals),
			held{"*": "globals.example.com globals/finalizers.example.com", "a": "*.example.com"}, "wildcard-tier"},

		{"tiers can keep all cluster-wide", holding("pods nodes").with("tiers: {app: cluster}"),
			held{"*": "nodes pods"}, "cluster-tier-kept"},
		{"tiers can keep only what holds in a Role", holding("pods nodes namespaces").with("tiers: {app: namespaced}"),
			held{"a": "namespaces pods"}, "dead-rules-dropped"},
		{"tiers can keep nothing", holding("pods nodes").with("tiers: {app: none}"), held{}, ""},
		{"a tier for no role draws a note", holding("pods").with("tiers: {ap: none}"), held{"a": "pods"}, "unused-tier"},
	} {
		t.Run(c.name, func(t *testing.T) {
			p := c.service.plan(t)
			fixture.Equal(t, "the rights", heldIn(t, installed(t, p, watching("a"))), c.want)
			checkNotes(t, p, c.notes)
		})
	}
}

func TestNamespaceScopeNarrowsTheClusterTier(t *testing.T) {
	const (
		hooks = "validatingwebhookconfigurations.admissionregistration.k8s.io"
		crds  = "customresourcedefinitions.apiextensions.k8s.io"
	)
	things := crd("things", "Thing", "Namespaced")
	for _, c := range []struct {
		name, rules, config string
		objects             []string
		want, notes         string
	}{
		{"drop takes subresources with their resource", "/metrics nodes nodes/status", "drop: [nodes]", nil, "/metrics", ""},
		{"drop can take a subresource alone", "nodes nodes/proxy", "drop: [nodes/proxy]", nil, "nodes", ""},
		{"drop can take a URL", "/metrics nodes", "drop: [/metrics]", nil, "nodes", ""},
		{"a drop of nothing that is granted draws a note", "nodes", "drop: [namespaces]", nil, "nodes", "unused-drop"},
		{"writes on CRDs are limited to the bundle's own", crds + ":get,update", "", []string{things},
			crds + " " + crds + "[things.example.com]:update", "limited-writes"},
		{"a limited write follows the suffixed name", hooks + ":patch", "", []string{webhooks(hook("pods"))},
			hooks + "[hooks.ops]:patch", "limited-writes"},
		{"a write goes if the bundle has no such object", hooks + ":get,patch", "", nil, hooks, "limited-writes"},
		{"or if namespace scope leaves that out", hooks + ":get,patch", "", []string{webhooks(hook("nodes"))},
			hooks, "cluster-webhook-rule limited-writes"},
		{"the limit can be lifted", crds + ":update", "limitClusterWrites: false", []string{things}, crds + ":update",
			"tenant-escape"},
		{"another way out stays, with a note", "nodes/proxy", "", nil, "nodes/proxy", "tenant-escape"},
	} {
		t.Run(c.name, func(t *testing.T) {
			p := holding(c.rules, c.objects...).with("namespaceScope: {" + c.config + "}").plan(t)
			fixture.Equal(t, "namespace scope", heldIn(t, installed(t, p, watchingOwn)), held{"*": c.want})
			fixture.Equal(t, "cluster scope", heldIn(t, installed(t, p, clusterWide)), held{"*": c.rules})
			checkNotes(t, p, c.notes)
		})
	}
}

func TestWhatHoldsInARole(t *testing.T) {
	const roles = "clusterroles.rbac.authorization.k8s.io"
	for _, c := range []struct{ name, rule, want string }{
		{"a cluster-scoped resource does not", "nodes", "pods"},
		{"its own Namespace can be read, but not listed", "namespaces:get,list", "namespaces pods"},
		{"every verb stands for those that hold", "namespaces:'*'", "namespaces:delete,get,patch,update pods"},
		{"a ClusterRole can be bound there", roles + ":bind,get", roles + ":bind pods"},
		{"a verb that Kubernetes does not define may be checked there", "nodes:get,drain", "nodes:drain pods"},
	} {
		t.Run(c.name, func(t *testing.T) {
			p := service{objects: []string{role("home/own", "pods "+c.rule), binding("home/own", "Role/own", us)}}.plan(t)
			fixture.Equal(t, "the rights", heldIn(t, installed(t, p, watchingOwn)), held{"ops": c.want})
		})
	}
}

func TestWhatTheInstallNamespaceKeepsWhileOthersAreWatched(t *testing.T) {
	const (
		leases      = "leases.coordination.k8s.io:create,get,update"
		constraints = "securitycontextconstraints.security.openshift.io:use"
	)
	leasesIn := func(namespace string) []string {
		return []string{role(namespace+"/elect", leases), binding(namespace+"/elect", "Role/elect", us)}
	}
	for _, c := range []struct {
		name    string
		service service
		want    held
		notes   string
	}{
		{"leases and events, if only a ClusterRole has them", holding("pods events:create " + leases),
			held{"a": "events:create " + leases + " pods", "ops": "events:create " + leases}, ""},
		{"nothing more, if a Role there has leases", holding("events:create "+leases, leasesIn("home")...),
			held{"a": "events:create " + leases, "ops": leases}, ""},
		{"nothing, if leases are only read", holding("leases.coordination.k8s.io"), held{"a": "leases.coordination.k8s.io"}, ""},
		{"nothing, if leases stay cluster-wide", holding(leases).with("tiers: {app: cluster}"), held{"*": leases},
			"cluster-tier-kept"},
		{"leases, if the source has them in another namespace", holding("pods", leasesIn("far")...),
			held{"a": "pods", "far": leases, "ops": leases}, "shared-lease"},
		{"the use of security context constraints", holding("pods " + constraints),
			held{"a": "pods " + constraints, "ops": constraints}, ""},
		{"but not if that is dropped", holding("pods " + constraints).with("namespaceScope: {drop: [securitycontextconstraints]}"),
			held{"a": "pods"}, ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			p := c.service.plan(t)
			fixture.Equal(t, "the rights", heldIn(t, installed(t, p, watching("a"))), c.want)
			checkNotes(t, p, c.notes)
		})
	}
}
