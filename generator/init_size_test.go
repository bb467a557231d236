package generator_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/bundle-gen/bundle-gen/generator"
	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

// bulkyCRD has so many KiB that do not compress in its descriptions, and in its schema.
func bulkyCRD(described, needed int, more string) string {
	random := rand.New(rand.NewPCG(1, 2))
	noise := func(size int) string {
		var text strings.Builder
		for range size << 10 / 8 {
			fmt.Fprintf(&text, "%016x", random.Uint64())
		}
		return "x" + text.String()
	}
	schema := fmt.Sprintf("{type: object, description: %s, properties: {a: {type: string, pattern: %s}}}", noise(described), noise(needed))
	return strings.NewReplacer("{type: object}", schema, "scope:", more+"scope:").Replace(thingCRD)
}

func TestALargeReleaseGetsTheSettingThatLosesLeast(t *testing.T) {
	skipIfShort(t)
	const converts = "conversion: {strategy: Webhook, webhook: {conversionReviewVersions: [v1], " +
		"clientConfig: {service: {name: web, namespace: home}}}}, "
	for _, test := range []struct {
		described, needed int
		more, want        string
	}{
		{100, 100, "", ""},
		{400, 0, "", "{stripDescriptions: true}"},
		{0, 400, "", "{placement: folder}"},
		{300, 400, "", "{placement: folder, stripDescriptions: true}"},
		{0, 400, converts, "{placement: chart}"},
	} {
		t.Run(test.want, func(t *testing.T) {
			dir := checkout(t, tree{"install.yaml": withoutCRD + stream(webService, bulkyCRD(test.described, test.needed, test.more))})
			keys, _ := adopt(t, dir, generator.InitOptions{})
			_, setting, _ := strings.Cut(strings.Join(keys, " "), "crds: ")
			fixture.Equal(t, "the setting", setting, test.want)
			if test.want == "" {
				return
			}

			fixture.Write(t, dir+"/bundle-gen.yaml", baseConfig)
			contains(t, strings.Join(generate(t, dir).Notes, "\n"), "over 1024; use `crds: "+test.want+"`")
			linted, err := generator.Lint(t.Context(), dir, generator.LintOptions{})
			fixture.Must(t, err)
			contains(t, fmt.Sprint(linted.Findings), "use `crds: "+test.want+"`")
		})
	}
}

func TestInitLeavesPartialsOffThatWouldOverfillAChart(t *testing.T) {
	t.Setenv("PATH", "")
	large := bulkyCRD(0, 400, "")
	dir := checkout(t, kustomization("config/default", withoutCRD+stream(large)), keptChartIn("chart"), tree{"chart/crds/things.yaml": large})
	keys, notes := adopt(t, dir, generator.InitOptions{})
	fixture.Equal(t, "the last key", keys[len(keys)-1], "path: chart")
	contains(t, notes, "with the partials, a release of")
	contains(t, fixture.Read(t, dir, "bundle-gen.yaml"), "  # crds: crds")
}
