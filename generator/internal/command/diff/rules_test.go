package diff

import (
	"fmt"
	"strings"
	"testing"

	"github.com/bundle-gen/bundle-gen/generator/internal/config/offer"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/install"
	"github.com/bundle-gen/bundle-gen/generator/internal/source/manifests"
	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

const released = `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: pots.example.com}
spec:
  group: example.com
  scope: Cluster
  names: {kind: Pot, plural: pots}
  versions:
  - name: v1
    served: true
    storage: true
    subresources: {status: {}}
    schema: {openAPIV3Schema: {type: object, properties: {size: {type: integer}}}}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data}
spec: {resources: {requests: {storage: 2Gi}}}
---
apiVersion: v1
kind: Namespace
metadata: {name: extra, annotations: {argocd.argoproj.io/sync-options: Prune=false}}
---
{apiVersion: v1, kind: Secret, metadata: {name: token}}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: app}
rules:
- {apiGroups: [""], resources: [nodes], verbs: [get, list]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: app}
roleRef: {kind: ClusterRole, name: app}
subjects: [{kind: User, name: u}]
`

func installOf(t *testing.T, text string) *install.Install {
	t.Helper()
	var report diag.Report
	objects := manifests.Parse("install.yaml", []byte(text), &report)
	fixture.Must(t, report.Err())
	return install.FromObjects(objects, "home", nil)
}

// lines returns the changes as id:line and text, without those that only say that an object differs.
func lines(r *Report) []string {
	r.Finish()
	var all []string
	for _, s := range r.sections() {
		for _, f := range s.changes {
			if f.ID != objectChanged.ID {
				all = append(all, fmt.Sprintf("%s:%d %s", f.ID, f.Pos.Line, describe(f)))
			}
		}
	}
	return all
}

func TestChangesOfObjects(t *testing.T) {
	const (
		pots  = "CustomResourceDefinition/pots.example.com"
		claim = "PersistentVolumeClaim/data in home"
	)
	for _, test := range []struct {
		old, next string
		want      []string
	}{
		{"[get, list]", "[list, get]", nil},
		{"{name: pots.example.com}", "{name: pans.example.com}", []string{
			"crd-removed:0 " + pots + ": it is no longer installed",
			"object-added:1 CustomResourceDefinition/pans.example.com",
		}},
		{"scope: Cluster", "scope: Namespaced", []string{
			"crd-scope-changed:6 " + pots + ": its scope cannot change, and goes from Cluster to Namespaced",
		}},
		{"kind: Pot,", "kind: Pan,", []string{"immutable-field:7 " + pots + ": spec.names.kind cannot change"}},
		{"name: v1", "name: v2", []string{"version-dropped:9 " + pots + ": the stored version v1 is dropped"}},
		{"served: true", "served: false", []string{"version-dropped:9 " + pots + ": the version v1 is no longer served"}},
		{"{status: {}}", "{}", []string{"subresource-lost:9 " + pots + ": v1 loses the subresource status"}},
		{"size: {", "width: {", []string{"schema-changed:1 " + pots + ": removed field : v1.size"}},
		{"size: {", "width: {type: integer}, size: {", nil},

		{"2Gi", "1Gi", []string{
			"immutable-field:18 " + claim + ": spec.resources.requests.storage can only grow, and so cannot change",
		}},
		{"2Gi", "4096Mi", nil},
		{"{name: token}", "{name: token}, type: Opaque", nil},
		{"{name: token}", "{name: token}, type: other", []string{
			"immutable-field:24 Secret/token in home: type cannot change",
		}},
		{"{name: token}", "{name: key}", []string{
			"object-added:24 Secret/key in home", "object-removed:0 Secret/token in home",
		}},

		{"{name: data}", "{name: other}", []string{
			"data-deleted:0 " + claim + ": the new install lacks it, so a sync that prunes deletes it, with its volume",
			"object-added:15 PersistentVolumeClaim/other in home",
			"object-removed:0 " + claim,
		}},
		{"{name: data}", "{name: data, annotations: {argocd.argoproj.io/hook: Sync}}", []string{
			"data-recreated:15 " + claim + ": its annotations make each sync of Argo CD delete it, with its volume",
		}},
		{"Prune=false", "Validate=false", []string{
			"protection-lost:20 Namespace/extra: it loses `argocd.argoproj.io/sync-options: Prune=false`, " +
				"which protects everything in it",
		}},
		{"name: extra", "name: other", []string{"object-removed:0 Namespace/extra: it stays in the cluster"}},

		{"[get, list]", "[get, watch]", []string{
			"right-gained:30 User u: watch on nodes cluster-wide", "right-lost:0 User u: list on nodes cluster-wide",
		}},
		{"{name: app}\nrules", "{name: app, labels: {rbac.authorization.k8s.io/aggregate-to-view: 'true'}}\nrules", []string{
			"right-gained:30 whoever holds ClusterRole view: get, list on nodes cluster-wide",
		}},
		{"ClusterRole, name: app", "ClusterRole, name: theirs", []string{
			"immutable-field:35 ClusterRoleBinding/app: roleRef.name cannot change",
			"right-gained:35 User u: the rules of ClusterRole/theirs cluster-wide",
			"right-lost:0 User u: get, list on nodes cluster-wide",
		}},
	} {
		fixture.Equal(t, "how often "+test.old+" stands", strings.Count(released, test.old), 1)
		before := installOf(t, released)
		after := installOf(t, strings.Replace(released, test.old, test.next, 1))
		r := New()
		r.Compare(before, after)
		r.CompareData(AsManifests(before), AsManifests(after))
		fixture.Equal(t, "with "+test.next, lines(r), test.want)
	}
}

func TestAWiderRoleOfTheClusterHoldsTheNarrower(t *testing.T) {
	boundTo := func(role string) *install.Install {
		return installOf(t, strings.Replace(released, "ClusterRole, name: app", "ClusterRole, name: "+role, 1))
	}
	for _, roles := range [][2]string{{"admin", "view"}, {"cluster-admin", "theirs"}} {
		r := New()
		r.Compare(boundTo(roles[0]), boundTo(roles[1]))
		fixture.Equal(t, fmt.Sprint("gained between ", roles), r.Gained, []diag.Finding(nil))
	}
}

func TestChangesOfValues(t *testing.T) {
	schema := func(value string) []byte {
		return []byte(`{"properties": {"a": {"type": "object", "properties": {` + value + `}}}}`)
	}
	const number, choice = `"b": {"type": "integer"}`, `"b": {"type": "string", "enum": ["x", "y"]}`
	for _, test := range []struct {
		before, after []byte
		want          string
	}{
		{nil, schema(number), ""},
		{schema(number), nil, "chart-dropped:0 the chart: it is no longer generated"},
		{schema(number), schema(""), "value-removed:0 chart value a.b: it is removed"},
		{schema(number), schema(`"b": {"type": "number"}`), ""},
		{schema(number), schema(`"b": {"type": ["string", "null"]}`),
			"value-narrowed:0 chart value a.b: it took integer, and now takes string or null"},
		{schema(choice), schema(`"b": {"type": "string", "enum": ["x"]}`),
			"value-narrowed:0 chart value a.b: it now takes only x"},
		{schema(choice), schema(`"b": {"type": "string"}`), ""},
	} {
		r := New()
		r.CompareValues(test.before, test.after, nowhere)
		fixture.Equal(t, string(test.after), strings.Join(lines(r), "\n"), test.want)
	}
}

func TestChangesOfTheOffer(t *testing.T) {
	r := New()
	both := offer.Offer{Modes: []offer.Mode{offer.AllNamespaces, offer.OwnNamespace}}
	r.CompareModes(both, offer.Offer{Modes: both.Modes[:1]}, diag.Pos{Line: 4})
	r.Moves("a", "b", diag.Pos{Line: 5})
	fixture.Equal(t, "changes", lines(r), []string{
		"mode-dropped:4 install mode OwnNamespace: it is no longer offered, so such an install cannot upgrade",
		"namespace-moved:5 the default namespace: it goes from a to b, " +
			"so applying the YAML or the kustomization installs a second controller",
	})
}

func TestWhatIsLeftBehindHoldsNoData(t *testing.T) {
	r := New()
	r.Compare(installOf(t, strings.Split(released, "---\napiVersion: rbac")[0]), installOf(t, ""))
	var report diag.Report
	fixture.Equal(t, "to delete", fixture.Parse(t, r.LeftBehind(&report)).Keys(), []string{"Secret/home/token"})
	var notes []string
	for _, f := range report.Findings() {
		notes = append(notes, f.ID+" "+f.Object)
	}
	fixture.Equal(t, "notes", notes,
		[]string{"upgrade-breaks ", "data-spared Namespace/extra", "data-spared PersistentVolumeClaim/data"})
}
