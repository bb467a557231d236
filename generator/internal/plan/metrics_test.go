package plan_test

import (
	"testing"

	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/plan"
	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

const (
	metricsProxy = "{name: proxy, image: example.com/proxy:1, " +
		"args: ['--secure-listen-address=0.0.0.0:9443', '--upstream=http://127.0.0.1:8080/']}"
	onLoopback = "args: ['--metrics-bind-address=127.0.0.1:8080']"
	scaffolded = "args: ['--metrics-bind-address=:8443']"
)

func TestWhichMetricsAreSecure(t *testing.T) {
	for name, each := range map[string]struct {
		container, sidecar, servicePort string
		want                            bool
	}{
		"no sign":                {},
		"a plain port":           {container: "args: ['--metrics-bind-address=:8080']"},
		"the scaffold's port":    {container: scaffolded, want: true},
		"by its name":            {container: "ports: [{name: metrics, containerPort: 8443}]", want: true},
		"named as plain":         {container: "ports: [{name: http-metrics, containerPort: 8443}]"},
		"only the Service's":     {servicePort: "{port: 8443, targetPort: 8080}"},
		"turned off":             {container: "args: ['--metrics-bind-address=:8443', --metrics-secure=false]"},
		"whatever the name":      {container: "args: [--metrics-secure=false]", servicePort: "{name: https, port: 8443}"},
		"turned on":              {container: "args: [--metrics-secure, serve]", want: true},
		"the last flag":          {container: "args: [--metrics-secure=false, --metrics-secure]", want: true},
		"through a variable":     {container: "args: [--metrics-secure=$(S)], env: [{name: S, value: 'true'}]", want: true},
		"a certificate":          {container: "args: [--metrics-cert-path=/certs]", want: true},
		"the Service's name":     {servicePort: "{name: https, port: 80}", want: true},
		"its protocol":           {servicePort: "{port: 80, appProtocol: https}", want: true},
		"the container's name":   {container: "args: [--metrics-port=90], ports: [{name: https, containerPort: 90}]", want: true},
		"a webhook's port":       {container: "ports: [{name: https, containerPort: 8443}]"},
		"a proxy":                {container: onLoopback, sidecar: metricsProxy, want: true},
		"before a plain server":  {container: "args: [--metrics-secure=false]", sidecar: metricsProxy, want: true},
		"a Service that goes by": {sidecar: metricsProxy, servicePort: "{port: 8080}"},
	} {
		t.Run(name, func(t *testing.T) {
			s := service{container: each.container, sidecar: each.sidecar}
			if each.servicePort != "" {
				s.objects = []string{named("v1", "Service", "home/app-metrics",
					"spec: {selector: {app: app}, ports: ["+each.servicePort+"]}")}
			}
			fixture.Equal(t, "whether they are", s.plan(t).ServesSecureMetrics(plan.ClusterWide), each.want)
		})
	}
}

func TestAScopeMayServePlainMetrics(t *testing.T) {
	p := service{container: scaffolded, config: "namespaceScope: {args: [--metrics-secure=false]}"}.plan(t)
	fixture.Equal(t, "in cluster scope", p.ServesSecureMetrics(plan.ClusterWide), true)
	fixture.Equal(t, "in namespace scope", p.ServesSecureMetrics(plan.WatchingOwn), false)
}

func TestTheMetricsServiceGoesThroughTheirProxy(t *testing.T) {
	for container, want := range map[string]string{
		"":         "9443",
		onLoopback: "9443",
		onLoopback + ", ports: [{name: metrics, containerPort: 8080}]": "9443",
		"ports: [{name: metrics, containerPort: 9090}]":                "metrics",
		"args: ['--metrics-bind-address=:8080']":                       "8080",
	} {
		metrics := service{container: container, sidecar: metricsProxy}.plan(t).Extras.Metrics.Object
		fixture.Equal(t, container, object.Get(metrics.Root, "spec", "ports", "0", "targetPort").Value, want)
	}
}
