package explain

import (
	"fmt"
	"strings"
	"testing"

	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/install"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

const rbacVersion = "apiVersion: rbac.authorization.k8s.io/v1"

func binding(kind, namespace, role string) string {
	return fmt.Sprintf("{%s, kind: %s, metadata: {name: %s, namespace: %q}, roleRef: {kind: ClusterRole, name: %[3]s}, "+
		"subjects: [{kind: ServiceAccount, name: app, namespace: ops}]}", rbacVersion, kind, role, namespace)
}

func explained(t *testing.T, bindings ...string) *Explanation {
	t.Helper()
	docs := append([]string{
		"{apiVersion: v1, kind: ServiceAccount, metadata: {name: app}}",
		"{" + rbacVersion + ", kind: ClusterRole, metadata: {name: r}, " +
			"rules: [{apiGroups: [''], resources: [pods, nodes], verbs: [list, get]}]}",
	}, bindings...)
	trees, err := object.Parse("test", []byte("---\n"+strings.Join(docs, "\n---\n")))
	if err != nil {
		t.Fatal(err)
	}
	var objects []*object.Object
	for _, tree := range trees {
		objects = append(objects, &object.Object{Root: tree, Pos: diag.Pos{File: "test"}})
	}
	return New(install.FromObjects(objects, "ops", nil))
}

func TestRows(t *testing.T) {
	for _, c := range []struct {
		bindings       []string
		rows, obstacle string
	}{
		{nil, "", clusterScoped},
		{
			[]string{binding("RoleBinding", "a", "r"), binding("RoleBinding", "b", "r")},
			"pods | get, list | a, b\n", clusterScoped,
		},
		{
			[]string{binding("ClusterRoleBinding", "", "r")},
			"nodes | get, list | (cluster-wide)\npods | get, list | (cluster-wide)\n", "Roles take its place",
		},
		{[]string{binding("RoleBinding", "a", "edit")}, "(all that ClusterRole/edit allows) | - | a\n", clusterScoped},
	} {
		e := explained(t, c.bindings...)
		rows := ""
		for _, table := range e.tables() {
			for _, row := range table.rows {
				rows += strings.Join(row[:3], " | ") + "\n"
			}
		}
		if rows != c.rows || !strings.Contains(e.Obstacles[0].Reason, c.obstacle) {
			t.Errorf("%s: got %q and %v", c.bindings, rows, e.Obstacles)
		}
	}
}

func TestMermaidBoxesEachNamespace(t *testing.T) {
	const want = `flowchart LR
  subgraph s0["cluster-wide"]
    n2[["ClusterRole r"]]
  end
  subgraph s1["namespace ops"]
    n0(["ServiceAccount app"])
    n1["RoleBinding r"]
  end
  n0 --> n1
  n1 --> n2
`
	if got, err := asMermaid(explained(t, binding("RoleBinding", "ops", "r"))); err != nil || string(got) != want {
		t.Errorf("got %s and %v", got, err)
	}
}
