package crd

import (
	"slices"
	"strings"
	"testing"

	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

const pots = `
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: pots.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Pot, plural: pots}
  versions:
  - {name: v0, served: false, storage: false, schema: {openAPIV3Schema: {type: object}}}
  - {name: v2, served: true, storage: false, schema: {openAPIV3Schema: {type: object}}}
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
            x-kubernetes-validations: [{rule: self.size >= oldSelf.size, message: it cannot shrink}]
            properties:
              size: {type: integer, default: 2}
              lid: {type: string, default: glass, nullable: true}
`

func parsed(t *testing.T, text string) *object.Node {
	t.Helper()
	docs, err := object.Parse("test", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return docs[0]
}

func TestTheStoredVersionComesFirst(t *testing.T) {
	if got := Served(&object.Object{Root: parsed(t, pots)}); !slices.Equal(got, []string{"v1", "v2"}) {
		t.Errorf("got %v", got)
	}
}

func TestDefaults(t *testing.T) {
	schema := Schema(Version(&object.Object{Root: parsed(t, pots)}, "v1"))
	for written, want := range map[string]string{
		"{}":                              `{}`,
		"{spec: {}}":                      `{"spec":{"lid":"glass","size":2}}`,
		"{spec: {size: null, lid: null}}": `{"spec":{"lid":null,"size":2}}`,
		"{spec: {size: 0, lid: tin}}":     `{"spec":{"lid":"tin","size":0}}`,
	} {
		resource, err := object.FromJSON(object.JSON(object.Get(parsed(t, "resource: "+written), "resource")))
		if got := string(object.JSON(Default(resource, schema))); err != nil || got != want {
			t.Errorf("%s: got %s and %v, want %s", written, got, err, want)
		}
	}
}

func TestWhatTheAPIServerRefuses(t *testing.T) {
	judge := New(&object.Object{Root: parsed(t, pots)})
	pot := func(version, spec string) *object.Node {
		return parsed(t, "{apiVersion: example.com/"+version+", kind: Pot, metadata: {name: p}, spec: "+spec+"}")
	}
	for _, c := range []struct {
		stored, resource *object.Node
		path, text       string
	}{
		{nil, pot("v1", "{size: 1}"), "", ""},
		{nil, pot("v0", "{}"), "", `does not serve "v0"; use one of: v1, v2`},
		{nil, pot("v1", "{sise: 1}"), "spec.sise", "unknown field"},
		{nil, pot("v1", "{size: big}"), "spec.size", "must be of type integer"},
		{pot("v1", "{}"), pot("v1", "{size: 1}"), "spec", "it cannot shrink"},
	} {
		var got Problem
		if problems := judge.CheckUpdate(c.stored, c.resource); len(problems) > 0 {
			got = problems[0]
		}
		if got.Path.Dotted() != c.path || !strings.Contains(got.Text, c.text) || c.text == "" && got.Text != "" {
			t.Errorf("%s: got %+v, want %q at %s", object.JSON(c.resource), got, c.text, c.path)
		}
	}
}

func TestCheckCRD(t *testing.T) {
	if problems := CheckCRD(parsed(t, pots)); len(problems) > 0 {
		t.Errorf("a sound CRD has %v", problems)
	}
	problems := CheckCRD(parsed(t, strings.Replace(pots, "plural: pots", "plural: pans", 1)))
	if len(problems) != 1 || problems[0].Path.Dotted() != "metadata.name" {
		t.Errorf("a CRD with another plural than its name has %v", problems)
	}
}
