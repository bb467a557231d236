package patch

import (
	"fmt"
	"strings"
	"testing"

	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

func parse(t *testing.T, text string) *object.Node {
	t.Helper()
	docs, err := object.Parse("test", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return docs[0]
}

// pod returns a Deployment with the pod spec, which gets a strategic merge patch.
func pod(spec string) string {
	return "{apiVersion: apps/v1, kind: Deployment, spec: {template: {spec: {" + spec + "}}}}"
}

// pot returns a custom resource with the spec, which gets a JSON merge patch.
func pot(spec string) string { return "{apiVersion: example.com/v1, kind: Pot, spec: {" + spec + "}}" }

func TestDirectives(t *testing.T) {
	container := func(fields string) string { return pod("containers: [{name: c, " + fields + "}]") }
	for _, c := range []struct{ original, patch, want string }{
		{container("env: [{name: A}, {name: B}]"), container("env: [{name: A, $patch: delete}]"), container("env: [{name: B}]")},
		{container(""), container("env: [{name: A, $patch: delete}]"), container("")},
		{container("env: [{name: A}]"), container("env: [{$patch: replace}, {name: B}]"), container("env: [{name: B}]")},
		{container(""), container("env: [{$patch: replace}, {name: B}]"), container("env: [{name: B}]")},
		{
			container("env: [{name: A, value: a}, {name: B}]"),
			container("env: [{name: A, $patch: replace, valueFrom: {}}]"),
			container("env: [{name: A, valueFrom: {}}, {name: B}]"),
		},
		{container("livenessProbe: {periodSeconds: 1}"), container("livenessProbe: {$patch: delete}"), container("")},
		{container(""), container("resources: {$patch: replace, limits: {cpu: 1}}"), container("resources: {limits: {cpu: 1}}")},
		{
			container("resources: {requests: {cpu: 1}}"),
			container("resources: {$patch: replace, limits: {cpu: 1}}"),
			container("resources: {limits: {cpu: 1}}"),
		},
		{pod(""), pod("volumes: [{name: a, $retainKeys: [name]}]"), pod("volumes: [{name: a}]")},
		{
			pod("volumes: [{name: a, emptyDir: {}}]"),
			pod("volumes: [{name: a, $retainKeys: [name, secret], secret: {}}]"),
			pod("volumes: [{name: a, secret: {}}]"),
		},
		{pod("tolerations: [{key: a}]"), pod("tolerations: [{$patch: replace}, {key: b}]"), pod("tolerations: [{key: b}]")},
		{pod("tolerations: [{key: a}]"), pod("tolerations: [{key: a, $patch: delete}]"), "is replaced as a whole"},
		{pod(""), pod("nodeSelector: {$extend: a}"), "only chart.patches have this directive"},
		{pod(""), pod("nodeSelector: {$patch: remove}"), `unknown directive "remove"`},
		{container("env: [{name: A}]"), container("env: [null]"), "it has an empty item"},
		{pot("a: {b: 1}, c: 1"), pot("a: {$patch: delete}"), pot("c: 1")},
		{pot("a: {b: 1}"), pot("a: {$patch: replace, c: 1}"), pot("a: {c: 1}")},
		{pot("a: {b: 1}"), pot("a: {$patch: merge, c: 1}"), pot("a: {b: 1, c: 1}")},
		{pot(""), pot("a: {b: {$patch: delete}, c: 1}"), pot("a: {c: 1}")},
		{pot("a: [1]"), pot("a: [{$patch: replace}, 2]"), pot("a: [2]")},
		{pot(""), pot("properties: {$patch: {type: string}}"), pot("properties: {$patch: {type: string}}")},
		{pot(""), pot("rules: [{mutate: {$patch: replace}}]"), pot("rules: [{mutate: {$patch: replace}}]")},
		{pot("a: [{name: b}]"), pot("a: [{name: b, $patch: delete}]"), "is replaced as a whole"},
		{pot("a: [b]"), pot("$deleteFromPrimitiveList/a: [b]"), "this kind's lists do not merge"},
	} {
		original := parse(t, c.original)
		got, err := Patch{body: parse(t, c.patch), added: new(growth)}.Apply(original)
		switch {
		case !object.Equal(original, parse(t, c.original)):
			t.Errorf("%s changed its input", c.patch)
		case !strings.HasPrefix(c.want, "{"):
			if !strings.Contains(fmt.Sprint(err), c.want) {
				t.Errorf("%s: got the error %v, want %q", c.patch, err, c.want)
			}
		case err != nil || !object.Equal(got, parse(t, c.want)):
			t.Errorf("%s on %s\n got: %s, %v\nwant: %s", c.patch, c.original, object.JSON(got), err, c.want)
		}
	}
}
