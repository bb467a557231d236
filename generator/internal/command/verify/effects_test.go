package verify

import (
	"errors"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/bundle-gen/bundle-gen/generator/internal/config/offer"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

func TestWhyItEnded(t *testing.T) {
	const noFlag = "flag provided but not defined: -"
	for _, each := range []struct {
		config    string
		mode      offer.Mode
		log, want string
	}{
		{"", all, "panic: no region\ngoroutine 1 [running]:\nmain.main()\n\t/src/main.go:3", "log: panic: no region"},
		{"", all, noFlag + "fast\nUsage:\n  -slow\n    \tmust be slow", "correct the container's arguments"},
		{"verify: {args: [--fast=1]}", all, noFlag + "fast", "correct it in verify.args"},
		{"namespaceScope: {args: [--fast]}", itsOwn, "Error: unknown flag: --fast", "correct it in namespaceScope.args"},
		{"watch: {flag: --ns}", itsOwn, noFlag + "ns", "ignores its watch setting, --ns"},
		{"", all, "WATCH must be set", "`env: [{name: WATCH, value: \"\"}]`"},
		{"", multi, `invalid namespace "watched,also-watched"`, "no list"},
		{"", all, `error: configmaps "settings" not found`, "add that to verify.manifests"},
		{"", all, `error: no matches for kind "Route" in version "route.io/v1"`, "the CRD of Route.route.io"},
	} {
		t.Run(each.want, func(t *testing.T) {
			j := judgeOf(t, each.config, nil)
			o := observed(t, j, each.mode, "get configmaps home settings")
			o.requests[0].code = http.StatusNotFound
			o.exit = new(1)
			o.log = strings.Split(each.log, "\n")
			says(t, j.findings(o), each.want)
		})
	}
}

func TestWhatFailsOnlyWithSeveralNamespacesIsTheList(t *testing.T) {
	j := judgeOf(t, "", nil)
	one, several := observed(t, j, single), observed(t, j, multi)
	several.unready = "its probe never passed"
	says(t, j.findings(several), "[not-ready]")
	says(t, j.findings(one, several), "no list")
	one.unready = several.unready
	says(t, j.findings(one, several), "[not-ready]")
}

func TestWhatCountsAsAReaction(t *testing.T) {
	const watches = "watch pots.acme.io watched; "
	for _, each := range []struct {
		mode      offer.Mode
		requests  string
		isCounted bool
		want      []string
	}{
		{single, watches + "update pots/status.acme.io watched tea", false, nil},
		{single, watches + "create events watched tea.17a", false, nil},
		{single, watches + "get configmaps watched c", true, nil},
		{single, watches + "create events watched lease.17a", false, []string{"what its filters ask for"}},
		{single, watches + "update leases.coordination.k8s.io watched l", false, []string{"[not-reconciled]"}},
		{single, watches + "create configmaps home c", false, []string{"[not-reconciled]"}},
		{single, "watch configmaps watched", true, []string{"never watches pots.acme.io", "under verify.manifests"}},
		{multi, watches + "update pots/status.acme.io watched tea", true, []string{"no list"}},
		{single, "watch pots.acme.io home", true, []string{"ignores its watch setting"}},
		{all, "watch pots.acme.io home", true, []string{"does not watch pots.acme.io in all namespaces"}},
	} {
		t.Run(each.requests, func(t *testing.T) {
			j := judgeOf(t, "", nil)
			o := observed(t, j, each.mode, strings.Split(each.requests, "; ")...).withSample(t)
			for _, s := range o.samples {
				s.isCounted = each.isCounted
			}
			says(t, j.findings(o), each.want...)
		})
	}
}

func TestAMissingKindCountsOnlyIfItIsNeeded(t *testing.T) {
	const (
		noRoute = `no matches for kind \"Route\" in version \"route.io/v1\"`
		needed  = "if kind is a CRD, it should be installed before calling Start: "
	)
	for line, want := range map[string][]string{
		"looking for OpenShift: " + noRoute: nil,
		needed + noRoute:                    {"[missing-kind]", "Kind/Route.route.io", "verify.manifests"},
		"Reconciler error: " + noRoute:      {"Kind/Route.route.io"},
		needed + "unable to retrieve the complete list of server APIs: route.io/v1": {"Kind/route.io"},
		needed + `no matches for kind "Pot" in version "acme.io/v2"`:                {"to the sources"},
		needed + `no matches for kind "CronJob" in version "batch/v1beta1"`:         {"is built in"},
	} {
		j := judgeOf(t, "", nil)
		o := observed(t, j, all)
		o.log = []string{line, line}
		says(t, j.findings(o), want...)
		fixture.Equal(t, "waiting is in vain", j.isDoomed(o), want != nil)
	}
}

func TestWebhookFaults(t *testing.T) {
	const failed = `Internal error occurred: failed calling webhook "pots.acme.io": failed to call webhook: `
	for answer, want := range map[string]string{
		failed + "the server could not find the requested resource":                             "the marker's `path=`",
		failed + "proxy error from @e while dialing 1.2.3.4:443, code 503: 503 nothing listens": "the Service's targetPort",
		failed + "x509: certificate is valid for a, not b":                                      "dnsNames",
		failed + "x509: certificate signed by unknown authority":                                "inject-ca-from",
		"conversion webhook for acme.io/v1, Kind=Pot failed: service \"a\" not found":           "CustomResourceDefinition/pots.acme.io: its conversion",
	} {
		j := judgeOf(t, "", nil)
		o := observed(t, j, all).withSample(t)
		o.webhooks = []webhookFault{faultIn(answer)}
		says(t, j.findings(o), "[webhook-failed]", want)
	}
	fixture.Equal(t, "a webhook's no", isWebhookFailure(errors.New(`admission webhook "a" denied the request`)), false)

	j := judgeOf(t, "", nil)
	o := observed(t, j, single)
	o.webhooks = []webhookFault{{name: "pots.acme.io", isOutside: true}}
	says(t, j.findings(o), "called for a namespace that is not watched")
}

func TestAnInvalidSampleFailsIfItWasNamedOrIsTheOnlyOne(t *testing.T) {
	for _, each := range []struct {
		config   string
		hasOther bool
		want     diag.Severity
	}{
		{"", true, diag.Warning},
		{"", false, diag.Error},
		{"verify: {samples: [app.yaml]}", true, diag.Error},
	} {
		j := judgeOf(t, each.config, nil)
		o := observed(t, j, single, "watch pots.acme.io watched", "create configmaps watched c")
		if each.hasOther {
			o.withSample(t)
		}
		source := parsed(t, "apiVersion: acme.io/v1\nkind: Pot\nmetadata: {name: bad}\nspec:\n  a: 1\n  size: 2")
		o.samples = append(o.samples, &sample{source: source, refusal: errors.New(`unknown field "spec.size"`)})

		result := j.result([]*observation{o}, false)
		says(t, result.Findings, "sample.yaml:7", "[invalid-sample]")
		fixture.Equal(t, "the severity", result.Findings[0].Severity, each.want)
		fixture.Equal(t, "it fails", result.Failed(), each.want == diag.Error)
		fixture.Equal(t, "it fails under --strict", j.result([]*observation{o}, true).Failed(), true)
	}
}

func TestARefusedInstall(t *testing.T) {
	j := judgeOf(t, "", nil)
	deployment := observed(t, j, itsOwn).planned.OfKind(kinds.Deployment)[0].Object
	for want, r := range map[string]refusal{
		"Deployment/app: the API server refused it": {object: deployment, cause: errors.New("invalid")},
		"a tenant with the admin role":              {object: deployment, cause: errors.New(`User "tenant" cannot`), byTenant: true},
		"its pod cannot be created":                 {object: deployment, cause: errors.New("no such class"), ofPod: true},
		"Helm could not install the chart":          {cause: errors.New("invalid")},
	} {
		o := observed(t, j, itsOwn)
		o.refusals = []refusal{r}
		says(t, j.findings(o), "[install-refused]", want)
	}
}

func TestWhenTheTimeIsUp(t *testing.T) {
	j := judgeOf(t, "", nil)
	for _, each := range []struct {
		silence    time.Duration
		hasSamples bool
		want       string
	}{
		{time.Hour, true, ""},
		{0, false, "the time ran out while installing"},
		{0, true, "had not settled when the time ran out: it went on doing new things, last b, then c, then d"},
	} {
		w := &watch{
			trial:      &trial{observation: *observed(t, j, all), step: "installing"},
			news:       []string{"a", "b", "c", "d"},
			lastNews:   time.Now().Add(time.Minute - 2*each.silence),
			hasSamples: each.hasSamples,
		}
		err := w.timeIsUp()
		if (err == nil) != (each.want == "") || err != nil && !strings.Contains(err.Error(), each.want) {
			t.Errorf("want %q, got %v", each.want, err)
		}
		fixture.Equal(t, "the mode fails", j.result([]*observation{&w.observation}, false).Failed(), err != nil)
	}
}
