//go:build e2e

package e2e

import (
	"fmt"
	"strings"
	"testing"

	"k8s.io/client-go/discovery"

	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

const roleHeader = "---\napiVersion: rbac.authorization.k8s.io/v1\nkind: %s\nmetadata: {name: probe, namespace: a}\nrules:\n"

// lintRule returns lint's findings of one sort on a manifest.
func lintRule(sh shell, id, manifest string) []string {
	var found []string
	for line := range strings.Lines(sh.with(manifest).run(words("bundle-gen lint -f -")...)) {
		if strings.Contains(line, "["+id+"]") {
			found = append(found, line)
		}
	}
	return found
}

// `kubectl auth can-i` says yes to a dead rule, so each right is tried by a real request.
func TestDeadRulesAgreeWithTheAuthorizer(t *testing.T) {
	t.Parallel()
	c := startCluster(t)
	c.run(words("kubectl create rolebinding probe -n a --role probe --user tenant-a")...)
	const namespace = `{"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": "a"}}`
	const owned = `{apiVersion: v1, kind: ConfigMap, metadata: {name: owned, namespace: a,
  ownerReferences: [{apiVersion: v1, kind: Namespace, name: a, uid: any, blockOwnerDeletion: true}]}}`
	for _, each := range []struct {
		rule, request, body string
		holds               bool
	}{
		{"resources: [namespaces], verbs: [get]", "get --raw /api/v1/namespaces/a", "", true},
		{"resources: [namespaces], verbs: [list]", "get --raw /api/v1/namespaces?fieldSelector=metadata.name=a", "", false},
		{"resources: [namespaces], verbs: [get], resourceNames: [b]", "get --raw /api/v1/namespaces/b", "", false},
		{"resources: [namespaces/status], verbs: [get]", "get --raw /api/v1/namespaces/a/status", "", true},
		{"resources: [namespaces/status], verbs: [update]", "replace --raw /api/v1/namespaces/a/status -f -", namespace, true},
		{"resources: [namespaces/finalize], verbs: ['*']", "replace --raw /api/v1/namespaces/a/finalize -f -", namespace, true},
		{"resources: [namespaces/finalizers], verbs: [update]", "create -f -", owned, false},
		{"resources: [nodes], verbs: [list]", "get --raw /api/v1/nodes", "", false},
		{"resources: [clusterroles], verbs: [bind]", "create rolebinding view -n a --clusterrole view --user x", "", true},
	} {
		role := fmt.Sprintf(roleHeader, "Role") +
			"- {apiGroups: ['', rbac.authorization.k8s.io], " + each.rule + "}\n" +
			"- {apiGroups: ['', rbac.authorization.k8s.io], resources: [configmaps, rolebindings], verbs: [create, delete]}\n"
		c.apply(role)
		eventually(t, each.rule, func() error {
			_, stderr, err := c.as("tenant-a").with(each.body).try(words("kubectl", each.request)...)
			if each.holds {
				return want(err == nil, "it is refused: %s", stderr)
			}
			return want(strings.Contains(stderr, "forbidden"), "it is not forbidden: %s", stderr)
		})
		fixture.Equal(t, "lint passes "+each.rule, len(lintRule(c.shell, "dead-rule", role)) == 0, each.holds)
	}
}

func TestLintPassesEveryRequestThatIsServed(t *testing.T) {
	t.Parallel()
	c := startCluster(t)
	client, err := discovery.NewDiscoveryClientForConfig(c.plane.Config)
	fixture.Must(t, err)
	client.UseLegacyDiscovery = true // it has the subresources' verbs
	_, lists, err := client.ServerGroupsAndResources()
	fixture.Must(t, err)

	role := fmt.Sprintf(roleHeader, "ClusterRole")
	for _, list := range lists {
		group, _, _ := strings.Cut(strings.TrimPrefix(list.GroupVersion, "v1"), "/")
		for _, resource := range list.APIResources {
			for _, verb := range resource.Verbs {
				role += fmt.Sprintf("- {apiGroups: ['%s'], resources: [%s], verbs: [%s]}\n", group, resource.Name, verb)
			}
		}
	}
	if !strings.Contains(role, "[pods/exec]") {
		t.Fatalf("discovery lists no subresources:\n%s", role)
	}
	fixture.Equal(t, "findings", lintRule(c.shell, "unmatched-rule", role), []string(nil))
}
