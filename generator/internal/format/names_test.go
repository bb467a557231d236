package format

import (
	"strings"
	"testing"

	"github.com/bundle-gen/bundle-gen/generator/internal/bundle"
	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/plan"
	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

// stemsFor returns the stems of objects of the service app, which are given as Kind/name.
// ClusterRole/main is the controller's role.
func stemsFor(t *testing.T, fileNames, labels string) (string, *diag.Report) {
	t.Helper()
	const least = "apiVersion: bundle-gen/v1\nname: app\nsources: {manifests: [app.yaml]}\n"
	dir := fixture.Folder(t, map[string]string{config.FileName: least + "fileNames: {" + fileNames + "}\n"})
	head, err := config.Load(dir, config.Overrides{})
	fixture.Must(t, err)
	cfg, err := head.Complete(config.Found{})
	fixture.Must(t, err)

	p := &plan.Plan{Bundle: &bundle.Bundle{Config: cfg}}
	for label := range strings.FieldsSeq(labels) {
		kind, name, _ := strings.Cut(label, "/")
		group := ""
		if strings.Contains(kind, "Role") {
			group = kinds.RBACGroup
		}
		e := &plan.Entry{Object: &object.Object{Root: object.New(object.GroupKind{Group: group, Kind: kind}, name)}}
		if label == "ClusterRole/main" {
			e.Purpose = plan.MainRole
		}
		p.Entries = append(p.Entries, e)
	}
	report := new(diag.Report)
	stems := StemsOf(p, report)
	var inOrder []string
	for _, e := range p.Entries {
		inOrder = append(inOrder, stems[e])
	}
	return strings.Join(inOrder, " "), report
}

func TestTheNamesOfFiles(t *testing.T) {
	for _, c := range []struct{ name, fileNames, objects, want string }{
		{"the service's name is left out", "", "Service/app Service/app-metrics Service/other",
			"service service-metrics service-other"},
		{"a kind is split into its words", "", "ConfigMap/app APIService/app", "config-map api-service"},
		{"a name is made safe on any file system", "", "Role/System:Reader:", "role-system-reader"},
		{"names that then meet are numbered", "", "Role/a:b Role/A:B", "role-a-b role-a-b-2"},
		{"the formats' own files are kept free", "", "Namespace/app Role/app Role/binding",
			"namespace-2 role-app role-binding-2"},
		{"the controller's role has one name, whatever its own", "", "ClusterRole/controller ClusterRole/main",
			"cluster-role-controller-2 cluster-role-controller"},
		{"the longest pattern wins", "'Service/*': any, 'Service/web*': web", "Service/a Service/web", "any web"},
		{"a folder gets the usual names", "'Service/*': net/", "Service/a Service/b", "net/service-a net/service-b"},
		{"a name that is asked for goes first", "Secret/b: service", "Service/app Secret/b", "service-2 service"},
		{"roles and bindings can share a file", "'Role*/a': rights", "Role/a RoleBinding/a", "rights rights"},
	} {
		got, report := stemsFor(t, c.fileNames, c.objects)
		fixture.Equal(t, c.name, got, c.want)
		if !report.IsEmpty() {
			t.Errorf("%s: %v %q", c.name, report.Err(), report.Notes())
		}
	}
}

func TestAFileThatIsTaken(t *testing.T) {
	for _, c := range []struct{ name, fileNames, objects, refused string }{
		{"two Services cannot share one", "'Service/*': one", "Service/a Service/b", "Service/b"},
		{"a role cannot join a Service", "'*/a': one", "Service/a Role/a", "Role/a"},
		{"a Service cannot join a role", "'*/a': one", "Role/a Service/a", "Service/a"},
		{"nor can it join the controller's", "Service/a: cluster-role-controller", "Service/a ClusterRole/main",
			"Service/a"},
		{"nothing can have a format's own", "Role/a: kustomization", "Role/a", "Role/a"},
	} {
		_, report := stemsFor(t, c.fileNames, c.objects)
		want := "bundle-gen.yaml:4: " + c.refused + " cannot go into"
		if err := report.Err(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want an error with %q", c.name, err, want)
		}
	}
}

func TestAPatternThatNamesNothingDrawsANote(t *testing.T) {
	_, report := stemsFor(t, "Service/a: one, Service/b: two", "Service/a")
	if notes := report.Notes(); len(notes) != 1 || !strings.Contains(notes[0], "there is no Service/b") {
		t.Errorf("got the notes %q", notes)
	}
}

func TestLongNamesFitAndStayApart(t *testing.T) {
	long := "Secret/" + strings.Repeat("x", 252)
	stems, _ := stemsFor(t, "", long+"a "+long+"b")
	first, second, _ := strings.Cut(stems, " ")
	const room = 255 - len(".") - 63 - len(".yaml") // a namespace may follow
	if first == second || len(first) > room || len(second) > room {
		t.Errorf("got %s and %s", first, second)
	}
}
