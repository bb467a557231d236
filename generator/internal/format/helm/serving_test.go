package helm_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

const (
	podPath       = "spec template spec "
	containerPath = podPath + "containers "

	// admission is a webhook whose sources bring no certificate.
	admission = `{apiVersion: v1, kind: Service, metadata: {name: hook, namespace: home}, spec: {selector: {app: app}, ports: [{port: 443}]}}
---
{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingWebhookConfiguration, metadata: {name: hook},
 webhooks: [{name: a.example.com, admissionReviewVersions: [v1], sideEffects: None, clientConfig: {service: {name: hook, namespace: home}},
  rules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [configmaps]}]}]}`

	// ownCertificates are as kubebuilder has them: one issuer signs for the webhooks and for the metrics.
	ownCertificates = `{apiVersion: cert-manager.io/v1, kind: Issuer, metadata: {name: signer, namespace: home}, spec: {selfSigned: {}}}
---
{apiVersion: cert-manager.io/v1, kind: Certificate, metadata: {name: serving, namespace: home},
 spec: {secretName: serving, dnsNames: [hook.home.svc], issuerRef: {name: signer}}}
---
{apiVersion: cert-manager.io/v1, kind: Certificate, metadata: {name: metrics, namespace: home},
 spec: {secretName: metrics, dnsNames: [metrics.example.com], issuerRef: {name: signer}}}`
	withOwnCertificates = `certificates: none
patches:
- target: ValidatingWebhookConfiguration/hook
  patch: {metadata: {annotations: {cert-manager.io/inject-ca-from: home/serving}}}
- target: Deployment/app
  patch: {spec: {template: {spec: {
    volumes: [{name: serving, secret: {secretName: serving}}, {name: metrics, secret: {secretName: metrics}}],
    containers: [{name: manager, args: [--webhook-cert-path, /serving, --metrics-cert-path=/metrics],
      volumeMounts: [{name: serving, mountPath: /serving}, {name: metrics, mountPath: /metrics}]}]}}}}`

	converted = `{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: pots.example.com},
 spec: {group: example.com, scope: Namespaced, names: {kind: Pot, plural: pots}, versions: [{name: v1, served: true, storage: true}],
  conversion: {strategy: Webhook, webhook: {conversionReviewVersions: [v1], clientConfig: {service: {name: hook, namespace: home}}}}}}`
)

// shown returns what lies at a path of an object, in one line.
func shown(t *testing.T, install fixture.Install, key, path string) string {
	t.Helper()
	return strings.Trim(fmt.Sprint(fixture.At(install.Get(t, key), strings.Fields(path)...)), "[]")
}

func TestWebhooksOff(t *testing.T) {
	const off = "webhooks: {enabled: false}"
	const deployment = "Deployment/ops/app"
	for name, each := range map[string]struct {
		config, values      string
		objects             []string
		gone                []string
		volumes, args, told string
	}{
		"our certificate": {
			objects: []string{admission},
			gone:    []string{"Certificate/ops/app-webhook", "Issuer/ops/app-selfsigned", "Service/ops/hook", "ValidatingWebhookConfiguration/hook"},
			told:    "ENABLE_WEBHOOKS=false",
		},
		"the config says how, and the user's own come last": {
			config:  "withoutWebhooks: {args: [--webhooks=false], env: {HOOKS: none}}",
			values:  ", extraArgs: [--v=2], extraEnv: [{name: HOOKS, value: few}]",
			objects: []string{admission},
			gone:    []string{"Certificate/ops/app-webhook", "Issuer/ops/app-selfsigned", "Service/ops/hook", "ValidatingWebhookConfiguration/hook"},
			args:    "--webhooks=false --v=2",
			told:    "HOOKS=few",
		},
		"the sources' certificates": {
			config:  withOwnCertificates,
			objects: []string{admission, ownCertificates},
			gone:    []string{"Certificate/ops/serving", "Service/ops/hook", "ValidatingWebhookConfiguration/hook"},
			volumes: "metrics",
			args:    "--metrics-cert-path=/metrics",
			told:    "ENABLE_WEBHOOKS=false",
		},
		"a conversion stays": {
			objects: []string{admission, converted},
			gone:    []string{"ValidatingWebhookConfiguration/hook"},
			volumes: "webhook-serving-cert",
			told:    "=",
		},
	} {
		t.Run(name, func(t *testing.T) {
			render := chartOf(t, each.config, each.objects...).renderer(t)
			without := render(t, off+each.values)
			isLeft := func(key string) bool { return without.Find(key) != nil }
			fixture.Equal(t, "what goes", slices.DeleteFunc(render(t, "").Keys(), isLeft), each.gone)
			fixture.Equal(t, "the volumes", shown(t, without, deployment, podPath+"volumes name"), each.volumes)
			fixture.Equal(t, "the mounts", shown(t, without, deployment, containerPath+"volumeMounts name"), each.volumes)
			fixture.Equal(t, "the arguments", shown(t, without, deployment, containerPath+"args"), each.args)
			told := shown(t, without, deployment, containerPath+"env name") + "=" + shown(t, without, deployment, containerPath+"env value")
			fixture.Equal(t, "the variable", told, each.told)
		})
	}
}

func TestAnotherIssuerAndDomain(t *testing.T) {
	install := chartOf(t, "", admission).renderer(t)(t, "clusterDomain: corp.example, webhooks: {issuerRef: {kind: ClusterIssuer, name: ca}}")
	const certificate = "Certificate/ops/app-webhook"
	fixture.Equal(t, "the names", shown(t, install, certificate, "spec dnsNames"), "hook.ops.svc hook.ops.svc.corp.example")
	fixture.Equal(t, "the issuer", shown(t, install, certificate, "spec issuerRef name"), "ca")
	fixture.Equal(t, "the number of Issuers", len(install.OfKind("Issuer")), 0)
}

func TestATokenIsProjectedWhereTheUserSwitchesItOff(t *testing.T) {
	const (
		accountOff = "serviceAccount: {automountServiceAccountToken: false}"
		sourceOff  = "patches: [{target: ServiceAccount/app, patch: {automountServiceAccountToken: false}}]"
		ownMount   = "extraVolumeMounts: [{name: own, mountPath: /var/run/secrets/kubernetes.io/serviceaccount}]"
	)
	for _, each := range []struct{ config, values, mounts string }{
		{"", "", ""},
		{"", "automountServiceAccountToken: false", "projected-token"},
		{"", accountOff, "projected-token"},
		{"", accountOff + ", automountServiceAccountToken: true", ""},
		{"", accountOff + ", " + ownMount, "own"},
		{"", accountOff + ", extraVolumeMounts: [{name: more, mountPath: /more}]", "projected-token more"},
		{"", accountOff + ", " + strings.Replace(ownMount, "account}", "account/}", 1), "own"},
		{sourceOff, "", ""},
	} {
		install := chartOf(t, each.config).renderer(t)(t, each.values)
		fixture.Equal(t, each.config+each.values, shown(t, install, "Deployment/ops/app", containerPath+"volumeMounts name"), each.mounts)
	}
}

func TestAMonitorInAnotherNamespace(t *testing.T) {
	render := chartOf(t, "").renderer(t)
	moved := render(t, "metrics: {serviceMonitor: {enabled: true, namespace: monitoring}}")
	fixture.Equal(t, "where it looks", shown(t, moved, "ServiceMonitor/monitoring/app.ops", "spec namespaceSelector matchNames"), "ops")
	stays := render(t, "metrics: {serviceMonitor: {enabled: true, namespace: ops}}")
	fixture.Equal(t, "where it looks", shown(t, stays, "ServiceMonitor/ops/app", "spec namespaceSelector matchNames"), "")
}

func TestLaterValuesYieldToTheConfigs(t *testing.T) {
	const deployment = "Deployment/ops/app"
	for _, path := range []string{
		"automountServiceAccountToken", "serviceAccount.automountServiceAccountToken", "clusterDomain", "terminationGracePeriodSeconds",
		"webhooks.port", "webhooks.namespaceSelector", "webhooks.objectSelector.label",
		"webhooks.enabled", "webhooks.issuerRef.name", "metrics.serviceMonitor.namespace", "metrics.serviceMonitor.jobLabel",
	} {
		install := chartOf(t, "values: [{path: "+path+", default: own, env: OWN}]", admission).renderer(t)(t, "")
		fixture.Equal(t, path, shown(t, install, deployment, containerPath+"env value"), "own")
	}

	const field = "{object: Deployment/app, path: /spec/template/spec/terminationGracePeriodSeconds}"
	render := chartOf(t, "values: [{path: grace, default: 5, field: "+field+"}]").renderer(t)
	for values, want := range map[string]string{"": "5", "grace: 6": "6", "terminationGracePeriodSeconds: 7": "7"} {
		fixture.Equal(t, values, shown(t, render(t, values), deployment, podPath+"terminationGracePeriodSeconds"), want)
	}
}

// --reuse-values hands a chart the earlier one's values.yaml, which has no record and lacks the later values.
func TestLaterValuesGetTheirDefaultsUnderReusedValues(t *testing.T) {
	const patch = "patches: [{target: Deployment/app, patch: {spec: {template: {spec: {terminationGracePeriodSeconds: 9}}}}}]"
	install := chartOf(t, patch).renderer(t)(t, "bundleGenDefaults: null, terminationGracePeriodSeconds: null, profile: null")
	fixture.Equal(t, "the period", shown(t, install, "Deployment/ops/app", podPath+"terminationGracePeriodSeconds"), "9")
}
