package manifests

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
	"sigs.k8s.io/kustomize/kyaml/filesys"

	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

func configMap(name string) string {
	return "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: " + name + "\n"
}

func names(objects []*object.Object) string {
	var all []string
	for _, o := range objects {
		all = append(all, o.Name())
	}
	return strings.Join(all, " ")
}

func TestPatterns(t *testing.T) {
	dir := fixture.Folder(t, map[string]string{
		"[svc]/bundle-gen.yaml":          "name: app",
		"[svc]/config/top.yaml":          configMap("top"),
		"[svc]/config/app/app.yaml":      configMap("app"),
		"[svc]/config/app/more/deep.yml": configMap("deep"),
		"[svc]/config/.old/hidden.yaml":  configMap("hidden"),
		"[svc]/deploy/helm/output.yaml":  configMap("output"),
		"[svc]/deploy/helm/mine/a.yaml":  configMap("held"),
		"shared/a/b.yaml":                configMap("shared"),
	})
	cfg := config.Defaults(filepath.Join(dir, "[svc]"))
	cfg.Output.Holds = []string{"deploy/helm/mine"}
	for pattern, want := range map[string]string{
		"config/*.yaml":       "top",
		"config/**/*.y*ml":    "app deep top",
		"config/**":           "app deep top",
		"config/**/*":         "app deep top",
		"**/*.yaml":           "app top held",
		"../shared/**/*.yaml": "shared",
		"**/*.json":           "",
	} {
		var report diag.Report
		got := names(ReadEntries(&cfg.Head, "sources.manifests", []string{pattern}, &report))
		fixture.Equal(t, pattern, got, want)
		fixture.Equal(t, "whether "+pattern+" fails", report.Failed(), want == "")
	}
}

func TestAPatchsFileIsNoManifest(t *testing.T) {
	const patches = "patches: [{path: all/merge.yaml}]\nolm: {patches: [{path: ./all/operations.yaml}]}\n"
	for entry, want := range map[string]string{".": "a", "all": "a", "all/*.yaml": "a", "**/*.yaml": "a", "all/merge.yaml": "b"} {
		sources := "sources: {manifests: ['" + entry + "']}\n"
		head, err := config.Load(fixture.Folder(t, map[string]string{
			"bundle-gen.yaml":     "apiVersion: bundle-gen/v1\nname: app\n" + sources + patches,
			"all/app.yaml":        configMap("a"),
			"all/merge.yaml":      configMap("b"),
			"all/operations.yaml": "[{op: remove, path: /data}]",
		}), config.Overrides{})
		fixture.Must(t, err)

		var report diag.Report
		objects, _ := Read(head, &report)
		fixture.Must(t, report.Err())
		fixture.Equal(t, entry, names(objects), want)
	}
}

func TestAKustomizationsFilesAreDecoded(t *testing.T) {
	text := configMap("a") + "---\n" + configMap("b")
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	fixture.Must(t, err)
	for _, saved := range []string{text, wide, "\ufeff" + configMap("a") + "\ufeff---\n" + configMap("b")} {
		var report diag.Report
		objects := ReadPath(fixture.Folder(t, map[string]string{
			"kustomization.yaml": "{resources: [all.yaml], configMapGenerator: [{name: c, files: [key]}]}",
			"all.yaml":           saved,
			"key":                "\xff\xfe\x00\x01",
		}), &report)
		fixture.Must(t, report.Err())
		fixture.Equal(t, "the first two objects", names(objects[:2]), "a b")
		fixture.Equal(t, "the binary file", object.Text(objects[2].Root, "binaryData", "key"), "//4AAQ==")
	}
}

func TestWhatAClusterAssignedIsRemoved(t *testing.T) {
	const service = "{apiVersion: v1, kind: Service, metadata: {name: a%s}, spec: {clusterIP: %s}}"
	for _, c := range []struct{ text, want string }{
		{fmt.Sprintf(service, ", uid: x", "10.0.0.1"), ""},
		{fmt.Sprintf(service, ", uid: x", "None"), "None"},
		{fmt.Sprintf(service, "", "10.0.0.1"), "10.0.0.1"},
	} {
		objects := Parse("a.yaml", []byte(c.text), new(diag.Report))
		fixture.Equal(t, c.text, object.Text(objects[0].Root, "spec", "clusterIP"), c.want)
	}
}

func TestAKustomizationGivesTheSameWithSchemasHeldBack(t *testing.T) {
	const definition = `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: pots.example.com}
spec:
  versions:
  - name: v1
    schema:
      openAPIV3Schema:
        properties:
          answer: &answer {enum: [yes, "no", 0x10, 1.50]}
          again: *answer
`
	const schema = "/spec/versions/0/schema/openAPIV3Schema"
	patch := func(op string) string {
		return "patches: [{target: {kind: CustomResourceDefinition}, patch: '[" + op + "]'}]"
	}
	for _, c := range []struct {
		name, settings string
		isQuick        bool
	}{
		{"nothing touches it", "namePrefix: a-\nlabels: [{pairs: {a: b}}]", true},
		{"a patch beside it", patch(`{"op": "add", "path": "/spec/conversion", "value": {"strategy": "None"}}`), true},
		{"a patch inside it", patch(`{"op": "add", "path": "` + schema + `/type", "value": "object"}`), false},
		{"it is replaced", patch(`{"op": "replace", "path": "` + schema + `", "value": {}}`), false},
		{"it is copied", patch(`{"op": "copy", "from": "/spec/versions/0", "path": "/spec/versions/-"}`), false},
		{"it is copied elsewhere", patch(`{"op": "copy", "from": "` + schema + `", "path": "/spec/other"}`), false},
		{"its file is a Secret's data too", "secretGenerator: [{name: s, files: [crd.yaml]}]", false},
	} {
		dir := fixture.Folder(t, map[string]string{"crd.yaml": definition, "kustomization.yaml": "resources: [crd.yaml]\n" + c.settings})
		want, err := build(&limitedDisk{FileSystem: filesys.MakeFsOnDisk()}, dir)
		fixture.Must(t, err)

		disk := &limitedDisk{FileSystem: filesys.MakeFsOnDisk(), schemas: newHeldSchemas(nil)}
		got, err := build(disk, dir)
		isQuick := err == nil && disk.schemas.restore(got)
		fixture.Equal(t, c.name+": one build is enough", isQuick, c.isQuick)
		if isQuick {
			fixture.Equal(t, c.name, string(object.JSON(object.List(got...))), string(object.JSON(object.List(want...))))
		}
	}
}

func TestOnlyAPatchedCRDIsGivenWhole(t *testing.T) {
	definition := func(plural string) string {
		return "{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: " + plural +
			".example.com}, spec: {versions: [{name: v1, schema: {openAPIV3Schema: {description: " + plural + "}}}]}}"
	}
	dir := fixture.Folder(t, map[string]string{
		"pots.yaml": definition("pots"),
		"pans.yaml": definition("pans"),
		"kustomization.yaml": `resources: [pots.yaml, pans.yaml]
patches:
- target: {name: pots.example.com}
  patch: '[{"op": "add", "path": "/spec/versions/0/schema/openAPIV3Schema/type", "value": "object"}]'`,
	})
	first := &limitedDisk{FileSystem: filesys.MakeFsOnDisk(), schemas: newHeldSchemas(nil)}
	_, err := build(first, dir)
	fixture.Equal(t, "the first build fails", err != nil, true)
	second := &limitedDisk{FileSystem: first.FileSystem, schemas: first.schemas.fewer()}
	got, err := build(second, dir)
	fixture.Must(t, err)
	fixture.Equal(t, "the CRDs that are still held", second.schemas.names, []string{"pans.example.com"})
	fixture.Equal(t, "they are put back", second.schemas.restore(got), true)
	fixture.Equal(t, "there is no third build with some held", second.schemas.fewer() == nil, true)

	want, err := build(&limitedDisk{FileSystem: first.FileSystem}, dir)
	fixture.Must(t, err)
	fixture.Equal(t, "the objects", string(object.JSON(object.List(got...))), string(object.JSON(object.List(want...))))
}
