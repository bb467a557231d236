package plan_test

import (
	"testing"

	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

func TestTheMetricsServiceTargetsThePortThatServesThem(t *testing.T) {
	for _, each := range []struct{ container, target, allowed string }{
		{"", "8080", ""},
		{"args: ['--metrics-bind-address=:8443']", "8443", "8443"},
		{"args: [--metrics-addr, '0.0.0.0:9090']", "9090", "9090"},
		{"args: [--metrics-port=9090]", "9090", "9090"},
		{"args: [--metrics-bind-address=0]", "8080", ""},
		{"args: ['--metrics-bind-address=127.0.0.1:8081']", "8080", ""},
		{"args: ['--health-probe-bind-address=:8081']", "8080", ""},
		{"args: [--metrics-port=9090], ports: [{name: metrics, containerPort: 9090}]", "metrics", "9090"},
	} {
		t.Run(each.container, func(t *testing.T) {
			extras := service{container: each.container}.plan(t).Extras
			port := object.Items(extras.Metrics.Object.Root, "spec", "ports")[0]
			fixture.Equal(t, "the target", object.Get(port, "targetPort").Value, each.target)

			allowed := ""
			for _, rule := range object.Items(extras.Policy.Object.Root, "spec", "ingress") {
				for _, port := range object.Items(rule, "ports") {
					allowed += object.Get(port, "port").Value
				}
			}
			fixture.Equal(t, "what the NetworkPolicy allows", allowed, each.allowed)
		})
	}
}
