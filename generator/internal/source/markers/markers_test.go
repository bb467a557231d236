package markers

import (
	"fmt"
	"strings"
	"testing"

	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/source/markers/gopackages"
	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

func TestMistakesInMarkers(t *testing.T) {
	const good = "+kubebuilder:rbac:groups=apps,resources=deployments,verbs=get"
	for source, want := range map[string]string{
		"/* " + good + " */":                         "marker-in-block-comment",
		"// +kubebuilder:subresource:status":         "no-group-name",
		"// " + good + ",namespace=":                 "namespace= is empty",
		"// " + good + ",urls=/metrics":              "urls= cannot go with groups",
		"// +kubebuilder:rbac:groups=apps,verbs=get": "a rule needs groups and resources",
		"// +kubebuilder:rabc:groups=apps,verbs=get": "looks like an RBAC or webhook marker",
	} {
		dir := fixture.Folder(t, map[string]string{
			"go.mod": "module example.com/app\n\ngo 1.22\n",
			"a.go":   "package app\n\n// " + good + "\n\n" + source + "\n",
		})
		cfg := config.Defaults(dir)
		cfg.Sources.Go = []string{"."}
		_, report := readWith(t.Context(), &cfg.Head, gopackages.Load)
		got := fmt.Sprint(report.Err())
		for _, note := range report.Findings() {
			got += " " + note.ID
		}
		if !strings.Contains(got, want) {
			t.Errorf("%s gives %s, want %s", source, got, want)
		}
	}
}
