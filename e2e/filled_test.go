//go:build e2e

package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

// filledWith generates the service that has every kind of field that is not ours,
// with more lines in its config and more manifests.
func filledWith(t *testing.T, config, manifests string) service {
	t.Helper()
	files := fixture.Tree(t, "testdata/filled")
	files["bundle-gen.yaml"] += config
	files["install.yaml"] += manifests
	return generated(t, fixture.Folder(t, files))
}

func TestLeftOutFieldsKeepParity(t *testing.T) {
	t.Parallel()
	checkParity(t, filledWith(t, namedOverlays, ""))
}

func TestValuesSetLeftOutFields(t *testing.T) {
	t.Parallel()
	s := filledWith(t, `- {path: limit, default: 30, field: {object: Deployment/forge, path: /spec/minReadySeconds}}
- {path: ca, default: Cg==, field: {object: APIService/v1.heat.forge.example.com, path: /spec/caBundle}}
- {path: crt, default: "", field: {object: ConfigMap/forge-ca, path: /data/service-ca.crt}}
chart:
  patches:
  - {target: Deployment/forge, patch: {spec: {template: {spec: {hostIPC: false, resourceClaims: [], hostname: h}}}}}
`, "")
	for _, test := range []struct{ values, kind, path, want string }{
		{"", "Deployment", "spec replicas", "none"},
		{"replicaCount=0", "Deployment", "spec replicas", "0"},
		{"autoscaling=false", "Deployment", "spec replicas", "2"},
		{"autoscaling=false,replicaCount=3", "Deployment", "spec replicas", "3"},
		{"paused=true", "Deployment", "spec paused", "true"},
		{"", "Deployment", "spec minReadySeconds", "30"},
		{"limit=0", "Deployment", "spec minReadySeconds", "none"},
		{"", "Deployment", "spec template spec hostname", `"h"`},
		{"", "Deployment", "spec template spec hostIPC", "false"},
		{"", "Deployment", "spec template spec resourceClaims", "none"},
		{"pods=7", "ResourceQuota", "spec hard", `{"count/jobs.batch":"7"}`},
		{"", "APIService", "spec caBundle", "none"},
		{"ca=YQ==", "APIService", "spec caBundle", `"YQ=="`},
		{"", "ConfigMap", "data", "none"},
		{"crt=a", "ConfigMap", "data", `{"service-ca.crt":"a"}`},
	} {
		install := on(t).objects("helm", "template", "it", s.chart()[0], "--set", test.values)
		fixture.Equal(t, fmt.Sprint(test), fieldOf(install.OfKind(test.kind)[0], test.path), test.want)
	}
	install := on(t).objects("helm", "template", "it", s.chart()[0], "--set", "motto=0")
	values := fixture.Strings(install.OfKind("Deployment")[0], "spec template spec containers env value")
	fixture.Equal(t, "the variables' values", values, []string{"0"})
}

// fieldOf returns a field as JSON, or "none" if the object lacks its key.
func fieldOf(o fixture.Object, path string) string {
	var value any = o.Object
	for key := range strings.FieldsSeq(path) {
		var found bool
		if value, found = value.(map[string]any)[key]; !found {
			return "none"
		}
	}
	return asJSON(value)
}

const tlsPlaceholder = `---
apiVersion: v1
kind: Secret
metadata: {name: forge-tls, namespace: forge-system}
type: kubernetes.io/tls
data: {tls.crt: "", tls.key: ""}
`

func TestHelmKeepsAFilledTLSSecret(t *testing.T) {
	t.Parallel()
	s, c := filledWith(t, "", tlsPlaceholder), startCluster(t)
	secret := func() fixture.Object { return c.objects(words("kubectl get secret forge-tls -n ops -o json")...)[0] }
	for _, helm := range helms {
		c.run(words(helm, "install it -n ops", s.chart(), "--set crds.enabled=false,rbac.create=false")...)
		c.setAsInjector(secret(), map[string]any{"/data/tls.crt": "YQ==", "/data/tls.key": "Yg=="})
		c.run(words(helm, "upgrade it -n ops", s.chart(), "--set crds.enabled=false,rbac.create=false")...)
		fixture.Equal(t, helm, fieldOf(secret(), "data"), `{"tls.crt":"YQ==","tls.key":"Yg=="}`)
		c.run(helm, "uninstall", "it", "-n", "ops")
	}
}

// The release shipped the fields that are left out, and its installs have them filled in.
func TestUpgradeStopsShippingFilledFields(t *testing.T) {
	t.Parallel()
	g := bothGenerations(t, fixture.Folder(t, fixture.Tree(t, "testdata/filled")))
	for _, tool := range []struct {
		name, command string
		// serverSide tools know who owns a field; the others clear what they shipped before.
		serverSide bool
	}{
		{"kubectl", "kubectl apply", false},
		{"server-side", "kubectl apply --server-side", true},
		{"helm3", "helm3 upgrade --install it -n forge-system", false},
		{"helm4", "helm upgrade --install it -n forge-system", true},
	} {
		t.Run(tool.name, func(t *testing.T) {
			c := startCluster(t)
			c.run(words("kubectl create namespace forge-system")...)
			install := func(s service) {
				if strings.HasPrefix(tool.command, "helm") {
					c.run(words(tool.command, s.chart())...)
				} else {
					c.run(words(tool.command, "-k", []string{s.kustomize("default")})...)
				}
			}
			shipped := build(t, g.today.kustomize("default"))
			install(g.released)
			c.fillIn(shipped)
			before := c.settledObjects(shipped)
			install(g.today)
			after := c.settledObjects(shipped)

			kept := map[string]string{
				"ClusterRole/forge-viewer":           "rules resources",
				"Service/forge-system/forge-webhook": "spec ports nodePort",
				"Service/forge-system/forge-outside": "spec clusterIP",
			}
			if tool.serverSide {
				kept["ValidatingWebhookConfiguration/forge"] = "webhooks clientConfig caBundle"
				kept["CustomResourceDefinition/hammers.forge.example.com"] = "spec conversion webhook clientConfig caBundle"
				kept["APIService/v1.heat.forge.example.com"] = "spec caBundle"
				kept["Deployment/forge-system/forge"] = "spec replicas"
			}
			for key, path := range kept {
				filled := fixture.At(before.Get(t, key), strings.Fields(path)...)
				if len(filled) == 0 {
					t.Fatalf("%s of %s was never filled in", path, key)
				}
				fixture.Equal(t, key, fixture.At(after.Get(t, key), strings.Fields(path)...), filled)
			}
			c.reportDrift(tool.name, c.drift(shipped, func() []string {
				install(g.today)
				return nil
			}))
		})
	}
}
