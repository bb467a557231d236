package generator_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/bundle-gen/bundle-gen/generator"
	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

const plainManager = "{name: manager, image: 'example.com/app:1', args: [--serve], env: [{name: MODE, value: fast}]}"

func inNamespaceScope(target, patch string) string {
	return fmt.Sprintf("- {target: %s, scope: namespace, patch: %s}\n", target, patch)
}

func onManager(fields string) string {
	return "{spec: {template: {spec: {containers: [{name: manager, " + fields + "}]}}}}"
}

// Each patch tries to undo a part of namespace scope. It must keep its other effect, and the scope must hold in every format.
func TestScopeIsAppliedAfterAScopedPatch(t *testing.T) {
	const (
		hooks      = "ValidatingWebhookConfiguration/app"
		containers = "spec template spec containers "
		pointer    = "/spec/template/spec/containers/0"
	)
	for name, c := range map[string]struct {
		watch, target, patch string
		// field, of the patched kind, must then hold want.
		field, want string
		note        string
	}{
		"new arguments keep the watch flag": {
			watch: watchFlag, target: "Deployment/app", patch: onManager("args: [--small]"),
			field: containers + "args", want: "--small",
		},
		"another value for the watch flag is put back": {
			watch: watchFlag, target: "Deployment/app", patch: onManager("args: [--small, --watch, elsewhere]"),
			field: containers + "args", want: "--small", note: "is put back",
		},
		"a second watch flag does not win": {
			watch: watchFlag, target: "Deployment/app", patch: "[{op: add, path: " + pointer + "/args/-, value: --watch=elsewhere}]",
			field: containers + "args", want: "--serve", note: "is put back",
		},
		"another value for the watch variable is put back": {
			watch: watchEnv, target: "Deployment/app",
			patch: "[{op: replace, path: " + pointer + "/env, value: [{name: WATCH, value: elsewhere}, {name: MODE, value: slow}]}]",
			field: containers + "env value", want: "slow", note: "is put back",
		},
		"without any variable it still gets that one": {
			watch: watchEnv, target: "Deployment/app", patch: "[{op: remove, path: " + pointer + "/env}]",
			field: containers + "env name", want: "WATCH",
		},
		"a sidecar in front does not take the setting": {
			watch: watchEnv, target: "Deployment/app",
			patch: "[{op: add, path: " + pointer + ", value: {name: proxy, image: 'example.com/proxy:1'}}]",
			field: containers + "name", want: "proxy",
		},
		"a webhook's other field can be patched": {
			watch: watchEnv, target: hooks, patch: "{webhooks: [{name: first.example.com, failurePolicy: Ignore}]}",
			field: "webhooks failurePolicy", want: "Ignore",
		},
		"a webhook's own selector gets the limit beside it": {
			watch: watchEnv, target: hooks,
			patch: "{webhooks: [{name: second.example.com, namespaceSelector: {matchExpressions: [{key: skip, operator: DoesNotExist}]}}]}",
			field: "webhooks namespaceSelector matchExpressions key", want: "skip",
		},
		"a removed selector comes back": {
			watch: watchEnv, target: hooks, patch: "[{op: remove, path: /webhooks/0/namespaceSelector}]",
			field: "webhooks name", want: "first.example.com",
		},
		"a new webhook is limited too": {
			watch: watchEnv, target: hooks,
			patch: "{webhooks: [{name: third.example.com, admissionReviewVersions: [v1], sideEffects: None, clientConfig: {url: 'https://127.0.0.1/'}, " +
				"rules: [{apiGroups: ['*'], apiVersions: ['*'], operations: [CREATE], resources: ['*']}]}]}",
			field: "webhooks name", want: "third.example.com",
		},
		"a Role gets no rule that cannot apply": {
			watch: watchEnv, target: "Role/app", patch: "[{op: add, path: /rules/-, value: " + rule("", "nodes", "get") + "}]",
			field: "rules resources", want: "configmaps", note: "nodes",
		},
	} {
		t.Run(name, func(t *testing.T) {
			config := c.watch + everyMode + "overlays: {own: {namespace: ops, installScope: namespace}, two: {namespace: ops, watchNamespace: [a, b]}}\n" +
				"patches:\n" + inNamespaceScope(c.target, c.patch)
			dir := service(t, config, guarded(plainManager)...)
			generate(t, dir)
			installs := map[string]generator.RenderOptions{"own": inOps(), "two": inOps("a", "b")}
			for overlay, options := range installs {
				install, notes := renderWithNotes(t, dir, options)
				holdsScope(t, install, options)
				grantsNoMore(t, install, render(t, dir, clusterWide))
				contains(t, notes, c.note)
				kind, _, _ := strings.Cut(c.target, "/")
				contains(t, fmt.Sprint(fixture.Strings(install.OfKind(kind)[0], c.field)), c.want)
				fixture.Parity(t, "the overlay", build(t, dir, "deploy/kustomize/overlays", overlay), install)
			}
			withEachHelm(t, dir, func(t *testing.T, chart chart) {
				for _, options := range installs {
					fixture.Parity(t, "the chart", chart.render(t, options, ""), render(t, dir, options))
				}
			})
		})
	}
}

func TestAPatchThatScopeCannotPutRightIsRefused(t *testing.T) {
	addRule := func(resource string) string {
		return "[{op: add, path: /rules/-, value: " + rule("", resource, "delete") + "}]"
	}
	for name, c := range map[string]struct{ patches, message string }{
		"more than cluster scope grants": {
			inNamespaceScope("Role/app", addRule("secrets")),
			"more than cluster scope does",
		},
		"less in cluster scope than in namespace scope": {
			"- {target: ClusterRole/app, scope: cluster, patch: {rules: [" + rule("", "pods", "get") + "]}}\n",
			"more than cluster scope does",
		},
		"namespaced rights in every namespace": {
			inNamespaceScope("ClusterRole/app-cluster", "[{op: add, path: /rules/-, value: "+rule("", "configmaps", "list")+"}]"),
			"permissions in every namespace",
		},
		"no binding where it watches": {
			inNamespaceScope("RoleBinding/app", "{$patch: delete}"),
			"no permissions in the namespaces that it is told to watch",
		},
		"no controller to tell": {
			inNamespaceScope("Deployment/app", "[{op: replace, path: /spec/template/spec/containers/0/name, value: other}]"),
			`removes the controller's container "manager"`,
		},
		"a copy of the watch list": {
			inNamespaceScope("Deployment/app", "[{op: copy, from: /spec/template/spec/containers/0/env/1/value, path: /spec/template/spec/hostname}]"),
			"bundle-gen.yaml:7",
		},
	} {
		t.Run(name, func(t *testing.T) {
			dir := service(t, watchEnv+everyMode+"patches:\n"+c.patches, guarded(plainManager)...)
			failsCleanly(t, dir, "bundle-gen.yaml:7", c.message)
		})
	}
}

func TestTheChartRefusesValuesThatUndoTheScope(t *testing.T) {
	const hookRules = `values:
- path: hookRules
  default: [{apiGroups: [''], apiVersions: [v1], operations: [CREATE], resources: [configmaps]}]
  field: {object: ValidatingWebhookConfiguration/app, path: /webhooks/0/rules}
`
	for name, c := range map[string]struct{ config, values, message string }{
		"the variable":               {watchEnv, "extraEnv: [{name: WATCH, value: elsewhere}]", "WATCH of Deployment/app must be \"a\""},
		"the variable, emptied":      {watchEnv, "extraEnv: [{name: WATCH, value: ''}]", "name the namespaces in watchNamespace"},
		"the variable from a Secret": {watchEnv, "extraEnv: [{name: WATCH, valueFrom: {secretKeyRef: {name: s, key: k}}}]", "(from elsewhere)"},
		"the flag":                   {watchFlag, "extraArgs: [--watch=elsewhere]", "--watch of Deployment/app must be \"a\""},
		"the flag as two words":      {watchFlag, "extraArgs: [-watch, elsewhere]", "--watch of Deployment/app must be \"a\""},
		"a shell in front of the flag": {
			watchFlag + "values: [{path: run, default: [/manager], field: {object: Deployment/app, path: /spec/template/spec/containers/0/command}}]",
			"run: [sh, -c, /manager]", "a shell line would swallow it",
		},
		"a rule for both scopes": {
			watchEnv + hookRules,
			"hookRules: [{apiGroups: [''], apiVersions: [v1], operations: [CREATE], resources: [nodes], scope: '*'}]",
			"needs `scope: Namespaced`",
		},
	} {
		t.Run(name, func(t *testing.T) {
			withEachHelm(t, service(t, everyMode+c.config, guarded(plainManager)...), func(t *testing.T, chart chart) {
				_, refusal := chart.try(t, inOps("a"), c.values)
				contains(t, refusal, c.message)
				// Cluster scope has rights everywhere, so there the choice is the user's.
				chart.render(t, clusterWide, c.values)
			})
		})
	}
}

func TestTheChartMergesValuesWithTheScope(t *testing.T) {
	const selector = `values:
- {path: selector, default: {}, field: {object: ValidatingWebhookConfiguration/app, path: /webhooks/0/namespaceSelector}}
`
	for name, c := range map[string]struct{ config, values, kind, field, want string }{
		"another variable": {
			watchEnv, "extraEnv: [{name: MODE, value: slow}]",
			"Deployment", "spec template spec containers env value", "slow",
		},
		"another flag with the same start": {
			watchFlag, "extraArgs: [--watch-timeout=5s]",
			"Deployment", "spec template spec containers args", "--watch-timeout=5s",
		},
		"a selector's labels": {
			watchEnv + selector, "selector: {matchLabels: {team: red}}",
			"ValidatingWebhookConfiguration", "webhooks namespaceSelector matchLabels team", "red",
		},
		"a selector's terms": {
			watchEnv + selector, "selector: {matchExpressions: [{key: skip, operator: DoesNotExist}]}",
			"ValidatingWebhookConfiguration", "webhooks namespaceSelector matchExpressions key", "skip",
		},
		"a selector that names other namespaces": {
			watchEnv + selector, "selector: {matchExpressions: [{key: kubernetes.io/metadata.name, operator: In, values: [elsewhere]}]}",
			"ValidatingWebhookConfiguration", "webhooks namespaceSelector matchExpressions values", "elsewhere",
		},
		"extra rules, less what a Role cannot grant": {
			watchEnv, "rbac: {extraRules: [{apiGroups: [''], resources: [nodes, pods], verbs: [get]}, {nonResourceURLs: [/metrics], verbs: [get]}]}",
			"Role", "rules resources", "pods",
		},
	} {
		t.Run(name, func(t *testing.T) {
			withEachHelm(t, service(t, everyMode+c.config, guarded(plainManager)...), func(t *testing.T, chart chart) {
				for _, options := range []generator.RenderOptions{inOps(), inOps("a", "b")} {
					install := chart.render(t, options, c.values)
					holdsScope(t, install, options)
					grantsNoMore(t, install, chart.render(t, clusterWide, c.values))
					var found []string
					for _, o := range install.OfKind(c.kind) {
						found = append(found, fixture.Strings(o, c.field)...)
					}
					contains(t, fmt.Sprint(found), c.want)
				}
			})
		})
	}
}

func TestAnInstallInWhichTwoObjectsWouldBeOneIsRefused(t *testing.T) {
	docs := list(controller, granted(rule("", "configmaps", "list")),
		role("home/own", rule("", "pods", "get")), binding("home/own", "Role/own", ourSubject),
		role("shared/own", rule("", "secrets", "get")), binding("shared/own", "Role/own", ourSubject))
	dir := service(t, watchEnv, docs...)
	const reason = "the bundle has one Role/own in shared"
	inShared := generator.RenderOptions{Namespace: "shared"}
	_, err := generator.Render(t.Context(), dir, inShared)
	contains(t, fmt.Sprint(err), reason, "install it in another namespace")
	render(t, dir, clusterWide).Get(t, "Role/shared/own")

	withEachHelm(t, dir, func(t *testing.T, chart chart) {
		_, refusal := chart.try(t, inShared, "")
		contains(t, refusal, "in shared, and this install would put a second one there")
		fixture.Parity(t, "in another namespace", chart.render(t, clusterWide, ""), render(t, dir, clusterWide))
	})
}
