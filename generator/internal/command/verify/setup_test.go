package verify

import (
	"cmp"
	"net/http"
	"strings"
	"testing"

	"github.com/bundle-gen/bundle-gen/generator/internal/bundle"
	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/config/offer"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/install"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/rbac"
	"github.com/bundle-gen/bundle-gen/generator/internal/plan"
	"github.com/bundle-gen/bundle-gen/generator/internal/source/manifests"
	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

// sources are a controller of Pots in the namespace home. Nothing says what scope brakes have.
const sources = `---
{apiVersion: v1, kind: ServiceAccount, metadata: {name: app, namespace: home}}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: app}
rules:
- {apiGroups: [acme.io], resources: [pots], verbs: [list, watch]}
- {apiGroups: [acme.io], resources: [pots/status], verbs: [update]}
- {apiGroups: [""], resources: [configmaps], verbs: ["*"]}
- {apiGroups: [""], resources: [nodes], verbs: [list]}
- {apiGroups: [other.io], resources: [brakes], verbs: [list]}
- {apiGroups: [admissionregistration.k8s.io], resources: [validatingwebhookconfigurations], verbs: [get],
   resourceNames: [hooks]}
---
{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRoleBinding, metadata: {name: app},
 roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: app},
 subjects: [{kind: ServiceAccount, name: app, namespace: home}]}
---
{apiVersion: apps/v1, kind: Deployment, metadata: {name: app, namespace: home},
 spec: {selector: {matchLabels: {app: app}}, template: {metadata: {labels: {app: app}},
  spec: {serviceAccountName: app, containers: [{name: manager, image: "example.com/app:1"}]}}}}
---
{apiVersion: v1, kind: Service, metadata: {name: hooks, namespace: home},
 spec: {selector: {app: app}, ports: [{port: 443}]}}
---
{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingWebhookConfiguration, metadata: {name: hooks},
 webhooks: [{name: pots.acme.io, sideEffects: None, admissionReviewVersions: [v1],
  clientConfig: {service: {name: hooks, namespace: home}},
  rules: [{apiGroups: [acme.io], apiVersions: [v1], operations: [CREATE], resources: [pots]}]}]}
---
{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: pots.acme.io},
 spec: {group: acme.io, scope: Namespaced, names: {kind: Pot, plural: pots},
  versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]}}
`

// judgeOf returns the judge of the sources, with any more that the files have in app.yaml.
// Unless the config says otherwise, the variable WATCH is their setting.
func judgeOf(t *testing.T, more string, files map[string]string) *judge {
	t.Helper()
	if !strings.Contains(more, "watch:") {
		more += "\nwatch: {env: WATCH}"
	}
	dir := fixture.Folder(t, files)
	fixture.Write(t, dir+"/app.yaml", sources+files["app.yaml"])
	fixture.Write(t, dir+"/bundle-gen.yaml",
		"apiVersion: bundle-gen/v1\nname: app\nnamespace: home\nsources: {manifests: [app.yaml]}\ncertificates: none\n"+more)
	head, err := config.Load(dir, config.Overrides{})
	fixture.Must(t, err)
	var report diag.Report
	objects, _ := manifests.Read(head, &report)
	cfg, err := head.Complete(config.Found{})
	fixture.Must(t, err)
	report.Ignore(cfg.Ignores()...)
	b := bundle.Build(cfg, objects, nil, &report)
	fixture.Must(t, report.Err())
	p := plan.New(b, &report)
	fixture.Must(t, report.Err())
	j, err := newJudge(p, report.Ignores())
	fixture.Must(t, err)
	return j
}

// observed returns a run in a mode in which the controller made the requests. One is written
// `verb resource.group namespace name`, with "-" for no namespace, and with a "!" before it if it was denied.
func observed(t *testing.T, j *judge, mode offer.Mode, requests ...string) *observation {
	t.Helper()
	in, err := j.plan.Offer.Resolve(j.plan.Offer.Example(mode))
	fixture.Must(t, err)
	planned, err := install.FromPlan(j.plan, in, nil)
	fixture.Must(t, err)
	o := observationOf(planned)
	o.installed = planned
	o.account = rbac.Account("home", "app")
	o.ran = true
	o.isClusterScoped[kinds.Resource{Group: "other.io", Plural: "brakes"}] = true
	for _, text := range requests {
		o.requests = append(o.requests, parseRequest(text))
	}
	return &o
}

func parseRequest(text string) request {
	text, isDenied := strings.CutPrefix(text, "!")
	words := append(strings.Fields(text), "", "")
	r := request{name: words[3], code: http.StatusOK, afterSamples: true}
	r.Verb = words[0]
	r.Resource, r.Group, _ = strings.Cut(words[1], ".")
	r.Namespace = strings.TrimPrefix(words[2], "-")
	r.feedsCache = r.Verb == "watch"
	if isDenied {
		r.code = http.StatusForbidden
		r.denial = "forbidden"
	}
	return r
}

// withSample adds a Pot that must draw a reaction in each watched namespace.
func (o *observation) withSample(t *testing.T) *observation {
	t.Helper()
	for _, namespace := range o.watched {
		o.samples = append(o.samples, &sample{
			source:    parsed(t, "{apiVersion: acme.io/v1, kind: Pot, metadata: {name: tea}}"),
			resource:  kinds.Resource{Group: "acme.io", Plural: "pots"},
			namespace: namespace,
			name:      "tea",
			isJudged:  true,
		})
	}
	return o
}

func parsed(t *testing.T, text string) *object.Object {
	t.Helper()
	var report diag.Report
	objects := manifests.Parse("sample.yaml", []byte("---\n"+text), &report)
	fixture.Must(t, report.Err())
	return objects[0]
}

// says checks that the findings are one that has all the texts, or none if there are no texts.
func says(t *testing.T, findings []diag.Finding, texts ...string) {
	t.Helper()
	printed := string(diag.AsText(findings))
	if len(findings) != min(len(texts), 1) {
		t.Fatalf("want %q, got:\n%s", texts, cmp.Or(printed, "nothing"))
	}
	for _, text := range texts {
		if !strings.Contains(printed, text) {
			t.Errorf("want %q in:\n%s", text, printed)
		}
	}
}

func (j *judge) findings(observations ...*observation) []diag.Finding {
	return j.result(observations, false).Findings
}
