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

const converts = "conversion: {strategy: Webhook, webhook: {conversionReviewVersions: [v1], " +
	"clientConfig: {service: {name: web, namespace: home}}}}, "

func TestALargeReleaseGetsTheSettingThatLosesLeast(t *testing.T) {
	skipIfShort(t)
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

func TestInitLeavesTheCRDsThatAPartialCannotReplace(t *testing.T) {
	t.Setenv("PATH", "")
	const (
		inFolder    = "chart/crds/example.com_things.yaml"
		inTemplates = "chart/templates/things.yaml"
		left        = "partials: true crds: false"
		strip       = ", add `crds: {stripDescriptions: true}` at the top level"
	)
	for name, test := range map[string]struct{ file, crd, keys, advice string }{
		"small templates":         {inTemplates, thingCRD, "partials: true", `in a new file, templates/gen-crds.yaml: {{ include "app.gen.crds"`},
		"a small folder":          {inFolder, thingCRD, left, "set `keptChart.crds: crds`, and run"},
		"a large folder":          {inFolder, bulkyCRD(0, 400, ""), left, "set `keptChart.crds: crds`, and run"},
		"a folder with a webhook": {inFolder, bulkyCRD(0, 400, converts), left, "either: CustomResourceDefinition/things.example.com has a conversion webhook"},
		"large templates":         {inTemplates, bulkyCRD(0, 250, ""), left, "remove `keptChart.crds`, and replace the chart's copies with {{ include"},
		"no room for any partial": {inTemplates, bulkyCRD(400, 0, ""), "crds: false", "remove `keptChart.crds`" + strip},
		"no room in the folder":   {inFolder, bulkyCRD(700, 0, ""), "crds: false", "set `keptChart.crds: crds`" + strip},
		"no room for the CRDs":    {inTemplates, bulkyCRD(0, 400, ""), "crds: false", "keep copying them"},
	} {
		t.Run(name, func(t *testing.T) {
			dir := checkout(t, kustomization("config/default", withoutCRD+stream(webService, test.crd)),
				keptChartIn("chart"), tree{inTemplates: ""}, tree{test.file: test.crd})
			keys, notes := adopt(t, dir, generator.InitOptions{})
			_, got, _ := strings.Cut(strings.Join(keys, " "), "path: chart ")
			fixture.Equal(t, "the keys", got, test.keys)
			contains(t, notes, test.advice)

			generate(t, dir)
			fixture.Equal(t, "the chart's own CRD", fixture.Read(t, dir, test.file) == test.crd, true)
			if test.keys == left {
				contains(t, fixture.Read(t, dir, "chart/templates/_bundle-gen-crds.tpl"), "keptChart.crds is false")
			}
		})
	}
}
