package workload

import (
	"testing"

	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

func TestWhatAWorkloadIsToldToWatch(t *testing.T) {
	pod := func(containers string) string { return "spec: {containers: [" + containers + "]}" }
	byVariable, byFlag := Watch{Env: "X"}, Watch{Flag: "--watch"}
	const untold = "(not told)"
	for _, c := range []struct {
		name           string
		setting        Watch
		template, want string
	}{
		{"a variable holds the list", byVariable, pod("{env: [{name: X, value: 'a,b'}]}"), "a,b"},
		{"an empty one says everything", byVariable, pod("{env: [{name: X}]}"), ""},
		{"an absent one says nothing", byVariable, pod("{env: [{name: WATCH_NAMESPACE, value: a}]}"), untold},
		{"envFrom may give it", byVariable, pod("{envFrom: [{configMapRef: {name: settings}}]}"), "mapped"},
		{"a later container may have it", byVariable, pod("{name: a}, {env: [{name: X, value: b}]}"), "b"},
		{"a repeated flag makes a list", byFlag, pod("{args: [--watch=a, --watch, b]}"), "a,b"},
		{"a flag may take a variable", byFlag, pod("{args: [--watch=$(X)], env: [{name: X, value: a}]}"), "a"},
		{"an annotation holds the list", Watch{Annotation: "w"}, "metadata: {annotations: {w: a}}", "a"},
		{"without a setting a usual one counts", Watch{}, pod("{args: [--watch-namespace=a]}"), "a"},
	} {
		list, told := c.setting.Read(deployment(t, c.template), settings(t))
		if !told {
			list.Value = untold
		}
		fixture.Equal(t, c.name, list, Text{Value: c.want})
	}
}

func TestGuessingTheWatchSetting(t *testing.T) {
	for _, c := range []struct {
		name, fields string
		want         Watch
	}{
		{"a variable may have a prefix", "env: [{name: ACK_WATCH_NAMESPACE}]", Watch{Env: "ACK_WATCH_NAMESPACE"}},
		{"a flag keeps its spelling", "args: [-watchNamespaces=a]", Watch{Flag: "-watchNamespaces"}},
		{"a variable counts for more", "args: [--namespaces=a], env: [{name: WATCH_NAMESPACE}]",
			Watch{Env: "WATCH_NAMESPACE"}},
		{"the pod's own namespace is none", "args: [--namespace=a], env: [{name: POD_NAMESPACE}]", Watch{}},
		{"a selector is none", "args: [--watch-namespace-selector=a], env: [{name: WATCH_NAMESPACE_LABEL}]", Watch{}},
	} {
		fixture.Equal(t, c.name, GuessWatch(container(t, c.fields)), c.want)
	}
}
