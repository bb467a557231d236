package chart

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

func TestHelmsWordsBecomeOneMessage(t *testing.T) {
	c := &Chart{Path: "dir", borrowed: map[string]string{"charts/near/": "elsewhere"}}
	for said, want := range map[string]string{
		"Error: execution error at (c/templates/a.yaml:12:4): name is required\n\n" + debugAdvice: "dir/templates/a.yaml:12: the chart does not render: name is required; set or correct its values here",
		"Error: execution error at (c/templates/a.yaml:1:3): c.gen.rbac needs a key; add it":      "dir/templates/a.yaml:1: the chart does not render: c.gen.rbac needs a key; add it",
		"Error: parse error at (c/charts/near/templates/a.yaml:5): unexpected EOF":                "elsewhere/templates/a.yaml:5: the chart does not render: unexpected EOF; correct the chart, or set or correct its values here",
		"Error: template: c/templates/a.yaml:3:14: executing x: nil pointer":                      "dir/templates/a.yaml:3: the chart does not render: executing x: nil pointer; correct the chart, or set or correct its values here",
		"level=WARN a\nError: c/templates/a.yaml:3:14\n  executing x:\n    nil \x1bpointer":       "dir/templates/a.yaml:3: the chart does not render: executing x: nil pointer; correct the chart, or set or correct its values here",
		"Error: YAML parse error on c/templates/a.yaml: line 5: bad":                              "dir/templates/a.yaml: the chart does not render: line 5: bad; correct the chart, or set or correct its values here",
		"Error: " + schemaComplaint + ":\n- at '/a': no":                                          "dir/values.schema.json: the chart does not render: " + schemaComplaint + ": - at '/a': no; set or correct its values here",
		"signal: killed": "dir: the chart does not render: signal: killed; correct the chart, or set or correct its values here",
	} {
		fixture.Equal(t, said, filepath.ToSlash(c.Failure(said, "here").Error()), want)
	}
}

func parsed(t *testing.T, docs ...string) []*object.Object {
	t.Helper()
	out := ""
	for _, doc := range docs {
		out += "---\n# Source: c/templates/a.yaml\n{apiVersion: v1, kind: Secret, " + doc + "}\n"
	}
	objects, err := (&Chart{Path: "dir"}).Parse([]byte(out))
	fixture.Must(t, err)
	return objects
}

func TestHooks(t *testing.T) {
	for events, want := range map[string]string{
		"test": "left out", "test-success": "left out", "pre-install": "installed", "post-upgrade, post-install": "installed",
		"test,pre-install": "installed", "pre-delete": "later", "post-upgrade,post-rollback": "later",
	} {
		got := "left out"
		for _, o := range parsed(t, "metadata: {name: a, annotations: {helm.sh/hook: '"+events+"'}}") {
			got = map[bool]string{true: "installed", false: "later"}[isInstalled(o)]
		}
		fixture.Equal(t, events, got, want)
	}
}

func TestTheLaterOfTwoEqualKeysWins(t *testing.T) {
	fixture.Equal(t, "the labels", parsed(t, "metadata: {name: a, labels: {b: c, b: d}}")[0].Labels(), map[string]string{"b": "d"})
}

func TestWhatDiffersBetweenTwoRenders(t *testing.T) {
	for _, c := range []struct{ first, second, want string }{
		{"data: {a: b}", "data: {a: b}", ""},
		{"data: {a: b, c: d}", "data: {a: b, c: e}", "/data/c"},
		{"data: {a: 12345}", "data: {a: x2345}", "/data/a"},
		{"list: [a, b]", "list: [b, a]", "/list/0/list/1"},
		{"count: 1", "count: 2", "unsteady"},
		{"data: {a: b}", "data: {c: b}", "unsteady"},
		{"list: [a]", "list: [a, a]", "unsteady"},
	} {
		first := parsed(t, c.first)
		got := "unsteady"
		if err := blank(first, parsed(t, c.second), ""); !errors.Is(err, ErrUnsteady) {
			got = ""
			for _, path := range Varying(first[0]) {
				got += path.Pointer()
			}
		}
		fixture.Equal(t, c.first+" and "+c.second, got, c.want)
	}
	if !errors.Is(blank(parsed(t, "a: b"), parsed(t, "a: b", "a: b"), ""), ErrUnsteady) {
		t.Error("an object that only the second render has went unnoticed")
	}
}

// withHelm renders a chart with a script in Helm's place.
func withHelm(t *testing.T, script string) ([]byte, error) {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("the stand-in for Helm is a shell script")
	}
	dir := t.TempDir()
	fixture.Must(t, os.WriteFile(filepath.Join(dir, "helm"), []byte("#!/bin/sh\n"+script), 0o700))
	t.Setenv("PATH", dir+string(os.PathListSeparator)+os.Getenv("PATH"))
	return (&Chart{Path: "dir"}).template(t.Context(), Release{Name: "a", Namespace: "b"}, "UTC")
}

func TestHelmGetsNoClusterAndNoPlugin(t *testing.T) {
	for _, name := range []string{"KUBECONFIG", "HELM_PLUGINS", "HELM_KUBEAPISERVER", "HELM_DATA_HOME"} {
		t.Setenv(name, "the-users-own")
	}
	out, err := withHelm(t, `env; test ! -e "$KUBECONFIG"`)
	fixture.Must(t, err)
	if bytes := string(out); strings.Contains(bytes, "the-users-own") || !strings.Contains(bytes, "HELM_NO_PLUGINS=1") {
		t.Errorf("Helm's environment:\n%s", out)
	}
}

func TestHelmIsHeldToTheLimits(t *testing.T) {
	if _, err := withHelm(t, "exec cat /dev/zero"); !errors.Is(err, object.ErrLimit) {
		t.Errorf("output without end: got %v", err)
	}
	defer func(limit time.Duration) { timeLimit = limit }(timeLimit)
	timeLimit = 10 * time.Millisecond
	if _, err := withHelm(t, "exec sleep 600"); err == nil || !strings.Contains(err.Error(), "within the time limit") {
		t.Errorf("a Helm that never ends: got %v", err)
	}
}

func TestOnlyANearMissIsMisspelt(t *testing.T) {
	c := &Chart{Path: "c", Files: Files{"values.yaml": []byte("{rbac: {namespaced: false}, labels: {}, env: [{name: a}]}")}}
	for values, want := range map[string]string{
		"rbac: {namespacd: true}":  "did you mean rbac.namespaced?",
		"Labels: {a: b}":           "did you mean labels?",
		"rbac: {namespaced: true}": "",
		"labels: {label: a}":       "",
		"env: [{nam: a}]":          "",
		"global: {anything: a}":    "",
	} {
		layers, err := config.ParseValues("v.yaml", []byte(values))
		fixture.Must(t, err)
		got := ""
		for _, note := range c.Misspelt(layers) {
			got += note.Remedy
		}
		fixture.Equal(t, values, got, want)
	}
}
