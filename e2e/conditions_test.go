//go:build e2e

package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

// TestConditionsMeanTheSameInTheChart sets each value once as the config's
// default, for render, and once on Helm's command line.
func TestConditionsMeanTheSameInTheChart(t *testing.T) {
	t.Parallel()
	var grants strings.Builder
	for i, when := range []string{
		"values.on", "!values.on", "values.text", `values.text == "0"`, `values.text != "a b"`, "values.count", "values.count > 1.5", "values.count <= -1",
		"values.list", "values.map", "values.map.k", `values.map["a-b"] == "x"`, "values.map.a-b", "values.map.k >= 2", "values.map.k == 1", "watched", "watched == 1", "!(watched < 2) || values.on && values.text",
	} {
		fmt.Fprintf(&grants, "- {name: g%d, rules: [{when: '%s', apiGroups: [''], resources: [pods], verbs: [get]}]}\n", i, when)
	}
	keys := []string{"on", "text", "count", "list", "map"}
	with := func(defaults []string) service {
		dir := fixture.Service(t, "minimal")
		config := fixture.Read(t, dir, "bundle-gen.yaml") + "grants:\n" + grants.String() + "values:\n"
		for i, key := range keys {
			config += fmt.Sprintf("- {path: %s, default: %s}\n", key, defaults[i])
		}
		fixture.Write(t, dir+"/bundle-gen.yaml", config)
		return generated(t, dir)
	}
	rows := [][]string{
		{"false", `""`, "0", "[]", "{}"},
		{"true", `"a b"`, "2", "[a]", "{k: 2, a-b: x}"},
		{"false", `"0"`, "-1", "[]", `{k: "false"}`},
		{"false", `""`, "0", "[]", "{k: true}"},
	}
	chart := with(rows[0]).chart()
	for _, row := range rows {
		var values string
		for i, key := range keys {
			values += fmt.Sprintf("%q: %s\n", key, row[i])
		}
		s := with(row)
		for _, m := range modes {
			fixture.Parity(t, fmt.Sprint(row, m), on(t).with(values).objects(words("helm template it -f -", chart, m.values())...), on(t).objects(s.render(m.flags())...))
		}
	}
}
