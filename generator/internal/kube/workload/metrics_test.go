package workload

import (
	"testing"

	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

func TestWhereAContainerServesMetrics(t *testing.T) {
	for _, each := range []struct {
		fields string
		// ports are those of all addresses, and flagged is the one for other pods.
		ports   []int
		flagged int
	}{
		{"args: ['--health-probe-bind-address=:8081']", nil, 0},
		{"args: ['--metrics-bind-address=:8443']", []int{8443}, 8443},
		{"args: [-metrics-addr, '0.0.0.0:9090']", []int{9090}, 9090},
		{"args: ['--metrics-addr=[::]:9090']", []int{9090}, 9090},
		{"args: [--metrics-port=9090, --metrics-secure]", []int{9090, 0}, 9090},
		{"args: [--metrics-port=9090, --metrics-port=0]", []int{9090, 0}, 0},
		{"args: [--metrics-port=70000]", []int{0}, 0},
		{"args: ['--metrics-addr=127.0.0.1:9090']", []int{9090}, 0},
		{"args: ['--metrics-addr=localhost:9090']", []int{9090}, 0},
		{"args: ['--metrics-service-bind-address=:9666']", []int{9666}, 0},
		{`command: [sh, -c, 'exec app --metrics-addr=":9090" -v']`, []int{9090}, 9090},
		{"env: [{name: APP_METRICS_PORT, value: '9090'}]", []int{9090}, 0},
		{"args: ['--metrics-addr=:$(PORT)'], env: [{name: PORT, value: '9090'}]", []int{9090}, 9090},
		{"args: ['--metrics-addr=:$(UNSET)']", []int{0}, 0},
	} {
		t.Run(each.fields, func(t *testing.T) {
			pod := "---\n{apiVersion: v1, kind: Pod, spec: {containers: [{name: app, " + each.fields + "}]}}"
			docs, err := object.Parse("pod.yaml", []byte(pod))
			fixture.Must(t, err)
			w, _ := Of(docs[0])
			c := w.Main()

			var ports []int
			for _, address := range MetricsAddresses(c.Words(), c.Environment(func(string) *object.Object { return nil })) {
				ports = append(ports, address.Port)
			}
			fixture.Equal(t, "the ports", ports, each.ports)
			fixture.Equal(t, "the port for other pods", c.FlaggedMetricsPort(), each.flagged)
		})
	}
}
