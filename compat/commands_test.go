package compat

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

var (
	commandLine = regexp.MustCompile(`(?m)^  ([a-z-]+) +\S`)
	flagLine    = regexp.MustCompile(`(?m)^ +(?:(-\w), )?(--[a-z-]+)( \S+)?  +(.*)$`)
	// A default in prose is no flag's value; TestDefaults has those.
	flagDefault = regexp.MustCompile(`\(default (".*"|\[.*\]|true|\d\S*)\)$`)
)

// addCommand reads the help of a command, and of those below it.
func addCommand(t *testing.T, found facts, args string) {
	t.Helper()
	command := "bundle-gen" + args
	help := run(t, ".", args+" --help")
	found.add(command, "command")

	_, flags, _ := strings.Cut(help, "\nFlags:\n")
	for _, match := range flagLine.FindAllStringSubmatch(flags, -1) {
		shorthand, subject, value, usage := match[1], command+" "+match[2], match[3], match[4]
		if shorthand != "" {
			found.add(subject, shorthand)
		}
		if value == "" {
			found.add(subject, "switch")
		} else {
			found.add(subject, "takes a value")
		}
		if given := flagDefault.FindStringSubmatch(usage); given != nil {
			found.add(subject, "default "+given[1])
		} else {
			found.add(subject, "unset by default")
		}
	}

	_, commands, _ := strings.Cut(help, "\nAvailable Commands:\n")
	commands, _, _ = strings.Cut(commands, "\n\n")
	for _, match := range commandLine.FindAllStringSubmatch(commands, -1) {
		addCommand(t, found, args+" "+match[1])
	}
}

func TestCommandsAndFlags(t *testing.T) {
	t.Parallel()
	found := facts{}
	addCommand(t, found, "")
	keeps(t, "commands.txt", found)
}

func TestDefaults(t *testing.T) {
	t.Parallel()
	dir := filepath.Join(workspace(t), "module")
	for short, spelled := range map[string]string{
		"render":                                "render . --install-scope cluster -n kitchen",
		"render -n a":                           "render -n a --parts crds,cluster,controller",
		"render --install-scope namespace -n a": "render --install-scope namespace -n a --watch-namespace a",
		"config":                                "config . --version 2.1.0",
		"explain":                               "explain . --install-scope cluster -n kitchen -o text",
		"installer-rbac --service-account ci":   "installer-rbac . --service-account kitchen/ci --tool kubectl,helm",
	} {
		fixture.Equal(t, short, run(t, dir, short), run(t, dir, spelled))
	}
}

// exitCodes run in order, in one workspace.
var exitCodes = []struct {
	code int
	args string
}{
	{0, "--help"},
	{0, "help render"},
	{2, "help unknown"},
	{2, "unknown"},
	{0, "version"},
	{2, "version extra"},
	{0, "schema"},
	{2, "schema extra"},
	{0, "completion bash"},
	{2, "completion unknown"},

	{0, "init adopted --from module/install.yaml --controller stove"},
	{2, "init adopted --from module/install.yaml"},

	{1, "generate module --check"},
	{0, "generate module custom --force"},
	{0, "generate module --check"},
	{1, "generate module --check --version 3.0.0 --image example.com/other"},
	{0, "generate ./..."},
	{2, "generate absent"},
	{2, "generate module --unknown"},

	{0, "config fleet --chart --version 3.0.0 --image example.com/other"},
	{2, "config absent"},

	{0, "render module --create-namespace --aggregated-roles --parts crds --parts cluster,controller"},
	{0, "render module --install-scope namespace --installer-role --watch-namespace a,b --watch-namespace c"},
	{2, "render module --install-scope unknown"},
	{2, "render module --install-scope cluster --watch-namespace a"},

	{0, "lint module -o text"},
	{0, "lint custom"},
	{1, "lint custom --strict -o github"},
	{1, "lint -f flawed.yaml"},
	{0, "lint -f flawed.yaml --ignore dangling-role,dangling-subject"},
	{2, "lint module -o unknown"},

	{0, "explain module -o markdown"},
	{0, "explain -f module/install.yaml -o mermaid"},
	{2, "explain absent"},

	{0, "diff module module -o markdown"},
	{1, "diff module custom"},
	{0, "diff module module --old-install-scope namespace --install-scope cluster"},
	{1, "diff module module --old-install-scope namespace --install-scope cluster --fail-on widening"},
	{0, "diff module module --old-watch-namespace a --install-scope namespace --removed"},
	{2, "diff module absent"},
	{2, "diff module"},

	{0, "installer-rbac module --service-account ci --tool kubectl,helm,helm-wait,olm"},
	{2, "installer-rbac module"},

	{0, "release module --version 3.0.0 --out dist"},
	{1, "release custom --version 3.0.0 --out strict --strict"},
	{2, "release module --out dist"},

	{0, "migrate fleet -f stored.yaml -n team --namespace-label team --status"},
	{0, "migrate fleet -f stored.yaml --namespace-map namespaces.yaml"},
	{1, "migrate fleet -f stored.yaml --report"},
	{2, "migrate fleet -f stored.yaml"},
}

func TestExitCodes(t *testing.T) {
	t.Parallel()
	dir := workspace(t)
	for _, test := range exitCodes {
		got := try(t, dir, test.args)
		// Go's runtime exits with 2 as well.
		if got.code != test.code || strings.Contains(got.stderr, "goroutine ") {
			t.Errorf("%s: exit code %d, want %d\n%s%s", test.args, got.code, test.code, got.stdout, got.stderr)
		}
	}
}
