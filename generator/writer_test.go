package generator_test

import (
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/bundle-gen/bundle-gen/generator"
	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

func check(t *testing.T, dir string) string {
	t.Helper()
	before := fixture.Tree(t, dir)
	result, err := generator.Generate(t.Context(), dir, generator.GenerateOptions{Check: true})
	fixture.Must(t, err)
	fixture.Equal(t, "the disk after --check", fixture.Tree(t, dir), before)
	return result.Diff
}

func TestASecondRunTouchesNothing(t *testing.T) {
	dir := fixture.Service(t, "minimal")
	generate(t, dir)
	chart, past := filepath.Join(dir, "deploy/helm/Chart.yaml"), time.Unix(1e9, 0)
	fixture.Write(t, chart, strings.ReplaceAll(fixture.Read(t, chart), "\n", "\r\n"))
	fixture.Must(t, os.Chtimes(chart, past, past))
	t.Chdir(filepath.Join(dir, "deploy"))
	fixture.Equal(t, "the diff", check(t, ".."), "")
	fixture.Equal(t, "written", generate(t, "..").Written, []string(nil))
	info, err := os.Stat(chart)
	fixture.Must(t, err)
	fixture.Equal(t, "the time of an unchanged file", info.ModTime(), past)
}

func TestStaleFilesGoAndTheUsersStay(t *testing.T) {
	dir := service(t, "", controller, crd("things", "Thing", "Namespaced"))
	generate(t, dir)
	fixture.Write(t, dir+"/deploy/helm/templates/mine.yaml", "mine")
	fixture.Write(t, dir+"/install.yaml", stream(account, controller))
	contains(t, check(t, dir), "templates/crds/example.com_things.yaml\n+++ /dev/null")
	generate(t, dir)
	fresh := service(t, "", controller)
	generate(t, fresh)
	want := fixture.Tree(t, fresh+"/deploy")
	want["helm/templates/mine.yaml"] = "mine"
	fixture.Equal(t, "the files", fixture.Tree(t, dir+"/deploy"), want)
	if _, err := os.Stat(dir + "/deploy/helm/templates/crds"); err == nil {
		t.Error("an emptied folder is left")
	}

	fixture.Write(t, dir+"/bundle-gen.yaml", baseConfig+"output: {helm: false, kustomize: moved}\n")
	generate(t, dir)
	fixture.Equal(t, "the former folders", fixture.Tree(t, dir+"/deploy"), map[string]string{"helm/templates/mine.yaml": "mine"})
}

func TestAUsersFileIsOverwrittenOnlyByForce(t *testing.T) {
	dir := service(t, "", controller)
	fixture.Write(t, dir+"/deploy/helm/values.yaml", "mine")
	failsCleanly(t, dir, "values.yaml: bundle-gen did not write this file")
	_, err := generator.Generate(t.Context(), dir, generator.GenerateOptions{Force: true})
	fixture.Must(t, err)
	fixture.Equal(t, "the diff", check(t, dir), "")
}

func TestNothingOutsideTheOutputChanges(t *testing.T) {
	dir, outside := service(t, "", controller), fixture.Folder(t, map[string]string{"victim": "kept"})
	generate(t, dir)
	up, err := filepath.Rel(dir, outside)
	fixture.Must(t, err)
	fixture.Must(t, os.Symlink(outside, dir+"/deploy/helm/link"))
	inventory := dir + "/.bundle-gen-files"
	fixture.Write(t, inventory, fixture.Read(t, inventory)+"install.yaml\ndeploy/helm/link/victim\n"+up+"/victim\n"+outside+"/victim\n")
	contains(t, strings.Join(generate(t, dir).Notes, "\n"), "install.yaml is listed but is not a file in an output folder")

	fixture.Must(t, os.RemoveAll(dir+"/deploy/helm/templates"))
	fixture.Must(t, os.Symlink(outside, dir+"/deploy/helm/templates"))
	failsCleanly(t, dir, "a link leads this folder out of the output folder")
	fixture.Equal(t, "the folder outside", fixture.Tree(t, outside), map[string]string{"victim": "kept"})
}

func TestAFolderInAFilesPlace(t *testing.T) {
	dir := service(t, "", controller)
	fixture.Write(t, dir+"/deploy/helm/values.yaml/mine", "mine")
	failsCleanly(t, dir, "values.yaml: cannot be read as a file")
}

func TestASourceFolderMayHoldTheOutput(t *testing.T) {
	dir := service(t, "", controller)
	fixture.Write(t, dir+"/bundle-gen.yaml", strings.Replace(baseConfig, "install.yaml", ".", 1))
	generate(t, dir)
	fixture.Equal(t, "the diff", check(t, dir), "")
}

func TestRunsAtOnce(t *testing.T) {
	dir := fixture.Service(t, "minimal")
	var runs sync.WaitGroup
	for range 4 {
		runs.Go(func() {
			if _, err := generator.Generate(t.Context(), dir, generator.GenerateOptions{}); err != nil {
				t.Error(err)
			}
		})
	}
	runs.Wait()
	fixture.Equal(t, "the diff", check(t, dir), "")
}

func TestAFormerOutputThatIsNowASourceStays(t *testing.T) {
	for _, source := range []string{"deploy/kustomize/default", "mine"} {
		dir := service(t, "", controller)
		generate(t, dir)
		fixture.Write(t, dir+"/mine/kustomization.yaml", "resources: [../deploy/kustomize/default]")
		config, kept := strings.Replace(baseConfig, "install.yaml", source, 1), fixture.Tree(t, dir+"/deploy/kustomize")
		fixture.Write(t, dir+"/bundle-gen.yaml", config)
		failsCleanly(t, dir, "output.holds")
		fixture.Write(t, dir+"/bundle-gen.yaml", config+"output: {kustomize: false}")
		generate(t, dir)
		fixture.Equal(t, source, fixture.Tree(t, dir+"/deploy/kustomize"), kept)
	}
}
