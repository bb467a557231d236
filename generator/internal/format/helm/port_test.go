package helm_test

import (
	"strings"
	"testing"

	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

const (
	deploymentKey = "Deployment/ops/app"
	hooksKey      = "ValidatingWebhookConfiguration/hook"
)

// withContainer returns config lines that patch the controller's container, and then more patches.
func withContainer(fields string, more ...string) string {
	const patch = "{target: Deployment/app, patch: {spec: {template: {spec: {containers: [{name: manager, %}]}}}}}"
	return "patches: [" + strings.Join(append([]string{strings.Replace(patch, "%", fields, 1)}, more...), ", ") + "]"
}

func targeting(port string) string {
	return "{target: Service/hook, patch: [{op: add, path: /spec/ports/0/targetPort, value: " + port + "}]}"
}

func TestTheWebhooksPortMoves(t *testing.T) {
	const policy = `{apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, metadata: {name: %, namespace: home},
 spec: {podSelector: {matchLabels: {app: app}}, ingress: [{ports: [{port: 9443}, {port: 80}]}]}}`
	policies := []string{strings.Replace(policy, "%", "a", 1), strings.Replace(policy, "%", "b", 1)}
	for name, each := range map[string]struct {
		config, values string
		objects        []string
		// want is by an object's key and a path in it.
		want map[[2]string]string
	}{
		"a flag, a container's port and a probe": {
			config: withContainer("args: [--webhook-port=9443, --retries=19443], ports: [{containerPort: 9443, hostPort: 9443}], "+
				"readinessProbe: {tcpSocket: {port: 9443}}, livenessProbe: {tcpSocket: {port: 80}}", targeting("9443")),
			want: map[[2]string]string{
				{deploymentKey, containerPath + "args"}:                          "--webhook-port=10250 --retries=19443",
				{deploymentKey, containerPath + "ports containerPort"}:           "10250",
				{deploymentKey, containerPath + "ports hostPort"}:                "10250",
				{deploymentKey, containerPath + "readinessProbe tcpSocket port"}: "10250",
				{deploymentKey, containerPath + "livenessProbe tcpSocket port"}:  "80",
				{"Service/ops/hook", "spec ports targetPort"}:                    "10250",
				{"Service/ops/hook", "spec ports port"}:                          "443",
			},
		},
		"a named port, and an address in a word of its own": {
			config: withContainer(`args: [--bind, "0.0.0.0:8443"], ports: [{name: hooks, containerPort: 8443}]`, targeting("hooks")),
			want: map[[2]string]string{
				{deploymentKey, containerPath + "args"}:                "--bind 0.0.0.0:10250",
				{deploymentKey, containerPath + "ports containerPort"}: "10250",
				{"Service/ops/hook", "spec ports targetPort"}:          "hooks",
			},
		},
		"a variable, and a Service without a target": {
			config: withContainer(`env: [{name: PORT, value: "443"}, {name: SERVICE_PORT, value: "443"}], args: ["--port=$(PORT)"]`),
			want: map[[2]string]string{
				{deploymentKey, containerPath + "env value"}:  "10250 443",
				{deploymentKey, containerPath + "args"}:       "--port=$(PORT)",
				{"Service/ops/hook", "spec ports targetPort"}: "10250",
			},
		},
		"network policies": {
			config:  withContainer("args: [--port=9443]", targeting("9443")),
			objects: policies,
			values:  ", networkPolicy: {enabled: true}",
			want: map[[2]string]string{
				{"NetworkPolicy/ops/a", "spec ingress ports port"}: "10250 80",
				{"NetworkPolicy/ops/b", "spec ingress ports port"}: "10250 80",
			},
		},
		"the user tells the program": {
			values: ", extraArgs: [--listen=:10250]",
			want:   map[[2]string]string{{"Service/ops/hook", "spec ports targetPort"}: "10250"},
		},
		"a value of the config's tells it": {
			config: "values: [{path: listen, default: 443, flag: --listen}]",
			values: ", listen: 10250",
			want:   map[[2]string]string{{deploymentKey, containerPath + "args"}: "--listen=10250"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			install := chartOf(t, each.config, append(each.objects, admission)...).renderer(t)(t, "webhooks: {port: 10250}"+each.values)
			for at, want := range each.want {
				fixture.Equal(t, at[1], shown(t, install, at[0], at[1]), want)
			}
		})
	}
}

func TestAPortThatTheProgramIsNotToldIsRefused(t *testing.T) {
	try := chartOf(t, "", admission).trier(t)
	for values, isRefused := range map[string]bool{
		"webhooks: {port: 10250}":                  true,
		"webhooks: {port: 443}":                    false,
		"webhooks: {port: 10250}, profile: admin":  false,
		"webhooks: {port: 10250}, profile: tenant": true,
	} {
		_, err := try(t, values)
		fixture.Equal(t, values, err != nil && strings.Contains(err.Error(), "would still listen on 443"), isRefused)
	}
}

func TestAPortThatIsTakenIsRefused(t *testing.T) {
	config := withContainer("args: [--port=443], ports: [{containerPort: 8080}]")
	_, err := chartOf(t, config, admission).trier(t)(t, "webhooks: {port: 8080}")
	fixture.Equal(t, "it is refused", err != nil && strings.Contains(err.Error(), "choose a free one"), true)
}

func TestSelectorsOnlyNarrow(t *testing.T) {
	const own = "patches: [{target: " + hooksKey + ", patch: {webhooks: [{name: a.example.com, " +
		"namespaceSelector: {matchExpressions: [{key: system, operator: DoesNotExist}]}, objectSelector: {matchLabels: {inject: 'true'}}}]}}]"
	const labels = "webhooks: {namespaceSelector: {matchLabels: {tier: 1}}}"
	const terms = "webhooks: {namespaceSelector: {matchExpressions: [{key: kubernetes.io/metadata.name, operator: NotIn, values: [7]}]}}"
	const limit = "map[key:kubernetes.io/metadata.name operator:In values:[ops]]"
	for _, each := range []struct{ config, values, path, want string }{
		{"", "", "namespaceSelector", ""},
		{"", "webhooks: {objectSelector: null}", "objectSelector", ""},
		{"", labels, "namespaceSelector", "map[matchLabels:map[tier:1]]"},
		{"", labels + ", installScope: namespace", "namespaceSelector", "map[matchExpressions:[" + limit + "] matchLabels:map[tier:1]]"},
		{"", terms + ", installScope: namespace", "namespaceSelector matchExpressions operator", "In NotIn"},
		{own, terms, "namespaceSelector matchExpressions operator", "DoesNotExist NotIn"},
		{own, terms + ", installScope: namespace", "namespaceSelector matchExpressions operator", "DoesNotExist In NotIn"},
		{own, "webhooks: {objectSelector: {matchLabels: {team: a}}}", "objectSelector", "map[matchLabels:map[inject:true team:a]]"},
		{own, "webhooks: {objectSelector: {matchLabels: {inject: always}}}", "objectSelector",
			"map[matchExpressions:[map[key:inject operator:In values:[always]]] matchLabels:map[inject:true]]"},
	} {
		hooks := chartOf(t, each.config, admission).renderer(t)(t, each.values).OfKind("ValidatingWebhookConfiguration")
		fixture.Equal(t, each.values, shown(t, hooks, hooks.Keys()[0], "webhooks "+each.path), strings.Trim(each.want, "[]"))
	}
}

func TestEachInstallHasALeaseOfItsOwn(t *testing.T) {
	const role = `{apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: elect, namespace: home}, rules: [
 {apiGroups: [coordination.k8s.io], resources: [leases], resourceNames: [lock.example.com, app], verbs: [get]},
 {apiGroups: [""], resources: [pods], resourceNames: [lock.example.com], verbs: [get]}]}`
	const renamed, kept = "two-lock.example.com app lock.example.com", "lock.example.com app lock.example.com"
	for _, each := range []struct{ config, path, want, rules string }{
		{withContainer("args: [--leader-election-id=lock.example.com]"), "args", "--leader-election-id=two-lock.example.com", renamed},
		{withContainer("args: [--leader-elect-resource-name, lock.example.com]"), "args", "--leader-elect-resource-name two-lock.example.com", renamed},
		{withContainer("env: [{name: LEASE_NAME, value: lock.example.com}]"), "env value", "two-lock.example.com", renamed},
		{withContainer(`env: [{name: ID, value: lock.example.com}], args: ["--election-id=$(ID)"]`), "env value", "two-lock.example.com", renamed},
		{withContainer("args: [--leader-election-id=app]"), "args", "--leader-election-id=two", "lock.example.com two lock.example.com"},
		{withContainer("args: [--release-name=lock.example.com]"), "args", "--release-name=lock.example.com", kept},
		{withContainer("args: [--election-id=lock.example.com]") + "\nreferences: {ignore: [--election-id]}", "args", "--election-id=lock.example.com", kept},
	} {
		render := chartOf(t, each.config, role).renderer(t)
		install := render(t, "fullnameOverride: two")
		fixture.Equal(t, each.config, shown(t, install, "Deployment/ops/two", containerPath+each.path), each.want)
		fixture.Equal(t, each.config, strings.Join(fixture.Strings(install.Get(t, "Role/ops/two-elect"), "rules resourceNames"), " "), each.rules)
		fixture.Equal(t, each.config, strings.Join(fixture.Strings(render(t, "").Get(t, "Role/ops/elect"), "rules resourceNames"), " "), kept)
	}
}
