package lint

import (
	"strings"
	"testing"

	"github.com/bundle-gen/bundle-gen/generator/internal/install"
	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

func TestWhichServicesAreEmpty(t *testing.T) {
	const (
		store = `---
{apiVersion: apps/v1, kind: StatefulSet, metadata: {name: store, namespace: home},
 spec: {template: {metadata: {labels: {app: store, tier: data}},
  spec: {containers: [{name: store, image: "a:1.0", ports: [{name: sql, containerPort: 5432}]}]}}}}
`
		none  = "it selects no pod of the install: those of "
		first = "statefulset.kubernetes.io/pod-name: store-0"
	)
	for _, each := range []struct{ name, namespace, spec, want string }{
		{"it selects pods", "home", "selector: {app: app}", ""},
		{"a wrong value", "home", "selector: {app: ap}", none + "Deployment/app lack app=ap (they have app=app)"},
		{"the nearest workload is named", "home", "selector: {app: stor, tier: data}", none + "StatefulSet/store lack app=stor (they have app=store)"},
		{"an empty value", "home", "selector: {app: app, tier: ''}", none + "Deployment/app lack tier="},
		{"a wrong namespace", "far", "selector: {app: app}", none + "Deployment/app are in another namespace"},
		{"someone else's pods", "kube-system", "selector: {k8s-app: kube-dns}", ""},
		{"no selector", "home", "ports: [{port: 80, targetPort: gone}]", ""},
		{"an empty selector", "home", "selector: {}", ""},
		{"a name in DNS", "home", "type: ExternalName, externalName: example.com, selector: {app: gone}", ""},
		{"a label that Kubernetes adds", "home", "selector: {app: store, " + first + "}", ""},
		{"one that it adds to another kind", "home", "selector: {app: app, " + first + "}",
			none + "Deployment/app lack statefulset.kubernetes.io/pod-name=store-0"},
		{"a port's name", "home", "selector: {app: store}, ports: [{port: 80, targetPort: sql}]", ""},
		{"a port need not be declared", "home", "selector: {app: app}, ports: [{port: 80, targetPort: 8080}]", ""},
		{"the name of other pods' port", "home", "selector: {app: app}, ports: [{port: 80, targetPort: sql}]",
			"its port 80 leads nowhere: its pods have no port named sql"},
	} {
		t.Run(each.name, func(t *testing.T) {
			service := "---\n{apiVersion: v1, kind: Service, metadata: {name: s, namespace: " + each.namespace + "}, " +
				"spec: {" + each.spec + "}}"
			var messages []string
			for _, f := range Run(Input{Installs: []*install.Install{installOf(t, sound+store+service)}}) {
				if f.ID == "empty-service" {
					messages = append(messages, f.Message)
				}
			}
			fixture.Equal(t, "the finding", strings.Join(messages, "\n"), each.want)
		})
	}
}
