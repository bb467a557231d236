package helm_test

import (
	"path/filepath"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/bundle-gen/bundle-gen/generator"
	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

// controller is the source that every chart here has.
const controller = `---
{apiVersion: v1, kind: ServiceAccount, metadata: {name: app, namespace: home}}
---
{apiVersion: apps/v1, kind: Deployment, metadata: {name: app, namespace: home},
 spec: {replicas: 2, selector: {matchLabels: {app: app}}, template: {metadata: {labels: {app: app}},
  spec: {serviceAccountName: app, containers: [{name: manager, image: "example.com/app:1", resources: {limits: {cpu: 1}}}]}}}}
`

func configMap(name string) string {
	return "{apiVersion: v1, kind: ConfigMap, metadata: {name: " + name + ", namespace: home}, data: {k: v}}"
}

// chart is the text of each file, by its path in the chart's folder.
type chart map[string]string

// tryChart returns the chart of the controller and more objects, with more lines of config.
func tryChart(t *testing.T, config string, objects ...string) (chart, error) {
	t.Helper()
	return tryChartWith(t, "watch: {env: WATCH}", config, objects...)
}

// tryChartWith is tryChart with another line for the watch setting.
func tryChartWith(t *testing.T, watch, config string, objects ...string) (chart, error) {
	t.Helper()
	dir := fixture.Folder(t, map[string]string{
		"app.yaml": strings.Join(append([]string{controller}, objects...), "\n---\n"),
		"bundle-gen.yaml": "apiVersion: bundle-gen/v1\nname: app\nversion: v1.2.3\nsources: {manifests: [app.yaml]}\n" +
			"controller: Deployment/app\n" + watch + "\noutput: {kustomize: false}\n" + config + "\n",
	})
	if _, err := generator.Generate(t.Context(), dir, generator.GenerateOptions{}); err != nil {
		return nil, err
	}
	return fixture.Tree(t, filepath.Join(dir, "deploy", "helm")), nil
}

func chartOf(t *testing.T, config string, objects ...string) chart {
	t.Helper()
	c, err := tryChart(t, config, objects...)
	fixture.Must(t, err)
	return c
}

func decoded(t *testing.T, text string) map[string]any {
	t.Helper()
	var m map[string]any
	fixture.Must(t, yaml.UnmarshalStrict([]byte(text), &m))
	return m
}

// values returns the defaults with the members of a user's map merged in, as Helm does it.
func (c chart) values(t *testing.T, members string) map[string]any {
	t.Helper()
	values := decoded(t, c["values.yaml"])
	merge(values, decoded(t, "{"+members+"}"))
	return values
}

func merge(defaults, user map[string]any) {
	for key, value := range user {
		inner, isMap := value.(map[string]any)
		innerDefaults, hasMap := defaults[key].(map[string]any)
		switch {
		case value == nil:
			delete(defaults, key)
		case isMap && hasMap:
			merge(innerDefaults, inner)
		default:
			defaults[key] = value
		}
	}
}
