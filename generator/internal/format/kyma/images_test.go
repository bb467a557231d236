package kyma

import (
	"testing"

	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

func TestSeparatorsAreSpelledOut(t *testing.T) {
	const want = `[{"name":"BUNDLE_GEN_AT","value":"@"},{"name":"BUNDLE_GEN_COLON","value":":"},` +
		`{"name":"A","value":"$(BUNDLE_GEN_COLON)8080"},{"name":"B","value":"me$(BUNDLE_GEN_AT)example.com"},` +
		`{"name":"C","value":"example.com/app:1"}]`
	// modulectl also reads another group's StatefulSet.
	for _, apiVersion := range []string{"apps/v1", "apps.kruise.io/v1beta1"} {
		docs, err := object.Parse("test", []byte(`{apiVersion: `+apiVersion+`, kind: StatefulSet, metadata: {name: x},
  spec: {template: {spec: {containers: [{name: c, image: "example.com/app:1", env: [
    {name: A, value: ":8080"}, {name: B, value: me@example.com}, {name: C, value: "example.com/app:1"}]}]}}}}`))
		if err != nil {
			t.Fatal(err)
		}
		m := module{report: new(diag.Report)}
		fit := m.withImagesFit(&object.Object{Root: docs[0]})
		got := object.Get(fit.Root, "spec", "template", "spec", "containers", "0", "env")
		expected, err := object.FromJSON([]byte(want))
		if err != nil || !object.Equal(got, expected) || len(m.report.Findings()) != 2 {
			t.Errorf("%s: got %s and %v", apiVersion, object.JSON(got), m.report.Notes())
		}
	}
}
