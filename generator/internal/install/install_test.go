package install

import (
	"fmt"
	"strings"
	"testing"

	"github.com/bundle-gen/bundle-gen/generator/internal/config/offer"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/workload"
)

func fromYAML(t *testing.T, namespace string, docs ...string) *Install {
	t.Helper()
	trees, err := object.Parse("test", []byte("---\n"+strings.Join(docs, "\n---\n")))
	if err != nil {
		t.Fatal(err)
	}
	var objects []*object.Object
	for _, tree := range trees {
		objects = append(objects, &object.Object{Root: tree})
	}
	return FromObjects(objects, namespace, nil)
}

func pod(metadata, container string) string {
	return "{apiVersion: v1, kind: Pod, metadata: {name: p, " + metadata + "}, " +
		"spec: {serviceAccountName: app, containers: [{name: c, " + container + "}]}}"
}

func TestTheLikeliestNamespace(t *testing.T) {
	const binding = "{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRoleBinding, metadata: {name: b}, " +
		"subjects: [{kind: ServiceAccount, name: other, namespace: x}, {kind: ServiceAccount, name: app, namespace: bound}]}"
	for _, c := range []struct {
		given string
		docs  []string
		want  string
	}{
		{"", []string{pod("", "")}, "default"},
		{"", []string{binding, pod("", "")}, "bound"},
		{"", []string{binding, pod("namespace: own", "")}, "own"},
		{"given", []string{binding, pod("namespace: own", "")}, "given"},
	} {
		if got := fromYAML(t, c.given, c.docs...).Namespace; got != c.want {
			t.Errorf("got %s, want %s", got, c.want)
		}
	}
}

func TestPlacesAndParts(t *testing.T) {
	for _, c := range []struct {
		apiVersion, kind, written, namespace string
		part                                 offer.Part
	}{
		{"v1", "ConfigMap", "", "ops", offer.Controller},
		{"v1", "ConfigMap", "team", "team", offer.Controller},
		{"v1", "ConfigMap", "kube-system", "kube-system", offer.Cluster},
		{"rbac.authorization.k8s.io/v1", "ClusterRole", "ops", "", offer.Cluster},
		{"apiextensions.k8s.io/v1", "CustomResourceDefinition", "", "", offer.CRDs},
	} {
		doc := fmt.Sprintf("{apiVersion: %s, kind: %s, metadata: {name: x, namespace: %q}}", c.apiVersion, c.kind, c.written)
		if o := fromYAML(t, "ops", doc).Objects[0]; o.Namespace() != c.namespace || o.Part != c.part {
			t.Errorf("%s: got the part %s in %q", doc, o.Part, o.Namespace())
		}
	}
}

func TestWhatAWorkloadWatches(t *testing.T) {
	const (
		settings = "{apiVersion: v1, kind: ConfigMap, metadata: {name: s}, data: {NAMESPACE: mapped}}"
		own      = "valueFrom: {fieldRef: {fieldPath: metadata.namespace}}"
		secret   = "valueFrom: {secretKeyRef: {name: s, key: k}}"
		from     = "{prefix: X_, configMapRef: {name: s}}"
	)
	for container, want := range map[string]workload.Text{
		"env: [{name: WATCH_NAMESPACE, value: ''}]":                      {},
		"env: [{name: WATCH_NAMESPACE, " + own + "}]":                    {Value: "ops"},
		"env: [{name: WATCH_NAMESPACE, " + secret + "}]":                 {Unknown: true},
		"args: [--watch-namespace=a, --watch-namespace, b]":              {Value: "a,b"},
		"args: ['--namespaces=$(X_NAMESPACE)'], envFrom: [" + from + "]": {Value: "mapped"},
	} {
		r := fromYAML(t, "ops", settings, pod("", container))
		got, told := r.Watches(r.Workloads()[0])
		if got != want || !told || r.Confined() != (want.Value != "") {
			t.Errorf("%s: got %+v, told: %t, confined: %t", container, got, told, r.Confined())
		}
	}
}
