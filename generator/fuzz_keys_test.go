package generator_test

import (
	"fmt"
	"testing"

	"github.com/bundle-gen/bundle-gen/generator"
	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

// FuzzInUse gets further than FuzzConfig, since the config around the words is always valid.
func FuzzInUse(f *testing.F) {
	f.Add("Store", "spec.store", "", "a")
	f.Add("Secret", "spec.more[].name", "spec.store", "b")
	f.Fuzz(func(t *testing.T, used, field, namespaceField, namespace string) {
		survives(t, service(t, fmt.Sprintf("inUse: [{kind: %q, namespaces: [%q], references: [{kind: Order, field: %q, namespaceField: %q}]}]",
			used, namespace, field, namespaceField), controller, shelves, orders))
	})
}

// FuzzSamples reads samples as lint and verify do, and checks them against their CRD.
func FuzzSamples(f *testing.F) {
	f.Add(stream(resource("Order", "name: o", "store: s, more: [{name: s}]"), resource("Store", "generateName: s-", "url: 1")))
	f.Add("\ufeff{\"apiVersion\": \"v1\", \"kind\": \"List\", \"items\": [{\"kind\": \"Order\"}]}\r\n")
	dir := service(f, "lint: {samples: [sample.yaml]}", controller, shelves, orders)
	f.Fuzz(func(t *testing.T, sample string) {
		fixture.Write(t, dir+"/sample.yaml", sample)
		_, _ = generator.Lint(t.Context(), dir, generator.LintOptions{})
	})
}
