package plan_test

import (
	"strings"
	"testing"

	"github.com/bundle-gen/bundle-gen/generator/internal/config/offer"
	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

var priority = named("scheduling.k8s.io/v1", "PriorityClass", "high", "value: 1")

func TestPartsAndNamesInNamespaceScope(t *testing.T) {
	const shared = "shared-names"
	for _, c := range []struct{ name, object, config, part, want, notes string }{
		{"an object beside the controller follows the install", configMap("home/c"), "", "controller", "ConfigMap/ops/c", ""},
		{"so does one in default", configMap("default/c"), "", "controller", "ConfigMap/ops/c", ""},
		{"one elsewhere stays, with a suffix", configMap("far/c"), "", "cluster", "ConfigMap/far/c.ops", ""},
		{"a cluster-scoped one gets the suffix", priority, "", "cluster", "PriorityClass/high.ops", ""},
		{"unless the config keeps its name", priority, "keepNames: [PriorityClass/high]", "cluster", "PriorityClass/high", shared},
		{"or wants no suffix", priority, "namespaceScope: {suffix: false}", "cluster", "PriorityClass/high", ""},
		{"a Service's name cannot hold a dot", headless("far/s"), "", "cluster", "Service/far/s", shared},
		{"a CSIDriver's name means something", named("storage.k8s.io/v1", "CSIDriver", "d", "spec: {}"), "", "cluster",
			"CSIDriver/d", shared},
		{"so may a custom resource's", named("acme.io/v1", "Gizmo", "far/g", ""), "", "cluster", "Gizmo/far/g", shared},
		{"a CRD has a part of its own", crd("things", "Thing", "Cluster"), "", "crds",
			"CustomResourceDefinition/things.example.com", ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			p := service{config: c.config, objects: []string{c.object}}.plan(t)
			request := watchingOwn
			request.Parts = []string{c.part}
			fixture.Equal(t, "the part", installed(t, p, request).Without("Deployment", "ServiceAccount").Keys(), []string{c.want})
			checkNotes(t, p, c.notes)
		})
	}
}

func TestNothingIsAppliedBeforeWhatItNeeds(t *testing.T) {
	thing := named("example.com/v1", "Thing", "home/t", "")
	p := holding("pods", webhooks(hook("pods")), thing, configMap("home/c"), crd("things", "Thing", "Namespaced")).plan(t)
	var kinds []string
	for _, o := range installed(t, p, watchingOwn) {
		kinds = append(kinds, o.GetKind())
	}
	fixture.Equal(t, "the order", strings.Join(kinds, " "),
		"CustomResourceDefinition ServiceAccount Role RoleBinding ConfigMap Deployment Thing ValidatingWebhookConfiguration")
}

func TestAnInstallInWhichTwoObjectsWouldBeOneIsRefused(t *testing.T) {
	const move = "install it in another namespace"
	twins := service{objects: []string{configMap("home/c"), configMap("far/c")}}
	// Without the suffix, the converted Role would meet the one in far.
	roles := holding("pods", role("far/app", "secrets")).with("namespaceScope: {suffix: false}")
	inFar := func(scope string) offer.Request { return offer.Request{Scope: scope, Namespace: "far"} }
	for _, c := range []struct {
		name    string
		service service
		request offer.Request
		want    string
	}{
		{"another namespace is fine", twins, clusterWide, ""},
		{"the namespace of the one that stays is not", twins, inFar("cluster"), move},
		{"unless a suffix tells them apart", twins, inFar("namespace"), ""},
		{"which a Service cannot have", service{objects: []string{headless("home/s"), headless("far/s")}},
			inFar("namespace"), move},
		{"objects of different kinds do not clash", service{objects: []string{configMap("home/s"), headless("far/s")}},
			inFar("cluster"), ""},
		{"a Role for the watched namespaces takes another name instead", roles, watching("far"), ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			p := c.service.plan(t)
			in, err := p.Offer.Resolve(c.request)
			fixture.Must(t, err)
			if err := p.Check(in); (err != nil) != (c.want != "") || err != nil && !strings.Contains(err.Error(), c.want) {
				t.Errorf("got %v, want %q", err, c.want)
			}
			objects := installed(t, p, c.request)
			distinct := map[string]bool{}
			for _, key := range objects.Keys() {
				distinct[key] = true
			}
			fixture.Equal(t, "two objects are one", len(distinct) < len(objects), c.want != "")
		})
	}
}
