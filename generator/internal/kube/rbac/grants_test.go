package rbac

import (
	"testing"

	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

const grantedObjects = `apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: reader}
rules:
- {apiGroups: ["*"], resources: [pods, secrets], verbs: [get]}
- {apiGroups: [""], resources: [pods, nodes], verbs: [get]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: local, namespace: a}
roleRef: {kind: ClusterRole, name: reader}
subjects: [{kind: ServiceAccount, name: app}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: delegate}
roleRef: {kind: ClusterRole, name: "system:auth-delegator"}
subjects: [{kind: Group, name: "system:serviceaccounts:a"}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: outside}
roleRef: {kind: ClusterRole, name: theirs}
subjects: [{kind: User, name: "system:serviceaccount:b:app"}]
`

func exampleGrants(t *testing.T) Grants {
	t.Helper()
	docs, err := object.Parse("rbac.yaml", []byte(grantedObjects))
	if err != nil {
		t.Fatal(err)
	}
	var objects []*object.Object
	for _, doc := range docs {
		objects = append(objects, &object.Object{Root: doc, Pos: diag.Pos{File: "rbac.yaml", Line: 1}})
	}
	asWritten := func(o *object.Object) *object.Object { return o }
	return NewGraph(objects).Grants(kinds.NewCatalog(nil, nil), asWritten)
}

func TestWhoHoldsWhatWhere(t *testing.T) {
	grants := exampleGrants(t)
	reviews := New("authentication.k8s.io", "tokenreviews", "create")
	for _, c := range []struct {
		account   Subject
		namespace string
		right     Rule
		want      bool
	}{
		{Account("a", "app"), "a", New("", "pods", "get"), true},
		{Account("a", "app"), "b", New("", "pods", "get"), false},
		{Account("a", "app"), "", New("", "pods", "get"), false},
		{Account("a", "app"), "a", New("", "nodes", "get"), false},
		{Account("a", "other"), "a", New("", "pods", "get"), false},
		{Account("a", "other"), "", reviews, true},
		{Account("b", "app"), "", reviews, false},
	} {
		if got := Allows(grants.Rights(c.account, c.namespace), c.right); got != c.want {
			t.Errorf("%s in %q, %s: got %t", c.account, c.namespace, spelled([]Rule{c.right}), got)
		}
	}
}

func TestAGrantKnowsItsLine(t *testing.T) {
	grants := exampleGrants(t)
	for _, c := range []struct {
		grant    Grant
		resource string
		line     int
		complete bool
	}{
		{grants[0], "pods", 6, true}, // the rule that spells it wins over an earlier wildcard
		{grants[0], "secrets", 5, true},
		{grants[1], "tokenreviews", 17, true},
		{grants[2], "pods", 23, false},
	} {
		pos := c.grant.OriginOf(New("", c.resource, "get"))
		if pos.Line != c.line || c.grant.Complete != c.complete {
			t.Errorf("%s of %s: got %s, complete: %t", c.resource, c.grant.Ref, pos, c.grant.Complete)
		}
	}
}
