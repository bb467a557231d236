package bundle

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/source/manifests"
	"github.com/bundle-gen/bundle-gen/generator/internal/source/markers"
	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

// example is a service named app, and what becomes of it.
type example struct {
	name string
	// config is more of bundle-gen.yaml, from line 4 on. files lie beside that.
	config string
	files  map[string]string
	// sources are the manifests, and marked is what Go markers would give.
	sources, marked string
	hubs            []object.GroupKind

	// want is YAML for what show says of the Bundle. Without show, the table's is used.
	show view
	want string
	// notes are the ids of all notes but no-watch, which every config without `watch` draws.
	notes string
	// refusal is a part of the error, if there is to be one.
	refusal string
}

// view picks what a table is about out of a Bundle.
type view func(*Bundle) any

func check(t *testing.T, show view, examples []example) {
	t.Helper()
	for _, e := range examples {
		t.Run(e.name, func(t *testing.T) {
			b, report := e.build(t)
			if e.refusal != "" {
				if err := report.Err(); b != nil || !strings.Contains(err.Error(), e.refusal) {
					t.Fatalf("got %v, want an error with %q", err, e.refusal)
				}
				return
			}
			fixture.Must(t, report.Err())
			if e.show == nil {
				e.show = show
			}
			text, err := yaml.Marshal(e.show(b))
			fixture.Must(t, err)
			fixture.Equal(t, "the bundle", decoded(t, text), decoded(t, []byte(e.want)))
			notes := slices.DeleteFunc(noteIDs(report), func(id string) bool { return id == "no-watch" })
			fixture.Equal(t, "the notes", strings.Join(notes, " "), e.notes)
		})
	}
}

func (e example) build(t *testing.T) (*Bundle, *diag.Report) {
	t.Helper()
	dir := fixture.Folder(t, e.files)
	const least = "apiVersion: bundle-gen/v1\nname: app\nsources: {manifests: [app.yaml]}\n"
	fixture.Write(t, dir+"/"+config.FileName, least+e.config)
	head, err := config.Load(dir, config.Overrides{})
	fixture.Must(t, err)

	report := new(diag.Report)
	objects := manifests.Parse("app.yaml", []byte(e.sources), report)
	fromGo := manifests.Parse("markers.go", []byte(e.marked), report)
	fixture.Must(t, report.Err())
	var marked *markers.Result
	if e.marked != "" {
		marked = &markers.Result{
			CRDs:     ofKind(fromGo, kinds.CRD),
			Roles:    ofKind(fromGo, kinds.ClusterRole, kinds.Role),
			Webhooks: ofKind(fromGo, kinds.ValidatingWebhooks, kinds.MutatingWebhooks),
			Hubs:     e.hubs,
		}
	}
	cfg, err := head.Complete(config.Found{CRDs: kinds.NewCatalog(slices.Concat(fromGo, objects), nil).Customs})
	fixture.Must(t, err)
	return Build(cfg, objects, marked, report), report
}

func decoded(t *testing.T, text []byte) (value any) {
	t.Helper()
	fixture.Must(t, yaml.Unmarshal(text, &value))
	return value
}

func noteIDs(report *diag.Report) []string {
	var ids []string
	for _, note := range report.Findings() {
		ids = append(ids, note.ID)
	}
	return ids
}

// at shows what the objects that a selector names have at a path, as one list.
func at(selector object.Selector, path object.FieldPath) view {
	return func(b *Bundle) any {
		var found []*object.Node
		for _, o := range object.IndexOf(b.Objects).Select(selector) {
			found = append(found, path.Path().All(o.Root)...)
		}
		var value any
		if err := object.Decode(object.List(found...), &value); err != nil {
			return err.Error()
		}
		return value
	}
}

// ids shows the objects that a selector names.
func ids(selector object.Selector) view {
	return func(b *Bundle) any {
		all := []string{}
		for _, o := range object.IndexOf(b.Objects).Select(selector) {
			all = append(all, o.ID().String())
		}
		return all
	}
}

// each shows a list of several views.
func each(views ...view) view {
	return func(b *Bundle) any {
		var all []any
		for _, show := range views {
			all = append(all, show(b))
		}
		return all
	}
}

const (
	pod        = "spec.template.spec"
	containers = pod + ".containers[]"
)

var apiVersions = map[string]string{
	"Deployment":                     "apps/v1",
	"StatefulSet":                    "apps/v1",
	"Job":                            "batch/v1",
	"Role":                           "rbac.authorization.k8s.io/v1",
	"RoleBinding":                    "rbac.authorization.k8s.io/v1",
	"ClusterRole":                    "rbac.authorization.k8s.io/v1",
	"ClusterRoleBinding":             "rbac.authorization.k8s.io/v1",
	"CustomResourceDefinition":       "apiextensions.k8s.io/v1",
	"ValidatingWebhookConfiguration": "admissionregistration.k8s.io/v1",
	"MutatingWebhookConfiguration":   "admissionregistration.k8s.io/v1",
	"Widget":                         "acme.io/v1",
}

// doc returns an object's document, of two lines. Its metadata starts with the name.
func doc(kind, metadata, fields string) string {
	apiVersion := cmp.Or(apiVersions[kind], "v1")
	const form = "---\n{apiVersion: %s, kind: %s, metadata: {name: %s}, %s}\n"
	return fmt.Sprintf(form, apiVersion, kind, metadata, fields)
}

// workloadDoc returns a workload whose pods have the label app: <its name>, and the fields.
func workloadDoc(kind, metadata, podFields string) string {
	name, _, _ := strings.Cut(metadata, ",")
	labels := "{app: " + name + "}"
	template := "{metadata: {labels: " + labels + "}, spec: {" + podFields + "}}"
	return doc(kind, metadata, "spec: {selector: {matchLabels: "+labels+"}, template: "+template+"}")
}

// deployment returns one in the namespace home that runs as app. manager is more of its first container.
func deployment(name, manager string, sidecars ...string) string {
	all := append([]string{"{name: manager, image: 'example.com/" + name + ":1', " + manager + "}"}, sidecars...)
	fields := "serviceAccountName: app, containers: [" + strings.Join(all, ", ") + "]"
	return workloadDoc("Deployment", name+", namespace: home", fields)
}

// controller returns the Deployment app and its account.
func controller(manager string, sidecars ...string) string {
	return deployment("app", manager, sidecars...) + account
}

// binding returns one of a role given as Kind/name.
func binding(kind, metadata, role, subject string) string {
	roleKind, name, _ := strings.Cut(role, "/")
	ref := "{apiGroup: rbac.authorization.k8s.io, kind: " + roleKind + ", name: " + name + "}"
	return doc(kind, metadata, "roleRef: "+ref+", subjects: [{"+subject+"}]")
}

// held returns a ClusterRole, and its binding to the controller.
func held(name, rules string) string {
	return doc("ClusterRole", name, rules) + binding("ClusterRoleBinding", name, "ClusterRole/"+name, theAccount)
}

// heldAtHome is held for a Role.
func heldAtHome(name, rules string) string {
	metadata := name + ", namespace: home"
	return doc("Role", metadata, rules) + binding("RoleBinding", metadata, "Role/"+name, theAccount)
}

func allowing(verbs, group, resources string) string {
	return "rules: [{apiGroups: ['" + group + "'], resources: [" + resources + "], verbs: [" + verbs + "]}]"
}

// widgets returns the CRD of Widget, with a schema for its spec. The first version is stored.
func widgets(scope, spec string, versions ...string) string {
	schema := "schema: {openAPIV3Schema: {type: object, properties: {spec: " + spec + "}}}"
	list := "{name: v1, served: true, storage: true, " + schema + "}"
	for _, version := range versions {
		list += ", {name: " + version + ", served: true, storage: false, " + schema + "}"
	}
	const names = "group: acme.io, names: {kind: Widget, plural: widgets}"
	return doc("CustomResourceDefinition", "widgets.acme.io",
		"spec: {"+names+", scope: "+scope+", versions: ["+list+"]}")
}

const theAccount = "kind: ServiceAccount, name: app, namespace: home"

var (
	account   = doc("ServiceAccount", "app, namespace: home", "")
	app       = controller("")
	widgetCRD = widgets("Namespaced", "{type: object, properties: {size: {type: integer}}}")
	settings  = doc("ConfigMap", "settings, namespace: home", "data: {level: info}")
)
