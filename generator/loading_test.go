package generator_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/bundle-gen/bundle-gen/generator"
	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

// awkwardAPI hides what a CRD depends on in files and packages that are easy to pass over.
var awkwardAPI = map[string]string{
	"api/v1/doc.go":     "// +groupName=example.com\npackage v1",
	"api/v1/ignored.go": "//go:build ignore\n\npackage other\n\n// +kubebuilder:rbac:groups=a,resources=never,verbs=get\n",
	"api/v1/types.go": `package v1
import (
	"time"
	apps "k8s.io/api/apps/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1"
	"example.com/service/go-parts"
	alias "example.com/service/dotted"
)
type Thing struct {
	v1.TypeMeta   ~json:",inline"~
	v1.ObjectMeta ~json:"metadata"~
	Spec apps.DeploymentSpec ~json:"spec"~
	Wait time.Duration ~json:"wait"~
	Part parts.Part ~json:"part"~
	Dot  map[string]alias.Dot ~json:"dot"~
}`,
	"go-parts/doc.go":            "// +kubebuilder:validation:Optional\npackage parts",
	"go-parts/part.pb.go":        "package parts\n\ntype (\n\tPart struct {\n\t\tText Text ~json:\"text\"~\n\t\tSize Size ~json:\"size\"~\n\t}\n\tText struct{ hidden int }\n)\n\n// +k8s:enum\ntype Size string",
	"go-parts/zz_generated.go":   "package parts\n\nfunc (Text) MarshalText() ([]byte, error) { return nil, nil }",
	"go-parts/sizes.go":          "package parts\n\nconst Small Size = \"small\"",
	"go-parts/sizes_plan9.go":    "package parts\n\nconst Never Size = \"never\"",
	"go-parts/rights.go":         "package parts\n\n// +kubebuilder:rbac:groups=a,resources=parts,verbs=get\n",
	"c/vendor/a.go":              "package vendor\n\n// +kubebuilder:rbac:groups=a,resources=vendors,verbs=get\n",
	"c/vendor/b/b.go":            "package b\n\n// +kubebuilder:rbac:groups=a,resources=never,verbs=get\n",
	"dotted/dot.go":              "package dotted\n\ntype Dot = int32",
	"dotted/testdata/ignored.go": "package x\n\n// +kubebuilder:rbac:groups=a,resources=never,verbs=get\n",
	"bundle-gen.yaml":            "apiVersion: bundle-gen/v1\nname: app\nimage: a\nsources: {go: [./...]}",
}

func TestTheQuickLoaderAgreesWithTheGoCommand(t *testing.T) {
	goCommand, err := exec.LookPath("go")
	fixture.Must(t, err)
	files := map[string]string{}
	for path, text := range awkwardAPI {
		files[path] = strings.ReplaceAll(text, "~", "`")
	}
	awkward := fixture.Folder(t, files)
	dirs := []string{awkward, fixture.Service(t, "markers"), fixture.Service(t, "preset"), fixture.Root("examples", "widget-controller")}
	for _, checkout := range filepath.SplitList(os.Getenv("BUNDLE_GEN_CHECKOUTS")) {
		dir := t.TempDir()
		_, err := generator.Init(t.Context(), dir, generator.InitOptions{From: checkout})
		fixture.Must(t, err)
		dirs = append(dirs, dir)
	}
	onlyEnv := fixture.Folder(t, map[string]string{"go": "#!/bin/sh\n[ \"$1\" = env ] && exec '" + goCommand + "' \"$@\"\n"})
	fixture.Must(t, os.Chmod(onlyEnv+"/go", 0o755))
	path := os.Getenv("PATH")
	for _, dir := range dirs {
		t.Setenv("PATH", path)
		t.Setenv("GOPACKAGESDRIVER", "off") // any driver turns the quick loader off
		want := render(t, dir, clusterWide)
		t.Setenv("GOPACKAGESDRIVER", "")
		t.Setenv("PATH", onlyEnv+string(os.PathListSeparator)+path)
		fixture.Equal(t, dir, render(t, dir, clusterWide), want)
	}
	part := fixture.At(render(t, awkward, clusterWide).OfKind("CustomResourceDefinition")[0], "spec", "versions", "schema", "openAPIV3Schema", "properties", "part")[0]
	fixture.Equal(t, "the enum, the text, and what is required", [][]string{fixture.Strings(part, "properties size enum"), fixture.Strings(part, "properties text type"), fixture.Strings(part, "required")},
		[][]string{{"small"}, {"string"}, nil})
}
