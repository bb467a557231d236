package generator_test

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"os"
	"slices"
	"testing"

	"github.com/bundle-gen/bundle-gen/generator"
	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

func TestReleaseIsRepeatableAndLeavesTheTreeAlone(t *testing.T) {
	release := func(version, out string) map[string]string {
		dir := fixture.Service(t, "sprawl")
		before := fixture.Tree(t, dir)
		result, err := generator.Release(t.Context(), dir, generator.ReleaseOptions{Version: version, Image: "example.com/new", Out: out})
		fixture.Must(t, err)
		if result.Failed {
			t.Fatal(string(result.Output))
		}
		fixture.Equal(t, "the service's folder", fixture.Tree(t, dir), before)
		return fixture.Tree(t, out)
	}
	again := fixture.Folder(t, map[string]string{"notes.md": "mine"})
	fixture.Write(t, again+"/checksums.txt", fmt.Sprintf("%s%x  notes.md\n", release("v1.0.0", again)["checksums.txt"], sha256.Sum256([]byte("mine"))))
	files := release("v1.2.3", t.TempDir()+"/new")
	fixture.Equal(t, "the files", slices.Sorted(maps.Keys(files)),
		list("admin.yaml", "checksums.txt", "cluster.yaml", "crds.yaml", "images.txt", "mill-1.2.3.tgz", "mill-kustomize-1.2.3.tar.gz", "namespaced.yaml", "tenant.yaml"))
	contains(t, files["images.txt"], "example.com/new:v1.2.3\n")
	for name, text := range files {
		if name != "checksums.txt" {
			contains(t, files["checksums.txt"], fmt.Sprintf("%x  %s\n", sha256.Sum256([]byte(text)), name))
		}
	}
	fixture.Parity(t, "the parts", fixture.Parse(t, []byte(files["crds.yaml"]+files["admin.yaml"]+files["tenant.yaml"])), fixture.Parse(t, []byte(files["namespaced.yaml"])))

	files["notes.md"] = "mine"
	fixture.Equal(t, "a release over an earlier one", release("v1.2.3", again), files)
}

func TestReleaseStopsBeforeItWrites(t *testing.T) {
	out := t.TempDir() + "/dist"
	for strict, docs := range map[bool][]string{false: {controller, binding("app", "ClusterRole/gone", ourSubject)}, true: {controller}} {
		result, err := generator.Release(t.Context(), service(t, "", docs...), generator.ReleaseOptions{Version: "1.0.0", Out: out, Strict: strict})
		fixture.Must(t, err)
		_, err = os.Stat(out)
		fixture.Equal(t, "it failed, and wrote nothing", result.Failed && os.IsNotExist(err), true)
	}
	mine := map[string]string{"cluster.yaml": "mine"}
	out = fixture.Folder(t, mine)
	_, err := generator.Release(t.Context(), service(t, "", controller), generator.ReleaseOptions{Version: "1.0.0", Out: out})
	contains(t, fmt.Sprint(err), "not from an earlier release")
	fixture.Equal(t, "the folder", fixture.Tree(t, out), mine)
}
