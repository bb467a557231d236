package generator_test

import (
	"flag"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/bundle-gen/bundle-gen/generator"
	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

var update = flag.Bool("update", false, "rewrite the golden files")

func TestGolden(t *testing.T) {
	for _, name := range append([]string{"preset"}, fixture.Services...) {
		t.Run(name, func(t *testing.T) {
			dir := fixture.Service(t, name)
			t.Chdir(dir)
			result := generate(t, ".")
			got := map[string]string{"notes.txt": strings.Join(append(result.Notes, ""), "\n")}
			for _, path := range result.Written {
				got[path] = fixture.Read(t, dir, path)
			}
			options := inOps("a", "b")
			if name == "crds-only" {
				options = clusterWide
			}
			rendered, err := generator.Render(t.Context(), ".", options)
			fixture.Must(t, err)
			got["render.yaml"] = string(rendered.YAML)

			golden := fixture.Root("testdata", name, "golden")
			if *update {
				fixture.Must(t, os.RemoveAll(golden))
				for path, text := range got {
					fixture.Write(t, filepath.Join(golden, path), text)
				}
			}
			want := fixture.Tree(t, golden)
			fixture.Equal(t, "the files", slices.Sorted(maps.Keys(got)), slices.Sorted(maps.Keys(want)))
			for path := range want {
				fixture.Equal(t, path+" (`make golden` rewrites it)", got[path], want[path])
			}
		})
	}
}

func TestExampleIsUpToDate(t *testing.T) {
	for _, name := range list("widget-controller", "lamp-controller") {
		result, err := generator.Generate(t.Context(), fixture.Root("examples", name), generator.GenerateOptions{Check: true})
		fixture.Must(t, err)
		if result.Diff != "" {
			t.Errorf("run `make golden`:\n%s", result.Diff)
		}
	}
}
