package generator_test

import (
	"testing"

	"github.com/bundle-gen/bundle-gen/generator"
	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

func TestGrantsHoldWhereTheirConditionsDo(t *testing.T) {
	dir := service(t, watchEnv+`overlays: {two: {namespace: ops, watchNamespace: [a, b]}}
values: [{path: on, default: true, env: ON}, {path: gates, default: {Slow: false}, env: GATES}]
grants:
- name: wide
  in: cluster
  rules:
  - {when: watched != 1 && values.on, apiGroups: [""], resources: [nodes], verbs: [list]}
  - {when: watched > 1, apiGroups: [""], resources: [namespaces], verbs: [list]}
  - {when: values.gates.Slow || values.gates.Absent, apiGroups: [""], resources: [users], verbs: [list]}
- {name: near, rules: [{when: watched >= 1, apiGroups: [""], resources: [pods], verbs: [get]}]}
`, controller)
	wide, own, two := render(t, dir, clusterWide), render(t, dir, inOps()), render(t, dir, inOps("a", "b"))
	fixture.Equal(t, "cluster scope", rbacKeys(wide), list("ClusterRole/wide", "ClusterRoleBinding/wide"))
	fixture.Equal(t, "its rules", rulesOf(t, wide, "ClusterRole/wide"), list("/nodes:list"))
	fixture.Equal(t, "one namespace", rbacKeys(own), list("Role/ops/near", "RoleBinding/ops/near"))
	fixture.Equal(t, "two", rbacKeys(two), list("ClusterRole/wide.ops", "ClusterRoleBinding/wide.ops", "Role/a/near", "Role/b/near", "RoleBinding/a/near", "RoleBinding/b/near"))
	fixture.Equal(t, "their rules", rulesOf(t, two, "ClusterRole/wide.ops"), list("/nodes:list", "/namespaces:list"))

	generate(t, dir)
	fixture.Parity(t, "default", overlay(t, dir, "default", "namespace: ops\n"+follow), wide)
	fixture.Parity(t, "namespaced", overlay(t, dir, "overlays/namespaced", "namespace: ops\n"+follow), own)
	fixture.Parity(t, "named", build(t, dir, "deploy/kustomize/overlays/two"), two)
}

func TestRolesThatStayWhole(t *testing.T) {
	dir := service(t, watchEnv+"splitRoles: false\nnamespaceScope: {suffix: false}\n", controller, granted(rule("", "pods nodes", "get")))
	wide, own := render(t, dir, clusterWide), render(t, dir, inOps())
	fixture.Equal(t, "cluster scope", rbacKeys(wide), list("ClusterRole/app", "ClusterRoleBinding/app"))
	fixture.Equal(t, "its rules", rulesOf(t, wide, "ClusterRole/app"), list("/pods,nodes:get"))
	fixture.Equal(t, "the Role", rulesOf(t, own, "Role/ops/app"), list("/pods:get"))
	fixture.Equal(t, "the cluster tier", rulesOf(t, own, "ClusterRole/app-cluster"), list("/nodes:get"))
	generate(t, dir)
	fixture.Parity(t, "namespaced", overlay(t, dir, "overlays/namespaced", "namespace: ops\n"+follow), own)
}

func TestFlagsThroughVariables(t *testing.T) {
	dir := service(t, `values:
- {path: a, default: x, flag: --a, env: A, viaEnv: true}
- {path: off, default: "", flag: --off, env: OFF, viaEnv: true, when: values.off}
- {path: kept, default: "", flag: --kept, env: KEPT, viaEnv: true, when: values.kept}
- {path: each, default: {Jar: 1, Pot: 2}, flag: --each, env: EACH, viaEnv: true}
`, deployment("app", "{name: manager, image: a, args: [--a=old, run], env: [{name: KEPT, value: old}]}"))
	fixture.Equal(t, "settings", settings(t, render(t, dir, generator.RenderOptions{}), "Deployment/home/app", "manager"),
		list("--a", "$(A)", "--each", "$(EACH_JAR)", "--each", "$(EACH_POT)", "run", "KEPT=", "A=x", "EACH_JAR=Jar=1", "EACH_POT=Pot=2"))
}

func TestBadConditionsAndConventions(t *testing.T) {
	grant := func(fields string) string {
		return "grants: [{name: g, rules: [{" + fields + `, apiGroups: [""], resources: [pods], verbs: [get]}]}]`
	}
	patch := func(body string) string { return "chart: {patches: [{target: Deployment/app, patch: " + body + "}]}" }
	for lines, message := range map[string]string{
		grant("when: a &&"):           `4: invalid condition "a &&": an operator is misspelt`,
		grant("when: (watched > 1"):   `its brackets do not pair up`,
		grant("when: on"):             "on is neither watched nor values.PATH",
		grant("when: watched + 1"):    "+ is not an operator here",
		grant(`when: watched == "1"`): "compare with a number",
		grant("when: values.gone"):    "4: the condition reads gone, which is not under `values:`",
		"values: [{path: a, default: true}]\n" + grant("when: values.a == 1"):               "which is a boolean; write values.a alone",
		"values: [{path: a, default: x, enum: [x]}]\n" + grant(`when: values.a == "y"`):     "which it can never be",
		patch("{spec: {template: {spec: {nodeSelector: {a: b}}}}}"):                         "which the value nodeSelector sets",
		patch("{spec: {template: {spec: {containers: [{name: typo, args: [a]}]}}}}"):        `adds the container "typo" without an image`,
		patch(`{metadata: {name: '{{ include "app.fullname" . }}'}}`):                       "no helper app.fullname",
		patch("{metadata: {name: '{{ .Chart.Name | nofunc }}'}}"):                           `function "nofunc" not defined`,
		patch("{metadata: {name: '{{ .Chart.Name | quote }}'}}"):                            "the text is quoted for you",
		patch("{metadata: {labels: {'{{ .Chart.Name }}': a}}}"):                             "cannot contain an action",
		grant("resourceName: [a]"):                                                          `unknown key "resourceName"`,
		`grants: [{name: g, rules: [{apiGroups: [""], resources: [nodes], verbs: [get]}]}]`: "4: grant g names nodes, which a Role cannot grant",
		"grants: [{name: g, in: all}]":                                                      `unknown place "all"`,
		"values: [{path: a, default: x, flag: --a, viaEnv: true}]":                          "needs both env and flag",
		"values: [{path: a, default: x, flag: --a, when: watched > 1}]":                     "can read only values",
		"values: [{path: a, renames: replicaCount, default: 2}]":                            "under chartOnly, it can have a default",
		"chartOnly: {values: [{path: a, renames: replicaCount, default: x}]}":               "needs a default of the same type as 1",
		patch("{metadata: {name: '{{ .Values.replicas }}'}}"):                               `4: the chart has no value replicas`,
		patch("{metadata: {name: '{{ if true }}a{{ end }}'}}"):                              "use `when:` in place of if",
		patch("{metadata: {name: '{{ .a'}}"):                                                "unclosed action",
		patch("{metadata: {name: '{{ $namespace }}'}}"):                                     "$namespace is for objects that are in each watched namespace",
		patch("{metadata: {labels: {$extend: a}}}"):                                         "$extend takes one action",
		"chart: {patches: [{target: Deployment/ap, patch: {a: b}}]}":                        `did you mean "Deployment/app"?`,
		"chart: {notes: [{text: a, when: values.gone}]}":                                    "4: the chart has no value gone",
		"fileNames: {'*/app': one}":                                                         "only roles and bindings can share a file",
		"fileNames: {Deployment/app: ../x}":                                                 `invalid file name "../x"`,
		"output: {holds: [deploy/helm/templates]}":                                          "would be generated into a source that output.holds lists",
	} {
		failsCleanly(t, service(t, lines+"\n", controller), message)
	}
}
