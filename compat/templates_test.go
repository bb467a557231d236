package compat

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

var (
	definition = regexp.MustCompile(`\{\{-? *define "([^"]+)"`)
	inclusion  = regexp.MustCompile(`\b(?:include|template) "([^"]+)"`)
)

// definesItsHelpers checks that each chart in dir has every helper that it calls.
func definesItsHelpers(t *testing.T, dir string) {
	t.Helper()
	charts, err := filepath.Glob(filepath.Join(dir, "deploy", "helm*"))
	fixture.Must(t, err)
	if len(charts) == 0 {
		t.Fatal("there is no chart")
	}
	for _, chart := range charts {
		templates := fixture.Tree(t, filepath.Join(chart, "templates"))
		defined := map[string]bool{}
		for _, text := range templates {
			for _, match := range definition.FindAllStringSubmatch(text, -1) {
				defined[match[1]] = true
			}
		}
		for file, text := range templates {
			for _, match := range inclusion.FindAllStringSubmatch(text, -1) {
				if !defined[match[1]] {
					t.Errorf("%s: %s calls %s, which nothing defines", filepath.Base(chart), file, match[1])
				}
			}
		}
	}
}

func TestDocumentedTemplateData(t *testing.T) {
	t.Parallel()
	dir := filepath.Join(workspace(t), "fleet")
	configure(t, dir, "templates: ../probe")
	run(t, dir, "generate")
	definesItsHelpers(t, dir)

	// What stands for .Value may change, as long as it reads the renamed value.
	probe := fixture.Read(t, dir, "deploy", "helm", "templates", "probe.yaml")
	if !regexp.MustCompile(`replicas: .*deployment.*replicas`).MatchString(probe) {
		t.Errorf(".Value does not read deployment.replicas:\n%s", probe)
	}
	found := facts{}
	for _, match := range regexp.MustCompile(`(?m)^# (\w+): (.*)$`).FindAllStringSubmatch(probe, -1) {
		found.add("chart/templates "+match[1], match[2])
	}

	data := fixture.Parse(t, []byte(run(t, dir, "render"))).Get(t, "ConfigMap/kettle/kettle-data")
	for _, key := range []string{"version", "owner", "forChart", "crds"} {
		found.add("objects "+key, strings.Join(fixture.Strings(data, "data "+key), ""))
	}
	keeps(t, "template-data.txt", found)
}

// The docs tell users to start an override from our file.
func TestCopiesOfTheReleasesTemplates(t *testing.T) {
	t.Parallel()
	const mark = "a user's copy"
	released := fixture.Tree(t, filepath.Join("testdata", "templates"))
	for _, name := range []string{"fleet", "markers", "module", "sprawl"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := service(t, name)
			configure(t, dir, "templates: copies")
			copies := filepath.Join(dir, "copies")

			// Alone, each must fit today's other files.
			for _, file := range []string{"_helpers.tpl", "validate.yaml", "NOTES.txt", "extra-objects.yaml"} {
				fixture.Write(t, filepath.Join(copies, "chart", file), released["chart/"+file]+"{{/* "+mark+" */}}\n")
				run(t, dir, "generate")
				definesItsHelpers(t, dir)
				if !strings.Contains(fixture.Read(t, dir, "deploy", "helm", "templates", file), mark) {
					t.Errorf("the copy of %s is not used", file)
				}
				fixture.Must(t, os.RemoveAll(copies))
			}

			for file, text := range released {
				fixture.Write(t, filepath.Join(copies, file), text)
			}
			run(t, dir, "generate")
			definesItsHelpers(t, dir)
		})
	}
}
