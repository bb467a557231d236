//go:build e2e

package e2e

import (
	"slices"
	"strings"
	"testing"

	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

// applyLimit is that of the annotation in which client-side apply keeps a copy.
const applyLimit = 256 << 10

// endpoints is not among the fixture's manifests, since `helm lint --strict` refuses the kind.
// It names its protocol, or kubectl would find the server's default in the list and call it configured.
const endpoints = `---
apiVersion: v1
kind: Endpoints
metadata: {name: forge-outside, namespace: forge-system}
subsets: [{addresses: [{ip: 192.0.2.1}], notReadyAddresses: [], ports: [{name: api, port: 443, protocol: TCP}]}]
`

// bothScopes returns cluster scope, and a mode of namespace scope if there is one.
func (s service) bothScopes() []mode {
	if len(s.modes) == 1 {
		return s.modes
	}
	return []mode{allNamespaces, multi}
}

func (c cluster) staysSteadyUnderHelm(s service, helm string) {
	c.t.Helper()
	var crds fixture.Install
	for _, m := range s.bothScopes() {
		c.run(words(helm, "upgrade --install it", s.chart(), m.values())...)
		c.checkHelmIsSteady(helm, "it", m.namespace, s.chart(), m.values())
		crds = c.objects(helm, "get", "manifest", "it", "-n", m.namespace).OfKind("CustomResourceDefinition")
	}
	c.run(helm, "uninstall", "it", "-n", "ops")
	c.remove(crds)
}

func (c cluster) staysSteadyUnderKubectl(s service, flags string) {
	c.t.Helper()
	for i, m := range s.bothScopes() {
		objects := c.objects(s.render(m.flags())...)
		crds, others := objects.OfKind("CustomResourceDefinition"), objects.Without("CustomResourceDefinition")
		if i == 0 && len(crds) > 0 { // they are the same in both scopes
			defer c.remove(crds)
			c.applyAndCheck(crds, flags)
			c.awaitCRDs()
		}
		c.applyAndCheck(others, flags)
		c.remove(others)
	}
}

func (c cluster) applyAndCheck(objects fixture.Install, flags string) {
	c.t.Helper()
	if flags == "" {
		objects = slices.DeleteFunc(slices.Clone(objects), func(o fixture.Object) bool {
			if len(asJSON(o)) < applyLimit {
				return false
			}
			c.apply(asJSON(o))
			return true
		})
	}
	if len(objects) > 0 {
		c.with(asDocuments(objects)).run(words("kubectl apply -f -", flags)...)
		c.checkKubectlIsSteady(asDocuments(objects), flags)
	}
}

func (c cluster) remove(objects fixture.Install) {
	c.t.Helper()
	if len(objects) > 0 {
		c.with(asDocuments(objects)).run(words("kubectl delete --ignore-not-found -f -")...)
	}
}

func TestSecondApplyChangesNothing(t *testing.T) {
	t.Parallel()
	tools := []struct {
		name  string
		check func(cluster, service)
	}{
		{"kubectl", func(c cluster, s service) { c.staysSteadyUnderKubectl(s, "") }},
		{"server-side", func(c cluster, s service) { c.staysSteadyUnderKubectl(s, "--server-side") }},
		{"helm3", func(c cluster, s service) { c.staysSteadyUnderHelm(s, "helm3") }},
		{"helm4", func(c cluster, s service) { c.staysSteadyUnderHelm(s, "helm") }},
	}
	for _, tool := range tools {
		t.Run(tool.name, func(t *testing.T) {
			t.Parallel()
			c := startCluster(t)
			c.run(words("kubectl create namespace shared")...)
			t.Run("filled", func(t *testing.T) { tool.check(c.in(t), filledWith(t, "", endpoints)) })
			for _, name := range []string{"minimal", "markers", "sprawl", "custom", "module", "example"} {
				t.Run(name, func(t *testing.T) { tool.check(c.in(t), ours(t, name)) })
			}
			for _, operator := range fixture.Operators {
				t.Run(operator.Name, func(t *testing.T) { tool.check(c.in(t), adopted(t, operator)) })
			}
		})
	}
}

// The fixture's sources, applied as they are, have every fault that the check looks for.
func TestDriftIsSeen(t *testing.T) {
	t.Parallel()
	c := startCluster(t)
	c.run(words("kubectl create namespace forge-system")...)
	sources := fixture.Parse(t, []byte(fixture.Read(t, "testdata/filled/install.yaml")))
	for _, test := range []struct{ key, flags, problem string }{
		{"ClusterRole/forge-spare", "", "forge-spare configured"},
		{"Deployment/forge-system/forge", "", `.volumeMounts[0].readOnly is shipped as "false"`},
		{"Service/forge-system/forge-webhook", "--server-side", `.spec.clusterIP is shipped as`},
		{"ValidatingWebhookConfiguration/forge", "", "ValidatingWebhookConfiguration/forge was changed"},
		{"APIService/v1.heat.forge.example.com", "--server-side", `conflict with "injector"`},
	} {
		yaml := asJSON(sources.Get(t, test.key))
		c.with(yaml).run(words("kubectl apply -f -", test.flags)...)
		if problems := strings.Join(c.kubectlDrift(yaml, test.flags), "\n"); !strings.Contains(problems, test.problem) {
			t.Errorf("%s: want %q in:\n%s", test.key, test.problem, problems)
		}
	}
}
