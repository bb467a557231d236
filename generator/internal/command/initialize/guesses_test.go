package initialize

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/source/gocode"
	"github.com/bundle-gen/bundle-gen/generator/internal/source/manifests"
	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

func TestFindController(t *testing.T) {
	doc := func(kind, name, containers string) string {
		return fmt.Sprintf("---\n{apiVersion: apps/v1, kind: %s, metadata: {name: %s}, "+
			"spec: {template: {spec: {containers: [%s]}}}}\n", kind, name, containers)
	}
	plain := func(name string) string { return doc("Deployment", name, "{name: c}") }
	for _, test := range []struct{ manifests, given, want, wantErr string }{
		{manifests: plain("web")},
		{manifests: plain("web") + plain("a-operator"), want: "a-operator"},
		{manifests: plain("web") + plain("a-operator"), given: "web", want: "web"},
		{manifests: doc("Deployment", "web", "{name: c, args: [--leader-elect]}") + plain("a-operator"), want: "web"},
		{manifests: plain("web") + doc("DaemonSet", "web", "{name: c}"), want: "Deployment/web"},
		{manifests: plain("tea-agent") + plain("tea"), want: "tea"},
		{manifests: plain("tea-brewer") + doc("Deployment", "tea-webhook", "{name: c, args: [--leader-elect]}"),
			want: "tea-brewer"},
		{manifests: plain("a") + plain("b"), wantErr: "several workloads could be the controller: a, b"},
		{manifests: plain("web"), given: "wep", wantErr: `did you mean "web"?`},
		{manifests: doc("Deployment", "web", ""), wantErr: "Deployment/web has no containers"},
	} {
		a := adoption{Request: Request{Controller: test.given}, cfg: config.Defaults("."), report: new(diag.Report)}
		a.objects = manifests.Parse("install.yaml", []byte(test.manifests), a.report)
		a.findController()
		fixture.Equal(t, test.manifests, a.cfg.Controller, test.want)
		if err := a.report.Err(); (err != nil) != (test.wantErr != "") || !strings.Contains(fmt.Sprint(err), test.wantErr) {
			t.Errorf("%s: got %v, want %q", test.manifests, err, test.wantErr)
		}
	}
}

func TestMentionOfAService(t *testing.T) {
	for literal, want := range map[string]bool{
		"web":                   true,
		"web.%s.svc":            true,
		"https://web.ops.svc/x": true,
		"web.example.com":       false,
		"cobweb.ops.svc":        false,
	} {
		code := &gocode.Code{Literals: map[string]diag.Pos{literal: {File: "main.go"}}}
		_, got := mention(code, object.ID{GroupKind: kinds.Service, Name: "web"})
		fixture.Equal(t, literal, got, want)
	}
}

func TestWidestFolder(t *testing.T) {
	unwanted := []*gocode.Marked{{Dir: "apis/other/v1"}, {Dir: "own/sub"}}
	for dir, want := range map[string]string{
		".":                     ". false",
		"api/v1":                "api true",
		"apis/ours/v1":          "apis/ours true",
		"internal/controller/a": "internal/controller true",
		"own":                   "own false",
	} {
		fixture.Equal(t, dir, fmt.Sprintln(widestFolder(dir, unwanted)), want+"\n")
	}
}

func TestFindName(t *testing.T) {
	for _, test := range []struct{ module, project, chart, workload, image, want string }{
		{module: "example.com/acme/kettle-db/v2", project: "kettle-db-scaffold", workload: "kdb-controller-manager",
			want: "kettle-db"},
		{module: "example.com/acme/cup-manager", workload: "cup-manager", want: "cup-manager"},
		{workload: "cup-manager", image: "acme/cup-manager", want: "cup-manager"},
		{workload: "cup-manager", want: "cup"},
		{module: "example.com/acme/operator", project: "operator", workload: "operator", want: "acme-operator"},
		{module: "example.com/acme/operator", chart: "kettle-chart", want: "kettle"},
		{module: "example.com/acme/helm-controller", want: "helm-controller"},
		{project: "My_Kettle", workload: "controller-manager", want: "my-kettle"},
		{workload: "manager", image: "example.com/acme/kettle:v1", want: "kettle"},
	} {
		dir := filepath.Join(t.TempDir(), "operator")
		fixture.Write(t, dir+"/PROJECT", "projectName: "+test.project)
		if test.module != "" {
			fixture.Write(t, dir+"/go.mod", "module "+test.module)
		}
		a := adoptionOf(t, dir, "image: "+cmp.Or(test.image, "controller"))
		object.Set(a.objects[0].Root, object.String(cmp.Or(test.workload, "manager")), "metadata", "name")
		a.code, a.chartName = gocode.Scan(dir), test.chart
		a.findName()
		fixture.Equal(t, fmt.Sprint(test), a.cfg.Name, test.want)
	}
}

func TestIsBetterImage(t *testing.T) {
	const published = "example.com/app:v2.0.0"
	for written, want := range map[string]bool{
		"controller:latest":        true,
		"example.com/app:v1.9.0":   true,
		"example.com/app:v2.1.0":   false,
		"example.com/app:latest":   false,
		"example.com/other:v1.0.0": false,
	} {
		fixture.Equal(t, written, isBetterImage(published, written), want)
	}
	fixture.Equal(t, "without a chart's", isBetterImage("", "controller:latest"), false)
}
