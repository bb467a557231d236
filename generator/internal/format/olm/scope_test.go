package olm_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/bundle-gen/bundle-gen/generator"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/rbac"
	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

// sources are a controller with rights on pods and nodes, and a webhook. %s is more of its container.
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
  spec: {serviceAccountName: app, containers: [{name: manager, image: "example.com/app:1", %s}]}}}}
---
{apiVersion: v1, kind: Service, metadata: {name: hooks, namespace: home},
 spec: {selector: {app: app}, ports: [{port: 443, targetPort: 9443}]}}
---
{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingWebhookConfiguration, metadata: {name: hooks},
 webhooks: [{name: a.b.c, sideEffects: None, admissionReviewVersions: [v1],
  clientConfig: {service: {name: hooks, namespace: home}},
  rules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods]}]}]}
`

// Lists for olm.installModes.
const (
	everyMode     = "[]"
	namespaceOnly = "[OwnNamespace, SingleNamespace]"
)

const (
	byVariable = "watch: {env: WATCH}\n"
	byFlag     = "watch: {flag: --watch}\n"
)

type bundle struct {
	dir, notes string
	csv        v1alpha1.ClusterServiceVersionSpec
}

// generated returns the bundle for some modes. patch is one entry of olm.patches, or empty.
func generated(t *testing.T, config, container, modes, patch string) (bundle, error) {
	t.Helper()
	dir := fixture.Folder(t, map[string]string{
		"app.yaml": fmt.Sprintf(sources, container),
		"bundle-gen.yaml": "apiVersion: bundle-gen/v1\nname: app\nversion: 1.0.0\nsources: {manifests: [app.yaml]}\n" +
			"output: {helm: false, kustomize: false}\n" +
			"olm: {installModes: " + modes + ", patches: [" + patch + "]}\n" + config,
	})
	result, err := generator.Generate(t.Context(), dir, generator.GenerateOptions{})
	if err != nil {
		return bundle{}, err
	}
	b := bundle{dir: filepath.Join(dir, "deploy", "olm", "manifests"), notes: strings.Join(result.Notes, "\n")}
	csv := fixture.Parse(t, []byte(fixture.Read(t, b.dir, "app.clusterserviceversion.yaml")))[0]
	b.csv = fixture.As[v1alpha1.ClusterServiceVersion](t, csv).Spec
	return b, nil
}

// check holds what describe says of a bundle against want. A want that starts with ! is a part of an error.
func check(t *testing.T, b bundle, err error, describe func(bundle) string, want string) {
	t.Helper()
	if refusal, refuses := strings.CutPrefix(want, "!"); refuses {
		if err == nil || !strings.Contains(err.Error(), refusal) || !strings.Contains(err.Error(), "bundle-gen.yaml:") {
			t.Errorf("got %v, want an error at a line with %q", err, refusal)
		}
		return
	}
	fixture.Must(t, err)
	fixture.Equal(t, "the bundle", describe(b), want)
}

// settings lists each container's arguments and variables. One that reads what to watch has the value TARGETS.
func settings(b bundle) string {
	var words []string
	for _, c := range b.csv.InstallStrategy.StrategySpec.DeploymentSpecs[0].Spec.Template.Spec.Containers {
		words = append(words, c.Name+":")
		words = append(words, c.Args...)
		for _, v := range c.Env {
			if v.ValueFrom != nil && v.ValueFrom.FieldRef.FieldPath == "metadata.annotations['olm.targetNamespaces']" {
				v.Value = "TARGETS"
			}
			words = append(words, v.Name+"="+v.Value)
		}
	}
	return strings.Join(words, " ")
}

// tiers lists the resources under permissions, then those under clusterPermissions.
func tiers(b bundle) string {
	list := func(permissions []v1alpha1.StrategyDeploymentPermissions) string {
		var resources []string
		for _, p := range permissions {
			for _, rule := range p.Rules {
				resources = append(resources, rule.Resources...)
			}
		}
		return strings.Join(resources, " ")
	}
	strategy := b.csv.InstallStrategy.StrategySpec
	return list(strategy.Permissions) + " | " + list(strategy.ClusterPermissions)
}

func onContainer(field, value string) string {
	return "target: Deployment/app, patch: [{op: add, path: /spec/template/spec/containers/0/" + field +
		", value: " + value + "}]"
}

func TestPatchesCannotUndoTheWatchSetting(t *testing.T) {
	const (
		fed     = "args: ['--watch=$(LIST)'], env: [{name: LIST, value: a}]"
		sidecar = "{target: Deployment/app, patch: [{op: add, path: /spec/template/spec/containers/-, " +
			"value: {name: side, image: 'example.com/side:1', env: [{name: WATCH, value: a}]}}]}"
	)
	own := func(field, value string) string { return "{" + onContainer(field, value) + "}" }
	scoped := func(field, value string) string {
		return "patches: [{scope: namespace, " + onContainer(field, value) + "}]\n"
	}
	for name, c := range map[string]struct{ config, container, modes, patch, want string }{
		"a fixed value": {byVariable, "", everyMode, own("env", "[{name: WATCH, value: a}]"), "manager: WATCH=TARGETS"},
		"a fixed flag": {byFlag, "", everyMode, own("args", "[--watch, a, -v]"),
			"manager: -v --watch=$(WATCH_NAMESPACE) WATCH_NAMESPACE=TARGETS"},
		"a fed flag that is dropped": {byFlag, fed, everyMode, own("args", "[-v]"), "manager: -v --watch=$(LIST) LIST=TARGETS"},
		"a fed flag that is repeated": {byFlag, fed, everyMode, own("args/-", "--watch=a"),
			"manager: --watch=$(LIST) LIST=TARGETS"},
		"a new container":     {byVariable, "", everyMode, sidecar, "manager: WATCH=TARGETS side: WATCH=TARGETS"},
		"a renamed container": {byVariable, "", everyMode, own("name", "main"), "!nothing tells it what to watch"},
		"a shell line":        {byFlag, "", everyMode, own("command", "[sh, -c, /manager]"), "!would not reach"},
		"nothing to tell":     {byVariable, "", "[AllNamespaces]", own("name", "main"), "main:"},

		"a scoped patch of the variables": {byVariable + scoped("env", "[{name: A, value: b}]"), "", namespaceOnly, "",
			"manager: A=b WATCH=TARGETS"},
		"a scoped patch of the arguments": {byFlag + scoped("args", "[-v]"), fed, namespaceOnly, "",
			"manager: -v --watch=$(LIST) LIST=TARGETS"},
		"an annotation that OLM does not set": {"watch: {annotation: a/b}\n", "", "[OwnNamespace]", "", "!never in a/b"},
	} {
		t.Run(name, func(t *testing.T) {
			b, err := generated(t, c.config, c.container, c.modes, c.patch)
			check(t, b, err, settings, c.want)
		})
	}
}

func TestPatchesCannotUndoTheTiers(t *testing.T) {
	adding := func(target, group, resource string) string {
		return fmt.Sprintf("{target: %q, patch: [{op: add, path: /rules/-, "+
			"value: {apiGroups: [%q], resources: [%q], verbs: [get]}}]}", target, group, resource)
	}
	const toAdmin = "{target: ClusterRoleBinding/*, patch: {roleRef: {name: cluster-admin}}}"
	for name, c := range map[string]struct{ config, modes, patch, want string }{
		"no patch":                {"", namespaceOnly, "", "pods | nodes"},
		"a namespaced right":      {"", namespaceOnly, adding("Role/*", "", "secrets"), "pods secrets | nodes"},
		"a cluster right":         {"", namespaceOnly, adding("ClusterRole/*", "", "namespaces"), "pods | nodes namespaces"},
		"one of unknown scope":    {"", namespaceOnly, adding("ClusterRole/*", "a.b", "cs"), "pods | nodes cs"},
		"a dead rule":             {"", namespaceOnly, adding("Role/*", "", "nodes"), "!which a Role cannot grant"},
		"a right everywhere":      {"", namespaceOnly, adding("ClusterRole/*", "", "secrets"), "!secrets in every namespace"},
		"a wildcard everywhere":   {"", namespaceOnly, adding("ClusterRole/*", "", "*"), "!in every namespace"},
		"another role everywhere": {"", namespaceOnly, toAdmin, "!in every namespace"},
		"a role that is declared cluster-wide": {"tiers: {app: cluster}\n", namespaceOnly,
			adding("ClusterRole/app", "", "secrets"), " | pods nodes secrets"},

		"both scopes, a cluster right": {"", everyMode, adding("*Role/app*", "", "persistentvolumes"),
			"pods | persistentvolumes nodes"},
		"both scopes, a namespaced right": {"", everyMode, adding("ClusterRole/app", "", "secrets"), "pods | secrets nodes"},
	} {
		t.Run(name, func(t *testing.T) {
			b, err := generated(t, byVariable+c.config, "", c.modes, c.patch)
			check(t, b, err, tiers, c.want)
		})
	}

	for _, target := range []string{"ClusterRole/app", "ClusterRole/*"} {
		b, err := generated(t, byVariable, "", everyMode, adding(target, "", "secrets"))
		fixture.Must(t, err)
		if !strings.Contains(b.notes, "keeps cluster scope's on secrets") {
			t.Errorf("a patch of %s widens namespace scope silently; the notes are %s", target, b.notes)
		}
	}
}

func TestPatchedWebhooksKeepToNamespaces(t *testing.T) {
	scopes := func(b bundle) string {
		var found []string
		for _, rule := range b.csv.WebhookDefinitions[0].Rules {
			found = append(found, string(*rule.Scope))
		}
		return strings.Join(found, " ")
	}
	for resource, want := range map[string]string{"*": "Namespaced Namespaced", "nodes": "!which are cluster-scoped"} {
		patch := "{target: ValidatingWebhookConfiguration/hooks, patch: [{op: add, path: /webhooks/0/rules/-, " +
			"value: {apiGroups: [''], apiVersions: [v1], operations: [CREATE], resources: ['" + resource + "']}}]}"
		b, err := generated(t, byVariable, "", namespaceOnly, patch)
		check(t, b, err, scopes, want)
	}
}

func grantOf(in string, whens ...string) string {
	config := "grants:\n- name: extra\n  in: " + in + "\n  rules:\n"
	for i, when := range whens {
		resource := []string{"secrets", "configmaps"}[i]
		config += fmt.Sprintf("  - {when: %q, apiGroups: [''], resources: [%s], verbs: [get]}\n", when, resource)
	}
	return config
}

func TestAGrantHoldsIfAnyInstallNeedsIt(t *testing.T) {
	const (
		held       = "pods secrets | nodes"
		absent     = "pods | nodes"
		watchesOwn = "watch: {env: WATCH, ownNamespace: true}\n"
	)
	for _, c := range []struct{ watch, modes, when, want string }{
		{byVariable, everyMode, "watched == 5", held},
		{byVariable, everyMode, "watched > 4000 && watched < 4002", held},
		{byVariable, everyMode, "watched > 4 && watched < 5", absent},
		{byVariable, namespaceOnly, "watched == 1", held},
		{byVariable, namespaceOnly, "watched > 1", absent},
		{byVariable, "[MultiNamespace]", "watched == 1", absent},
		{watchesOwn, namespaceOnly, "watched == 2", held},
		{watchesOwn, namespaceOnly, "watched > 2", absent},
	} {
		t.Run(c.modes+c.when, func(t *testing.T) {
			b, err := generated(t, c.watch+grantOf("watched", c.when), "", c.modes, "")
			check(t, b, err, tiers, c.want)
		})
	}
}

func TestAGrantInTheInstallNamespaceServesBothScopes(t *testing.T) {
	b, err := generated(t, byVariable+grantOf("install", "watched == 0", "watched == 7"), "", everyMode, "")
	fixture.Must(t, err)
	role := fixture.Parse(t, []byte(fixture.Read(t, b.dir, "role-extra.yaml")))[0]
	rules := fixture.As[rbacv1.Role](t, role).Rules
	fixture.Equal(t, "resources", rbac.Names(rules), []string{"configmaps", "secrets"})
}
