package kustomize_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

func TestTheFoldersFollowTheModes(t *testing.T) {
	for _, c := range []struct{ name, config, want string }{
		{"cluster scope has default", "", "default"},
		{"OwnNamespace has the fixed overlays", watches + "installModes: [OwnNamespace]",
			"overlays/namespaced overlays/tenant overlays/admin"},
		{"SingleNamespace has none until one is named", watches + "installModes: [SingleNamespace]", ""},
	} {
		s := generated(t, c.config, "")
		var present []string
		for _, folder := range []string{"default", "overlays/namespaced", "overlays/tenant", "overlays/admin"} {
			if _, err := os.Stat(filepath.Join(string(s), "out", folder)); err == nil {
				present = append(present, folder)
			}
		}
		fixture.Equal(t, c.name, strings.Join(present, " "), c.want)
	}
}

func TestWhatAFolderHolds(t *testing.T) {
	s := generated(t, watches+`certificates: none
overlays:
  crds: {parts: [crds]}
  made: {namespace: ops, createNamespace: true}
  system: {namespace: kube-system, createNamespace: true}
`, "")
	for _, c := range []struct{ name, folder, kinds, want string }{
		{"default makes its Namespace", "default", "Namespace", "Namespace/home"},
		{"an overlay does if it is asked to", "overlays/made", "Namespace", "Namespace/ops"},
		{"but never one that every cluster has", "overlays/system", "Namespace", ""},
		{"an overlay holds only its parts", "overlays/crds", "", "CustomResourceDefinition/widgets.acme.io"},
		{"the tenant's part needs no cluster-wide right", "overlays/tenant", "",
			"Deployment/home/app Role/home/app RoleBinding/home/app Service/home/app-hooks ServiceAccount/home/app"},
		{"the admin's has the rest, but for CRDs", "overlays/admin", "",
			"ClusterRole/app-cluster.home ClusterRoleBinding/app-cluster.home ConfigMap/monitoring/board.home " +
				webhooks + "/hooks.home"},
	} {
		install := s.built(t, c.folder, "")
		if c.kinds != "" {
			install = install.OfKind(c.kinds)
		}
		fixture.Equal(t, c.name, strings.Join(install.Keys(), " "), c.want)
	}
	parts := slices.Concat(s.built(t, "crd", ""), s.built(t, "overlays/admin", ""), s.built(t, "overlays/tenant", ""))
	fixture.Parity(t, "the parts add up", parts, s.built(t, "overlays/namespaced", ""))
}

func TestAnOverlayInAModeThatIsNotOfferedIsRefused(t *testing.T) {
	config := "overlays: {two: {watchNamespace: [a, b]}}\n" + watches + "installModes: [SingleNamespace]"
	_, _, err := generate(t, config, "")
	if err == nil || !strings.Contains(err.Error(), "bundle-gen.yaml:5: overlay two") {
		t.Errorf("got %v", err)
	}
}

func TestAPatchTakesNoNameForAPattern(t *testing.T) {
	const config = watches +
		"patches: [{target: Secret/a.b, scope: namespace, patch: {type: patched}}]"
	s := generated(t, config, `---
{apiVersion: v1, kind: Secret, metadata: {name: a.b}, type: plain}
---
{apiVersion: v1, kind: Secret, metadata: {name: axb}, type: plain}
`)
	fixture.Equal(t, "the types", texts(s.built(t, "overlays/namespaced", ""), "Secret", "type"), "patched plain")
}

func TestTextsThatKustomizeStumblesOn(t *testing.T) {
	for _, c := range []struct{ name, metadata, text, note string }{
		{"lines that start with a tab survive a patch", "", "\ta\nb", ""},
		{"in an annotation they draw a note", `, annotations: {a: "\ta\nb"}`, "", "starts with a tab"},
		{"so does a character that JSON leaves raw", `, annotations: {a: "\x85"}`, "", `contains the character '\u0085'`},
	} {
		const form = "---\n{apiVersion: v1, kind: Secret, metadata: {name: s%s}, stringData: {a.txt: %q}}\n"
		secret := fmt.Sprintf(form, c.metadata, c.text)
		s, notes, err := generate(t, watches+"overlays: {ops: {namespace: ops}}", secret)
		fixture.Must(t, err)
		if c.note == "" {
			fixture.Equal(t, c.name, texts(s.built(t, "overlays/ops", ""), "Secret", "stringData a.txt"), c.text)
		} else if !strings.Contains(strings.Join(notes, "\n"), c.note) {
			t.Errorf("%s: got the notes %q", c.name, notes)
		}
	}
}

// Argo CD deletes a hook at each sync, and a CRD's resources go with it.
func TestAPatchForOneScopeMakesNoHookOfData(t *testing.T) {
	for scope, folder := range map[string]string{"cluster": "default", "namespace": "overlays/namespaced"} {
		const patch = "patch: {metadata: {annotations: {helm.sh/hook: pre-install, team: a}}}"
		s := generated(t, watches+"patches: [{target: Widget/w, scope: "+scope+", "+patch+"}]",
			"---\n{apiVersion: acme.io/v1, kind: Widget, metadata: {name: w, namespace: home}}\n")
		widget := s.built(t, folder, "").Get(t, "Widget/home/w")
		fixture.Equal(t, scope, widget.GetAnnotations(), map[string]string{"team": "a"})
	}
}
