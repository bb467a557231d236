package plan_test

import (
	"testing"

	"github.com/bundle-gen/bundle-gen/generator/internal/config/offer"
	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

const (
	byFlag       = "watch: {flag: --watch}"
	byAnnotation = "watch: {annotation: a/watch}"
	ownNamespace = "valueFrom: {fieldRef: {fieldPath: metadata.namespace}}"
	// annotated reads the annotation of byAnnotation.
	annotated = `env: [{name: LIST, valueFrom: {fieldRef: {fieldPath: "metadata.annotations['a/watch']"}}}]`
)

func settingsIn(t *testing.T, s service, request offer.Request) string {
	t.Helper()
	return settingsOf(t, installed(t, s.plan(t), request).Get(t, "Deployment/ops/app"))
}

func TestWhatTheContainersAreToldToWatch(t *testing.T) {
	const side = "{name: side, image: 'example.com/side:1'"
	for _, c := range []struct {
		name        string
		service     service
		own, others string
	}{
		{"a variable is added", service{}, "manager: WATCH=<metadata.namespace>", "manager: WATCH=a,b"},
		{"the source's variable keeps its place", service{container: "env: [{name: WATCH, value: ''}, {name: Z, value: z}]"},
			"manager: WATCH=<metadata.namespace> Z=z", "manager: WATCH=a,b Z=z"},
		{"a sidecar without the setting is not told", service{sidecar: side + "}"},
			"manager: WATCH=<metadata.namespace> side:", "manager: WATCH=a,b side:"},
		{"an init container with it is", service{pod: "initContainers: [" + side + ", env: [{name: WATCH, value: ''}]}]"},
			"side: WATCH=<metadata.namespace> manager: WATCH=<metadata.namespace>", "side: WATCH=a,b manager: WATCH=a,b"},
		{"a binary that adds its own namespace is told only the list", service{config: "watch: {env: WATCH, ownNamespace: true}"},
			"manager: WATCH=<metadata.namespace>", "manager: WATCH=a,b"},

		{"a flag replaces each use of the source's", service{config: byFlag, container: "args: [--watch, x, -v, --watch=z]"},
			"manager: -v --watch=$(POD_NAMESPACE) POD_NAMESPACE=<metadata.namespace>", "manager: -v --watch=a,b"},
		{"a flag goes before --", service{config: byFlag, container: "args: [--, rest]"},
			"manager: --watch=$(POD_NAMESPACE) -- rest POD_NAMESPACE=<metadata.namespace>", "manager: --watch=a,b -- rest"},
		{"a flag reads a variable that has the pod's namespace",
			service{config: byFlag, container: "env: [{name: NS, " + ownNamespace + "}]"},
			"manager: --watch=$(NS) NS=<metadata.namespace>", "manager: --watch=a,b NS=<metadata.namespace>"},
		{"and not one that only has the usual name", service{config: byFlag, container: "env: [{name: POD_NAMESPACE, value: x}]"},
			"manager: --watch=$(OWN_POD_NAMESPACE) POD_NAMESPACE=x OWN_POD_NAMESPACE=<metadata.namespace>",
			"manager: --watch=a,b POD_NAMESPACE=x"},
		{"a flag that a variable feeds stays",
			service{config: byFlag, container: "args: ['--watch=$(L)'], env: [{name: L, value: ''}]"},
			"manager: --watch=$(L) L=<metadata.namespace>", "manager: --watch=$(L) L=a,b"},
	} {
		t.Run(c.name, func(t *testing.T) {
			fixture.Equal(t, "watching its own", settingsIn(t, c.service, watchingOwn), c.own)
			fixture.Equal(t, "watching others", settingsIn(t, c.service, watching("a", "b")), c.others)
		})
	}
}

func TestAWorkloadThatStaysElsewhereIsToldTheInstallNamespaceByName(t *testing.T) {
	agent := named("apps/v1", "Deployment", "far/agent", "spec: {selector: {matchLabels: {app: agent}}, "+
		"template: {metadata: {labels: {app: agent}}, spec: {containers: [{name: c, image: 'example.com/c:1', env: [{name: WATCH}]}]}}}")
	install := installed(t, service{objects: []string{agent}}.plan(t), watchingOwn)
	fixture.Equal(t, "its settings", settingsOf(t, install.Get(t, "Deployment/far/agent.ops")), "c: WATCH=ops")
}

func TestAnAnnotationHoldsTheWatchList(t *testing.T) {
	p := service{config: byAnnotation, podMetadata: "annotations: {a/watch: ''}", container: annotated}.plan(t)
	for want, request := range map[string]offer.Request{"ops": watchingOwn, "a,b": watching("a", "b")} {
		deployment := installed(t, p, request).Get(t, "Deployment/ops/app")
		fixture.Equal(t, "the annotation", fixture.Strings(deployment, "spec template metadata annotations a/watch"),
			[]string{want})
	}
}

func TestNamespaceScopesSettingsReplaceTheContainersOwn(t *testing.T) {
	for _, c := range []struct{ name, container, settings, want string }{
		{"a flag with a value", "args: [--mode, wide, -v]", "args: [--mode=narrow]", "-v --mode=narrow"},
		{"a flag whose value is a word of its own", "args: [--mode=wide, -v]", "args: [--mode, narrow]", "-v --mode narrow"},
		{"a switch, without the word after it", "args: [--nodes, run]", "args: [--nodes=false]", "run --nodes=false"},
		{"a flag that is given twice", "args: [--skip=a]", "args: [--skip=b, --skip=c]", "--skip=b --skip=c"},
		{"but no flag that only starts alike", "args: [--mode-file=f]", "args: [--mode=narrow]", "--mode-file=f --mode=narrow"},
		{"a variable from a field", "env: [{name: MODE, " + ownNamespace + "}]", "env: {MODE: narrow}", "MODE=narrow"},
	} {
		t.Run(c.name, func(t *testing.T) {
			source := service{container: c.container}
			s := source.with("namespaceScope: {" + c.settings + "}")
			fixture.Equal(t, "namespace scope", settingsIn(t, s, watching("a")), "manager: "+c.want+" WATCH=a")
			fixture.Equal(t, "cluster scope", settingsIn(t, s, clusterWide), settingsIn(t, source, clusterWide))
		})
	}
}
