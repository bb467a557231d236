package generator_test

import (
	"strings"
	"testing"

	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

const kymaManager = "{name: manager, image: 'example.com/app:1.0.0'}"

func kymaConfig(settings string) string {
	return "version: 1.0.0\ncontroller: app\nkyma: {" + kymaListing + ", " + settings + "}\n"
}

func TestWhatModulectlWouldRefuse(t *testing.T) {
	pinned := "{name: proxy, image: 'example.com/proxy:1@sha256:" + strings.Repeat("a", 64) + "'}"
	generate(t, service(t, kymaConfig(""), deployment("app", kymaManager+", "+pinned)))

	failsCleanly(t, service(t, kymaConfig(""), deployment("app", pinned+", "+kymaManager)),
		"Kyma refuses Deployment/app", "at the container proxy")

	for sidecar, message := range map[string]string{
		"image: 'b:Latest'": "Kyma refuses the image b:Latest of Deployment/app",
		"image: 'b..c:1'":   `Deployment/app: invalid image "b..c:1"`,
		"image: 'b:1', env: [{name: A, value: 'c:MAIN'}]": "the image c:MAIN in A",
		"image: 'b:1', env: [{name: A, value: 'a$:b'}]":   `"a$:b" in A`,
	} {
		failsCleanly(t, service(t, kymaConfig(""), deployment("app", kymaManager+", {name: b, "+sidecar+"}")), message)
	}

	app := deployment("app", kymaManager)
	const link = `{name: a, link: "https://example.com"}`
	for settings, message := range map[string]string{
		"resources: [" + link + ", " + link + "]": `Kyma refuses a second "a" in kyma.resources`,
		"namespace: a--b":                         "Kyma refuses the namespace a--b of Deployment/app",
		"annotations: {a b: c}":                   "would refuse ModuleTemplate/app-1.0.0: metadata.annotations",
		"name: " + strings.Repeat("a", 64):        "metadata.labels",
	} {
		failsCleanly(t, service(t, kymaConfig(settings), app), message)
	}
	twoIcons := strings.Replace(kymaConfig(""), "icons: [", `icons: [{name: i, link: "https://example.com"}, `, 1)
	failsCleanly(t, service(t, twoIcons, app), `Kyma refuses a second "i" in kyma.icons`)

	foreign := strings.Replace(deployment("other", "{name: b, image: 'b:latest'}"), "apps/v1", "apps.example.com/v1", 1)
	failsCleanly(t, service(t, kymaConfig(""), app, foreign), "Kyma refuses the image b:latest of Deployment/other")

	scoped := withSchema(crd("pots", "Pot", "Namespaced"), "{spec: {type: object, properties: {scope: {type: array, items: {type: string}}}}}")
	failsCleanly(t, service(t, kymaConfig("")+"defaultConfig: {kind: Pot, spec: {scope: [a]}}\n", app, scoped),
		"Kyma refuses Pot/default", "spec.scope")
}

func TestKymaSpellsOutWhatLooksLikeAnImage(t *testing.T) {
	dir := service(t, kymaConfig(""), deployment("app", `{name: manager, image: 'example.com/app:1.0.0', env: [
  {name: IMAGE, value: 'b:1'}, {name: BIND, value: '$(IP):80'}, {name: URL, value: 'https://me@example.com'}]}`))
	contains(t, strings.Join(generate(t, dir).Notes, "\n"), `"$(IP):80" in BIND`)
	module := fixture.Parse(t, []byte(fixture.Read(t, dir, "deploy/kyma/manifest.yaml")))
	fixture.Equal(t, "in the module", settings(t, module, "Deployment/home/app", "manager"), list(
		"BUNDLE_GEN_AT=@",
		"BUNDLE_GEN_COLON=:",
		"IMAGE=b:1",
		"BIND=$(IP)$(BUNDLE_GEN_COLON)80",
		"URL=https$(BUNDLE_GEN_COLON)//me$(BUNDLE_GEN_AT)example.com",
	))
	fixture.Equal(t, "elsewhere", settings(t, build(t, dir, "deploy/kustomize/default"), "Deployment/home/app", "manager"),
		list("IMAGE=b:1", "BIND=$(IP):80", "URL=https://me@example.com"))
}
