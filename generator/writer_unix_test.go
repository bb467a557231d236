//go:build unix

package generator_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/bundle-gen/bundle-gen/generator"
	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

// eachStandIn runs a test with each thing that is no plain file. place puts it at a path,
// and the test fails if it does not stay there.
func eachStandIn(t *testing.T, test func(t *testing.T, place func(path string))) {
	other := fixture.Folder(t, map[string]string{"file": "mine"}) + "/file"
	for name, create := range map[string]func(string) error{
		"dangling link":  func(path string) error { return os.Symlink("nowhere", path) },
		"link loop":      func(path string) error { return os.Symlink(filepath.Base(path), path) },
		"link to a file": func(path string) error { return os.Symlink(other, path) },
		"pipe":           func(path string) error { return syscall.Mkfifo(path, 0o600) },
	} {
		t.Run(name, func(t *testing.T) {
			var paths []string
			test(t, func(path string) {
				fixture.Must(t, os.RemoveAll(path))
				fixture.Must(t, os.MkdirAll(filepath.Dir(path), 0o755))
				fixture.Must(t, create(path))
				paths = append(paths, path)
			})
			for _, path := range paths {
				if info, err := os.Lstat(path); err != nil || info.Mode().IsRegular() || info.IsDir() {
					t.Errorf("%s did not stay: %v", path, err)
				}
			}
			fixture.Equal(t, "the link's target", fixture.Read(t, other), "mine")
		})
	}
}

func TestGenerateLeavesWhatIsNoPlainFile(t *testing.T) {
	eachStandIn(t, func(t *testing.T, place func(string)) {
		for path, message := range map[string]string{
			"deploy/helm/README.md": "README.md: bundle-gen did not write this file",
			"deploy/helm/templates": "templates: a folder belongs here",
			"deploy":                "deploy: a folder belongs here",
			".bundle-gen-files":     "is in the place of the list of generated files",
		} {
			for _, listed := range []bool{false, true} {
				dir := service(t, "", controller)
				if listed {
					generate(t, dir)
				}
				place(dir + "/" + path)
				checked, err := generator.Generate(t.Context(), dir, generator.GenerateOptions{Check: true})
				if err == nil && checked.Diff == "" {
					t.Errorf("--check passes with %s", path)
				}
				_, err = generator.Generate(t.Context(), dir, generator.GenerateOptions{})
				contains(t, fmt.Sprint(err), message)
			}
		}

		dir := service(t, "", controller, crd("things", "Thing", "Namespaced"))
		generate(t, dir)
		place(dir + "/deploy/kustomize/crd/example.com_things.yaml")
		fixture.Write(t, dir+"/install.yaml", stream(account, controller))
		contains(t, strings.Join(generate(t, dir).Notes, "\n"), "so it is left alone")
	})
}

func TestForceReplacesALinkAndNotItsTarget(t *testing.T) {
	dir := service(t, "", controller)
	fixture.Must(t, os.MkdirAll(dir+"/deploy/helm", 0o755))
	fixture.Must(t, os.Symlink("../../chart.md", dir+"/deploy/helm/README.md"))
	_, err := generator.Generate(t.Context(), dir, generator.GenerateOptions{Force: true})
	fixture.Must(t, err)
	fixture.Equal(t, "the diff", check(t, dir), "")
	if _, err := os.Lstat(dir + "/chart.md"); err == nil {
		t.Error("the link was written through")
	}
}

func TestReleaseAndInitLeaveWhatIsNoPlainFile(t *testing.T) {
	eachStandIn(t, func(t *testing.T, place func(string)) {
		for _, path := range []string{"out", "out/images.txt", "out/checksums.txt"} {
			dir := service(t, "", controller)
			place(dir + "/" + path)
			_, err := generator.Release(t.Context(), dir, generator.ReleaseOptions{Version: "1.0.0", Out: dir + "/out"})
			contains(t, fmt.Sprint(err), path+": ", "move it away")
		}

		dir := t.TempDir()
		place(dir + "/install.yaml")
		place(dir + "/deploy")
		place(dir + "/bundle-gen.schema.json")
		adopt(t, dir, generator.InitOptions{From: "-", Stdin: strings.NewReader(controller)})
		generate(t, dir)
	})
}
