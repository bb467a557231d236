package helm_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

func TestAChartDecidesAConditionForEachInstall(t *testing.T) {
	const inNamespaces = "installScope: namespace, watchNamespace: "
	cases := []struct{ name, when, holds, fails string }{
		{"a boolean stands alone", "values.flag", "flag: true", "flag: false"},
		{"not turns it round", "!values.flag", "flag: false", "flag: true"},
		{"an empty text is not set", "values.text", "text: x", "text: ''"},
		{"nor is the text false", "values.text", "text: 'no'", "text: 'false'"},
		{"nor is 0", "values.count", "count: -1", "count: 0"},
		{"nor is an empty list", "values.list", "list: [0]", "list: []"},
		{"a map's key is read, even of a map that is null", `values.map["a.b"]`, "map: {a.b: true}", "map: null"},
		{"a key may hold a dash", "values.dry-run", "dry-run: true", ""},
		{"an integer is compared with a fraction", "values.count > 1.5", "count: 2", "count: 1"},
		{"the bound counts for <=", "values.count <= -1", "count: -1", "count: 0"},
		{"a large number keeps its digits", "values.count == 10000001", "count: 10000001", "count: 10000000"},
		{"a text that --set made a number is still that text", `values.text == "10000000"`, "text: 10000000", "text: 1"},
		{"a text may hold a template's delimiters", `values.text != "}} \"{{"`, "text: x", `text: '}} "{{'`},
		{"and binds tighter than or", "values.flag || values.text && values.count", "flag: true", "text: x"},
		{"parentheses bind tighter still", "(values.flag || values.text) && values.count", "text: x, count: 1", "flag: true"},
		{"cluster scope watches none", "watched == 0", "", "installScope: namespace"},
		{"repeats in the watch list count once", "watched == 2", inNamespaces + "'a, b,a'", inNamespaces + "[a, a]"},
	}
	config := `values:
- {path: flag, default: false}
- {path: dry-run, default: false}
- {path: text, default: ""}
- {path: count, default: 0}
- {path: list, default: []}
- {path: map, default: {}}
grants:
`
	for i, c := range cases {
		config += fmt.Sprintf("- {name: grant-%d, in: install, rules: [{when: %q, apiGroups: [''], resources: [pods], verbs: [get]}]}\n", i, c.when)
	}
	render := chartOf(t, config).renderer(t)
	for i, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			for values, want := range map[string]bool{c.holds: true, c.fails: false} {
				install := render(t, values)
				for _, kind := range []string{"Role", "RoleBinding"} {
					fixture.Equal(t, kind+" with "+values, install.Find(fmt.Sprintf("%s/ops/grant-%d", kind, i)) != nil, want)
				}
			}
		})
	}
}

func TestAGrantHasTheRulesThatHoldWhereItWatches(t *testing.T) {
	render := chartOf(t, `values: [{path: a, default: false}, {path: b, default: false}]
grants:
- name: extra
  rules:
  - {when: values.a, apiGroups: [""], resources: [pods], verbs: [get]}
  - {when: values.b, apiGroups: [""], resources: [secrets], verbs: [get]}`).renderer(t)
	for _, c := range []struct{ name, values, want string }{
		{"none, and no role", "", ""},
		{"one, everywhere", "b: true", "ClusterRole/extra [secrets]"},
		{"both, in the install namespace", "a: true, b: true, installScope: namespace", "Role/ops/extra [pods secrets]"},
		{"one, in each watched namespace", "a: true, installScope: namespace, watchNamespace: [p, q]",
			"Role/p/extra [pods] Role/q/extra [pods]"},
		{"none without rbac.create", "a: true, rbac: {create: false}", ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			var roles []string
			for _, o := range render(t, c.values).OfKind("Role", "ClusterRole") {
				roles = append(roles, fmt.Sprint(fixture.Key(o), " ", fixture.Strings(o, "rules resources")))
			}
			fixture.Equal(t, "the roles", strings.Join(roles, " "), c.want)
		})
	}
}

func TestAChartsPatchesFollowTheirConditions(t *testing.T) {
	render := chartOf(t, `values: [{path: drop, default: false}, {path: text, default: ""}, {path: gone, default: false}]
chart:
  patches:
  - {target: ConfigMap/c, when: values.drop, patch: {data: {k: null}}}
  - {target: ConfigMap/c, when: values.text, patch: {data: {k: "<{{ .Values.text }}>"}}}
  - {target: ConfigMap/c, when: values.gone, scope: namespace, patch: {$patch: delete}}`, configMap("c")).renderer(t)
	for _, c := range []struct{ name, values, want string }{
		{"none holds", "", "data: {k: v}"},
		{"an action's text is quoted", `text: 'a: "b'`, `data: {k: '<a: "b>'}`},
		{"a map goes with its last key, and is not left null", "drop: true", "{}"},
		{"the later patch wins", "drop: true, text: x", "data: {k: <x>}"},
		{"a patch for one scope holds there", "gone: true, installScope: namespace", "null"},
		{"and not in the other", "gone: true", "data: {k: v}"},
	} {
		t.Run(c.name, func(t *testing.T) {
			var got map[string]any
			if o := render(t, c.values).Find("ConfigMap/ops/c"); o != nil {
				got = o.Object
				merge(got, decoded(t, "{apiVersion: null, kind: null, metadata: null}"))
			}
			fixture.Equal(t, "the ConfigMap", got, decoded(t, c.want))
		})
	}
}
