package compat

import (
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

const inventory = ".bundle-gen-files"

// keepsPaths checks that dir has every file of a frozen list.
func keepsPaths(t *testing.T, name, dir string, today []string) {
	t.Helper()
	for _, file := range strings.Fields(frozen(t, name, strings.Join(today, "\n")+"\n")) {
		if _, err := os.Stat(filepath.Join(dir, file)); err != nil {
			t.Errorf("%s: the release writes %s, and today's build does not", name, file)
		}
	}
}

func pathsIn(t *testing.T, dir string) []string {
	t.Helper()
	return slices.Sorted(maps.Keys(fixture.Tree(t, dir)))
}

func TestOutputPathsAndChartValues(t *testing.T) {
	t.Parallel()
	for _, name := range services {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := service(t, name)
			run(t, dir, "generate")
			written := strings.Fields(fixture.Read(t, dir, inventory))
			keepsPaths(t, name+"/paths.txt", dir, written)

			for _, file := range written {
				if path.Base(file) == "Chart.yaml" {
					keepsValues(t, name+"/"+path.Base(path.Dir(file)), filepath.Join(dir, path.Dir(file)))
				}
			}
		})
	}
}

func keepsValues(t *testing.T, name, chart string) {
	t.Helper()
	schema := compile(t, fixture.Read(t, chart, "values.schema.json"))
	keeps(t, name+"-values.txt", keysOf(schema))
	// Under --reuse-values these stand alone, without the new chart's defaults.
	released := frozen(t, name+"-values.yaml", fixture.Read(t, chart, "values.yaml"))
	validate(t, "the release's values.yaml of "+name, schema, released)
}

func TestPathsOfOtherCommands(t *testing.T) {
	t.Parallel()
	dir := workspace(t)
	for folder, args := range map[string]string{
		"init":           "init init --from module/install.yaml",
		"release-module": "release module --version 3.0.0 --out release-module",
		"release-fleet":  "release fleet --version v3.0.0 --out release-fleet",
	} {
		run(t, dir, args)
		out := filepath.Join(dir, folder)
		keepsPaths(t, folder+"-paths.txt", out, pathsIn(t, out))
	}

	custom := filepath.Join(dir, "custom")
	configure(t, custom, "crds: {placement: folder}\noutput: {kustomize: false}")
	run(t, custom, "generate")
	keepsPaths(t, "crds-folder-paths.txt", custom, strings.Fields(fixture.Read(t, custom, inventory)))
}

// generatedByRelease returns the service "module" with all that the release wrote for it.
func generatedByRelease(t *testing.T) string {
	t.Helper()
	var today txtar.Archive
	if *freeze != "" {
		dir := service(t, "module")
		run(t, dir, "generate")
		for _, file := range append(strings.Fields(fixture.Read(t, dir, inventory)), inventory) {
			today.Files = append(today.Files, txtar.File{Name: file, Data: []byte(fixture.Read(t, dir, file))})
		}
	}
	dir := service(t, "module")
	archive := frozen(t, "module/output.txtar", string(txtar.Format(&today)))
	for _, file := range txtar.Parse([]byte(archive)).Files {
		fixture.Write(t, filepath.Join(dir, file.Name), string(file.Data))
	}
	return dir
}

func TestGenerateOverTheReleasesOutput(t *testing.T) {
	t.Parallel()
	for name, lines := range map[string]string{
		"the same config": "",
		"fewer files":     "installModes: [AllNamespaces]\ncrds: {placement: folder}",
		"other folders":   "output: {helm: charts/stove, kustomize: config, olm: bundle, kyma: false}",
	} {
		t.Run(name, func(t *testing.T) {
			upgraded, fresh := generatedByRelease(t), service(t, "module")
			for _, dir := range []string{upgraded, fresh} {
				fixture.Write(t, filepath.Join(dir, "deploy", "helm", "OWNERS"), "the user's own\n")
				configure(t, dir, lines)
				run(t, dir, "generate --version 2.2.0")
			}
			fixture.Equal(t, "the files", fixture.Tree(t, upgraded), fixture.Tree(t, fresh))
		})
	}
}
