package verify

import (
	"strings"
	"testing"

	"github.com/bundle-gen/bundle-gen/generator/internal/config/offer"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/rbac"
	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

const (
	all    = offer.AllNamespaces
	itsOwn = offer.OwnNamespace
	single = offer.SingleNamespace
	multi  = offer.MultiNamespace
)

func TestEachDenialNamesItsCure(t *testing.T) {
	const asTold = "watch pots.acme.io watched; "
	for _, each := range []struct {
		name, config string
		mode         offer.Mode
		requests     string
		want         string
	}{
		{"a missing right", "", all, "!create secrets a; !delete secrets b s",
			"`{apiGroups: [\"\"], resources: [secrets], verbs: [create, delete]}` to the controller's ClusterRole"},
		{"a cache needs both verbs", "", all, "!watch pods -", "verbs: [list, watch]"},
		{"only the verb that is missing", "", all, "!watch nodes -", "resources: [nodes], verbs: [watch]"},
		{"a subresource", "", all, "!patch pots/status.acme.io a tea", "resources: [pots/status], verbs: [patch]"},
		{"a path", "", all, "!get /logs -", "{nonResourceURLs: [/logs], verbs: [get]}"},
		{"a lease beside the pod", "", itsOwn, "!get leases.coordination.k8s.io home l", "a Role that the controller has in its own"},
		{"a system namespace", "", all, "!get secrets kube-system s", "a Role in kube-system"},
		{"secure metrics", "", all,
			"!create tokenreviews.authentication.k8s.io -; !create subjectaccessreviews.authorization.k8s.io -",
			"[tokenreviews], verbs: [create]}` and `{apiGroups: [authorization.k8s.io]"},
		{"it watches everything", "", single, "!watch pots.acme.io -; !watch configmaps -", "ignores its watch setting, WATCH"},
		{"it watches its own namespace instead", "", single, "!watch pots.acme.io home", "ignores its watch setting"},
		{"it takes the list for a name", "", multi, "!watch pots.acme.io watched,also-watched",
			"`installModes: [AllNamespaces, OwnNamespace, SingleNamespace]`"},
		{"one read is cluster-wide", "", single, asTold + "!list configmaps -", "`grants: [{name: app-configmaps, in: cluster"},
		{"it needs its own namespace", "", single, asTold + "!get configmaps home settings", "`ownNamespace: true`"},
		{"it needs a third namespace", "", single, asTold + "!get configmaps monitoring board", "a Role in monitoring"},
		{"it needs what is dropped", "namespaceScope: {drop: [nodes]}", itsOwn, "!list nodes -",
			"remove nodes from `namespaceScope.drop`"},
		{"nobody knew the scope", "", itsOwn, "!list brakes.other.io -", "`resourceScopes: {brakes.other.io: Cluster}`"},
		{"it knows a name that has changed", "", itsOwn,
			"!get validatingwebhookconfigurations.admissionregistration.k8s.io - hooks",
			"`keepNames: [ValidatingWebhookConfiguration/hooks]`"},
		{"the format lost a right", "", itsOwn, "!get configmaps home settings", "what was installed does not"},
	} {
		t.Run(each.name, func(t *testing.T) {
			j := judgeOf(t, each.config, nil)
			says(t, j.findings(observed(t, j, each.mode, strings.Split(each.requests, "; ")...)), "[forbidden]", each.want)
		})
	}
}

func TestOneCauseGivesOneFinding(t *testing.T) {
	j := judgeOf(t, "", nil)
	cluster := observed(t, j, all, "!list secrets -")
	own := observed(t, j, itsOwn, "!get secrets home a", "!get secrets home b")
	own.exit = new(1)
	own.log = []string{"starting", `secrets "b" is forbidden`}
	cluster.log = []string{"secrets is forbidden", "pods is forbidden"}
	fine := observed(t, j, single, "watch pots.acme.io watched")

	result := j.result([]*observation{cluster, own, fine}, false)
	says(t, result.Findings, "verbs: [get, list]", "(in AllNamespaces, OwnNamespace)", "app.yaml:")
	fixture.Equal(t, "the evidence", result.Findings[0].Evidence,
		[]string{"request: list secrets in all namespaces", "log: secrets is forbidden"})
	for i, want := range []bool{false, false, true} {
		fixture.Equal(t, result.Modes[i].Mode+" passed", result.Modes[i].Passed, want)
	}
}

func TestAStrayRequestForAMissingRightHasTwoCauses(t *testing.T) {
	j := judgeOf(t, "", nil)
	findings := j.findings(observed(t, j, single, "!watch pods -", "!watch pots.acme.io -"))
	fixture.Equal(t, "the number of findings", len(findings), 2)
	says(t, findings[:1], "resources: [pods]")
	says(t, findings[1:], "ignores its watch setting")
}

func TestAnIgnoredDenialPassesAndIsNotLent(t *testing.T) {
	j := judgeOf(t, "lint: {ignore: [{rule: forbidden, object: Resource/secrets, reason: It only asks.}]}", nil)
	o := observed(t, j, all, "!list secrets -", "!list pods -")
	says(t, j.findings(o), "resources: [pods]")
	fixture.Equal(t, "secrets are lent", j.isCuredByRight(o, o.requests[0]), false)
	fixture.Equal(t, "pods are lent", j.isCuredByRight(o, o.requests[1]), true)
}

func TestARoleThatGrantsTooMuch(t *testing.T) {
	j := judgeOf(t, "", nil)
	o := observed(t, j, all, "!create roles.rbac.authorization.k8s.io a r")
	o.requests[0].denial = `user "app" is ` + escalation + ":\n" +
		`{APIGroups:[""], Resources:["secrets"], ResourceNames:["s"], Verbs:["get" "list"]}`
	says(t, j.findings(o), "grants more than it has", "resources: [secrets], verbs: [get, list]")
}

func TestTheGoSourceShowsTheRightSetting(t *testing.T) {
	const main = `package main

import (
	"flag"
	"os"
	"strings"
)

func main() {
	flag.String("watch-namespace", "", "the namespace to watch")
	_ = strings.Split(os.Getenv("WATCH_NAMESPACES"), ",")
}
`
	j := judgeOf(t, "watch: {flag: --watch-namespace}", map[string]string{"main.go": main})
	says(t, j.findings(observed(t, j, multi, "!watch pots.acme.io a,b")), "`watch: {env: WATCH_NAMESPACES}`", "as a list")

	oneName := strings.Replace(main, `os.Getenv("WATCH_NAMESPACES")`, `""`, 1)
	j = judgeOf(t, "", map[string]string{"main.go": oneName})
	says(t, j.findings(observed(t, j, itsOwn, "!watch pots.acme.io -")),
		"`watch: {flag: --watch-namespace}`", "`installModes: [AllNamespaces, OwnNamespace, SingleNamespace]`")
}

func TestMarkers(t *testing.T) {
	const start = "// +kubebuilder:rbac:"
	verbs := []string{"get", "list"}
	for want, got := range map[string]string{
		`groups="",resources=pods;pods/log,verbs=get;list`: markerOf(
			rbac.Rule{APIGroups: []string{""}, Resources: []string{"pods", "pods/log"}, Verbs: verbs}, ""),
		`groups=apps,resources="*",verbs=get;list,namespace=system`: markerOf(
			rbac.Rule{APIGroups: []string{"apps"}, Resources: []string{"*"}, Verbs: verbs}, ownPlace),
		`urls=/logs,verbs=get;list`: markerOf(rbac.Rule{NonResourceURLs: []string{"/logs"}, Verbs: verbs}, ""),
	} {
		fixture.Equal(t, "the marker", got, start+want)
	}
}
