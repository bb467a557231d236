package bundle

import (
	"strings"
	"testing"
)

// What the API server refuses is kube/vet's to say. These are about when it is asked.
func TestVetting(t *testing.T) {
	const clashing = "ports: [{name: web, containerPort: 80}, {name: web, containerPort: 81}]"
	const mends = "Deployment/app, patch: [{op: remove, path: /spec/template/spec/containers/0/ports/1}]"
	unserved := strings.Replace(doc("Widget", "w", ""), "acme.io/v1", "acme.io/v9", 1)
	check(t, at("Deployment/app", containers+".ports[].containerPort"), []example{
		{name: "a source's mistake is refused at its line", sources: app + doc("ConfigMap", "a", "data: [b]"),
			refusal: "app.yaml:6:"},
		{name: "entries that clash are refused", sources: controller(clashing), refusal: "app.yaml:2:"},
		{name: "unless a patch mends them", config: patches(mends), sources: controller(clashing), want: "[80]"},
		{name: "an entry that is merely repeated is there once", want: "[80]", notes: "repeated-item",
			sources: controller("ports: [{containerPort: 80}, {containerPort: 80}]")},
		{name: "a resource is held against the markers' CRD", sources: app + unserved, marked: widgetCRD,
			refusal: "v9"},
		{name: "nulls and empty lists that mean nothing go", sources: controller("args: [], env: [], workingDir: null"),
			show: at("Deployment/app", containers), want: "[{name: manager, image: 'example.com/app:1'}]"},
	})
}
