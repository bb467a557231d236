package generator_test

import (
	"encoding/base64"
	"fmt"
	"strings"
	"testing"

	"k8s.io/client-go/util/cert"

	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

func encodedCertificate(t *testing.T) string {
	t.Helper()
	text, _, err := cert.GenerateSelfSignedCertKey("example.com", nil, nil)
	fixture.Must(t, err)
	return base64.StdEncoding.EncodeToString(text)
}

func webhookWithCA(annotations, caBundle string) string {
	return fmt.Sprintf(`{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingWebhookConfiguration,
  metadata: {name: app, annotations: {%s}}, webhooks: [{name: a.example.com, sideEffects: None,
  admissionReviewVersions: [v1], clientConfig: {caBundle: '%s', service: {name: app, namespace: home}}}]}`,
		annotations, caBundle)
}

func inHome(kind, fields string) string {
	return fmt.Sprintf("{apiVersion: v1, kind: %s, metadata: {name: keys, namespace: home}, %s}", kind, fields)
}

func TestOnlyALastingCABundleIsShipped(t *testing.T) {
	ca := encodedCertificate(t)
	writes := granted(rule("admissionregistration.k8s.io", "validatingwebhookconfigurations", "patch"))
	patch := "patches: [{target: ValidatingWebhookConfiguration/app, " +
		"patch: [{op: add, path: /webhooks/0/clientConfig/caBundle, value: " + ca + "}]}]"
	for name, test := range map[string]struct {
		config, annotations, caBundle string
		others                        []string
		shipped, issued               bool
	}{
		"a certificate":        {caBundle: ca, shipped: true},
		"empty":                {issued: true},
		"a newline":            {caBundle: "Cg==", issued: true},
		"a word":               {caBundle: "cGxhY2Vob2xkZXI=", issued: true},
		"a word, and none":     {config: "certificates: none", caBundle: "cGxhY2Vob2xkZXI="},
		"cert-manager injects": {annotations: "cert-manager.io/inject-ca-from: home/a", caBundle: ca},
		"the API server's CA":  {annotations: "cert-manager.io/inject-apiserver-ca: 'true'", caBundle: ca},
		"OpenShift injects":    {annotations: "service.beta.openshift.io/inject-cabundle: 'true'", caBundle: ca},
		"injection is off": {
			annotations: "service.beta.openshift.io/inject-cabundle: 'false'", caBundle: ca, shipped: true,
		},
		"our certificate":        {config: "certificates: cert-manager", caBundle: ca, issued: true},
		"the controller injects": {caBundle: ca, others: []string{writes}},
		"or not, says the user":  {config: "certificates: none", caBundle: ca, others: []string{writes}, shipped: true},
		"a wildcard right":       {caBundle: ca, others: []string{granted(rule("*", "*", "*"))}, shipped: true},
		"a key for it": {
			caBundle: ca, others: []string{writes, inHome("Secret", "data: {tls.key: YQ==}")}, shipped: true,
		},
		"a patch brings it": {config: patch, caBundle: "YQ==", shipped: true},
	} {
		t.Run(name, func(t *testing.T) {
			docs := append([]string{controller, webhookWithCA(test.annotations, test.caBundle)}, test.others...)
			install := render(t, service(t, test.config, docs...), clusterWide)
			configuration := install.Get(t, "ValidatingWebhookConfiguration/app")
			shipped := fixture.At(configuration, "webhooks", "clientConfig", "caBundle")
			fixture.Equal(t, "caBundle is shipped", len(shipped) > 0, test.shipped)
			fixture.Equal(t, "a Certificate is added", len(install.OfKind("Certificate")) > 0, test.issued)
		})
	}
}

func TestPlaceholderKeysAreLeftOut(t *testing.T) {
	writes := granted(rule("", "secrets configmaps", "update"))
	reads := deployment("app",
		"{name: a, image: a, env: [{name: A, valueFrom: {secretKeyRef: {name: keys, key: ca.crt}}}]}")
	for name, test := range map[string]struct {
		docs []string
		want any
	}{
		"a writer": {
			[]string{inHome("Secret", "data: {tls.crt: '', tls.key: Cg==, ca.crt: YQ==, password: ''}"), controller, writes},
			map[string]any{"ca.crt": "YQ==", "password": ""},
		},
		"a ConfigMap":  {[]string{inHome("ConfigMap", "data: {ca.pem: ' '}"), controller, writes}, nil},
		"no writer":    {[]string{inHome("Secret", "data: {ca.crt: ''}"), controller}, map[string]any{"ca.crt": ""}},
		"a pod's need": {[]string{inHome("Secret", "data: {ca.crt: ''}"), reads, writes}, map[string]any{"ca.crt": ""}},
		"a token": {
			[]string{inHome("Secret", "type: kubernetes.io/service-account-token, data: {token: YQ==}"), controller}, nil,
		},
		"required keys": {
			[]string{inHome("Secret", "type: kubernetes.io/tls, data: {tls.crt: '', tls.key: '', ca.crt: ''}"), controller, writes},
			map[string]any{"tls.crt": "", "tls.key": ""},
		},
	} {
		t.Run(name, func(t *testing.T) {
			install := render(t, service(t, "", test.docs...), clusterWide)
			fixture.Equal(t, "data", install.OfKind("Secret", "ConfigMap")[0].Object["data"], test.want)
		})
	}
}

func TestPlaceholderOfAnIssuedSecretIsLeftOut(t *testing.T) {
	dir := service(t, watchEnv, controller,
		inHome("Secret", "type: kubernetes.io/tls, data: {tls.crt: '', tls.key: ''}"),
		"{apiVersion: cert-manager.io/v1, kind: Certificate, metadata: {name: a}, spec: {secretName: keys}}")
	install, notes := renderWithNotes(t, dir, clusterWide)
	contains(t, notes, "Secret/keys is an empty placeholder")
	generate(t, dir)
	for _, install := range []fixture.Install{install, build(t, dir, "deploy/kustomize/overlays/namespaced")} {
		fixture.Equal(t, "Secrets", install.OfKind("Secret").Keys(), list())
	}
}

func TestReplicasAreLeftToAnAutoscaler(t *testing.T) {
	const (
		scaler = "{apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: a, namespace: home}, " +
			"spec: {maxReplicas: 5, scaleTargetRef: {kind: Deployment, name: app}}}"
		keda = "{apiVersion: keda.sh/v1alpha1, kind: ScaledObject, metadata: {name: a, namespace: home}, " +
			"spec: {scaleTargetRef: {name: app}}}"
		off     = "values: [{path: scale, default: false, enables: [HorizontalPodAutoscaler/a]}]"
		deleted = "patches: [{target: HorizontalPodAutoscaler/a, scope: namespace, patch: {$patch: delete}}]"
	)
	for name, test := range map[string]struct{ config, replicas, scaler, inCluster, inNamespace string }{
		"scaled":           {"", "2", scaler, "[]", "[]"},
		"by KEDA":          {"", "2", keda, "[]", "[]"},
		"stopped":          {"", "0", scaler, "[0]", "[0]"},
		"another workload": {"", "2", strings.Replace(scaler, "name: app", "name: other", 1), "[2]", "[2]"},
		"switched off":     {off, "2", scaler, "[2]", "[2]"},
		"in one scope":     {deleted, "2", scaler, "[]", "[2]"},
	} {
		t.Run(name, func(t *testing.T) {
			workload := strings.Replace(controller, "spec: {", "spec: {replicas: "+test.replicas+", ", 1)
			dir := service(t, watchEnv+test.config, workload, test.scaler)
			replicas := func(install fixture.Install) string {
				return fmt.Sprint(fixture.At(install.OfKind("Deployment")[0], "spec", "replicas"))
			}
			fixture.Equal(t, "cluster scope", replicas(render(t, dir, clusterWide)), test.inCluster)
			fixture.Equal(t, "namespace scope", replicas(render(t, dir, inOps())), test.inNamespace)
		})
	}
}

func TestNoFormatShipsWhatOthersFillIn(t *testing.T) {
	files := fixture.Tree(t, fixture.Root("e2e", "testdata", "filled"))
	files["bundle-gen.yaml"] += `chart: {home: 'https://example.com', icon: 'https://example.com/a.svg'}
kyma: {team: kyma/forge, repository: 'https://example.com/forge.git'}
olm: {omit: [APIService/*, StatefulSet/*, CronJob/*, HorizontalPodAutoscaler/*, EndpointSlice/*, ResourceQuota/*]}
`
	dir := fixture.Folder(t, files)
	generate(t, dir)
	for path, text := range fixture.Tree(t, dir+"/deploy") {
		if strings.HasPrefix(path, "helm/") && !strings.HasPrefix(path, "helm/templates/") {
			continue // an empty default of a value writes no field
		}
		for _, field := range []string{
			"Cg==", "rules: []", "categories:", "tolerations: []", "readinessGates", "hostAliases", "externalIPs", "nodePort",
			"clusterIP:", "creationTimestamp: null", "preserveUnknownFields: false", "required: []", "forge-token-x7k2p",
			"readOnly: false", `tls.crt: ""`, `service-ca.crt: ""`, `token: ""`,
		} {
			if strings.Contains(text, field) {
				t.Errorf("%s has %s", path, field)
			}
		}
	}
	contains(t, fixture.Read(t, dir, "deploy/kustomize/crd/forge.example.com_hammers.yaml"), "default: []", "status: {}")

	install, notes := renderWithNotes(t, dir, inOps())
	contains(t, notes, "ClusterRole/forge-viewer is aggregated, so the cluster replaces its rules")
	fixture.Equal(t, "the aggregated rules", install.Get(t, "ClusterRole/forge-viewer.ops").Object["rules"], nil)
	fixture.Equal(t, "what a patch added to an empty list",
		fixture.Strings(install.Get(t, "Deployment/ops/forge"), "spec template spec tolerations key"), list("tenant"))
}
