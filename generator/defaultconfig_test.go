package generator_test

import (
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/bundle-gen/bundle-gen/generator"
	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

func withSchema(crd, properties string) string {
	return strings.Replace(crd, "storage: true,", "storage: true, schema: {openAPIV3Schema: {type: object, properties: "+properties+"}},", 1)
}

const potSpec = `{spec: {type: object, required: [size], x-kubernetes-validations: [{rule: self.size <= self.limit, message: too large}], properties: {
  size: {type: integer}, limit: {type: integer, default: 5}, tags: {type: array, x-kubernetes-list-type: set, items: {type: string}}}}}`

var pots = withSchema(crd("pots", "Pot", "Namespaced"), potSpec)

func TestDefaultConfigFollowsTheInstall(t *testing.T) {
	dir := service(t, watchEnv+"defaultConfig: {kind: Pot, spec: {size: 1}}\n", controller, pots)
	install, notes := renderWithNotes(t, dir, inOps())
	install.Get(t, "Pot/ops/default")
	contains(t, notes, "a controller that watches other namespaces cannot read it")
	generate(t, dir)
	overlay(t, dir, "overlays/tenant", "namespace: ops\nnamePrefix: a-\n"+follow).Get(t, "Pot/ops/default")

	dir = service(t, "defaultConfig: {file: pot.yaml}\n", controller, withSchema(crd("pots", "Pot", "Cluster"), potSpec))
	fixture.Write(t, dir+"/pot.yaml", "{apiVersion: example.com/v1, kind: Pot, metadata: {name: main}, spec: {size: 1}}")
	install, notes = renderWithNotes(t, dir, clusterWide)
	install.Get(t, "Pot/main")
	contains(t, notes, "is named main", "Pot is cluster-scoped")
}

func TestBadDefaultConfig(t *testing.T) {
	for settings, message := range map[string]string{
		"{kind: Pot, spec: {}}":                      "4: the API server would refuse the default configuration: spec.size: Required value",
		"{kind: Pot, spec: {size: one}}":             "spec.size: Invalid value",
		"{kind: Pot, spec: {size: 1, sise: 1}}":      "spec.sise: unknown field",
		"{kind: Pot, spec: {size: 6}}":               "too large",
		"{kind: Pot, spec: {size: 1, tags: [a, a]}}": "spec.tags[1]: Duplicate value",
		"{kind: Pot, apiVersion: example.com/v2}":    `does not serve "v2"; use one of: v1`,
		"{kind: Pot, name: Main, spec: {size: 1}}":   "metadata.name: Invalid value",
		"{kind: Pott}":         `no CRD of the kind Pott; did you mean "Pot"?`,
		"{file: gone.yaml}":    "defaultConfig.file: open",
		"{file: install.yaml}": "contains 3 objects",
		"{file: pot.yaml}":     "pot.yaml:4: the API server would refuse the default configuration: spec.size",
		"{singleton: true}":    "needs either file, or kind",
	} {
		dir := service(t, "defaultConfig: "+settings+"\n", controller, pots)
		fixture.Write(t, dir+"/pot.yaml", "apiVersion: example.com/v1\nkind: Pot\nspec:\n  size: large\n")
		failsCleanly(t, dir, message)
	}
}

const kymaListing = `repository: "https://example.com/r", documentation: "https://example.com/d", icons: [{name: i, link: "https://example.com/i"}], team: kyma/a`

func TestKymaModule(t *testing.T) {
	for _, operator := range fixture.Operators {
		if operator.DefaultCR == "" {
			continue
		}
		t.Run(operator.Name, func(t *testing.T) {
			dir := t.TempDir()
			_, err := generator.Init(t.Context(), dir, generator.InitOptions{From: fixture.Corpus(t, operator.Name)})
			fixture.Must(t, err)
			fixture.Write(t, dir+"/bundle-gen.yaml", fixture.Read(t, dir, "bundle-gen.yaml")+
				"defaultConfig: {file: '"+fixture.Corpus(t, operator.DefaultCR)+"'}\nkyma: {"+kymaListing+"}\n")
			failsCleanly(t, dir, "Kyma refuses the image")
			_, err = generator.Generate(t.Context(), dir, generator.GenerateOptions{Version: "1.2.3", Image: "example.com/operator"})
			fixture.Must(t, err)

			var config any
			fixture.Must(t, yaml.Unmarshal([]byte(fixture.Read(t, dir, "deploy/kyma/module-config.yaml")), &config))
			read := func(file string) fixture.Install {
				return fixture.Parse(t, []byte(fixture.Read(t, dir, "deploy/kyma", file)))
			}
			field := func(path string) string { return fixture.Strings(config, path)[0] }
			manifest, defaultCR, template := read(field("manifest")), read(field("defaultCR"))[0], read("module-template.yaml")[0]
			manager := manifest.Get(t, field("manager kind")+"/"+field("manager namespace")+"/"+field("manager name"))
			fixture.Equal(t, "the manager's image", fixture.Strings(manager, "spec template spec containers image"), list("example.com/operator:"+field("version")))
			fixture.Equal(t, "the default CR's namespace", defaultCR.GetNamespace(), manager.GetNamespace())
			fixture.Equal(t, "the template's data", fixture.At(template, "spec", "data"), []any{defaultCR.Object})
			fixture.Equal(t, "its manager", fixture.At(template, "spec", "manager"), fixture.At(config, "manager"))
			whole := render(t, dir, generator.RenderOptions{Version: "1.2.3", Image: "example.com/operator"})
			fixture.Parity(t, "the module", append(manifest, defaultCR), whole)
		})
	}
}

func TestWhatKymaWouldRefuse(t *testing.T) {
	good := "version: 1.0.0\nimage: example.com/app\n"
	for lines, message := range map[string]string{
		good + "kyma: {name: s3, %s}":                        `6: Kyma refuses the module name "s3"`,
		good + "kyma: {name: my-app, %s}":                    `Kyma refuses the module name "my-app"`,
		good + "kyma: {name: acme/app, %s}":                  `Kyma refuses the name "acme/app"`,
		good + "kyma: {channels: [v1], %s}":                  `Kyma refuses the channel "v1"`,
		good + "kyma: {channels: fast, mandatory: true, %s}": "a mandatory module has no channels",
		good + "kyma: {installScope: namespace, %s}":         "OwnNamespace is not offered",
		good + "kyma: {repository: 'http://a'} # %s":         "kyma.repository to be an https URL",
		good + "kyma: {} # %s":                               "Kyma needs kyma.team",
		"version: 1.0.0-rc.1\nkyma: {%s}":                    "4: Kyma refuses the version 1.0.0-rc.1",
		"version: 1.0.0+a\nkyma: {%s}":                       "Kyma refuses the version",
		"version: v1.0.0\nimage: a\nkyma: {%s}":              "the image is a:v1.0.0; drop the v",
		"version: 1.0.0\nkyma: {%s}":                         "the image is example.com/app:1;",
	} {
		failsCleanly(t, service(t, strings.Replace(lines, "%s", kymaListing, 1)+"\n", controller), message)
	}
}

func TestLargeCRDsNeedAWaitForTheDefaultConfig(t *testing.T) {
	large := strings.Replace(pots, "size: {", "size: {description: "+strings.Repeat("a", 300<<10)+", ", 1)
	for placement, warned := range map[string]bool{"templates": true, "folder": false} {
		notes := generate(t, service(t, "defaultConfig: {kind: Pot, spec: {size: 1}}\ncrds: {placement: "+placement+"}", controller, large)).Notes
		fixture.Equal(t, placement, strings.Contains(strings.Join(notes, ""), "needs --wait"), warned)
	}
}
