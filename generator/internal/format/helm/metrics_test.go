package helm_test

import (
	"testing"

	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

func TestHowTheMonitorScrapes(t *testing.T) {
	const (
		secure = "patches: [{target: Deployment/app, patch: {spec: {template: {spec: " +
			"{containers: [{name: manager, args: ['--metrics-bind-address=:8443']}]}}}}}]\n"
		plainInNamespaces = "namespaceScope: {args: [--metrics-secure=false]}"
		withToken         = "https /var/run/secrets/kubernetes.io/serviceaccount/token "
		plain             = "  "
	)
	for name, each := range map[string]struct{ config, monitor, values, want string }{
		"plain":                  {want: plain},
		"secure":                 {config: secure, want: withToken + "map[insecureSkipVerify:true"},
		"the user's TLS only":    {config: secure, monitor: "tlsConfig: {serverName: a}", want: withToken + "map[serverName:a"},
		"secure in one scope":    {config: secure + plainInNamespaces, want: withToken + "map[insecureSkipVerify:true"},
		"and plain in the other": {config: secure + plainInNamespaces, values: "installScope: namespace", want: plain},
	} {
		t.Run(name, func(t *testing.T) {
			render := chartOf(t, each.config).renderer(t)
			install := render(t, "metrics: {serviceMonitor: {enabled: true, "+each.monitor+"}}, "+each.values)
			field := func(key string) string { return shown(t, install, "ServiceMonitor/ops/app", "spec endpoints "+key) }
			fixture.Equal(t, "the endpoint", field("scheme")+" "+field("bearerTokenFile")+" "+field("tlsConfig"), each.want)
		})
	}
}
