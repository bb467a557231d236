package generator_test

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

const modulePrefix = "github.com/bundle-gen/bundle-gen/"

// layers are the folders in the way of the data. A package may import from its own
// folder, and from the layers before it. Folders of one layer know nothing of each other.
var layers = [][]string{
	{"diag", "parallel", "testbed"},
	{"kube"},
	{"templates", "overlays"}, // the embedded files, which are bundle-gen's own and so none of kube's affair
	{"config"},
	{"source"},
	{"bundle"},
	{"plan"},
	{"install", "format"},
	{"writer"},
	{"command"},
	{"generator"},
	{"cmd"},
}

// inMemory are the folders that get all that they need from the stages before them.
var inMemory = []string{"bundle", "plan", "install", "format"}

// diskPackages are the ways to the disk, each with the packages below it.
var diskPackages = []string{"os", "io/ioutil", "syscall", "sigs.k8s.io/kustomize/kyaml/filesys"}

// placeOf returns a package's folder in the layout, the one below that, and
// the layer, which is -1 if it has none. The package is a path in the module.
func placeOf(pkg string) (folder, below string, layer int) {
	if strings.HasPrefix(pkg, "internal/testbed/") { // it lies outside generator, since the end-to-end tests use it too
		return "testbed", "", 0
	}
	inner, isInternal := strings.CutPrefix(pkg, "generator/internal/")
	folder, rest, _ := strings.Cut(inner, "/")
	below, _, _ = strings.Cut(rest, "/")
	isTopLevel := slices.Contains([]string{"templates", "overlays", "generator", "cmd"}, folder)
	if isTopLevel == isInternal || folder == "generator" && below != "" && below != "envtest" {
		return folder, below, -1
	}
	hasFolder := func(folders []string) bool { return slices.Contains(folders, folder) }
	return folder, below, slices.IndexFunc(layers, hasFolder)
}

// importFault says why a package of the module may not have an import, or returns "".
func importFault(pkg, imported string) string {
	folder, below, layer := placeOf(pkg)
	other, isOurs := strings.CutPrefix(imported, modulePrefix)
	if !isOurs {
		isWay := func(disk string) bool { return imported == disk || strings.HasPrefix(imported, disk+"/") }
		if slices.Contains(inMemory, folder) && slices.ContainsFunc(diskPackages, isWay) {
			return "this stage works in memory"
		}
		return ""
	}
	switch otherFolder, otherBelow, otherLayer := placeOf(other); {
	case otherLayer < 0:
		return "that has no place in the layout"
	case otherFolder != folder && otherLayer >= layer:
		return "that is no earlier stage"
	case folder == "format" && otherFolder == folder && otherBelow != "" && otherBelow != below:
		return "formats share only the package format"
	}
	return ""
}

func TestImportsPointOneWay(t *testing.T) {
	module := os.DirFS(fixture.Root())
	checkFile := func(file string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.Name() == "testdata":
			return fs.SkipDir
		case !strings.HasSuffix(file, ".go") || strings.HasSuffix(file, "_test.go"):
			return nil
		}
		if _, _, layer := placeOf(path.Dir(file)); layer < 0 {
			t.Errorf("%s has no place in the layout; move it, or add its folder to layers", file)
			return nil
		}
		parsed, err := parser.ParseFile(token.NewFileSet(), fixture.Root(file), nil, parser.ImportsOnly)
		fixture.Must(t, err)
		for _, spec := range parsed.Imports {
			imported, err := strconv.Unquote(spec.Path.Value)
			fixture.Must(t, err)
			if fault := importFault(path.Dir(file), imported); fault != "" {
				t.Errorf("%s imports %s, but %s", file, imported, fault)
			}
		}
		return nil
	}
	for _, root := range []string{"cmd", "generator", "internal/testbed", "overlays", "templates"} {
		fixture.Must(t, fs.WalkDir(module, root, checkFile))
	}
}

func TestWhichImportsTheLayoutAllows(t *testing.T) {
	const internal = modulePrefix + "generator/internal/"
	for _, c := range []struct {
		name, pkg, imported string
		want                bool
	}{
		{"an earlier stage", "plan", internal + "config/offer", true},
		{"not a later one", "plan", internal + "format", false},
		{"not one beside it", "install", internal + "format", false},
		{"kube knows no stage", "kube/rbac", internal + "config", false},
		{"nor our templates", "kube/rbac", modulePrefix + "templates", false},
		{"a format has what all share", "format/helm", internal + "format", true},
		{"and its own packages", "format/helm", internal + "format/helm/template", true},
		{"but no other format", "format/kyma", internal + "format/kustomize", false},
		{"what they share knows none of them", "format", internal + "format/helm", false},
		{"a source reads the disk", "source/manifests", "os", true},
		{"a format does not", "format/olm", "os", false},
		{"the plan runs no program", "plan", "os/exec", false},
		{"a command has the test bed", "command/verify", modulePrefix + "internal/testbed/kubelet", true},
		{"nothing imports a folder without a place", "writer", internal + "util", false},
		{"nor the tests' fixtures", "writer", modulePrefix + "internal/fixture", false},
	} {
		fixture.Equal(t, c.name, importFault("generator/internal/"+c.pkg, c.imported) == "", c.want)
	}
}
