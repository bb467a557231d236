package twin

import (
	"fmt"
	"strings"
	"testing"

	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/crd"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

// definition returns a CRD whose spec has the properties.
func definition(t *testing.T, kind string, scope kinds.Scope, properties string) *object.Object {
	t.Helper()
	docs, err := object.Parse("test", fmt.Appendf(nil, `
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: %[2]ss.example.com}
spec:
  group: example.com
  scope: %[3]s
  names: {kind: %[1]s, plural: %[2]ss}
  versions:
  - {name: v1, schema: {openAPIV3Schema: {properties: {spec: {properties: {%[4]s}}}}}}
`, kind, strings.ToLower(kind), scope, properties))
	if err != nil {
		t.Fatal(err)
	}
	return &object.Object{Root: docs[0]}
}

func TestTheTwinsCRD(t *testing.T) {
	original := definition(t, "Pot", kinds.Cluster, "")
	crds := []*object.Object{original, definition(t, "Pan", kinds.Namespaced, ""), definition(t, "Lid", kinds.Cluster, "")}
	for _, c := range []struct {
		twin config.Twin
		want string
	}{
		{config.Twin{Kind: "Policy"}, "policies.example.com"},
		{config.Twin{Kind: "Pan"}, "pans.example.com"},
		{config.Twin{Group: "example.org", AllowHiding: true}, "pots.example.org"},
		{config.Twin{Group: "example.org"}, "would show only one"},
		{config.Twin{Kind: "Pot"}, "scope cannot change"},
		{config.Twin{Kind: "Lid"}, "as cluster-scoped"},
		{config.Twin{Kind: "Pan", Plural: "woks"}, "with other names"},
		{config.Twin{Kind: "Wok", ShortNames: []string{"pan"}}, "would share the name pan"},
	} {
		made, err := CRD(c.twin, original, crds, diag.Pos{})
		if err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%+v: got %v, want %s", c.twin, err, c.want)
		}
		if err == nil && (made.Name() != c.want || kinds.CustomOf(made).Scope != kinds.Namespaced) {
			t.Errorf("%+v: got %+v, want %s", c.twin, kinds.CustomOf(made), c.want)
		}
	}
}

func TestReferAddsTheNamespaceField(t *testing.T) {
	const properties = "pot: {type: string}, size: {type: integer}, home: {type: string}, " +
		"refs: {items: {properties: {name: {type: string}}}}"
	for _, c := range []struct {
		field, namespaceField object.FieldPath
		added                 bool
		refusal               string
	}{
		{"spec.pot", "spec.potNamespace", true, ""},
		{"spec.refs[].name", "spec.refs[].namespace", true, ""},
		{"spec.pot", "spec.home", false, ""},
		{"spec.pot", "spec.size", false, "already, which is not a string"},
		{"spec.pot", "spec.absent.namespace", false, "cannot be the namespace field"},
		{"spec.size", "spec.home", false, "is not a string"},
		{"spec.refs[].nmae", "spec.refs[].namespace", false, `did you mean "spec.refs[].name"`},
	} {
		var pair Pair
		referrer := definition(t, "App", kinds.Namespaced, properties)
		err := pair.Refer(config.Reference{Field: c.field, NamespaceField: c.namespaceField}, referrer)
		if err != nil || c.refusal != "" {
			if err == nil || c.refusal == "" || !strings.Contains(err.Error(), c.refusal) {
				t.Errorf("%+v: got %v", c, err)
			}
			continue
		}
		schema := c.namespaceField.Path().Schema(crd.Schema(crd.Version(referrer, "v1")))
		isLimited := object.Text(schema, "pattern") != ""
		isDescribed := strings.Contains(object.Text(schema, "description"), "this App's own namespace")
		if added := len(pair.References[0].Added) > 0; added != c.added || isLimited != c.added || !isDescribed {
			t.Errorf("%+v: got %s", c, object.JSON(schema))
		}
	}
}
