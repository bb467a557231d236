package generator_test

import (
	"testing"

	"github.com/bundle-gen/bundle-gen/generator"
	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

func TestLintAndDiffSeeEveryNumberOfNamespaces(t *testing.T) {
	const watchesOwn = "watch: {env: WATCH, ownNamespace: true}\ninstallModes: [MultiNamespace]\n"
	for _, c := range []struct{ watch, when string }{
		{watchEnv, "watched == 5"},
		{watchEnv, "watched > 2"},
		{watchesOwn, "watched == 2"},
		{watchesOwn, "watched == 4"},
	} {
		grant := "grants: [{name: extra, in: cluster, rules: [{when: '" + c.when + "', " +
			"apiGroups: [''], resources: [secrets], verbs: [get]}]}]\n"
		before := service(t, c.watch, controller)
		after := service(t, c.watch+grant, controller)

		result, err := generator.Lint(t.Context(), after, generator.LintOptions{})
		fixture.Must(t, err)
		contains(t, string(result.Output), "cluster-secrets")

		result, err = generator.Diff(t.Context(), before, after, generator.DiffOptions{FailOn: []string{"widening"}})
		fixture.Must(t, err)
		contains(t, string(result.Output), "get on secrets cluster-wide")
		fixture.Equal(t, "widening under "+c.when, result.Failed, true)
	}
}
