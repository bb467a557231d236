package lint

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/bundle-gen/bundle-gen/generator/internal/config/offer"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/install"
	"github.com/bundle-gen/bundle-gen/generator/internal/source/manifests"
	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

// sound is an install in namespace scope on which every rule has something to pass.
const sound = `{apiVersion: v1, kind: ServiceAccount, metadata: {name: app, namespace: home}}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: pots.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Pot, plural: pots}
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        properties: {spec: {type: object, properties: {size: {type: integer, maximum: 5}}}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: app, namespace: home}
spec:
  selector: {matchLabels: {app: app}}
  template:
    metadata: {labels: {app: app}}
    spec:
      serviceAccountName: app
      containers:
      - name: manager
        image: example.com/app:1.2.3
        args: [--leader-elect]
        env:
        - {name: WATCH_NAMESPACE, value: home}
        - {name: API_TOKEN, valueFrom: {secretKeyRef: {name: token, key: k}}}
        securityContext:
          allowPrivilegeEscalation: false
          runAsNonRoot: true
          capabilities: {drop: [ALL]}
          seccompProfile: {type: RuntimeDefault}
---
{apiVersion: v1, kind: Secret, metadata: {name: token, namespace: home}, stringData: {k: v}}
---
apiVersion: v1
kind: Service
metadata: {name: hooks, namespace: home}
spec: {selector: {app: app}, ports: [{port: 443}]}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {name: hooks}
webhooks:
- name: a.example.com
  sideEffects: None
  admissionReviewVersions: [v1]
  clientConfig: {service: {namespace: home, name: hooks}}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: own, namespace: home}
rules:
- {apiGroups: [example.com], resources: [pots], verbs: [get, watch]}
- {apiGroups: [coordination.k8s.io], resources: [leases], verbs: [get, create, update]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: own, namespace: home}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: own}
subjects: [{kind: ServiceAccount, name: app}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: wide}
rules:
- {apiGroups: [""], resources: [nodes], verbs: [list]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: everywhere}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: wide}
subjects: [{kind: ServiceAccount, name: app, namespace: home}]
---
{apiVersion: example.com/v1, kind: Pot, metadata: {name: p, namespace: home}, spec: {size: 1}}
`

// edit changes the sound install. want is how the rule's one finding starts, or empty for none.
type edit struct{ old, next, want string }

var edits = map[string][]edit{
	"chart-drift": { // drift_test.go has more
		{"[nodes], verbs: [list]", "[nodes], verbs: []", "error Resource/nodes: the chart does not let the controller list nodes"},
		{"size: {type: integer", "size: {description: a, type: integer", ""},
	},
	"dangling-role": {
		{"ClusterRole, name: wide", "ClusterRole, name: gone",
			"error ClusterRoleBinding/everywhere: it binds ClusterRole/gone,"},
		{"kind: Role, name: own", "kind: Role, name: view", "error RoleBinding/own: it binds Role/view,"},
		{"ClusterRole, name: wide", "ClusterRole, name: view", ""},
		{"ClusterRole, name: wide", "ClusterRole, name: 'system:auth-delegator'", ""},
	},
	"dangling-subject": {
		{"serviceAccountName: app", "serviceAccountName: gone", "error Deployment/app: it runs as ServiceAccount/gone,"},
		{"app, namespace: home}]", "app, namespace: far}]",
			"error ClusterRoleBinding/everywhere: it binds ServiceAccount far/app,"},
		{"app, namespace: home}]", "other, namespace: far}]", ""},
		{"app, namespace: home}]", "other, namespace: system}]",
			"error ClusterRoleBinding/everywhere: it binds ServiceAccount system/other,"},
	},
	"dangling-service": {
		{"home, name: hooks", "home, name: gone", "error ValidatingWebhookConfiguration/hooks: it calls Service/gone"},
		{"port: 443", "port: 9443", "error ValidatingWebhookConfiguration/hooks: it calls port 443 of Service/hooks,"},
		{"selector: {app: app}", "selector: {app: other}",
			"error ValidatingWebhookConfiguration/hooks: it calls Service/hooks, which selects no pod"},
		{"port: 443", "port: 443, targetPort: gone",
			"error ValidatingWebhookConfiguration/hooks: it calls Service/hooks, whose pods have no port named gone"},
		{"port: 443", "port: 443, targetPort: 9443", ""},
		{"selector: {app: app}, ", "", ""},
		{"selector: {app: app}, ", "selector: {}, ", ""},
	},
	"empty-service": { // backends_test.go has more
		{"port: 443}", "port: 443}, {port: 80, targetPort: gone}", "warning Service/hooks: its port 80 leads nowhere"},
		{"port: 443", "port: 443, targetPort: gone", ""}, // dangling-service says these
		{"selector: {app: app}", "selector: {app: other}", ""},
	},
	"dangling-secret": {
		{"token, key: k", "gone, key: k", "error Deployment/app: its pods cannot start without Secret/gone,"},
		{"token, key: k", "gone, key: k, optional: true", ""},
		{"{name: hooks}", "{name: hooks, annotations: {cert-manager.io/inject-ca-from: home/gone}}",
			"error ValidatingWebhookConfiguration/hooks: it takes its CA from Certificate/gone in home,"},
	},
	"duplicate-object": {
		{"Secret, metadata: {name: token", "ServiceAccount, metadata: {name: app",
			"error ServiceAccount/app: the install has it already, at install.yaml:1"},
	},
	"invalid-object": {
		{"matchLabels: {app: app}", "matchLabels: {app: other}", "error Deployment/app: its selector does not match"},
		{"apps/v1", "apps/v2", "error Deployment/app: Kubernetes has no apps/v2"},
		{"verbs: [list]", "verbs: list", "error ClusterRole/wide: "},
		{"example.com/app:1.2.3", "''", "error Deployment/app: "},
	},
	"dead-rule": {
		{"[example.com], resources: [pots]", `[""], resources: [nodes]`,
			"warning Role/own: its rule for nodes does nothing, since that is cluster-scoped"},
		{"apiGroups: [example.com], resources: [pots]", "nonResourceURLs: [/metrics]",
			"error Role/own: the API server refuses a Role with the URL /metrics"},
		{"[example.com], resources: [pots], verbs: [get, watch]", `[""], resources: [namespaces], verbs: [get]`, ""},
		{"kind: ClusterRoleBinding", "kind: RoleBinding",
			"warning ClusterRole/wide: its rule for nodes does nothing, since only RoleBindings grant the role"},
	},
	"unmatched-rule": {
		{"[nodes]", "[deployments]", "warning ClusterRole/wide: no request can match this: "},
	},
	"self-blocking": {
		{"sideEffects: None", "sideEffects: None\n  rules: [" + onPods + "]",
			"warning ValidatingWebhookConfiguration/hooks: webhook a.example.com fails closed, and covers CREATE of pods"},
		{"sideEffects: None", "sideEffects: None\n  failurePolicy: Ignore\n  rules: [" + onPods + "]", ""},
	},
	"stale-namespace": {
		{"name: everywhere", "name: everywhere.former",
			"warning ClusterRoleBinding/everywhere.former: its name ends in .former, but the install is in home"},
		{"name: everywhere", "name: everywhere.home", ""},
		{"name: everywhere", "name: everywhere.example.com", ""},
	},
	"watch-without-rights": {
		{"value: home", "value: ''", "error Deployment/app: it watches every namespace,"},
		{"value: home", "value: 'home,far'", "error Deployment/app: it watches far,"},
		{"WATCH_NAMESPACE", "OTHER", "warning Deployment/app: it is granted its custom resources by Role only"},
		{"value: home", "valueFrom: {secretKeyRef: {name: token, key: k}}", ""},
	},
	"no-lease-rights": {
		{"create, update", "create", "error Deployment/app: it uses leader election, and cannot update leases in home"},
		{"--leader-elect", "--leader-elect, --leader-election-namespace, far",
			"error Deployment/app: it uses leader election, and cannot get or create or update leases in far"},
		{"--leader-elect", "--leader-elect, --leader-election-namespace=far, --leader-elect=false", ""},
		{"--leader-elect", "--leader-elect, --leader-election-namespace=$(API_TOKEN)", ""},
	},
	"scope-escape": {
		{"[nodes], verbs: [list]", "[nodes/proxy], verbs: [get]",
			"warning ClusterRole/wide: in namespace scope, it can still reach the whole cluster through nodes"},
		{onNodes, "[rbac.authorization.k8s.io], resources: [clusterroles], verbs: [escalate]", escapes},
		{onNodes, "[rbac.authorization.k8s.io], resources: [roles], verbs: [bind]", escapes},
		{onNodes, `[""], resources: [users], verbs: [impersonate]`, escapes},
		{onNodes, "[apiextensions.k8s.io], resources: [customresourcedefinitions], verbs: [patch]", escapes},
		{onNodes, "[admissionregistration.k8s.io], resources: [mutatingwebhookconfigurations], verbs: [create]", escapes},
		{onNodes, "[rbac.authorization.k8s.io], resources: [clusterroles], verbs: [list]", ""},
	},
	"wildcard": {
		{"verbs: [list]", "verbs: ['*']", "warning ClusterRole/wide: its rule for * on nodes also covers"},
	},
	"cluster-secrets": {
		{"[nodes]", "[secrets]", "warning ClusterRole/wide: the controller can read every Secret"},
		{"[nodes]", "[secrets], resourceNames: [one]", ""},
	},
	"pod-security": {
		{"runAsNonRoot: true", "runAsNonRoot: false",
			"warning Deployment/app: a namespace at Pod Security's restricted level refuses its pods: runAsNonRoot != true"},
	},
	"floating-image": {
		{":1.2.3", ":latest", "warning Deployment/app: the image example.com/app:latest can change"},
		{":1.2.3", ":v2", "warning Deployment/app: the image example.com/app:v2 can change"},
		{":1.2.3", "", "warning Deployment/app: the image example.com/app can change"},
		{":1.2.3", ":20240101", ""},
	},
	"removed-api": {
		{"apps/v1", "extensions/v1beta1",
			"error Deployment/app: Kubernetes has not served it as extensions/v1beta1 since 1.16"},
	},
	"invalid-crd": {
		{"storage: true", "storage: false", "error CustomResourceDefinition/pots.example.com: "},
		{"{type: integer, maximum: 5}", "{type: whole}",
			"error CustomResourceDefinition/pots.example.com: the API server would refuse it: "},
	},
	"invalid-sample": {
		{"{size: 1}", "{size: 6}", "error Pot/p: the API server would refuse it: "},
	},
	"size-limit": {
		{"{k: v}", "{k: " + strings.Repeat("v", 300<<10) + "}", "warning Secret/token: it takes 300 KiB,"},
		{"{k: v}", "{k: " + strings.Repeat("v", 1100<<10) + "}", "error Secret/token: it contains 1100 KiB,"},
		{"stringData: {k: v}", "data: {k: " + strings.Repeat("v", 1100<<10) + "}", "warning Secret/token: it takes 1100"},
	},
	"inlined-secret": {
		{"valueFrom: {secretKeyRef: {name: token, key: k}}", "value: abc", "warning Deployment/app: the environment variable API_TOKEN"},
		{"--leader-elect", "--db-password=abc", "warning Deployment/app: the flag --db-password seems"},
		{"args: [--leader-elect", "command: [app, --db-password=abc", "warning Deployment/app: the flag --db-password"},
		{"--leader-elect", "--db-password=/etc/password", ""},
		{"{size: {", "{password: {type: string}, size: {",
			"warning CustomResourceDefinition/pots.example.com: whoever can read its resources"},
		{"{size: {", "{nextToken: {type: string}, size: {", ""},
		{"{size: {", "{token: {type: string, description: The name of a Secret.}, size: {", ""},
	},
}

const (
	onPods  = `{apiGroups: [""], apiVersions: [v1], resources: [pods], operations: [CREATE]}`
	onNodes = `[""], resources: [nodes], verbs: [list]`
	escapes = "warning ClusterRole/wide: in namespace scope, it can still reach the whole cluster"
)

func installOf(t *testing.T, text string) *install.Install {
	t.Helper()
	var report diag.Report
	objects := manifests.Parse("install.yaml", []byte(text), &report)
	fixture.Must(t, report.Err())
	return install.FromObjects(objects, "", nil)
}

func TestASoundInstallHasNoFinding(t *testing.T) {
	for _, f := range Run(Input{Installs: []*install.Install{installOf(t, sound)}}) {
		t.Errorf("make the install `sound` pass the rule %s, which finds: %s", f.ID, f.Text())
	}
}

func TestRules(t *testing.T) {
	for _, r := range rules {
		t.Run(r.kind.ID, func(t *testing.T) {
			if !slices.ContainsFunc(edits[r.kind.ID], func(e edit) bool { return e.want != "" }) {
				t.Fatal("add an edit that the rule finds to `edits`")
			}
			for _, e := range edits[r.kind.ID] {
				e.check(t, r)
			}
		})
	}
}

func (e edit) check(t *testing.T, r rule) {
	t.Helper()
	if strings.Count(sound, e.old) != 1 {
		t.Fatalf("%q must stand once in the sound install", e.old)
	}
	in := against(t, strings.Replace(sound, e.old, e.next, 1), sound)
	in.Installs[0].Mode = ""
	if r.kind.ID == "chart-drift" {
		in.Installs[0].Mode = offer.AllNamespaces // where the webhook needs no limit
	}
	found := r.run(in)
	if e.want == "" {
		fixture.Equal(t, "with "+e.next, found, []diag.Finding(nil))
		return
	}
	if len(found) != 1 {
		t.Errorf("with %.60s: want one finding, got %v", e.next, found)
		return
	}
	f := found[0]
	if got := string(f.Severity) + " " + f.Text(); !strings.HasPrefix(got, e.want) {
		t.Errorf("with %.60s:\n got %s\nwant %s", e.next, got, e.want)
	}
	if f.Pos.Line == 0 || f.Remedy == "" {
		t.Errorf("with %.60s: no line or no remedy in %#v", e.next, f)
	}
}

func TestAFindingNamesItsModesUnlessAllHaveIt(t *testing.T) {
	inMode := func(mode offer.Mode, text string) *install.Install {
		in := installOf(t, strings.Replace(text, ":1.2.3", ":latest", 1))
		in.Mode = mode
		return in
	}
	modes := map[string][]string{}
	for _, f := range Run(Input{Installs: []*install.Install{
		inMode(offer.OwnNamespace, sound),
		inMode(offer.AllNamespaces, strings.Replace(sound, "[nodes]", "[secrets]", 1)),
	}}) {
		modes[f.ID] = f.Modes
	}
	everywhere, isFound := modes["floating-image"]
	fixture.Equal(t, "whether what all have is found, without modes", isFound && everywhere == nil, true)
	fixture.Equal(t, "the modes of what one has", modes["cluster-secrets"], []string{"AllNamespaces"})
}

func TestTheSizeOfABundle(t *testing.T) {
	for kib, want := range map[int]diag.Severity{80: "", 81: diag.Warning, 100: diag.Warning, 101: diag.Error} {
		var got diag.Severity
		size := Size{What: "a release", Bytes: kib << 10, Limit: 100 << 10}
		for _, f := range Run(Input{Installs: []*install.Install{installOf(t, "")}, Sizes: []Size{size}}) {
			got = f.Severity
		}
		fixture.Equal(t, fmt.Sprint(kib, " KiB"), got, want)
	}
}

func TestTheDocsHaveEachRule(t *testing.T) {
	page := fixture.Read(t, fixture.Root("docs", "findings.md"))
	for _, r := range rules {
		row := fmt.Sprintf("| `%s` | %s |", r.kind.ID, r.kind.Severity)
		if !strings.Contains(page, row) {
			t.Errorf("docs/findings.md lacks the rule %s; run `make golden`", r.kind.ID)
		}
	}
}
