package kustomize_test

import (
	"strings"
	"testing"

	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

const (
	follows    = "transformers: [../out/follow]\n"
	moved      = "namespace: team\nnamePrefix: a-\n" + follows
	webhooks   = "ValidatingWebhookConfiguration"
	containers = "spec template spec containers "
	selected   = "webhooks namespaceSelector matchExpressions values"
)

func TestWhatFollowsAUsersOverlay(t *testing.T) {
	const config = watches + "keepNames: [ConfigMap/kept]\noverlays: {two: {namespace: ops, watchNamespace: [b, c]}}\n"
	s := generated(t, config, `---
{apiVersion: v1, kind: ConfigMap, metadata: {name: kept, namespace: home}}
---
{apiVersion: flowcontrol.apiserver.k8s.io/v1, kind: PriorityLevelConfiguration, metadata: {name: level},
 spec: {type: Exempt}}
`)
	const addsSidecar = "patches: [{target: {kind: Deployment}, patch: '- {op: add, " +
		"path: /spec/template/spec/containers/0, value: {name: first, env: [{name: LEASES, value: own}]}}'}]\n"
	wide := s.built(t, "default", moved)
	own := s.built(t, "overlays/namespaced", moved)
	others := s.built(t, "overlays/two", "namePrefix: a-\n"+follows)
	for _, c := range []struct {
		name             string
		install          fixture.Install
		kind, path, want string
	}{
		{"a name ends in the new namespace", own, "ClusterRole", "metadata name", "a-app-cluster.team"},
		{"a roleRef goes with that name", own, "ClusterRoleBinding", "roleRef name", "a-app-cluster.team"},
		{"in cluster scope a name gets no namespace", wide, webhooks, "metadata name", "a-hooks"},
		{"a webhook sees the new namespace", own, webhooks, selected, "team"},
		{"in cluster scope it gets no selector", wide, webhooks, selected, ""},
		{"one for other namespaces keeps its list", others, webhooks, selected, "b c"},
		{"the Roles there stay there", others, "Role", "metadata namespace", "b c"},
		{"their bindings name the renamed account", others, "RoleBinding", "subjects name", "a-app a-app"},
		{"DNS names follow", own, "Certificate", "spec dnsNames",
			"a-app-hooks.team.svc a-app-hooks.team.svc.cluster.local"},
		{"the CA annotation follows", wide, webhooks,
			"metadata annotations cert-manager.io/inject-ca-from", "team/a-app-webhook"},
		{"a URL follows, and a text that merely holds the namespace does not", own, "Deployment", containers + "args",
			"--url=https://a-app-hooks.team.svc:443/a --group=home.acme.io"},
		{"a variable is found though a sidecar went before it", s.built(t, "default", moved+addsSidecar),
			"Deployment", containers + "env value", "own team"},
		{"a fixed namespace is put back", wide, "ConfigMap", "metadata namespace", "monitoring team"},
		{"a kept name is put back", wide, "ConfigMap", "metadata name", "a-board kept"},
		{"a cluster-scoped kind gets no namespace", wide, "PriorityLevelConfiguration", "metadata namespace", ""},
		{"the admin's part alone still finds the tenant's account", s.built(t, "overlays/admin", moved),
			"ClusterRoleBinding", "subjects name", "a-app"},
	} {
		fixture.Equal(t, c.name, texts(c.install, c.kind, c.path), c.want)
	}
}

func TestFollowAloneChangesNothing(t *testing.T) {
	s := generated(t, watches+"overlays: {two: {watchNamespace: [b, c]}}\n", "")
	folders := []string{"default", "overlays/namespaced", "overlays/tenant", "overlays/admin", "overlays/two"}
	for _, folder := range folders {
		fixture.Parity(t, folder, s.built(t, folder, follows), s.built(t, folder, ""))
	}
}

func TestNameSuffix(t *testing.T) {
	s := generated(t, watches, "")
	for _, c := range []struct {
		name, folder string
		isRefused    bool
	}{
		{"it holds in cluster scope", "default", false},
		{"it is refused where names end in the namespace", "overlays/namespaced", true},
		{"so it is in the admin's part", "overlays/admin", true},
	} {
		install, err := s.build(t, c.folder, "nameSuffix: -a\n"+follows)
		if !c.isRefused {
			fixture.Must(t, err)
			fixture.Equal(t, c.name, texts(install, webhooks, "metadata name"), "hooks-a")
		} else if err == nil || !strings.Contains(err.Error(), "nameSuffix is not supported in namespace scope") {
			t.Errorf("%s: got %v", c.name, err)
		}
	}
}
