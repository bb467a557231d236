package generator_test

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/bundle-gen/bundle-gen/generator"
	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

type finding struct {
	Rule, Severity, File, Object, Message, Remedy string
	Line                                          int
	Modes                                         []string
}

func findings(t *testing.T, dir string, options generator.LintOptions) ([]finding, generator.Result) {
	t.Helper()
	options.Output = "json"
	result, err := generator.Lint(t.Context(), dir, options)
	fixture.Must(t, err)
	var report struct{ Findings []finding }
	fixture.Must(t, json.Unmarshal(result.Output, &report))
	return report.Findings, result
}

func ruleIDs(found []finding) []string {
	ids := []string{}
	for _, f := range found {
		ids = append(ids, f.Severity+" "+f.Rule)
	}
	return slices.Compact(slices.Sorted(slices.Values(ids)))
}

func lintFile(t *testing.T, text string) ([]finding, generator.Result) {
	t.Helper()
	return findings(t, "", generator.LintOptions{Files: list("-"), RenderOptions: generator.RenderOptions{Stdin: strings.NewReader(text)}})
}

// The rules' own tables are in their package.
func TestOnlyAnErrorFailsLint(t *testing.T) {
	for want, text := range map[string]string{
		"warning unmatched-rule": stream(account, granted(rule("", "deployments", "list"))),
		"error dangling-role":    stream(account, binding("app", "ClusterRole/gone", ourSubject)),
	} {
		found, result := lintFile(t, text)
		fixture.Equal(t, "the findings", ruleIDs(found), list(want))
		fixture.Equal(t, "whether "+want+" fails", result.Failed, strings.HasPrefix(want, "error"))
	}
}

// ofRules leaves out the findings that a test is not about, so that a new rule does not break it.
func ofRules(found []finding, ids ...string) []finding {
	return slices.DeleteFunc(found, func(f finding) bool { return !slices.Contains(ids, f.Rule) })
}

func TestASecretThatTheOperatorCreatesIsNotMissing(t *testing.T) {
	needs := func(name, optional string) string {
		return deployment(name, "{name: c, image: a, envFrom: [{secretRef: {name: certs, optional: "+optional+"}}]}")
	}
	for optional, missing := range map[string]bool{"true": false, "false": true} {
		found, _ := lintFile(t, stream(account, granted(rule("", "secrets", "create")), needs("app", optional), needs("hooks", "false")))
		fixture.Equal(t, "optional: "+optional, slices.Contains(ruleIDs(found), "error dangling-secret"), missing)
	}
}

func TestLintChecksEveryModeAndCanBeSilenced(t *testing.T) {
	docs := list(pots, controller, granted(rule("", "secrets", "get"), rule("", "nodes/proxy", "get")))
	const quiet = "lint:\n  ignore:\n  - {rule: pod-security, reason: r}\n  - {rule: floating-image, object: Deployment/a*, reason: r}\n"
	dir := service(t, watchEnv+quiet+"  - {rule: wildcard, reason: r}\n", docs...)
	fixture.Write(t, dir+"/config/samples/pot.yaml", "apiVersion: example.com/v1\nkind: Pot\nmetadata: {name: p}\nspec:\n  size: big\n")

	tried := list("pod-security", "floating-image", "invalid-sample", "scope-escape", "cluster-secrets")
	found, result := findings(t, dir, generator.LintOptions{})
	var got []string
	for _, f := range ofRules(found, tried...) {
		got = append(got, fmt.Sprint(filepath.Base(f.File), ":", f.Line, " ", f.Rule, f.Modes))
	}
	fixture.Equal(t, "findings", got, list("pot.yaml:5 invalid-sample[]",
		"install.yaml:9 scope-escape[OwnNamespace SingleNamespace MultiNamespace]", "install.yaml:9 cluster-secrets[AllNamespaces]"))
	fixture.Equal(t, "warnings fail", result.Failed, false)
	contains(t, fmt.Sprint(result.Notes), "bundle-gen.yaml:9: lint.ignore: this entry matches no finding")

	found, result = findings(t, dir, generator.LintOptions{RenderOptions: inOps(), Strict: true, Ignore: list("invalid-sample")})
	fixture.Equal(t, "one install", ruleIDs(ofRules(found, tried...)), list("warning scope-escape"))
	fixture.Equal(t, "strict", result.Failed, true)

	for config, message := range map[string]string{
		"lint: {ignore: [{rule: wildcards, reason: r}]}": `bundle-gen.yaml:4: unknown lint rule "wildcards"; did you mean "wildcard"?`,
		"lint: {ignore: [{rule: wildcard}]}":             "the reason why",
		"lint: {samples: [gone.yaml]}":                   "no such file",
	} {
		result, err := generator.Lint(t.Context(), service(t, config, docs...), generator.LintOptions{Output: "json"})
		contains(t, fmt.Sprint(err), message)
		fixture.Equal(t, "the report", string(result.Output), "")
	}
}

func TestLintOnRealInstalls(t *testing.T) {
	found, _ := findings(t, fixture.Root("examples", "widget-controller"), generator.LintOptions{})
	fixture.Equal(t, "the example", found, []finding{})

	for _, operator := range fixture.Operators {
		found, result := findings(t, "", generator.LintOptions{Files: list(fixture.Corpus(t, operator.Name))})
		if result.Failed {
			t.Errorf("%s is a released install, and has errors: %+v", operator.Name, found)
		}
	}
	plain := fixture.Corpus(t, fixture.Operators[0].Name)
	found, _ = findings(t, "", generator.LintOptions{Files: list(filepath.Join(plain, "../../ack/chart-renders/namespaced.yaml"))})
	contains(t, fmt.Sprint(found), "dead-rule", "its rule for namespaces does nothing")
}
