package generator_test

import (
	"flag"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/bundle-gen/bundle-gen/generator"
	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

var crossings = flag.Int("crossings", 30, "how many seeded services TestCustomisationsCross tries")

const crossedManager = `{name: manager, image: 'example.com/app:1', args: [--serve, --level=info], workingDir: /data,
  env: [{name: MODE, value: fast}, {name: HOOKS, value: app-hooks.home.svc}], resources: {limits: {cpu: '2', memory: 2Gi}}},
  {name: logger, image: 'example.com/logger:1'}`

// crossing is a service's customisations, and what a user of its chart sets.
type crossing struct{ config, values string }

// watchElsewhere has, for each watch setting, the container's fields that would undo it.
var watchElsewhere = map[string]string{
	watchEnv:  "env: [{name: WATCH, value: elsewhere, valueFrom: null}]",
	watchFlag: "args: [--level=warn, --watch=elsewhere]",
}

// podPatch draws a patch of either kind that adds, removes or changes something in the controller's pod.
func podPatch(t *rapid.T, id int, watch string) string {
	const pod = "/spec/template/spec"
	merge := func(fields string) string { return "{spec: {template: {spec: {" + fields + "}}}}" }
	at := rapid.SampledFrom(list("0", "1", "-")).Draw(t, "place")
	item := rapid.SampledFrom(list("0", "1")).Draw(t, "item")
	return rapid.SampledFrom(list(
		onManager("args: [--small]"),
		onManager("args: [--level=warn]"),
		onManager(watchElsewhere[watch]),
		onManager(fmt.Sprintf("env: [{name: NEW_%d, value: app-hooks.home.svc}]", id)),
		onManager("env: [{name: MODE, $patch: delete}]"),
		onManager("env: [{name: REGION, value: south}]"),
		onManager("resources: {limits: {memory: 256Mi, cpu: null}}"),
		onManager("workingDir: /patched"),
		merge(fmt.Sprintf("containers: [{name: side-%d, image: 'example.com/side:1', workingDir: /side}]", id)),
		merge("containers: [{name: logger, $patch: delete}]"),
		merge(fmt.Sprintf("volumes: [{name: scratch-%d, emptyDir: {}}]", id)),
		merge("tolerations: [{key: tenant, operator: Exists}]"),
		fmt.Sprintf("[{op: add, path: %s/containers/%s, value: {name: side-%d, image: 'example.com/side:1', args: [a, b], env: [{name: A}, {name: B}]}}]", pod, at, id),
		fmt.Sprintf("[{op: add, path: %s/containers/0/args/%s, value: --added-%d}]", pod, at, id),
		fmt.Sprintf("[{op: remove, path: %s/containers/0/args/%s}]", pod, item),
		fmt.Sprintf("[{op: add, path: %s/containers/0/env/%s, value: {name: NEW_%d, value: x}}]", pod, at, id),
		fmt.Sprintf("[{op: remove, path: %s/containers/0/env/%s}]", pod, item),
		fmt.Sprintf("[{op: add, path: %s/volumes/%s, value: {name: scratch-%d, emptyDir: {}}}]", pod, at, id),
	)).Draw(t, "pod patch")
}

func hookPatch(t *rapid.T, id int) string {
	hook := fmt.Sprintf("{name: new-%d.example.com, admissionReviewVersions: [v1], sideEffects: None, "+
		"clientConfig: {service: {name: app-hooks, namespace: home}}, rules: [{apiGroups: ['*'], apiVersions: ['*'], operations: [CREATE], resources: ['*']}]}", id)
	return rapid.SampledFrom(list(
		"{webhooks: [{name: first.example.com, failurePolicy: Ignore}]}",
		"{webhooks: [{name: first.example.com, namespaceSelector: {matchExpressions: [{key: skip, operator: DoesNotExist}]}}]}",
		"{webhooks: [{name: second.example.com, namespaceSelector: null}]}",
		"{webhooks: [{name: second.example.com, $patch: delete}]}",
		"{webhooks: ["+hook+"]}",
		"[{op: add, path: /webhooks/0, value: "+hook+"}]",
		"[{op: add, path: /webhooks/1/namespaceSelector, value: {matchLabels: {team: blue}}}]",
		"[{op: add, path: /webhooks/0/rules/0/scope, value: '*'}]",
	)).Draw(t, "webhook patch")
}

func rolePatch(t *rapid.T) string {
	added := rule("", subset(t, "resources", "pods", "nodes", "configmaps"), subset(t, "verbs", "get", "watch"))
	return rapid.SampledFrom(list(
		"[{op: add, path: /rules/0, value: "+added+"}]",
		"[{op: add, path: /rules/-, value: "+added+"}]",
		"{metadata: {labels: {patched: 'yes'}}}",
	)).Draw(t, "role patch")
}

func randomPatch(t *rapid.T, id int, watch string) string {
	scope := rapid.SampledFrom(list("namespace", "cluster", "")).Draw(t, "scope")
	var target, patch string
	switch rapid.SampledFrom(list("pod", "hook", "pod", "role")).Draw(t, "target") {
	case "pod":
		target, patch = "Deployment/app", podPatch(t, id, watch)
	case "hook":
		target, patch = "ValidatingWebhookConfiguration/app", hookPatch(t, id)
	default:
		target, patch = "ClusterRole/app", rolePatch(t)
		if scope == "namespace" {
			target = "Role/app"
		}
	}
	if scope != "" {
		target += ", scope: " + scope
	}
	return fmt.Sprintf("- {target: %s, patch: %s}\n", target, patch)
}

func someOf(t *rapid.T, label string, lines ...string) []string {
	return slices.DeleteFunc(slices.Clone(lines), func(string) bool { return !rapid.Bool().Draw(t, label) })
}

func randomCrossing(t *rapid.T) crossing {
	// Each of the service's own values, with a setting other than its default.
	own := map[string]string{
		"{path: level, default: info, flag: --level}": "level: debug",
		"{path: region, default: north, env: REGION}": "region: west",
		"{path: workDir, default: /data, field: {object: Deployment/app, path: /spec/template/spec/containers/0/workingDir}}": "workDir: /mine",
		"{path: selector, default: {}, field: {object: ValidatingWebhookConfiguration/app, path: /webhooks/0/namespaceSelector}}": "selector: " +
			"{matchExpressions: [{key: mine, operator: Exists}]}",
	}
	declared := someOf(t, "declared", slices.Sorted(maps.Keys(own))...)
	settable := list("wide: false", "resources: {limits: {cpu: '1'}}", "extraEnv: [{name: MODE, value: slow}]", "extraArgs: [--extra]",
		"tolerations: [{key: mine, operator: Exists}]", ownCertificate,
		"rbac: {extraRules: ["+rule("", "nodes services", "get")+"]}")
	for _, value := range declared {
		settable = append(settable, own[value])
	}

	grants := someOf(t, "grants",
		"{name: app-pods, rules: [{when: values.wide, apiGroups: [''], resources: [pods], verbs: [list]}]}",
		"{name: app-nodes, in: cluster, rules: [{when: watched != 1, apiGroups: [''], resources: [nodes], verbs: [list]}]}",
		"{name: app-own, in: install, rules: [{when: watched < 2 || values.wide, apiGroups: [''], resources: [secrets], verbs: [get]}]}")

	watch := rapid.SampledFrom(list(watchEnv, watchFlag)).Draw(t, "watch")
	config := watch + everyMode +
		"values:\n- " + strings.Join(append(declared, "{path: wide, default: true, flag: --wide}"), "\n- ") + "\n" +
		"grants: [" + strings.Join(grants, ", ") + "]\npatches:\n"
	for id := range rapid.IntRange(2, 5).Draw(t, "patches") {
		config += randomPatch(t, id, watch)
	}
	return crossing{config, strings.Join(someOf(t, "set", settable...), "\n")}
}

// Patches, values and grants meet at random. Either generate refuses one of them by its line,
// or every mode is the same in every format and keeps its scope, also with the chart's values set.
func TestCustomisationsCross(t *testing.T) {
	programs := helms(t)
	const overlays = `overlays:
  all: {namespace: ops, installScope: cluster}
  own: {namespace: ops, installScope: namespace}
  single: {namespace: ops, watchNamespace: [a]}
  multi: {namespace: ops, watchNamespace: [a, b]}
`
	modes := map[string]generator.RenderOptions{"all": clusterWide, "own": inOps(), "single": inOps("a"), "multi": inOps("a", "b")}
	refused := 0
	for seed := range *crossings {
		c := rapid.Custom(randomCrossing).Example(seed)
		dir := service(t, c.config+overlays, guarded(crossedManager)...)
		if _, err := generator.Generate(t.Context(), dir, generator.GenerateOptions{}); err != nil {
			refused++
			contains(t, err.Error(), "bundle-gen.yaml:")
			t.Logf("seed %d is refused: %v", seed, err)
			continue
		}
		t.Run(strconv.Itoa(seed), func(t *testing.T) {
			t.Parallel()
			chart := chart{programs[seed%len(programs)], dir}
			wide, wideWithValues := render(t, dir, clusterWide), chart.render(t, clusterWide, c.values)
			for overlay, options := range modes {
				planned := render(t, dir, options)
				fixture.Parity(t, "the overlay "+overlay, build(t, dir, "deploy/kustomize/overlays", overlay), planned)
				fixture.Parity(t, "the chart in "+overlay, chart.render(t, options, ""), planned)
				if options.InstallScope == "" {
					continue
				}
				holdsScope(t, planned, options)
				grantsNoMore(t, planned, wide)
				withValues := chart.render(t, options, c.values)
				holdsScope(t, withValues, options)
				grantsNoMore(t, withValues, wideWithValues)
				valuesTookEffect(t, withValues, c.values)
			}
			valuesTookEffect(t, wideWithValues, c.values)
			if t.Failed() {
				t.Logf("config:\n%s\nvalues:\n%s", c.config, c.values)
			}
		})
	}
	if refused > *crossings/3 {
		t.Errorf("%d of %d services are refused, so the test shows little", refused, *crossings)
	}
}

// valuesTookEffect checks that each setting reached the manager, wherever the patches moved it.
func valuesTookEffect(t *testing.T, install fixture.Install, values string) {
	t.Helper()
	got := settings(t, install, "Deployment/ops/app", "manager")
	manager := containerOf(t, install, "manager")
	got = append(got, "dir="+manager.WorkingDir, "cpu="+manager.Resources.Limits.Cpu().String())
	for value, want := range map[string]string{
		"level: debug": "--level=debug",
		"region: west": "REGION=west",
		"workDir: ":    "dir=/mine",
		"resources: ":  "cpu=1",
		"extraEnv: ":   "MODE=slow",
		"extraArgs: ":  "--extra",
	} {
		if strings.Contains("\n"+values, "\n"+value) && !slices.Contains(got, want) {
			t.Errorf("the manager lacks %s: %q", want, got)
		}
	}
}
