package initialize

import (
	"fmt"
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
