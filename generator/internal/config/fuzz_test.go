package config

import (
	"testing"

	"github.com/bundle-gen/bundle-gen/generator/internal/config/offer"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

// A values file gives an error or maps, and so it does as keptChart.namespaceValues.
func FuzzValues(f *testing.F) {
	for _, seed := range []string{
		"a: &x {b: [1, yes, ~]}\nc: {<<: *x}\na: 2\n---\n# nothing\n---\nd: 1e3",
		"\ufeffprofile: admin\r\ntenants:\r\n- {namespace: a, watchNamespace: [b]}\r\n",
		`{a: "[[ .Watched ]]", b: ["[[ .Namespace ]]-[[ .WatchList ]]"], c: "[[ toJson .Watched ]]"}`,
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		layers, err := ParseValues("values.yaml", text)
		if err != nil {
			return
		}
		for _, layer := range layers {
			var head Head
			head.KeptChart.NamespaceValues = layer.Root
			before := string(object.JSON(layer.Root))
			filled, err := head.NamespaceValues(offer.Install{Namespace: "ops", Watch: []string{"a", "b"}})
			if after := string(object.JSON(layer.Root)); after != before {
				t.Errorf("one install changed the values of the next from %s to %s", before, after)
			}
			if err != nil {
				continue
			}
			if back, err := object.FromJSON(object.JSON(filled[0].Root)); err != nil || !object.IsMap(back) {
				t.Errorf("Helm cannot read %s: %v", object.JSON(filled[0].Root), err)
			}
		}
	})
}
