package generator_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/bundle-gen/bundle-gen/generator"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

func TestEachKindOfFindingIsSound(t *testing.T) {
	kebabCase := regexp.MustCompile(`^[a-z][a-z0-9]*(-[a-z0-9]+)*$`)
	seen := map[string]bool{}
	for _, kind := range diag.Kinds() {
		switch {
		case seen[kind.ID]:
			t.Errorf("two kinds have the id %q; rename one", kind.ID)
		case !kebabCase.MatchString(kind.ID):
			t.Errorf("the id %q is not in kebab-case", kind.ID)
		case !strings.HasSuffix(kind.Summary, "."):
			t.Errorf("%s needs a sentence as its summary, which is its cause in the docs", kind.ID)
		case kind.Remedy == "" || strings.HasSuffix(kind.Remedy, "."):
			t.Errorf("%s needs a remedy without a full stop, which is its cure in the docs", kind.ID)
		case kind.Severity == "":
			t.Errorf("%s needs a severity", kind.ID)
		}
		seen[kind.ID] = true
	}
}

func idsOf(found []generator.Finding) []string {
	ids := []string{}
	for _, f := range found {
		ids = append(ids, f.ID)
	}
	return ids
}

func ignoring(ids ...string) string {
	text := "lint:\n  ignore:\n"
	for _, id := range ids {
		text += "  - {rule: " + id + ", reason: r}\n"
	}
	return text
}

// notesFrom runs a command, and returns its notes as lines and as findings.
func notesFrom(t *testing.T, command, dir string) ([]string, []generator.Finding) {
	t.Helper()
	ctx := t.Context()
	var result generator.Result
	var err error
	switch command {
	case "generate":
		generated := generate(t, dir)
		return generated.Notes, generated.Findings
	case "render":
		rendered, err := generator.Render(ctx, dir, generator.RenderOptions{})
		fixture.Must(t, err)
		return rendered.Notes, rendered.Findings
	case "config":
		merged, err := generator.Config(ctx, dir, generator.ConfigOptions{})
		fixture.Must(t, err)
		return merged.Notes, merged.Findings
	case "lint":
		result, err = generator.Lint(ctx, dir, generator.LintOptions{})
	case "explain":
		result, err = generator.Explain(ctx, dir, generator.ExplainOptions{})
	case "installer-rbac":
		result, err = generator.InstallerRBAC(ctx, dir, generator.InstallerOptions{ServiceAccount: "ci"})
	case "release":
		result, err = generator.Release(ctx, dir, generator.ReleaseOptions{Version: "1.0.0", Out: t.TempDir()})
	case "diff":
		result, err = generator.Diff(ctx, service(t, "", controller, pots), dir, generator.DiffOptions{Removed: true})
	case "migrate":
		stored := strings.NewReader("{apiVersion: example.com/v1, kind: Pot, metadata: {name: p, namespace: a}}")
		options := generator.MigrateOptions{Files: list("-"), Stdin: stored}
		result, err = generator.Migrate(ctx, dir, options)
	}
	fixture.Must(t, err)
	return result.Notes, result.Findings
}

func TestEveryCommandsNotesCanBeIgnored(t *testing.T) {
	for _, test := range []struct {
		command, id string
		// config and ignored bring the note about.
		config  string
		ignored []string
	}{
		{command: "generate", id: "unused-files-entry", config: "files: [{path: x, managementPolicies: [Observe]}]\n"},
		{command: "lint", id: "unused-ignore", ignored: list("wildcard")},
		{command: "release", id: "lint-warning"},
		{command: "diff", id: "upgrade-breaks"},
		{command: "migrate", id: "nothing-to-migrate", config: "managementPolicies: {}\n"},
		{command: "render", id: "unknown-id", ignored: list("no-such")},
		{command: "config", id: "unknown-id", ignored: list("no-such")},
		{command: "explain", id: "unknown-id", ignored: list("no-such")},
		{command: "installer-rbac", id: "unknown-id", ignored: list("no-such")},
	} {
		t.Run(test.command, func(t *testing.T) {
			docs := list(controller)
			if test.command == "migrate" {
				docs = append(docs, pots)
			}
			lines, found := notesFrom(t, test.command, service(t, test.config+ignoring(test.ignored...), docs...))
			i := slices.Index(idsOf(found), test.id)
			if i < 0 {
				t.Fatalf("want %s among %q", test.id, lines)
			}
			fixture.Equal(t, "its line", lines[i], found[i].String())

			quiet := service(t, test.config+ignoring(append(test.ignored, test.id)...), docs...)
			fewer, found := notesFrom(t, test.command, quiet)
			fixture.Equal(t, "it is still found", slices.Contains(idsOf(found), test.id), false)
			fixture.Equal(t, "there are fewer lines", len(fewer) < len(lines), true)
		})
	}
}

func TestANoteIsIgnoredForOneObject(t *testing.T) {
	claim := func(name string) string {
		return "{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: " + name + ", namespace: home}}"
	}
	before := service(t, "", controller, claim("cache"), claim("data"))
	after := service(t, "lint: {ignore: [{rule: data-spared, object: '*/c*', reason: r}]}", controller)
	result, err := generator.Diff(t.Context(), before, after, generator.DiffOptions{Removed: true})
	fixture.Must(t, err)
	fixture.Equal(t, "notes", idsOf(result.Findings), list("data-spared"))
	fixture.Equal(t, "its object", result.Findings[0].Object, "PersistentVolumeClaim/data")
}

func TestAWrongIDStopsOnlyLint(t *testing.T) {
	dir := service(t, watchEnv+ignoring("lost-value"), controller)
	const want = `bundle-gen.yaml:7: unknown lint rule "lost-value"; did you mean "lost-values"?`
	contains(t, strings.Join(generate(t, dir).Notes, "\n"), want)

	result, err := generator.Lint(t.Context(), dir, generator.LintOptions{})
	contains(t, fmt.Sprint(err), want)
	fixture.Equal(t, "lint's notes", result.Notes, []string(nil))
}

func TestWhatBreaksAnUpgradeCannotBeIgnored(t *testing.T) {
	before := service(t, "", controller, pots)
	after := service(t, ignoring("crd-removed", "upgrade-breaks"), controller)
	for _, options := range []generator.DiffOptions{{}, {Removed: true}, {Output: "github"}} {
		result, err := generator.Diff(t.Context(), before, after, options)
		fixture.Must(t, err)
		fixture.Equal(t, "it fails", result.Failed, true)
		contains(t, fmt.Sprint(idsOf(result.Findings)), "crd-removed")
		fixture.Equal(t, "notes", len(result.Notes), 1)
		contains(t, fmt.Sprint(result.Notes), `"crd-removed" cannot be ignored`)
	}
}
