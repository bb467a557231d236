package plan_test

import (
	"testing"

	"github.com/bundle-gen/bundle-gen/generator/internal/config/offer"
	"github.com/bundle-gen/bundle-gen/generator/internal/config/patch"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/plan"
	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

var (
	clusterModes   = []offer.Mode{offer.AllNamespaces}
	namespaceModes = []offer.Mode{offer.OwnNamespace, offer.SingleNamespace}
)

func unionOf(p *plan.Plan, modes []offer.Mode) *plan.Union {
	offered := p.Offer
	offered.Modes = modes
	return plan.NewUnion(p, offered)
}

func TestWhatAnInstallerMustGrantAUnion(t *testing.T) {
	const leases = "leases.coordination.k8s.io:update"
	dropping := holding("pods nodes").with("namespaceScope: {drop: [nodes]}")
	type rights struct {
		Watched, Wide, Excess string
		Left                  []string
	}
	for _, c := range []struct {
		name    string
		service service
		modes   []offer.Mode
		want    rights
	}{
		{"the tiers take the place of roles and bindings", holding("pods nodes"), offer.Modes,
			rights{Watched: "pods", Wide: "nodes"}},
		{"namespace scope alone has its narrow cluster tier", dropping, namespaceModes, rights{Watched: "pods"}},
		{"beside cluster scope, what it drops is an excess", dropping, offer.Modes,
			rights{Watched: "pods", Wide: "nodes", Excess: "nodes"}},
		{"for cluster scope alone it is not", dropping, clusterModes, rights{Watched: "pods", Wide: "nodes"}},
		{"a grant holds if any mode needs it", service{config: grant("watched", "watched > 2", "pods")}, offer.Modes,
			rights{Watched: "pods"}},
		{"and not if none does", service{config: grant("watched", "watched > 2", "pods")}, namespaceModes, rights{}},
		{"leases stay in the install namespace", holding(leases), offer.Modes, rights{Watched: leases, Left: []string{
			"Role/app-leader-election: " + leases, "RoleBinding/app-leader-election: Role/app-leader-election to app"}}},
		{"a binary that watches its own namespace has a Role there",
			holding("pods").with("watch: {env: WATCH, ownNamespace: true}"),
			namespaceModes, rights{Watched: "pods", Left: []string{
				"Role/app-own-namespace: pods", "RoleBinding/app-own-namespace: Role/app-own-namespace to app"}}},
		{"outside subjects keep their role and binding",
			service{objects: []string{role("app", "pods"), binding("app", "ClusterRole/app", us, auditors)}}, offer.Modes,
			rights{Watched: "pods",
				Left: []string{"ClusterRole/app: pods", "ClusterRoleBinding/app: ClusterRole/app to auditors"}}},
	} {
		t.Run(c.name, func(t *testing.T) {
			u := unionOf(c.service.plan(t), c.modes)
			taken := u.TakeRights()
			var left []*object.Node
			for _, m := range u.Members {
				left = append(left, m.Root)
			}
			got := rights{ruleTexts(taken.Watched["app"]), ruleTexts(taken.Wide["app"]), ruleTexts(taken.Excess["app"]),
				wiring(t, parsed(t, left...))}
			fixture.Equal(t, "the rights", got, c.want)
		})
	}
}

func TestAUnionsPatchesCannotUndoTheTiers(t *testing.T) {
	for _, c := range []struct {
		name                   string
		modes                  []offer.Mode
		target, patch, refusal string
	}{
		{"a namespaced right in the Role passes", namespaceModes, "Role/app", adding("secrets"), ""},
		{"a rule that no Role can hold does not", namespaceModes, "Role/app", adding("nodes"), "which a Role cannot grant"},
		{"nor a right everywhere", namespaceModes, "ClusterRole/app-cluster", adding("secrets"), "secrets in every namespace"},
		{"unless cluster scope is served too", offer.Modes, "ClusterRole/app-cluster", adding("secrets"), ""},
		{"nor a webhook for nodes", namespaceModes, "ValidatingWebhookConfiguration/hooks",
			op("add", "/webhooks/0/rules", matching("nodes")), "which are cluster-scoped"},
	} {
		t.Run(c.name, func(t *testing.T) {
			s := holding("pods nodes", webhooks(hook("pods")))
			p := s.with("olm: {patches: [{target: " + c.target + ", patch: " + c.patch + "}]}").plan(t)
			var report diag.Report
			unionOf(p, c.modes).Patch(patch.Read(p.Config, "olm.patches", p.Config.OLM.Patches, &report), &report)
			checkRefusal(t, report.Err(), c.refusal)
		})
	}
}

func TestAUnionsPodsReadWhatTheInstallerChose(t *testing.T) {
	const chosen = "<metadata.annotations['chosen']>"
	for _, c := range []struct {
		name    string
		service service
		want    string
	}{
		{"the variable reads the annotation", service{}, "manager: WATCH=" + chosen},
		{"a flag gets a variable that does", service{config: byFlag},
			"manager: --watch=$(WATCH_NAMESPACE) WATCH_NAMESPACE=" + chosen},
		{"which gives way to one with its name", service{config: byFlag, container: "env: [{name: WATCH_NAMESPACE, value: x}]"},
			"manager: --watch=$(OUR_WATCH_NAMESPACE) OUR_WATCH_NAMESPACE=" + chosen + " WATCH_NAMESPACE=x"},
		{"the install namespace comes from the pod", service{container: "env: [{name: NS, value: home}]"},
			"manager: NS=<metadata.namespace> WATCH=" + chosen},
		{"inside a text too, from a variable before it", service{container: "env: [{name: API, value: api.home.svc}]"},
			"manager: INSTALL_NAMESPACE=<metadata.namespace> API=api.$(INSTALL_NAMESPACE).svc WATCH=" + chosen},
	} {
		t.Run(c.name, func(t *testing.T) {
			for _, modes := range [][]offer.Mode{offer.Modes, namespaceModes} {
				u := unionOf(c.service.plan(t), modes)
				m := u.Find(kinds.Deployment, "app")
				var report diag.Report
				u.Tell(m, plan.Installer{WatchAnnotation: "chosen", Prefix: "OUR_"}, &report)
				fixture.Must(t, report.Err())
				fixture.Equal(t, "the settings", settingsOf(t, parsed(t, m.Root)[0]), c.want)
			}
		})
	}
}

func TestAUnionOfBothScopesLosesTheSettingsForOne(t *testing.T) {
	s := service{config: "namespaceScope: {args: [--narrow], env: {MODE: narrow}}"}
	for _, c := range []struct {
		name  string
		modes []offer.Mode
		want  []string
	}{
		{"both scopes", offer.Modes, []string{"--narrow", "MODE"}},
		{"namespace scope alone has them", namespaceModes, nil},
		{"cluster scope alone has no use for them", clusterModes, nil},
	} {
		t.Run(c.name, func(t *testing.T) {
			fixture.Equal(t, "the lost settings", unionOf(s.plan(t), c.modes).LostSettings(), c.want)
		})
	}
}
