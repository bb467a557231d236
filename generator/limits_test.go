package generator_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/bundle-gen/bundle-gen/generator"
	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

func TestInputPastALimitIsRefused(t *testing.T) {
	laughs := "a0: &a0 [x, x, x, x, x, x, x, x, x]\n"
	for i := 1; i < 12; i++ {
		laughs += fmt.Sprintf("a%d: &a%[1]d [%s]\n", i, strings.Repeat(fmt.Sprintf("*a%d, ", i-1), 9))
	}
	for text, message := range map[string]string{
		laughs: "its aliases expand past the limit",
		"a: &a " + strings.Repeat("x", 1<<20) + "\nb: [" + strings.Repeat("*a, ", 100) + "]": "its aliases expand past the limit",
		"a: &a [*a]": "an alias refers to itself",
		"a: " + strings.Repeat("[", 300) + strings.Repeat("]", 300): "its nesting is past the limit of 200",
		"a: " + strings.Repeat("[", 100_000):                        "its nesting is past the limit of 200",
		"a: [" + strings.Repeat("1,", 3_000_001) + "]":              "its lines and commas are past the limit",
		"": "its size is past the limit of 64 MiB",
	} {
		for _, file := range []string{"bundle-gen.yaml", "install.yaml", "base/objects.yaml"} {
			dir := fixture.Folder(t, map[string]string{
				"bundle-gen.yaml": strings.Replace(baseConfig, "install.yaml", "install.yaml, base", 1), "install.yaml": account,
				"base/kustomization.yaml": "resources: [objects.yaml]", "base/objects.yaml": account,
			})
			if fixture.Write(t, dir+"/"+file, text); text == "" {
				fixture.Must(t, os.Truncate(dir+"/"+file, 1<<40))
			}
			_, err := generator.Generate(t.Context(), dir, generator.GenerateOptions{})
			contains(t, fmt.Sprint(err), file, message)
		}
	}
	failsCleanly(t, fixture.Folder(t, map[string]string{
		"bundle-gen.yaml": strings.Replace(baseConfig, "install.yaml", "base", 1), "base/kustomization.yaml": fmt.Sprintf("patches: [{patch: %q}]", laughs),
	}), "its aliases expand past the limit")
	failsCleanly(t, service(t, "", strings.Repeat(account+"\n---\n", 10_000)), "past the limit of 10000 objects")
}

func TestAPatchThatGrowsWithoutBoundIsRefused(t *testing.T) {
	const seed = "{op: add, path: /x, value: {a: b}}"
	doubling := func(i int) string { return fmt.Sprintf("{op: copy, from: /x, path: /x/k%d}", i) }
	operations := func(doublings int) []string {
		all := list(seed)
		for i := range doublings {
			all = append(all, doubling(i))
		}
		return all
	}
	inOne := func(doublings int) string { return "patch: [" + strings.Join(operations(doublings), ", ") + "]" }
	overMany := "patches:\n- {target: Pot/p0, patch: [" + seed + "]}\n"
	for i := range 30 {
		overMany += "- {target: Pot/p0, patch: [" + doubling(i) + "]}\n"
	}
	deepening := seed
	for i := range 9 {
		deepening += ", {op: copy, from: /x, path: /x" + strings.Repeat("/a", 1<<i) + "}"
	}
	docs := list(controller)
	for i := range 100 {
		docs = append(docs, fmt.Sprintf("{apiVersion: example.com/v1, kind: Pot, metadata: {name: p%d}}", i))
	}
	const copies, adds = "what it copies is past the limit", "what the patches add is past the limit"
	for _, c := range []struct{ config, line, message string }{
		{"patches: [{target: Pot/p0, " + inOne(30) + "}]", ":5:", copies},
		{"patches: [{target: Pot/p0, scope: namespace, " + inOne(30) + "}]", ":5:", copies},
		{"patches: [{target: Pot/*, " + inOne(14) + "}]", ":5:", adds},
		{"patches: [{target: Pot/p0, patch: [" + deepening + "]}]", ":5:", "its nesting is past the limit"},
		{overMany, ":22:", adds},
	} {
		failsCleanly(t, service(t, watchEnv+c.config, docs...), "bundle-gen.yaml"+c.line, c.message)
	}
	failsCleanly(t, fixture.Folder(t, map[string]string{
		"bundle-gen.yaml":         strings.Replace(baseConfig, "install.yaml", "base", 1),
		"base/all.yaml":           controller,
		"base/kustomization.yaml": "{resources: [all.yaml], patches: [{target: {name: app}, path: grow.yaml}]}",
		"base/grow.yaml":          "- " + strings.Join(operations(30), "\n- "),
	}), "kustomization.yaml", "exceeding the limit")
}

func TestTemplatesAreBoundedAndSealed(t *testing.T) {
	const endless, large = "loops or recurses past the limit", "makes a value past the limit"
	for text, message := range map[string]string{
		`[[ define "a" ]][[ template "a" ]][[ end ]][[ template "a" ]]`:                 "template",
		`[[ range 1000000000000 ]][[ end ]]`:                                            endless,
		`[[ range 1000 ]][[ range 1000 ]][[ if false ]][[ end ]][[ end ]][[ end ]]`:     endless,
		`[[ define "a" ]][[ template "a" (print . .) ]][[ end ]][[ template "a" "x" ]]`: large,
		`[[ $s := "x" ]][[ range 99 ]][[ $s = print $s $s ]][[ end ]]`:                  large,
		`[[ $l := list ]][[ range 99 ]][[ $l = list $l $l ]][[ end ]][[ toJson $l ]]`:   large,
		`[[ $d := dict ]][[ set $d "a" $d | print ]]`:                                   large,
		`[[ range 999 ]][[ repeat 1000000 "x" ]][[ end ]]`:                              large,
		`[[ repeat 99999999999 "x" ]]`:                                                  large,
		`[[ join (repeat 1000000 "a") (until 900000) ]]`:                                large,
		`[[ $s := repeat 99999 "a" ]][[ regexReplaceAll "a" $s $s ]]`:                   large,
		`[[ $s := repeat 999999 "a" ]][[ wrapWith 1 $s $s ]]`:                           large,
		`[[ printf (repeat 10000 "%1000000[1]d") 1 ]]`:                                  large,
		`[[ until 99999999999 ]]`:                                                       large,
		`[[ seq 1 99999999999 ]]`:                                                       large,
		`[[ indent 99999999999 "x" ]]`:                                                  large,
		`[[ $s := repeat 999999 "x" ]][[ replace "x" $s $s ]]`:                          large,
		`[[ env "HOME" ]]`: `"env" not defined`, `[[ expandenv "$HOME" ]]`: `"expandenv" not defined`, `[[ getHostByName "localhost" ]]`: `"getHostByName" not defined`,
	} {
		dir := service(t, "templates: own\n")
		fixture.Write(t, dir+"/own/objects/o.yaml", text)
		failsCleanly(t, dir, "objects/o.yaml", message)
	}
}

func TestKustomizePluginsStayOff(t *testing.T) {
	failsCleanly(t, fixture.Folder(t, map[string]string{
		"bundle-gen.yaml":         strings.Replace(baseConfig, "install.yaml", "base", 1),
		"base/kustomization.yaml": "generators: [plugin.yaml]",
		"base/plugin.yaml":        `{apiVersion: example.com/v1, kind: Plugin, metadata: {name: p, annotations: {config.kubernetes.io/function: "exec: {path: ./absent}"}}}`,
	}), "external plugins disabled")
}

func TestAnObjectsNameCannotLeadOutOfTheOutput(t *testing.T) {
	dir := service(t, "", controller, `{apiVersion: example.com/v1, kind: ../../../Up, metadata: {name: '..\..\..\up:*?'}}`, role("'..up'", rule("", "pods", "get")))
	for _, path := range generate(t, dir).Written {
		if path != ".bundle-gen-files" && !strings.HasPrefix(path, "deploy/helm/") && !strings.HasPrefix(path, "deploy/kustomize/") || strings.ContainsAny(path, `\:*?`) {
			t.Errorf("wrote %s", path)
		}
	}
}
