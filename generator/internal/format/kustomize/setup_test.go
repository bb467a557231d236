package kustomize_test

import (
	"path/filepath"
	"strings"
	"testing"

	"sigs.k8s.io/kustomize/api/krusty"
	"sigs.k8s.io/kustomize/kyaml/filesys"

	"github.com/bundle-gen/bundle-gen/generator"
	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

// sources are a controller with rights on pods and nodes, a webhook, a CRD, and a ConfigMap in a fixed namespace.
const sources = `---
{apiVersion: v1, kind: ServiceAccount, metadata: {name: app, namespace: home}}
---
{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: app},
 rules: [{apiGroups: [""], resources: [pods], verbs: [get]}, {apiGroups: [""], resources: [nodes], verbs: [get]}]}
---
{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRoleBinding, metadata: {name: app},
 roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: app},
 subjects: [{kind: ServiceAccount, name: app, namespace: home}]}
---
{apiVersion: apps/v1, kind: Deployment, metadata: {name: app, namespace: home},
 spec: {selector: {matchLabels: {app: app}}, template: {metadata: {labels: {app: app}},
  spec: {serviceAccountName: app, containers: [{name: manager, image: "example.com/app:1",
   args: ["--url=https://app-hooks.home.svc:443/a", --group=home.acme.io], env: [{name: LEASES, value: home}]}]}}}}
---
{apiVersion: v1, kind: Service, metadata: {name: app-hooks, namespace: home},
 spec: {selector: {app: app}, ports: [{port: 443, targetPort: 9443}]}}
---
{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingWebhookConfiguration, metadata: {name: hooks},
 webhooks: [{name: a.b.c, sideEffects: None, admissionReviewVersions: [v1],
  clientConfig: {service: {name: app-hooks, namespace: home}},
  rules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods]}]}]}
---
{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: widgets.acme.io},
 spec: {group: acme.io, scope: Namespaced, names: {kind: Widget, plural: widgets},
  versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: board, namespace: monitoring}}
`

const watches = "watch: {env: WATCH}\n"

// service is the folder of a service whose kustomize bundle is in out/.
type service string

// generate writes the bundle of the sources and more. The config starts on line 5.
func generate(t *testing.T, config, more string) (service, []string, error) {
	t.Helper()
	dir := fixture.Folder(t, map[string]string{
		"app.yaml": sources + more,
		"bundle-gen.yaml": "apiVersion: bundle-gen/v1\nname: app\nsources: {manifests: [app.yaml]}\n" +
			"output: {helm: false, kustomize: out}\n" + config,
	})
	result, err := generator.Generate(t.Context(), dir, generator.GenerateOptions{})
	return service(dir), result.Notes, err
}

func generated(t *testing.T, config, more string) service {
	t.Helper()
	s, _, err := generate(t, config, more)
	fixture.Must(t, err)
	return s
}

// build runs kustomize on a user's overlay on a folder of the bundle, which has the settings.
func (s service) build(t *testing.T, folder, settings string) (fixture.Install, error) {
	t.Helper()
	return s.buildOwn(t, "user", "resources: [../out/"+folder+"]\n"+settings)
}

// buildOwn writes a kustomization into a folder beside out/, and runs kustomize on it.
func (s service) buildOwn(t *testing.T, folder, kustomization string) (fixture.Install, error) {
	t.Helper()
	overlay := filepath.Join(string(s), folder)
	fixture.Write(t, filepath.Join(overlay, "kustomization.yaml"), kustomization)
	built, err := krusty.MakeKustomizer(krusty.MakeDefaultOptions()).Run(filesys.MakeFsOnDisk(), overlay)
	if err != nil {
		return nil, err
	}
	text, err := built.AsYaml()
	fixture.Must(t, err)
	return fixture.Parse(t, text), nil
}

func (s service) built(t *testing.T, folder, settings string) fixture.Install {
	t.Helper()
	install, err := s.build(t, folder, settings)
	fixture.Must(t, err)
	return install
}

// texts returns what the objects of a kind have at a path, in the order of their keys.
func texts(install fixture.Install, kind, path string) string {
	var all []string
	for _, key := range install.OfKind(kind).Keys() {
		all = append(all, fixture.Strings(install.Find(key), path)...)
	}
	return strings.Join(all, " ")
}
