package bundle

import (
	"strings"
	"testing"
)

func TestCRDs(t *testing.T) {
	const strips = "crds: {stripDescriptions: true}"
	large := widgets("Namespaced", "{type: object, description: "+strings.Repeat("x", 256<<10)+"}")
	withMore := strings.Replace(widgets("Cluster", "{type: object}"), "}, spec: {",
		", labels: {own: kept}}, spec: {conversion: {strategy: None}, ", 1)
	const name = "widgets.acme.io"
	check(t, at(name, "spec.versions[].schema.openAPIV3Schema.properties.spec"), []example{
		{name: "the markers give the API, and the manifest keeps the rest", sources: app + withMore, marked: widgetCRD,
			show: each(at(name, "spec.scope"), at(name, "spec.conversion.strategy"), at(name, "metadata.labels.own")),
			want: "[[Namespaced], [None], [kept]]"},
		{name: "descriptions are stripped at every depth", config: strips,
			sources: widgets("Namespaced", "{type: array, description: a, items: {type: string, description: b}}"),
			want:    "[{type: array, items: {type: string}}]"},
		{name: "a property or a default of that name stays", config: strips,
			sources: widgets("Namespaced",
				"{type: object, default: {description: a}, properties: {description: {type: string, description: b}}}"),
			want: "[{type: object, default: {description: a}, properties: {description: {type: string}}}]"},
		{name: "one over 256 KiB draws a note", sources: large, show: at(name, "spec.scope"),
			want: "[Namespaced]", notes: "large-crd"},
		{name: "it is measured once it is stripped", config: strips, sources: large, want: "[{type: object}]"},
	})
}
