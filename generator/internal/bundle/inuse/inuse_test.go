package inuse

import (
	"testing"

	"github.com/google/cel-go/cel"
	"sigs.k8s.io/yaml"

	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

// holds evaluates an expression on variables, which are the members of a YAML map.
func holds(t *testing.T, expression, variables string) bool {
	t.Helper()
	env, err := cel.NewEnv(cel.OptionalTypes(), cel.HomogeneousAggregateLiterals(),
		cel.Variable("params", cel.DynType), cel.Variable("oldObject", cel.DynType), cel.Variable("namespaceObject", cel.DynType))
	fixture.Must(t, err)
	checked, issues := env.Compile(expression)
	fixture.Must(t, issues.Err())
	program, err := env.Program(checked)
	fixture.Must(t, err)
	var input map[string]any
	fixture.Must(t, yaml.Unmarshal([]byte("{"+variables+"}"), &input))
	result, _, err := program.Eval(input)
	fixture.Must(t, err)
	return result.Value() == true
}

func TestWhenAReferrerNamesAResource(t *testing.T) {
	const wide, local = kinds.Cluster, kinds.Namespaced
	plain := Reference{Reference: config.Reference{Field: "spec.pot", NamespaceField: "spec.in"}}
	falling := plain
	falling.FallbackNamespaces = []string{"first", "here"}
	listed := Reference{Reference: config.Reference{Field: "spec.a[].b-c[].name"}, KindField: "spec.a[].b-c[].kind"}
	for _, c := range []struct {
		name             string
		target, referrer kinds.Scope
		reference        Reference
		namespace, spec  string
		want             bool
	}{
		{"in its own namespace", local, local, plain, "here", "pot: it", true},
		{"not by another name", local, local, plain, "here", "pot: other", false},
		{"not without the field", local, local, plain, "here", "", false},
		{"not from another namespace", local, local, plain, "there", "pot: it", false},
		{"by the namespace field", local, local, plain, "there", "pot: it, in: here", true},
		{"which wins over its own", local, local, plain, "here", "pot: it, in: there", false},
		{"a null field is empty", local, local, plain, "here", "pot: it, in: null", true},
		{"by any fallback", local, local, falling, "there", "pot: it, in: ''", true},
		{"a cluster-scoped referrer has no namespace of its own", local, wide, plain, "", "pot: it", false},
		{"an original, while the field is empty", wide, local, plain, "there", "pot: it", true},
		{"and no longer once it is set", wide, local, plain, "there", "pot: it, in: here", false},
		{"in lists", local, local, listed, "here", "a: [{}, {b-c: [{name: other}, {name: it, kind: Pot}]}]", true},
		{"not as another kind", local, local, listed, "here", "a: [{b-c: [{name: it, kind: Pan}]}]", false},
	} {
		g := Guard{Target: kinds.Custom{Kind: "Pot", Scope: c.target}, Referrer: kinds.Custom{Scope: c.referrer}}
		variables := "oldObject: {metadata: {name: it, namespace: here}}, " +
			"params: {metadata: {namespace: '" + c.namespace + "'}, spec: {" + c.spec + "}}"
		fixture.Equal(t, c.name, holds(t, g.names(c.reference), variables), c.want)
	}
}

func TestWhatMayGoAllTheSame(t *testing.T) {
	const leaving = "deletionTimestamp: now"
	for _, c := range []struct {
		name, target, referrer, namespace string
		want                              bool
	}{
		{"nothing else", "annotations: {a: b}", "", "", false},
		{"what is annotated", "annotations: {" + AllowDelete + ": 'true'}", "", "", true},
		{"not with false", "annotations: {" + AllowDelete + ": 'false'}", "", "", false},
		{"what lies in a namespace that is leaving", "", "", leaving, true},
		{"not what a leaving referrer may still need", "", leaving + ", finalizers: [own]", "", false},
		{"what it owns", "ownerReferences: [{uid: referrer}]", leaving, "", true},
		{"not while it stays", "ownerReferences: [{uid: referrer}]", "", "", false},
		{"what it may wait for", "", leaving + ", finalizers: [foregroundDeletion]", "", true},
	} {
		g := Guard{Target: kinds.Custom{Scope: kinds.Namespaced}}
		variables := "oldObject: {metadata: {uid: it, " + c.target + "}}, params: {metadata: {uid: referrer, " + c.referrer + "}}, " +
			"namespaceObject: {metadata: {" + c.namespace + "}}"
		fixture.Equal(t, c.name, holds(t, anyOf(g.exceptions()), variables), c.want)
	}
}

func TestAGuardReadsTheVersionWithMostReferences(t *testing.T) {
	in := func(versions ...string) Reference { return Reference{versions: versions} }
	served := []string{"stored", "other"}
	fixture.Equal(t, "of equals", versionWithMost(served, []Reference{in("other", "stored")}), "stored")
	fixture.Equal(t, "of others", versionWithMost(served, []Reference{in("other", "stored"), in("other")}), "other")
	fixture.Equal(t, "of none that is served", versionWithMost(served, []Reference{in("gone")}), "")
}
